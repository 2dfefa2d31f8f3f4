//! Server errors and spending limits.

use serde_json::json;

use crate::fixture::{KEY, PipelineFixture};
use crate::mock_server::{Reply, create_completion, create_error_reply, create_text_reply};

#[test]
fn server_error_names_role_and_model_and_keeps_bug_open() {
    let error_in_200_response = Reply::Http(
        200,
        json!({"choices": [{"finish_reason": "error", "message": {"content": "half"}, "error": {"code": 502, "message": "provider down"}}]}),
    );
    let cases = [
        (create_error_reply(401, &format!("bad key {KEY}")), 2, 1, "the key came from the file"),
        (create_error_reply(402, "no credit"), 2, 1, "out of credit"),
        (create_error_reply(403, "flagged"), 1, 1, "stays open"),
        (
            create_error_reply(404, "No endpoints found"),
            2,
            1,
            "may be retired; the most similar listed ids are research",
        ),
        (create_error_reply(429, "slow down"), 2, 4, "slow down"),
        (create_error_reply(503, "busy"), 2, 4, "error 503"),
        (Reply::RetryAfter(9999), 2, 1, "a delay of 9999 s"),
        (error_in_200_response, 2, 4, "provider down"),
        (Reply::Http(200, json!("<html>")), 2, 4, "malformed"),
        (create_text_reply(""), 2, 2, "empty"),
        (create_completion("half", "length"), 2, 2, "truncated"),
    ];
    for (reply, status, call_count, message) in cases {
        let fixture = PipelineFixture::new();
        fixture.server.set_replies("research", [reply]);
        let output = fixture.fix_first_bug().assert_output(status, &["research (local:research", message]);
        assert_eq!(
            (fixture.count_model_calls(), fixture.get_status(1).as_str(), output.stderr.contains(KEY)),
            (call_count, "OPEN", false),
            "{message}"
        );
        fixture.assert_unchanged();
    }
}

#[test]
fn unresponsive_server_times_out() {
    let fixture = PipelineFixture::new();
    fixture.configure_models("", "timeout = 0.2");
    fixture.server.set_replies("research", [Reply::Hang]);
    fixture.fix_first_bug().assert_output(2, &["research (local:research", "no response from"]);
}

#[test]
fn transient_errors_consume_no_attempt() {
    let fixture = PipelineFixture::new();
    fixture.server.set_replies(
        "research",
        [
            Reply::RetryAfter(1),
            create_error_reply(500, "oops"),
            create_completion("half", "length"),
            create_text_reply("whole"),
        ],
    );
    fixture.fix_first_bug().assert_output(0, &["retrying in 1 s", "5 model calls"]);
    let limits: Vec<_> =
        fixture.server.lock_state().chats.iter().map(|chat| chat["max_tokens"].as_u64().unwrap()).collect();
    assert_eq!(limits[3], limits[2] * 2);
    assert!(fixture.has_file("logs/issues/1/patch-1.diff"));
}

#[test]
fn uses_configured_fallback() {
    let fixture = PipelineFixture::new();
    fixture.configure_models("old = { model = \"local:retired\", fallback = [\"research\"] }", "");
    fixture
        .run("agent fix --bug 1 --research old")
        .assert_output(0, &["alias `old`", "falling back to local:research"]);
}

#[test]
fn missing_key_fails_before_any_call() {
    let fixture = PipelineFixture::new();
    fixture.write_config(
        "worker = \"keyed:m\"",
        &format!("[endpoints.keyed]\nurl = \"{}/v1\"\nkey-env = \"MY_KEY\"", fixture.server.url),
    );
    fixture.fix_first_bug().assert_output(2, &["research (keyed:m", "set MY_KEY"]);
    assert_eq!(fixture.server.lock_state().requests, 0);
}

#[test]
fn rejects_review_of_truncated_prompt() {
    let fixture = PipelineFixture::new();
    fixture.server.set_replies("review-a", [Reply::Http(200, json!({"choices": [{"message": {"content": "ACCEPTED"}, "finish_reason": "stop"}], "usage": {"prompt_tokens": 128}}))]);
    fixture.fix_first_bug().assert_output(1, &["review-a (local:review-a", "truncated the prompt", "escalated"]);
    fixture.assert_unchanged();
}

#[test]
fn omits_optional_parts_to_fit_context() {
    let fixture = PipelineFixture::new();
    fixture.write("MEMORY.md", "A long note. ".repeat(2000));
    fixture.configure_models("small = { model = \"local:research\", context = 6000 }", "");
    fixture.run("agent fix --bug 1 --research small").assert_output(0, &["omitted to fit the context: MEMORY.md"]);
}

#[test]
fn limits_persist_across_runs_and_replies_are_cached() {
    for limit in ["calls-per-bug = 2", "calls-per-day = 2", "cost-per-day = 0.015"] {
        let fixture = PipelineFixture::new();
        fixture.configure_models("", &format!("[limits]\n{limit}"));
        for _ in 0..2 {
            fixture.fix_first_bug().assert_output(1, &[limit, "stays open"]);
        }
        assert_eq!((fixture.count_model_calls(), fixture.get_status(1).as_str()), (2, "OPEN"));
        fixture.configure_models("", "");
        fixture.fix_first_bug().assert_output(0, &["2 model calls"]);
    }
}

#[test]
fn doctor_reports_configuration_errors() {
    let fixture = PipelineFixture::new();
    fixture.run("agent doctor --unattended").assert_output(0, &["available", "origin is reachable"]);
    fixture
        .run("agent doctor --review-a local:reviw-a")
        .assert_output(1, &["no model `reviw-a`; the most similar listed ids are review-a"]);
    fixture.write_config(
        "worker = \"keyed:research\"",
        &format!(
            "[endpoints.keyed]\nurl = \"{}/v1\"\nkey-env = \"GH_TOKEN\"\n[checks]\nbuild = [\"absent\"]",
            fixture.server.url
        ),
    );
    fixture.run("agent doctor --unattended").assert_output(1, &["set `key-file`", "`absent` was not found"]);
    assert_eq!(fixture.count_model_calls(), 0);
}
