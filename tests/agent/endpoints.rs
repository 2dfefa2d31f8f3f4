//! The billing, limits and privacy of OpenRouter, Ollama and agent commands.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::fixture::PipelineFixture;
use crate::mock_server::{Reply, create_error_reply, create_text_reply};

const FIX_WITH_FALLBACK: &str = "agent fix --bug 1 --research first";

fn create_billed_reply(finish_reason: Value, usage: Value) -> Reply {
    Reply::Http(
        200,
        json!({"choices": [{"message": {"content": "text"}, "finish_reason": finish_reason}], "usage": usage}),
    )
}

fn create_metadata_error(status: u16, metadata: Value) -> Reply {
    Reply::Http(status, json!({"error": {"code": status, "message": "Request failed", "metadata": metadata}}))
}

/// Creates a fixture whose model `first` sends `replies`, and falls back to a working model.
fn create_fallback_fixture(replies: impl IntoIterator<Item = Reply>) -> PipelineFixture {
    let fixture = PipelineFixture::new();
    fixture.configure_models("first = { model = \"local:first\", fallback = [\"research\"] }", "");
    fixture.server.set_replies("first", replies);
    fixture
}

#[test]
fn counts_upstream_cost_only_for_own_provider_key() {
    let cases = [(json!(true), "$19.9500"), (Value::Null, "$19.9500"), (json!(false), "$0.9500")];
    for (is_byok, total) in cases {
        let fixture = PipelineFixture::new();
        fixture.configure_models("", "[limits]\ncost-per-day = 0.5");
        let usage = json!({"cost": 0.95, "is_byok": is_byok, "cost_details": {"upstream_inference_cost": 19}});
        fixture.server.set_replies("research", [create_billed_reply(json!("stop"), usage)]);
        fixture.fix_first_bug().assert_output(1, &["is reached", total]);
        assert_eq!(fixture.count_model_calls(), 1);
    }
}

#[test]
fn billed_failures_count_and_limit_stops_retries() {
    for finish_reason in [json!("error"), Value::Null] {
        let fixture = PipelineFixture::new();
        fixture.server.set_replies("research", [create_billed_reply(finish_reason, json!({"cost": 1.5}))]);
        for _ in 0..2 {
            fixture.fix_first_bug().assert_output(1, &["cost-per-bug = 2", "2 model calls", "$3.0000"]);
        }
        assert_eq!(fixture.count_model_calls(), 2);
    }
}

#[test]
fn retries_exhausted_in_flight_budget() {
    let with_delay = create_error_reply(402, "Over budget").with_header("Retry-After", 0);
    let without_delay = create_error_reply(402, "Retry after in-flight requests settle");
    let fixture = create_fallback_fixture([with_delay.clone(), without_delay, create_text_reply("A typo.")]);
    fixture.run(FIX_WITH_FALLBACK).assert_output(0, &["error 402; retrying", "4 model calls"]);
    create_fallback_fixture([with_delay]).run(FIX_WITH_FALLBACK).assert_output(0, &["falling back"]);
}

#[test]
fn respects_rate_limit_reset() {
    let tomorrow = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_millis() + 86_400_000;
    let headers = json!({"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": tomorrow.to_string()});
    let in_header = create_error_reply(429, "free-models-per-day").with_header("X-RateLimit-Reset", tomorrow);
    for reply in [in_header, create_metadata_error(429, json!({"headers": headers}))] {
        let fixture = create_fallback_fixture([reply]);
        fixture.run(FIX_WITH_FALLBACK).assert_output(0, &["a delay of 86", "falling back"]);
        assert_eq!(fixture.server.get_prompts("first").len(), 1);
    }
    let short_delay = create_error_reply(429, "free-models-per-min").with_header("X-RateLimit-Reset", 1);
    create_fallback_fixture([short_delay, create_text_reply("A typo.")])
        .run(FIX_WITH_FALLBACK)
        .assert_output(0, &["retrying in 1 s"]);
}

