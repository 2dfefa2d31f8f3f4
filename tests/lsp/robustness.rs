use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::client::TestClient;
use crate::protocol::{self, as_array};

const DEMO: [&str; 5] = ["lib/core.src", "tools/become.src", "tools/connect.src", "tools/note.src", "tools/scan.src"];

fn open_demo_project() -> TestClient {
    let texts = DEMO.map(|name| {
        fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/demo").join(name)).unwrap()
    });
    TestClient::from_files(&Vec::from_iter(DEMO.into_iter().zip(texts.iter().map(String::as_str))))
}

#[test]
fn after_random_edits_the_diagnostics_are_those_of_a_fresh_check() {
    let (mut client, mut rng) = (open_demo_project(), fastrand::Rng::with_seed(7));
    let insertions =
        ["", "\n", "\r\n", "\"", "😀", "é", "end if", "(", "info", " = ", "'a'", "import_code(\"/lib/core.src\")\n"];
    DEMO.iter().for_each(|name| client.open_from_disk(name));
    for _ in 0..60 {
        let name = DEMO[rng.usize(..DEMO.len())];
        let (mut text, mut changes) = (client.read_text(name), Vec::new());
        for _ in 0..rng.u8(1..4) {
            let to_boundary = |text: &str, offset: usize| {
                text.floor_char_boundary(offset)
                    - usize::from(text.as_bytes()[..offset.min(text.len())].ends_with(b"\r"))
            };
            let start = to_boundary(&text, rng.usize(..=text.len()));
            let (end, insertion) =
                (to_boundary(&text, start + rng.usize(..5)).max(start), insertions[rng.usize(..insertions.len())]);
            changes.push(json!({"range": {"start": protocol::to_position(&text, start), "end": protocol::to_position(&text, end)}, "text": insertion}));
            text.replace_range(start..end, insertion);
        }
        client.change_document(name, &text, json!(changes));
        client.write_file(name, &text);
        let report: Value =
            serde_json::from_slice(&client.build_command().args(["--format", "json"]).output().unwrap().stdout)
                .unwrap();
        let start = |item: &Value| {
            protocol::to_offset_with(
                &text,
                &json!({"line": protocol::as_usize(&item["line"]) - 1, "character": protocol::as_usize(&item["column"]) - 1}),
                |_| 1,
            )
        };
        let expected = as_array(&report["findings"])
            .iter()
            .filter(|item| item["path"] == name)
            .map(|item| (item["message"].clone(), protocol::to_position(&text, start(item))));
        let actual = client
            .wait_for_diagnostics(name)
            .into_iter()
            .map(|item| (item["message"].clone(), item["range"]["start"].clone()));
        assert_eq!(actual.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{text}");
    }
}

const POSITION_METHODS: [&str; 12] = [
    "completion",
    "hover",
    "signatureHelp",
    "definition",
    "typeDefinition",
    "references",
    "documentHighlight",
    "prepareRename",
    "rename",
    "prepareCallHierarchy",
    "selectionRange",
    "codeAction",
];
const DOCUMENT_METHODS: [&str; 7] = [
    "documentSymbol",
    "documentLink",
    "semanticTokens/full",
    "inlayHint",
    "foldingRange",
    "documentColor",
    "formatting",
];

fn assert_answered(client: &mut TestClient, name: &str, position: &Value, methods: &[&str]) {
    let parameters = json!({
        "textDocument": {"uri": client.to_uri(name)}, "position": position, "positions": [position], "newName": "renamed",
        "range": {"start": {"line": 0, "character": 0}, "end": position}, "options": {"tabSize": 4, "insertSpaces": true},
        "context": {"includeDeclaration": true, "diagnostics": [], "triggerKind": 1, "isRetrigger": false},
    });
    let ids: Vec<_> = methods
        .iter()
        .map(|method| client.start_request(&format!("textDocument/{method}"), parameters.clone()))
        .collect();
    for (id, method) in ids.into_iter().zip(methods) {
        let error = client.wait_for_response(id)["error"].take();
        assert!(
            error.is_null() || error["code"] == -32803,
            "{method} at {position} of {:?}: {error}",
            client.read_text(name)
        );
    }
    client.take_received("textDocument/publishDiagnostics");
}

#[test]
fn every_request_is_answered_at_every_position() {
    let mut client = open_demo_project();
    for name in DEMO {
        client.open_from_disk(name);
        let text = client.read_text(name);
        (0..=text.len()).for_each(|offset| {
            assert_answered(&mut client, name, &protocol::to_position(&text, offset), &POSITION_METHODS)
        });
        assert_answered(&mut client, name, &json!({"line": 9999, "character": 9999}), &POSITION_METHODS);
    }
}

#[test]
fn every_request_is_answered_in_truncated_files() {
    let mut client = open_demo_project();
    for name in DEMO {
        client.open_from_disk(name);
        let text = client.read_text(name);
        for length in 0..text.len() {
            client.replace_text(name, &text[..length]);
            assert_answered(
                &mut client,
                name,
                &protocol::to_position(&text, length),
                &[&POSITION_METHODS[..], &DOCUMENT_METHODS].concat(),
            );
        }
    }
}

#[test]
fn the_exit_status_reports_whether_there_was_a_shutdown() {
    let mut client = TestClient::from_files(&[]);
    client.send_request("shutdown", Value::Null);
    assert_eq!((client.send_exit().code(), TestClient::from_files(&[]).send_exit().code()), (Some(0), Some(1)));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_continues() {
    const PARSE_ERROR: i64 = -32700;
    const INVALID_REQUEST: i64 = -32600;
    const INVALID_PARAMS: i64 = -32602;
    let deeply_nested = "[".repeat(10_000);
    let cases: [(&[u8], Value, i64); 8] = [
        (b"{not json", Value::Null, PARSE_ERROR),
        (b"", Value::Null, PARSE_ERROR),
        (b"\xff\xfe", Value::Null, PARSE_ERROR),
        (deeply_nested.as_bytes(), Value::Null, PARSE_ERROR),
        (b"[]", Value::Null, INVALID_REQUEST),
        (br#"["2.0"]"#, Value::Null, INVALID_REQUEST),
        (br#"{"id": 900, "method": 1}"#, json!(900), INVALID_REQUEST),
        (
            br#"{"jsonrpc": "2.0", "id": 901, "method": "workspace/symbol", "params": {"query": "\ud83d"}}"#,
            json!(901),
            INVALID_PARAMS,
        ),
    ];
    let mut client = TestClient::from_script("pri$0nt(1)");
    for (body, id, code) in cases {
        client.send_body(body);
        let response = client.wait_for_message(|message| message.get("error").is_some());
        assert_eq!((&response["id"], &response["error"]["code"]), (&id, &json!(code)), "{response}");
        assert!(client.request_at_cursor("hover", "main.src", json!({})).is_object());
    }
    client.send_bytes(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(client.wait_for_message(|message| message.get("error").is_some())["error"]["code"], PARSE_ERROR);
    assert!(client.request_at_cursor("hover", "main.src", json!({})).is_object());
}

#[test]
fn a_document_with_a_lone_surrogate_keeps_its_positions() {
    let mut client = TestClient::from_files(&[]);
    let text = r#"print(\"\ud83d\ud83d\ude00\ude00\\ud83d\" + missing)"#;
    let uri = client.to_uri("main.src");
    let document = format!(r#"{{"uri": "{uri}", "languageId": "greyscript", "version": 1, "text": "{text}"}}"#);
    let method = "textDocument/didOpen";
    client.send_body(
        format!(r#"{{"jsonrpc": "2.0", "method": "{method}", "params": {{"textDocument": {document}}}}}"#).as_bytes(),
    );
    let published = client.wait_for_message(|message| message["method"] == "textDocument/publishDiagnostics");
    let undefined = as_array(&published["params"]["diagnostics"]).iter().find(|item| item["code"] == "undefined-name");
    assert_eq!(undefined.unwrap()["range"]["start"]["character"], r#"print("1234\ud83d" + "#.len());
}
