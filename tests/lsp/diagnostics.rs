use std::fs;

use serde_json::{Value, json};

use crate::client::{TestClient, build_default_capabilities};
use crate::protocol::{apply_edits, as_array, list_field, slice_text};

const LIBRARY: &str = "greet = function(who)\n\tprint(who)\nend function\n";
const MAIN: &str = "import_code(\"/lib/core.src\")\ngreet(\"a\")\n";

fn has_only_rule(rule: &'static str) -> impl Fn(&[Value]) -> bool {
    move |diagnostics| list_field(diagnostics, "code").first().is_some_and(|code| *code == rule)
}

#[test]
fn diagnostics_follow_the_text_and_link_to_their_rule() {
    let text = "x = \"😀\" + oops\r\nprint x\r\nexit\r\nprint 1";
    let mut client = TestClient::from_script(text);
    let diagnostics = client.wait_for_diagnostics("main.src");
    assert_eq!(list_field(&diagnostics, "code"), ["undefined-name", "unreachable-code"]);
    assert_eq!(slice_text(text, &diagnostics[0]["range"]), "oops");
    assert_eq!(
        (&diagnostics[1]["tags"], slice_text(text, &diagnostics[1]["relatedInformation"][0]["location"]["range"])),
        (&json!([1]), "exit")
    );
    let page = diagnostics[0]["codeDescription"]["href"].as_str().unwrap().trim_start_matches("file://");
    assert!(fs::read_to_string(page).unwrap().starts_with("# undefined-name"));
    client.replace_text("main.src", "print 1");
    assert!(client.wait_for_diagnostics("main.src").is_empty());
}

#[test]
fn a_client_may_pull_diagnostics_and_count_in_utf_8() {
    let capabilities = json!({"general": {"positionEncodings": ["utf-8"]}, "textDocument": {"diagnostic": {}}, "workspace": {"diagnostics": {"refreshSupport": true}}});
    let mut client = TestClient::from_initialize_params(&[], json!({"capabilities": capabilities}));
    client.open_document("main.src", "print(\"😀\" + oops)");
    assert_eq!(
        client.request_at_cursor("diagnostic", "main.src", json!({}))["items"][0]["range"]["start"]["character"],
        15
    );
    client.open_document("other.src", "oops = 1");
    client.wait_for_message(|message| message["method"] == "workspace/diagnostic/refresh");
    assert!(client.take_received("textDocument/publishDiagnostics").is_empty());
}

#[test]
fn an_edit_of_a_library_updates_its_importers_until_it_is_closed() {
    let mut client = TestClient::from_files(&[("main.src", MAIN), ("lib/core.src", LIBRARY)]);
    client.open_from_disk("main.src");
    client.open_document("lib/core.src", "greet = function\nend function\n");
    client.wait_until_diagnostics("main.src", has_only_rule("too-many-arguments"));
    client.close_document("lib/core.src");
    client.wait_until_diagnostics("main.src", <[Value]>::is_empty);
}

#[test]
fn changes_on_disk_take_effect() {
    let mut client = TestClient::from_files(&[("main.src", MAIN)]);
    client.open_from_disk("main.src");
    client.wait_until_diagnostics("main.src", has_only_rule("missing-import"));
    client.write_file("lib/core.src", LIBRARY);
    client.wait_until_diagnostics("main.src", <[Value]>::is_empty);
    fs::rename(client.root.join("lib/core.src"), client.root.join("lib/other.src")).unwrap();
    client.wait_until_diagnostics("main.src", has_only_rule("missing-import"));
    client.write_file("ghlint.toml", "ignore = [\"missing-import\", \"undefined-name\"]");
    client.wait_until_diagnostics("main.src", <[Value]>::is_empty);
}

#[test]
fn an_unedited_document_keeps_its_text_when_its_file_changes() {
    let mut client = TestClient::from_files(&[("main.src", MAIN), ("lib/core.src", LIBRARY)]);
    client.open_from_disk("lib/core.src");
    client.open_from_disk("main.src");
    assert!(client.wait_for_diagnostics("main.src").is_empty());
    client.write_file("lib/core.src", "greet = function\nend function\n");
    client.write_file("added.src", "print(1)\n");
    let changes = ["lib/core.src", "added.src"].map(|name| json!({"uri": client.to_uri(name), "type": 2}));
    client.send_notification("workspace/didChangeWatchedFiles", json!({"changes": changes}));
    assert_eq!(client.request_at_cursor("diagnostic", "main.src", json!({}))["items"], json!([]));
    client.close_document("lib/core.src");
    client.wait_until_diagnostics("main.src", has_only_rule("too-many-arguments"));
}

