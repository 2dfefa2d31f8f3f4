//! Validates the right and wrong patches of `fixtures/patches` through the MCP tool `verify`, which runs the pipeline's
//! static checks. `fixtures/patches/README.md` describes the format.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::common::{Sandbox, as_str, get_repository_root, read_files};

struct PatchOutcome {
    title: String,
    is_right: bool,
    has_passed: bool,
    /// Why the outcome differs from the expected one.
    mismatch: Option<String>,
}

/// Returns the path and the content of each code block of `language` in `section`.
fn parse_blocks<'a>(section: &'a str, language: &str) -> Vec<(&'a str, &'a str)> {
    let blocks = section.split("```").skip(1).step_by(2);
    blocks.filter_map(|block| block.strip_prefix(language)?.trim_start_matches(' ').split_once('\n')).collect()
}

fn parse_field<'a>(section: &'a str, label: &str) -> Option<&'a str> {
    section.lines().find_map(|line| line.strip_prefix(label))
}

fn parse_edits(section: &str) -> Vec<Value> {
    let hunks = parse_blocks(section, "diff")
        .into_iter()
        .flat_map(|(path, diff)| diff.split("@@\n").map(move |hunk| (path, hunk)));
    let collect_side = |hunk: &str, other_sign| {
        Vec::from_iter(
            hunk.lines().filter(|line| !line.starts_with(other_sign)).map(|line| line.get(1..).unwrap_or_default()),
        )
        .join("\n")
    };
    hunks
        .map(|(path, hunk)| json!({"path": path, "old": collect_side(hunk, '+'), "new": collect_side(hunk, '-')}))
        .collect()
}

/// Returns the id of the report that `location`, such as `undefined-name at main.src:2`, names.
fn find_bug(sandbox: &Sandbox, location: &str) -> Value {
    sandbox.run("bugs scan").assert_output(0, &[]);
    let reports = sandbox.run("bugs list --json").parse_json();
    let locate =
        |report: &Value| format!("{} at {}:{}", as_str(&report["rule"]), as_str(&report["path"]), report["line"]);
    let reports = reports.as_array().unwrap();
    let report = reports.iter().find(|report| locate(report) == location);
    report.unwrap_or_else(|| panic!("no bug `{location}` among {:?}", Vec::from_iter(reports.iter().map(locate))))["id"]
        .clone()
}

fn verify_patches(project: &str) -> Vec<PatchOutcome> {
    let mut sections = project.split("\n### ");
    let header = sections.next().unwrap();
    let sandbox = Sandbox::from_files(&parse_blocks(header, "greyscript"));
    let bug = find_bug(&sandbox, parse_field(header, "Bug: ").unwrap());
    let client =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let calls = sections.clone().zip(1..).map(|(section, id)| {
        let params = json!({"name": "verify", "arguments": {"bug": bug, "edits": parse_edits(section)}});
        json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params})
    });
    let handshake = [
        json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
    ];
    let mut server = sandbox.build_ghlint_command("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut lines) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()).lines());
    let send_message = |message: Value| {
        writeln!(input, "{message}").unwrap();
        message.get("id").map(|_| serde_json::from_str::<Value>(&lines.next().unwrap().unwrap()).unwrap())
    };
    let responses: Vec<_> = handshake.into_iter().chain(calls).filter_map(send_message).skip(1).collect();
    drop(input);
    server.wait().unwrap();

    let judge = |(section, response): (&str, Value)| {
        let title = format!("{} / {}", header.lines().next().unwrap(), section.lines().next().unwrap());
        let result = &response["result"]["structuredContent"];
        let has_passed = result["passed"].as_bool().unwrap_or_else(|| panic!("{title}: {response}"));
        let messages = result[if has_passed { "remarks" } else { "problems" }].as_array().unwrap();
        let messages = Vec::from_iter(messages.iter().map(as_str)).join("\n    ");
        println!("{} {title}\n    {messages}", if has_passed { "PASSED  " } else { "REJECTED" });
        let is_right = section.starts_with("Right: ");
        let (problem, fact) = (parse_field(section, "Problem: "), parse_field(section, "Fact: "));
        let is_expected = match has_passed {
            true => {
                problem.is_none() && (is_right || !messages.is_empty()) && messages.contains(fact.unwrap_or_default())
            }
            false => !is_right && fact.is_none() && messages.contains(problem.unwrap_or_default()),
        };
        PatchOutcome { title, is_right, has_passed, mismatch: (!is_expected).then_some(messages) }
    };
    sections.zip(responses).map(judge).collect()
}

#[test]
fn right_patches_pass_and_wrong_patches_are_rejected() {
    let documents = match std::env::var_os("GHLINT_PATCH_CASES") {
        Some(path) => vec![std::fs::read_to_string(path).unwrap()],
        None => {
            let files = read_files(&get_repository_root().join("fixtures/patches")).into_iter();
            files.filter(|(name, _)| name != "README.md").map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
        }
    };
    let outcomes: Vec<_> =
        documents.iter().flat_map(|text| text.split("\n## ").skip(1)).flat_map(verify_patches).collect();
    let count = |is_right: bool, must_pass: bool| {
        outcomes.iter().filter(|outcome| outcome.is_right == is_right && (outcome.has_passed || !must_pass)).count()
    };
    let (passed_wrong_count, wrong_count) = (count(false, true), count(false, false));
    println!(
        "Passed: {passed_wrong_count} of {wrong_count} wrong patches, {} of {} right ones",
        count(true, true),
        count(true, false)
    );
    let mismatches =
        outcomes.iter().filter_map(|outcome| Some(format!("{}\n    {}\n", outcome.title, outcome.mismatch.as_ref()?)));
    let mismatches = String::from_iter(mismatches);
    assert!(mismatches.is_empty(), "unexpected outcomes:\n{mismatches}");
    assert!(
        wrong_count > 0 && passed_wrong_count * 10 <= wrong_count,
        "{passed_wrong_count} of {wrong_count} wrong patches passed"
    );
}
