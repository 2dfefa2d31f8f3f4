//! Runs each Markdown file under `fixtures/mdtest` as one test. `fixtures/mdtest/README.md` describes the format.

mod expectations;
mod fixes;
mod formatting;
mod markdown;
mod project;
mod render;
mod source;
mod syntax_tree;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ghlint_workspace::{RULES, Rule};
use libtest_mimic::{Arguments, Failed, Trial};

use crate::project::CheckedProject;

/// A failed assertion, at a line of the Markdown file.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Failure {
    line: usize,
    message: String,
}

impl Failure {
    fn new(line: usize, message: impl Into<String>) -> Self {
        Self { line, message: message.into() }
    }
}

fn main() -> ExitCode {
    let create_trial = |name: String| Trial::test(name.clone(), move || run_file(&name));
    let mut trials: Vec<_> = find_test_names().into_iter().map(create_trial).collect();
    trials.push(Trial::test("every_rule_has_a_file", check_rule_files));
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn get_fixture_directory() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("fixtures").join("mdtest")
}

/// Returns `directory/stem` for each Markdown file in a subdirectory of the fixture directory.
fn find_test_names() -> Vec<String> {
    let list_entries = |directory: &Path| fs::read_dir(directory).into_iter().flatten().flatten();
    let mut names = Vec::new();
    for directory in list_entries(&get_fixture_directory()) {
        for file in list_entries(&directory.path()) {
            let stem = file.file_name().to_string_lossy().strip_suffix(".md").map(str::to_owned);
            names.extend(stem.map(|stem| format!("{}/{stem}", directory.file_name().display())));
        }
    }
    names.sort();
    names
}

fn check_rule_files() -> Result<(), Failed> {
    let expected_paths = RULES.iter().map(|rule| format!("rules/{}.md", rule.name));
    let missing: Vec<_> = expected_paths.filter(|path| !get_fixture_directory().join(path).exists()).collect();
    if missing.is_empty() { Ok(()) } else { Err(format!("missing in fixtures/mdtest: {}", missing.join(", ")).into()) }
}

fn run_file(name: &str) -> Result<(), Failed> {
    let (directory, stem) = name.split_once('/').unwrap();
    let format_failures = |failures: &[Failure]| -> Failed {
        let format = |Failure { line, message }: &Failure| format!("fixtures/mdtest/{name}.md:{line}: {message}\n");
        failures.iter().map(format).collect::<String>().into()
    };
    let text = fs::read_to_string(get_fixture_directory().join(format!("{name}.md")))?;
    let cases = markdown::parse_cases(&text).map_err(|failure| format_failures(&[failure]))?;

    let (mut failures, mut snapshot, mut projects) = (Vec::new(), String::new(), Vec::new());
    for case in &cases {
        let project = CheckedProject::new(case).map_err(|failure| format_failures(&[failure]))?;
        failures.extend(expectations::check_expectations(&project));
        failures.extend(fixes::check_fixes(&project));
        failures.extend(formatting::check_formatting_invariance(&project));
        snapshot += &render::render_case(&project, directory == "syntax");
        projects.push(project);
    }
    if directory == "rules" {
        let rule = Rule::from_name(stem).ok_or(format!("there is no rule `{stem}`"))?;
        failures.extend(check_rule_coverage(rule, &projects).err().map(|message| Failure::new(1, message)));
    }
    if !failures.is_empty() {
        failures.sort();
        failures.dedup();
        return Err(format_failures(&failures));
    }

    if snapshot.is_empty() {
        snapshot += "No findings.";
    }
    let snapshot_path = get_fixture_directory().join(directory).join("snapshots");
    insta::with_settings!({snapshot_path => snapshot_path, prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(stem, snapshot);
    });
    Ok(())
}

/// Checks that the cases in a rule's file include a finding, a near miss, and a fix if the rule declares one.
fn check_rule_coverage(rule: &Rule, projects: &[CheckedProject]) -> Result<(), &'static str> {
    let mut diagnostics = projects.iter().flat_map(|project| project.iter_rule_diagnostics(rule)).peekable();
    let is_near_miss = |project: &CheckedProject| {
        let is_enabled = project.reports.iter().any(|report| report.snapshot.is_rule_enabled(report.id, rule));
        is_enabled && project.iter_rule_diagnostics(rule).next().is_none()
    };
    if diagnostics.peek().is_none() {
        Err("no case has a finding of this rule")
    } else if !projects.iter().any(is_near_miss) {
        Err("no case is a near miss, in which this rule is enabled and reports nothing")
    } else if rule.fixable && diagnostics.all(|diagnostic| diagnostic.fix.is_none()) {
        Err("the rule declares `fixable: true`, but no case offers a fix")
    } else {
        Ok(())
    }
}
