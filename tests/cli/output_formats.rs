use serde_json::{Value, json};

use crate::common::Sandbox;

const FORMATS: [&str; 7] = ["full", "concise", "json", "sarif", "github", "junit", "markdown"];

#[test]
fn json_output_matches_its_schema() {
    let report =
        Sandbox::from_script("x = \"😀\" + 'a'\nprint x\n").run("--format json").assert_output(1, &[]).parse_json();
    let mut diagnostic = report["findings"][0].clone();
    assert_eq!((&report["files"], &diagnostic["fix"]["safety"]), (&json!(1), &json!("safe")));
    assert_eq!(
        diagnostic["fix"]["edits"][0],
        json!({"line": 1, "column": 11, "end_line": 1, "end_column": 14, "text": "\"a\""})
    );
    diagnostic.as_object_mut().unwrap().retain(|key, _| !["message", "fix", "related"].contains(&key.as_str()));
    let expected = json!({"rule": "single-quotes", "category": "syntax", "severity": "error", "priority": "P0", "path": "main.src", "line": 1, "column": 11, "end_line": 1, "end_column": 14});
    assert_eq!(diagnostic, expected);
}

/// Has each severity, a safe fix, an unsafe fix, no fix, a related location and a second file.
fn create_sample_project() -> Sandbox {
    Sandbox::from_files(&[
        ("main.src", "total = {\"é\": 1, \"é\": 2}\nprint(totl + total)\nunused = 1\n"),
        ("tools/greet.src", "print('hello')\n"),
    ])
}

/// Pretty-prints `report`, with only one of its rule descriptors.
fn format_sarif(mut report: Value) -> String {
    report["runs"][0]["tool"]["driver"]["rules"].as_array_mut().unwrap().retain(|rule| rule["id"] == "duplicate-key");
    format!("{report:#}\n")
}

#[test]
fn each_format_matches_its_snapshot() {
    let sandbox = create_sample_project();
    let format_flags = FORMATS.map(|format| (format, format!("--format {format}")));
    for (name, flags) in format_flags.into_iter().chain(["statistics", "diff"].map(|flag| (flag, format!("--{flag}"))))
    {
        let output = sandbox.run(&flags).assert_output(1, &[]);
        let stdout = if name == "sarif" { format_sarif(output.parse_json()) } else { output.stdout };
        let text = format!("{stdout}----- stderr -----\n{}", output.stderr)
            .replace(&format!("\"{}\"", env!("CARGO_PKG_VERSION")), "\"VERSION\"")
            .replace(sandbox.home.to_str().unwrap(), "/HOME");
        insta::assert_snapshot!(name, text);
    }
}

#[test]
fn color_needs_a_terminal_or_a_flag() {
    let sandbox = Sandbox::from_script("print('a')\n");
    assert!(!sandbox.run("").stdout.contains('\x1b'));
    assert!(sandbox.run("--color always").stdout.contains('\x1b'));
}

#[cfg(unix)]
#[test]
fn file_names_and_source_are_escaped() {
    let sandbox =
        Sandbox::from_files(&[("a\x1b[2J\n::error::<b>&%.src", "print({\"\x1b[31m<i>\": 1, \"\x1b[31m<i>\": 2})\n")]);
    for format in FORMATS {
        let output = sandbox.run(&format!("--format {format}")).assert_output(1, &["duplicate-key"]).stdout;
        assert!(!output.contains('\x1b') && !output.contains("\n::error::"), "{format}: {output}");
    }
    assert!(!sandbox.run("--format junit").stdout.contains("<b>"));
    assert_eq!(sandbox.run("--format github").stdout.lines().count(), 1);
}

#[test]
fn every_format_redacts_passwords() {
    let sandbox = Sandbox::from_script(
        "if params then print get_shell(\"root\", \"tr0ub4dor\") end if\npass = \"swordfish\"; print(pas + pass)\n",
    );
    for format in FORMATS {
        let output = sandbox.run(&format!("--format {format} --preset strict")).stdout;
        assert!(
            output.contains("hardcoded-password") && !output.contains("tr0ub4dor") && !output.contains("swordfish"),
            "{format}: {output}"
        );
    }
}

#[test]
fn a_closed_pipe_prints_no_error() {
    use std::process::Stdio;
    let sandbox = Sandbox::from_script(&"print('a')\n".repeat(5000));
    let mut child =
        sandbox.build_ghlint_command("--format concise").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(String::from_utf8_lossy(&child.wait_with_output().unwrap().stderr), "");
}

#[test]
fn sarif_keeps_most_severe_results_within_github_limit() {
    let errors = "print('a')\n".repeat(100);
    let sandbox = Sandbox::from_files(&[("a.src", "if 1 then print(1)\n"), ("z.src", "if 1 then print(1)\n")]);
    (0..250).for_each(|index| sandbox.write(&format!("m{index}.src"), &errors));
    let output = sandbox.run("check --format sarif --preset strict").assert_output(1, &["25000 most severe of"]);
    let run = &output.parse_json()["runs"][0];
    let results = run["results"].as_array().unwrap();
    assert!(results.len() == 25_000 && results.iter().all(|result| result["level"] == "error"));
    assert_eq!(run["invocations"][0]["toolExecutionNotifications"][0]["level"], "warning");
}
