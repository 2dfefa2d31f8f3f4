//! Tasks of several bugs, the selection of bugs, and ghlint's unsafe fix as the first candidate.

use crate::common::Sandbox;
use crate::fixture::PipelineFixture;
use crate::mock_server::{Reply, create_completion, create_text_reply};

/// Bugs 1, 2 and 3 are undefined names with no suggestion.
const SCRIPT: &str = "total = 1\nprint(total)\nprint(apples)\nprint(bananas + 2)\nprint(cherries + 3)\n";
const TYPO_SCRIPT: &str = "total = 1\nprint(totl)\nprint(total)\n";

fn create_fixture(files: &[(&str, &str)]) -> PipelineFixture {
    PipelineFixture::from_sandbox(Sandbox::from_files(files))
}

/// Each edit is a label, the old text and the new text.
fn create_batch_reply(edits: &[(&str, &str, &str)]) -> Reply {
    let blocks =
        edits.iter().map(|(label, old, new)| format!("{label}\n<<<<<<< OLD\n{old}\n=======\n{new}\n>>>>>>> NEW\n"));
    create_text_reply(&format!("SUMMARY: Use the total.\n{}", String::from_iter(blocks)))
}

fn count_calls(fixture: &PipelineFixture) -> [usize; 4] {
    ["research", "implement", "review-a", "review-b"].map(|model| fixture.server.get_prompts(model).len())
}

#[test]
fn bugs_of_one_file_take_four_calls_and_one_commit() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    let edits = [("", "bananas", "total"), ("BUG: 1", "apples", "total"), ("**Bug 3**", "cherries", "total")];
    fixture.server.set_replies("implement", [create_batch_reply(&edits)]);
    fixture.run("agent fix --top 1").assert_output(0, &["Fixed 3 of the 3 bugs", "4 model calls"]);
    assert_eq!(fixture.read("main.src"), "total = 1\nprint(total)\nprint(total)\nprint(total + 2)\nprint(total + 3)\n");
    assert_eq!(
        fixture.run_shell("git log --format=%B origin/trunk.."),
        "fix(greyhack): Use the total\n\nGhlint-Bug: 1\nGhlint-Bug: 2\nGhlint-Bug: 3"
    );
    assert!(fixture.has_file("logs/issues/batch-1/finalization.md"));
}

#[test]
fn commits_what_passes_and_retries_the_rest() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    let first = [("BUG: 1", "apples", "total"), ("BUG: 2", "bananas", "\"bananas\""), ("BUG: 3", "cherries", "7")];
    let second = [("BUG: 2", "bananas", "total")];
    let replies = [&first[..], &second, &[("", "cherries", "total")]].map(create_batch_reply);
    fixture.server.set_replies("implement", replies);
    let denial = "DENIED\nBUG 1: ACCEPTED\nBUG 3: DENIED, 7 is made up";
    fixture.server.set_replies("review-b", [denial, "ACCEPTED"].map(create_text_reply));
    fixture.run("agent fix --all").assert_output(0, &["Fixed 3 of the 3 bugs"]);
    assert_eq!(count_calls(&fixture), [1, 3, 3, 3]);
    assert_eq!(
        fixture.run_shell("git log --reverse --format=%b | grep ."),
        "Ghlint-Bug: 1\nGhlint-Bug: 2\nGhlint-Bug: 3"
    );
    assert!(
        fixture
            .run_shell("git show HEAD~2:main.src")
            .ends_with("print(total)\nprint(bananas + 2)\nprint(cherries + 3)")
    );
    let (retry, review) = (&fixture.server.get_prompts("implement")[1], &fixture.server.get_prompts("review-a")[0]);
    assert!(retry.contains("string of its own name") && retry.contains("7 is made up") && !retry.contains("`apples`"));
    assert!(
        review.contains("bug 3: main.src:5: `print(7 + 3)` replaces a use of `cherries` by a constant"),
        "{review}"
    );
    assert!(!review.contains("\"bananas\""));
}