#[test]
fn falls_back_with_cause_unless_content_is_refused() {
    let cases = [
        (create_error_reply(403, "Key limit exceeded (total limit)"), 0, "Key limit exceeded"),
        (create_metadata_error(400, json!({"raw": "system role is unsupported"})), 0, "system role is unsupported"),
        (create_metadata_error(403, json!({"reasons": ["illicit"], "flagged_input": "x"})), 1, "illicit"),
        (create_metadata_error(403, json!({"patterns": ["ignore all"]})), 1, "stays open"),
        (create_metadata_error(400, json!({"error_type": "content_policy_violation"})), 1, "stays open"),
    ];
    for (reply, status, message) in cases {
        let output = create_fallback_fixture([reply]).run(FIX_WITH_FALLBACK).assert_output(status, &[message]);
        assert_eq!(output.stderr.contains("falling back"), status == 0, "{message}");
    }
}

#[test]
fn doctor_fails_on_exhausted_key_limit() {
    let fixture = PipelineFixture::new();
    fixture.configure_models("", "kind = \"openrouter\"");
    fixture.server.lock_state().remaining_key_limit = Some(1.5);
    fixture.run("agent doctor").assert_output(0, &["$1.50 left of the key's limit"]);
    fixture.server.lock_state().remaining_key_limit = Some(0.0);
    fixture.run("agent doctor").assert_output(1, &["the key's spending limit is reached"]);
}

#[test]
fn ollama_context_advice_names_app_and_variable() {
    let fixture = PipelineFixture::new();
    fixture.configure_models("small = { model = \"local:research\", context = 100 }", "kind = \"ollama\"");
    fixture
        .run("agent fix --bug 1 --research small")
        .assert_output(1, &["Ollama app's settings", "OLLAMA_CONTEXT_LENGTH"]);
}

#[test]
fn claude_runs_without_personal_settings_and_failure_is_billed() {
    let fixture = PipelineFixture::new();
    let response = json!({"is_error": true, "result": "overloaded", "total_cost_usd": 9});
    fixture.write_executable("../bin/claude", &format!("echo \"$*\" >> ~/arguments; echo '{response}'; exit 1"));
    fixture.run("agent fix --bug 1 --research claude").assert_output(2, &["overloaded"]);
    fixture.run("agent fix --bug 1 --research claude").assert_output(1, &["is reached", "$9.0000"]);
    assert_eq!(fixture.read("../arguments").matches("-p --safe-mode --no-session-persistence ").count(), 1);
}

#[test]
fn hermes_ignores_rules_and_reply_comes_from_session() {
    let fixture = PipelineFixture::new();
    let session = json!({"estimated_cost_usd": 0.5, "messages": [{"role": "user"}, {"role": "assistant", "content": "ACCEPTED"}]});
    let script = format!(
        "case \"$*\" in\n\
         'chat --quiet --ignore-rules '*) [ -n \"$HERMES_EPHEMERAL_SYSTEM_PROMPT\" ] && echo 'A warning' && echo 'session_id: s1' >&2;;\n\
         'sessions export - --session-id s1') echo '{session}';;\n\
         *) exit 2;;\nesac"
    );
    fixture.write_executable("../bin/hermes", &script);
    fixture.run("agent fix --bug 1 --review-a hermes").assert_output(0, &["4 model calls", "$0.5300"]);
}

#[test]
fn prompt_argument_fits_system_limit() {
    let fixture = PipelineFixture::new();
    fixture.write_executable("../bin/ask", "echo 'A typo.'");
    fixture.configure_models("", "[endpoints.ask]\ncommand = [\"ask\", \"{prompt}\"]");
    let names = Vec::from_iter((0..30).map(|index| format!("note{index}.md")));
    names.iter().for_each(|name| fixture.write(name, "A long note. ".repeat(600)));
    fixture.write("ghlint.toml", format!("[agent]\ndocuments = {names:?}\n"));
    fixture.run("agent fix --bug 1 --research ask").assert_output(0, &["omitted to fit the context"]);

    fixture.write("MILESTONES.md", format!("### M1: Tools\n{}", "A long line.\n".repeat(11_000)));
    fixture.run("bugs plan --model ask").assert_output(2, &["the limit for a `{prompt}` argument"]);
}
