//! The `baseline` key, and what `--write-baseline` may overwrite.

use crate::common::{Sandbox, run_with_input};

#[test]
fn write_baseline_refuses_a_file_that_is_not_a_baseline() {
    for (name, content) in [
        ("a.src", "print('a')\n"),
        ("empty.src", ""),
        ("package.json", "{\"version\": 1}"),
        ("newer.json", "{\"version\": 2, \"findings\": []}"),
    ] {
        let sandbox = Sandbox::from_files(&[(name, content), ("b.src", "print('b')\n")]);
        sandbox.run(&format!("--fix --write-baseline {name} b.src")).assert_output(2, &[name, "is not a baseline"]);
        assert_eq!([sandbox.read(name), sandbox.read("b.src")], [content, "print('b')\n"]);
    }
}

#[test]
fn write_baseline_replaces_a_baseline_or_an_empty_file() {
    let sandbox = Sandbox::from_files(&[("main.src", "print(first)\n"), ("known.json", "")]);
    sandbox.run("--write-baseline known.json").assert_output(0, &["Recorded 1 finding"]);
    sandbox.write("main.src", "print(first)\nprint(second)\n");
    sandbox.run("--write-baseline known.json").assert_output(0, &["Recorded 2 findings"]);
}

/// A project whose configured baseline records `first`, but not `second`.
fn create_project_with_baseline() -> Sandbox {
    let sandbox =
        Sandbox::from_files(&[("tools/main.src", "print(first)\n"), ("ghlint.toml", "baseline = \"known.json\"\n")]);
    sandbox.run("--write-baseline known.json").assert_output(0, &["Recorded 1 finding"]);
    sandbox.run("").assert_output(0, &["The baseline hides 1 finding"]);
    sandbox.write("tools/main.src", "print(second)\nprint(first)\n");
    sandbox
}

#[test]
fn baseline_key_applies_in_any_directory_unless_a_flag_overrides_it() {
    let sandbox = create_project_with_baseline();
    assert_eq!(sandbox.list_diagnostics(""), ["tools/main.src:1 undefined-name"]);
    let mut command = sandbox.build_ghlint_command("--format github");
    assert_eq!(run_with_input(command.current_dir(sandbox.root.join("tools")), "").stdout.lines().count(), 1);
    assert_eq!(sandbox.list_diagnostics("--isolated").len(), 2);
    sandbox.write("empty.json", "{\"version\": 1, \"findings\": []}");
    assert_eq!(sandbox.list_diagnostics("--baseline empty.json").len(), 2);
    sandbox.run("--write-baseline known.json").assert_output(0, &["Recorded 2 findings"]);
}

#[test]
fn hook_and_add_ignores_skip_the_findings_of_the_configured_baseline() {
    let sandbox = create_project_with_baseline();
    let event = r#"{"tool_input": {"file_path": "tools/main.src"}}"#;
    let response = run_with_input(&mut sandbox.build_ghlint_command("hook"), event).stdout;
    assert!(response.contains("`second`") && !response.contains("`first`"), "{response}");
    sandbox.run("--add-ignores").assert_output(0, &["Suppressed 1 finding"]);
    assert_eq!(sandbox.read("tools/main.src"), "// ghlint: ignore undefined-name\nprint(second)\nprint(first)\n");
}

#[test]
fn unreadable_configured_baseline_is_an_error() {
    let sandbox =
        Sandbox::from_files(&[("main.src", "print(first)\n"), ("ghlint.toml", "baseline = \"known.json\"\n")]);
    sandbox.run("--add-ignores").assert_output(2, &["`baseline` key names known.json", "undefined-name"]);
    assert_eq!(sandbox.read("main.src"), "print(first)\n");
    sandbox.write("known.json", "[");
    sandbox.run("").assert_output(2, &["not a baseline"]);
}
