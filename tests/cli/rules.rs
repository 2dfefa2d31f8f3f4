use std::collections::BTreeSet;

use ghlint_workspace::{RULES, Rule};

use crate::common::{Sandbox, as_str};

/// Creates a project from one of the examples of `rule`. Some only describe a file that the manual cannot show.
fn create_example_project(rule: &Rule, example: &str) -> Sandbox {
    let is_invalid = example == rule.invalid_example;
    let mut parts = example.split("// file: ");
    let main_text = parts.next().unwrap();
    let main_bytes: Vec<u8> = match rule.name {
        "file-too-large" if is_invalid => vec![b'\n'; 33 << 20],
        "size-limit" if is_invalid => "print(1)\n".repeat(20_000).into(),
        "nesting-too-deep" if is_invalid => format!("print({}1{})", "(".repeat(300), ")".repeat(300)).into(),
        "inference-limit" if is_invalid => {
            let assignments: String = (0..2_000).map(|index| format!("v{index} = v{}\n", index + 1)).collect();
            format!("while params\n{assignments}v2000 = \"text\"\nend while\n").into()
        }
        "invalid-encoding" if is_invalid => b"print(\"caf\xe9\")\n".into(),
        _ => main_text.into(),
    };
    let sandbox = Sandbox::from_files(&Vec::from_iter(parts.map(|file| file.split_once('\n').unwrap())));
    sandbox.write(if rule.name == "not-greyscript" { "main.gs" } else { "main.src" }, main_bytes);
    let target = if ["greybel-directive", "relative-import"].contains(&rule.name) { "game" } else { "auto" };
    sandbox.write("ghlint.toml", format!("target = \"{target}\"\n[rules]\n{} = \"on\"\n", rule.name));
    sandbox
}

#[test]
fn each_rule_reports_its_invalid_example_and_not_its_valid_example() {
    let mut failures = Vec::new();
    for rule in RULES {
        let collect_diagnostics = |example| create_example_project(rule, example).collect_diagnostics("");
        if collect_diagnostics(rule.invalid_example).iter().all(|diagnostic| diagnostic["rule"] != rule.name) {
            failures.push(format!("{}: the invalid example is not reported", rule.name));
        }
        for diagnostic in collect_diagnostics(rule.valid_example) {
            if diagnostic["rule"] == rule.name || diagnostic["severity"] != "note" {
                failures.push(format!("{}: the valid example is reported: {}", rule.name, diagnostic["message"]));
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn the_demo_violates_the_main_rules() {
    let collect_rules = |flags| {
        Sandbox::from_fixture("demo")
            .collect_diagnostics(flags)
            .iter()
            .map(|diagnostic| as_str(&diagnostic["rule"]).to_owned())
            .collect::<BTreeSet<_>>()
    };
    let (recommended, strict) = (collect_rules(""), collect_rules("--preset strict"));
    for rule in [
        "broken-one-line-if",
        "literal-backslash-n",
        "quoted-char-call",
        "indexof-minus-one",
        "missing-import",
        "unchecked-result",
        "password-in-params",
        "undefined-name",
    ] {
        assert!(recommended.contains(rule), "{rule} is not in {recommended:?}");
    }
    assert_eq!(
        Vec::from_iter(strict.difference(&recommended)),
        ["backslash-n", "get-shell-arguments", "import-ending", "negative-index", "one-line-if"]
    );
}

#[test]
fn rules_and_the_api_can_be_looked_up() {
    let sandbox = Sandbox::from_files(&[]);
    sandbox.run("explain undefined-name").assert_output(0, &["Undefined Identifier", "print(totl)"]);
    sandbox.run("explain undefined-nam").assert_output(2, &["did you mean `undefined-name`"]);
    assert_eq!(sandbox.run("rules --format json").parse_json().as_array().unwrap().len(), RULES.len());
    sandbox.run("api computer.File").assert_output(0, &["-> file", "null"]);
    sandbox.run("api shell").assert_output(0, &["host_computer"]);
    sandbox.run("api get_shel").assert_output(2, &["get_shell"]);
    sandbox.run("completions bash").assert_output(0, &["--unsafe-fixes"]);
}