#[test]
fn denial_without_verdicts_for_each_bug_commits_nothing() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    let edits = [
        ("BUG: 1", "apples", "total"),
        ("BUG: 2", "bananas", "total"),
        ("BUG: 3\nNO FIX: unclear\nBUG: 2", "+ 2", "+ 2"),
    ];
    fixture.server.set_replies("implement", [create_batch_reply(&edits)]);
    fixture.server.set_replies("review-a", [create_text_reply("DENIED\nBUG 1: DENIED, wrong variable")]);
    fixture.run("agent fix --all").assert_output(1, &["Fixed 0 of the 3 bugs"]);
    assert_eq!(fixture.read("main.src"), SCRIPT);
    assert!(fixture.read("logs/issues/3/escalation.md").contains("unclear"));
}

#[test]
fn drops_only_the_change_that_fails_the_test_command() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    fixture.configure_models("", "[checks]\ntest = [\"sh\", \"-c\", \"! grep 99 main.src\"]");
    let first = [("BUG: 1", "apples", "total"), ("BUG: 2", "bananas", "99"), ("BUG: 3", "cherries", "total")];
    fixture.server.set_replies("implement", [create_batch_reply(&first), create_text_reply("NO FIX: unclear")]);
    fixture.run("agent fix --all").assert_output(1, &["Fixed 2 of the 3 bugs"]);
    assert_eq!([1, 2, 3].map(|id| fixture.get_status(id)), ["FIXED", "ESCALATED", "FIXED"]);
    assert!(!fixture.read("logs/issues/batch-1/patch-1.diff").contains("99"));
}

#[test]
fn splits_a_task_whose_reply_is_truncated() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    let truncated = create_completion("BUG: 1", "length");
    let halves = [&[("BUG: 1", "apples", "total"), ("BUG: 2", "bananas", "total")][..], &[("", "cherries", "total")]];
    fixture
        .server
        .set_replies("implement", [truncated.clone(), truncated].into_iter().chain(halves.map(create_batch_reply)));
    fixture.run("agent fix --all").assert_output(0, &["splitting the task", "Fixed 3 of the 3 bugs"]);
}

#[test]
fn one_root_cause_in_two_files_is_one_task() {
    let script = "import_code(\"/home/player/lib.src\")\nprint(version + suffix)\n";
    let fixture = create_fixture(&[("a.src", script), ("b.src", script), ("lib.src", "version = \"1\"\n")]);
    let edit = ("BUG: 1\nFILE: lib.src", "version = \"1\"", "version = \"1\"\nsuffix = \"-\" + active_user");
    fixture.server.set_replies("implement", [create_batch_reply(&[edit])]);
    fixture.run("agent fix --top 1").assert_output(0, &["Bug 1 is fixed", "Bug 2 is fixed", "4 model calls"]);
}

#[test]
fn unsafe_fix_needs_only_the_two_reviews() {
    let fixture = create_fixture(&[("main.src", TYPO_SCRIPT)]);
    fixture.run("agent fix --bug 1 --dry-run").assert_output(0, &["first candidate", "+print(total)"]);
    fixture.fix_first_bug().assert_output(0, &["2 model calls"]);
    assert_eq!((fixture.read("main.src"), count_calls(&fixture)), (TYPO_SCRIPT.replace("totl", "total"), [0, 0, 1, 1]));
    assert!(fixture.server.get_prompts("review-b")[0].contains("ghlint's guess"));

    let fixture = create_fixture(&[("a.src", TYPO_SCRIPT), ("b.src", "count = 1\nprint(cuont + count)\n")]);
    fixture.run("agent fix --all").assert_output(0, &["Fixed 2 of the 2 bugs", "2 model calls"]);
    assert_eq!(fixture.run_shell("git log -1 --format=%s"), "fix(greyhack): correct 2 bugs in 2 files");
}

#[test]
fn denied_unsafe_fix_goes_to_the_implementer_with_the_objection() {
    let fixture = create_fixture(&[("main.src", TYPO_SCRIPT)]);
    fixture.server.set_replies("review-a", ["DENIED\nit must be rounded", "ACCEPTED"].map(create_text_reply));
    fixture.server.set_replies("implement", [create_batch_reply(&[("", "totl", "round(total)")])]);
    fixture.fix_first_bug().assert_output(0, &["6 model calls"]);
    assert!(fixture.server.get_prompts("implement")[0].contains("it must be rounded"));
}

