//! `ghlint hook`, with the events that Claude Code sends.

use serde_json::{Value, json};

use crate::common::{CommandOutput, Sandbox, as_str, run_with_input};

const LIBRARY: &str = "greet = function(name)\n\tprint(name)\nend function\n";
const IMPORTER: &str = "import_code(\"/lib.src\")\ngreet(1)\nprint(old_name)\n";

fn send_event(sandbox: &Sandbox, flags: &str, file: &str, mut event: Value) -> CommandOutput {
    (event["cwd"], event["tool_input"]["file_path"]) = (json!(sandbox.root), json!(sandbox.root.join(file)));
    run_with_input(&mut sandbox.build_ghlint_command(&format!("hook {flags}")), &event.to_string())
        .assert_output(0, &[])
}

fn run_hook(sandbox: &Sandbox, flags: &str, file: &str) -> CommandOutput {
    send_event(sandbox, flags, file, json!({"hook_event_name": "PostToolUse"}))
}

/// Writes `text` to `file` and runs the hook. Like Claude Code, it sends the previous text with line feeds.
fn edit_file(sandbox: &Sandbox, flags: &str, file: &str, text: &str) -> CommandOutput {
    let event = json!({"tool_response": {"originalFile": sandbox.read(file).replace("\r\n", "\n")}});
    sandbox.write(file, text);
    send_event(sandbox, flags, file, event)
}

/// Returns the `path:line` of each listed finding.
fn list_locations(output: &CommandOutput) -> Vec<String> {
    let response = output.parse_json();
    let findings =
        as_str(&response["hookSpecificOutput"]["additionalContext"]).lines().filter(|line| line.contains(" ["));
    findings.map(|line| Vec::from_iter(line.split(':').take(2)).join(":")).collect()
}

#[test]
fn lists_new_finding_and_counts_old_ones() {
    for line_ending in ["\n", "\r\n"] {
        let old_lines = format!("print('a'){line_ending}").repeat(30);
        let sandbox = Sandbox::from_script(&old_lines);
        let output =
            edit_file(&sandbox, "", "main.src", &format!("// top{line_ending}{old_lines}print(absent){line_ending}"));
        assert_eq!(list_locations(&output), ["main.src:32"]);
        output.assert_output(0, &["1 new error", "30 findings from before"]);
    }
}

#[test]
fn tracks_findings_through_edit() {
    let (first, second) = ("print(1)\nprint(2)\nprint(3)\n", "print(4)\nprint(5)\nprint(6)\n");
    let cases: [(&str, &[&str]); 5] = [
        // A copy above the original, an edit of the same line, and a move.
        (&format!("print('a')\n{first}print('a')\n{second}"), &["main.src:1"]),
        (&format!("{first}\tprint('a' + 1)\n{second}"), &[]),
        (&format!("{first}{second}print('a')\n"), &[]),
        // The same error at another location, and another error on the same line.
        (&format!("{first}{second}exit('a')\n"), &["main.src:7"]),
        (&format!("{first}print(absent)\n{second}"), &["main.src:4"]),
    ];
    for (text, expected) in cases {
        let sandbox = Sandbox::from_script(&format!("{first}print('a')\n{second}"));
        assert_eq!(list_locations(&edit_file(&sandbox, "", "main.src", text)), expected, "{text}");
    }
}

#[test]
fn reports_broken_importer_but_not_build_artifact_or_other_program() {
    let files =
        [("lib.src", LIBRARY), ("tool.src", IMPORTER), ("build/tool.src", IMPORTER), ("other.src", "print('a')\n")];
    let output = edit_file(&Sandbox::from_files(&files), "", "lib.src", &LIBRARY.replace("greet", "welcome"));
    // The call is now undefined, and the import is unused.
    assert_eq!(list_locations(&output), ["tool.src:2", "tool.src:1"]);
    output.assert_output(0, &["1 finding from before"]);
}

