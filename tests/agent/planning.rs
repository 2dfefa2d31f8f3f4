//! `bugs plan`.

use serde_json::json;

use crate::fixture::{PipelineFixture, create_file_edit_reply};
use crate::mock_server::{Reply, create_text_reply};

fn create_issue_reply(title: &str, code: &str) -> Reply {
    create_text_reply(&json!({"title": title, "summary": "Add it.", "requirements": ["It pings."], "acceptance_criteria": ["It prints."], "path": "main.src", "code": code}).to_string())
}

fn create_fixture(replies: impl IntoIterator<Item = Reply>) -> PipelineFixture {
    let fixture = PipelineFixture::new();
    fixture.configure_models("plan = \"local:plan\"", "");
    fixture.write("docs/MILESTONES.md", "### M1: Core (done)\nOld work.\n### M2: Network\n- [ ] A ping tool\n");
    fixture.write("docs/DD/net.md", "Use the router.");
    fixture.server.set_replies("plan", replies);
    fixture
}

#[test]
fn planning_ends_after_three_consecutive_done_replies() {
    let done = || create_text_reply("DONE");
    let fixture = create_fixture([
        done(),
        done(),
        create_issue_reply("Ping tool", ""),
        create_text_reply("Not DONE"),
        create_issue_reply("M2-9: ping tool!", ""),
        done(),
        create_issue_reply("Trace tool", ""),
        done(),
    ]);
    fixture
        .run("bugs plan --github")
        .assert_output(0, &["Report 1: M2-1: Ping tool", "exists already", "Report 2: M2-2: Trace tool"]);
    assert_eq!((fixture.count_model_calls(), fixture.server.lock_state().issues.len()), (10, 2));
    assert!(
        fixture.server.get_prompts("plan")[0].contains("Use the router.")
            && fixture.has_file("logs/issue-creation/m2/round-10.md")
    );
    fixture.server.set_replies("implement", [create_file_edit_reply("tools/ping.src", "", "print(\"pong\")")]);
    fixture.fix_first_bug().assert_output(0, &[]);
    assert_eq!(
        (fixture.run_shell("git log -1 --format=%s").as_str(), fixture.read("tools/ping.src").as_str()),
        ("feat(greyhack): Ping tool", "print(\"pong\")\n")
    );
}

#[test]
fn planning_stops_at_round_limit() {
    let fixture = create_fixture([create_text_reply("Perhaps.")]);
    fixture.run("bugs plan --rounds 4").assert_output(1, &["Stopped after 4 rounds"]);
    fixture.run("bugs plan --milestone M7").assert_output(2, &["no milestone M7", "M1, M2"]);
    assert_eq!(fixture.count_model_calls(), 4);
}

#[test]
fn bug_hunt_rejects_nonexistent_code() {
    let fixture = create_fixture([
        create_issue_reply("Invented", "wipe_disk()"),
        create_issue_reply("Starts at one", "total = 1"),
    ]);
    fixture.run("bugs plan --milestone 1337 --once").assert_output(0, &["not in the file", "Starts at one"]);
    fixture.run("bugs list").assert_output(0, &["main.src:4"]);
}

#[test]
fn parses_fractional_milestone_number() {
    let fixture = create_fixture([create_issue_reply("M1.5-7: Ping <host> tool", "")]);
    let milestones =
        "### M1. Core (done)\n### M1.5: Network\nThe status completely lacks pings.\n#### M1.5-1: Ping\nUse ICMP.\n";
    fixture.write("docs/MILESTONES.md", milestones);
    fixture.run("bugs plan --milestone M3").assert_output(2, &["are: M1, M1.5\n"]);
    fixture.run("bugs plan --once").assert_output(0, &["Report 1: M1.5-1: Ping <host> tool", "Planning for M1.5"]);
    assert!(fixture.read("logs/bugs/1.md").contains("# M1.5-1: Ping \\<host\\> tool"));
    fixture.run("bugs plan --milestone M1.5 --rounds 1").assert_output(1, &["exists already"]);
}