#[test]
fn implementer_may_replace_an_unsafe_fix_in_a_batch() {
    let fixture = create_fixture(&[("main.src", "total = 1\nprint(totl)\nprint(totall)\nprint(apples + total)\n")]);
    let edits = [("BUG: 2", "totall", "-total"), ("BUG: 3", "apples", "total")];
    fixture.server.set_replies("implement", [create_batch_reply(&edits)]);
    fixture.run("agent fix --all").assert_output(0, &["4 model calls"]);
    assert_eq!(fixture.read("main.src"), "total = 1\nprint(total)\nprint(-total)\nprint(total + total)\n");
}

#[test]
fn fixing_one_of_two_equal_lines_keeps_the_other_report_open() {
    let fixture =
        create_fixture(&[("main.src", "text = user_input(\"> \")\nprint(text.capitalize)\nprint(text.capitalize)\n")]);
    fixture
        .server
        .set_replies("implement", [create_batch_reply(&[("", "print(text.capitalize)", "print(text.upper)")])]);
    fixture.fix_first_bug().assert_output(0, &[]);
    fixture.run("bugs scan").assert_output(0, &["0 new, 0 fixed, 0 reopened"]);
    assert_eq!([1, 2].map(|id| fixture.get_status(id)), ["FIXED", "OPEN"]);
}

#[test]
fn rule_and_path_restrict_the_run() {
    let files = [("lib/a.src", TYPO_SCRIPT), ("lib/b.src", "print('b')\n"), ("tools/c.src", TYPO_SCRIPT)];
    let fixture = create_fixture(&files);
    let list_changed = || fixture.run_shell("git diff --name-only origin/trunk -- '*.src'");
    fixture.run("agent fix --rule undefined-name --path lib").assert_output(0, &[]);
    assert_eq!(list_changed(), "lib/a.src");
    fixture.run("agent fix --all --path lib/b.src").assert_output(0, &["with no model"]);
    assert_eq!(list_changed(), "lib/a.src\nlib/b.src");
    fixture.run("agent fix --path absent").assert_output(2, &["`--path absent`"]);
    fixture.run("agent fix --rule undefined-nam").assert_output(2, &["did you mean `undefined-name`"]);
}

#[test]
fn all_stops_at_the_spending_limit() {
    let fixture = create_fixture(&[("main.src", SCRIPT)]);
    fixture.configure_models("", "[limits]\ncalls-per-run = 1");
    fixture.run("agent fix --all").assert_output(1, &["Bug 3 stays open", "calls-per-run = 1"]);
    assert_eq!((fixture.count_model_calls(), fixture.get_status(1).as_str()), (1, "OPEN"));
}

#[test]
fn daily_job_goes_on_to_p1_but_not_to_p2() {
    let script = "users = [\"root\"]\nif users.indexOf(active_user) then print(1)\n";
    let fixture = create_fixture(&[
        ("a.src", TYPO_SCRIPT),
        ("b.src", script),
        ("c.src", "f = function\n\tunused = 1\nend function\nf\n"),
    ]);
    fixture.run("daily fix --top 1").assert_output(0, &["Bug 1 is fixed"]);
    assert_eq!(fixture.get_status(2), "OPEN");
    fixture.run("daily fix").assert_output(0, &["Bug 2 is fixed"]);
    assert_eq!(fixture.get_status(3), "OPEN");
}

#[test]
fn safe_fix_beside_a_syntax_error_closes_its_report_and_blocks_nothing() {
    let script = "print([\"a\", \"b\"].join(\"char(10)\"))\nprint(1 ? 2)\n";
    let fixture = create_fixture(&[("main.src", script)]);
    fixture.run("agent fix --top 0").assert_output(0, &["with no model"]);
    assert_eq!(fixture.get_status(1), "FIXED");
    // Version 0.1.0 left such a report open.
    fixture.write("logs/bugs/1.md", fixture.read("logs/bugs/1.md").replace("status: FIXED", "status: OPEN"));
    fixture.server.set_replies("implement", [create_batch_reply(&[("", "1 ? 2", "1 + 2")])]);
    fixture.run("agent fix --bug 2").assert_output(0, &["Bug 2 is fixed"]);
}
