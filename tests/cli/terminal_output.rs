//! What the `full` format and the help show first.

use crate::common::Sandbox;

#[test]
fn full_format_counts_notes_unless_they_are_requested() {
    let sandbox = Sandbox::from_script("unused = 1\nspare = 2\nprint(3)\n");
    let output = sandbox.run("").assert_output(0, &["2  unused-variable", "--min-severity note", "2 notes"]);
    assert!(!output.stdout.contains("spare"), "{output:?}");
    sandbox.run("--min-severity note").assert_output(0, &["spare = 2"]);
    sandbox.run("--fail-on note").assert_output(1, &["spare = 2"]);
    sandbox.run("--format concise").assert_output(0, &["main.src:2:1"]);
}

#[test]
fn min_severity_filters_every_format_but_not_the_exit_status() {
    let sandbox = Sandbox::from_script("unused = 1\nprint({1: 1, 1: 2})\n");
    assert_eq!(sandbox.list_diagnostics("").len(), 2);
    assert_eq!(sandbox.list_diagnostics("--min-severity warning"), ["main.src:2 duplicate-key"]);
    sandbox.run("--min-severity error").assert_output(1, &["1  duplicate-key", "1 warning, 1 note"]);
}

#[test]
fn long_line_is_trimmed_around_the_span() {
    let padding = "é".repeat(500);
    let sandbox = Sandbox::from_script(&format!("{}print(\"{padding}\" + missing + \"{padding}\")\n", "\n".repeat(11)));
    let output =
        sandbox.run("").assert_output(1, &["\n    ╭─[ main.src:12:512", "\n 12 │ …éé", "é\" + missing + \"é", "é…\n"]);
    assert!(output.stdout.lines().all(|line| line.chars().count() < 120), "{}", output.stdout);
    sandbox.run("--color always").assert_output(1, &["main.src:12:512", "12 │"]);
    assert!(!output.stdout.contains(" here\n"), "{}", output.stdout);
}

#[test]
fn help_lists_checking_commands_and_options_first() {
    let help = Sandbox::from_files(&[]).run("--help").stdout;
    let offsets =
        ["\n  check ", "\n  init ", "--fix", "--select", "\n  bugs ", "\n  lsp "].map(|text| help.find(text).unwrap());
    assert!(offsets.is_sorted(), "{help}");
}