#[test]
fn reports_imported_file_that_lost_a_name() {
    let importer = "import_code(\"/lib.src\")\nprefix = \"a\"\ngreet(1)\n";
    let sandbox =
        Sandbox::from_files(&[("lib.src", &LIBRARY.replace("print(", "print(prefix + ")), ("tool.src", importer)]);
    let output = edit_file(&sandbox, "", "tool.src", &importer.replace("prefix = \"a\"\n", ""));
    assert_eq!(list_locations(&output), ["lib.src:2"]);
}

#[test]
fn confirms_a_finding_in_a_shared_library_with_its_other_importers() {
    let importer = "import_code(\"/lib.src\")\nprefix = \"a\"\ngreet(1)\n";
    let library = LIBRARY.replace("print(", "print(prefix + ");
    let sandbox = Sandbox::from_files(&[("lib.src", &library), ("tool.src", importer), ("other.src", importer)]);
    let output = edit_file(&sandbox, "", "tool.src", &importer.replace("prefix = \"a\"\n", "print(missing)\n"));
    let locate = |finding: &Value| format!("{}:{}", as_str(&finding["path"]), finding["line"]);
    let expected = Vec::from_iter(sandbox.collect_diagnostics("").iter().map(locate));
    let mut locations = list_locations(&output);
    locations.sort();
    assert!(locations == expected && expected.contains(&"tool.src:2".to_owned()), "{locations:?} {expected:?}");
}

#[test]
fn every_finding_is_new_without_previous_text() {
    let sandbox =
        Sandbox::from_files(&[("lib.src", &format!("{LIBRARY}print('a')\nprint('b')\n")), ("a.src", IMPORTER)]);
    let all = ["lib.src:4", "lib.src:5", "a.src:3"];
    let cases: [(Value, &[&str]); 4] = [
        (json!({"tool_response": "done"}), &all),
        (json!({"tool_input": {"old_string": "exit", "new_string": "print"}}), &all),
        (json!({"tool_input": {"old_string": "1", "new_string": "'b'"}}), &["lib.src:5"]),
        (json!({"tool_response": {"type": "create", "originalFile": null}}), &all[..2]),
    ];
    for (event, expected) in cases {
        assert_eq!(list_locations(&send_event(&sandbox, "", "lib.src", event.clone())), expected, "{event}");
    }
}

#[test]
fn compares_after_safe_fixes() {
    let sandbox = Sandbox::from_script("print(old_name)\n");
    let output = edit_file(&sandbox, "--fix", "main.src", "print('a')\nprint(old_name)\n");
    output.assert_output(0, &["fixed 1 finding", "nothing new", "1 finding from before"]);
}

#[test]
fn limits_output_and_ignores_other_files() {
    let script = "function run() {\n  var sheet = SpreadsheetApp.getActive();\n  Logger.log(sheet.getRange('A1').getValue());\n  sheet.clear();\n}\n";
    let sandbox = Sandbox::from_files(&[
        ("bad.src", &"print('a')\n".repeat(500)),
        ("good.src", "print(1)"),
        ("Code.gs", script),
        ("a.py", "'"),
    ]);
    let response = run_hook(&sandbox, "", "bad.src").parse_json();
    let context = as_str(&response["hookSpecificOutput"]["additionalContext"]);
    assert!(
        context.contains("1:7 error [single-quotes]") && context.contains("490 more") && context.len() < 2000,
        "{context}"
    );
    for file in ["good.src", "Code.gs", "a.py", "gone.src"] {
        assert_eq!(run_hook(&sandbox, "", file).stdout, "", "{file}");
    }
    for input in ["", "{", "[]", "{\"tool_input\": {}}"] {
        assert_eq!(run_with_input(&mut sandbox.build_ghlint_command("hook"), input).assert_output(0, &[]).stdout, "");
    }
}

#[test]
fn fixes_only_with_flag() {
    let sandbox = Sandbox::from_script("print('a')\n");
    run_hook(&sandbox, "", "main.src");
    run_hook(&sandbox, "--fix", "main.src").assert_output(0, &["fixed 1 finding", "+print("]);
    assert_eq!(sandbox.read("main.src"), "print(\"a\")\n");
}