#[test]
fn a_client_that_watches_files_gets_a_registration() {
    let mut capabilities = build_default_capabilities();
    capabilities["workspace"]["didChangeWatchedFiles"] = json!({"dynamicRegistration": true});
    let mut client = TestClient::from_initialize_params(&[("main.src", MAIN)], json!({"capabilities": capabilities}));
    client.wait_for_message(|message| message["method"] == "client/registerCapability");
    client.open_from_disk("main.src");
    client.wait_until_diagnostics("main.src", has_only_rule("missing-import"));
    client.write_file("lib/core.src", LIBRARY);
    client.send_notification(
        "workspace/didChangeWatchedFiles",
        json!({"changes": [{"uri": client.to_uri("lib/core.src"), "type": 1}]}),
    );
    client.wait_until_diagnostics("main.src", <[Value]>::is_empty);
}

#[test]
fn a_broken_configuration_is_shown_and_checking_continues() {
    let mut client = TestClient::from_files(&[("ghlint.toml", "\npresett = 1")]);
    client.open_document("main.src", "print(oops)");
    client.wait_until_diagnostics("main.src", has_only_rule("undefined-name"));
    assert!(
        client.wait_for_message(|message| message["method"] == "window/showMessage")["params"]["message"]
            .as_str()
            .unwrap()
            .contains("`presett` (line 2); did you mean `preset`?")
    );
}

#[test]
fn documents_need_no_project() {
    let mut client = TestClient::from_files(&[("../second/lib/core.src", LIBRARY)]);
    for name in ["untitled:Untitled-1", "../alone.src", "file:///c%3A/My%20Scripts/a.src"] {
        client.open_document(name, "print('a')");
        client.wait_until_diagnostics(name, has_only_rule("single-quotes"));
    }
    let added = json!([{"name": "second", "uri": client.to_uri("../second")}]);
    client.send_notification("workspace/didChangeWorkspaceFolders", json!({"event": {"added": added, "removed": []}}));
    client.open_document("../second/tools/main.src", &MAIN.replace("\"a\"", "1, 2"));
    client.wait_until_diagnostics("../second/tools/main.src", has_only_rule("too-many-arguments"));
}

#[test]
fn actions_fix_suppress_and_expand() {
    let mut client = TestClient::from_script("total = 'a'\nif total then print(tot$0l)\n");
    let mut apply_actions = |only: Value| {
        let actions =
            client.request_at_cursor("codeAction", "main.src", json!({"context": {"diagnostics": [], "only": only}}));
        as_array(&actions)
            .iter()
            .map(|action| apply_edits(&client.read_text("main.src"), &action["edit"]["documentChanges"][0]["edits"]))
            .collect::<Vec<_>>()
    };
    let quick_fixes = [
        "total = 'a'\nif total then print(total)\n",
        "total = 'a'\n// ghlint: ignore undefined-name\nif total then print(totl)\n",
        "// ghlint: ignore-file undefined-name\ntotal = 'a'\nif total then print(totl)\n",
    ];
    assert_eq!(apply_actions(json!(["quickfix"])), quick_fixes);
    assert_eq!(apply_actions(json!(["refactor"])), ["total = 'a'\nif total then\n\tprint(totl)\nend if\n"]);
    assert_eq!(apply_actions(json!(["source.fixAll"])), ["total = \"a\"\nif total then print(totl)\n"]);
    let deferred =
        client.send_request("codeAction/resolve", json!({"title": "all", "data": client.to_uri("main.src")}));
    assert_eq!(deferred["edit"]["documentChanges"][0]["edits"][0]["newText"], "total = \"a\"\n");
}

#[test]
fn diagnostics_follow_the_configured_baseline() {
    let mut client =
        TestClient::from_files(&[("main.src", "print(first)\n"), ("ghlint.toml", "baseline = \"known.json\"\n")]);
    assert!(client.build_command().args(["--write-baseline", "known.json"]).output().unwrap().status.success());
    client.open_document("main.src", "print(second)\nprint(first)\n");
    client.wait_until_diagnostics("main.src", |diagnostics| diagnostics.len() == 1);
    client.write_file("known.json", "{\"version\": 1, \"findings\": []}");
    let changes = json!({"changes": [{"uri": client.to_uri("known.json"), "type": 2}]});
    client.send_notification("workspace/didChangeWatchedFiles", changes);
    client.wait_until_diagnostics("main.src", |diagnostics| diagnostics.len() == 2);
}
