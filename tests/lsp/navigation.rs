use serde_json::{Value, json};

use crate::client::TestClient;
use crate::protocol::{apply_edits, as_array, list_field};

const LIBRARY: &str = "Log = {}\nLog.write = function(text)\n\tprint(text)\nend function\n";

fn create_client(main: &str) -> TestClient {
    let mut client = TestClient::from_files(&[
        ("lib/log.src", LIBRARY),
        ("other.src", "import_code(\"/lib/log.src\")\nLog.write(2)\n"),
    ]);
    client.open_document("main.src", &format!("import_code(\"/lib/log.src\")\n{main}"));
    client
}

fn format_locations(client: &TestClient, locations: &Value) -> Vec<String> {
    as_array(locations)
        .iter()
        .map(|item| format!("{}:{}", client.to_file_name(&item["uri"]), item["range"]["start"]["line"]))
        .collect()
}

#[test]
fn definitions_and_references_cross_imports() {
    let mut client = create_client("log = new Log\nlog.wri$0te(1)\nlog.write(3)");
    let definitions = client.request_at_cursor("definition", "main.src", json!({}));
    assert_eq!(format_locations(&client, &definitions), ["lib/log.src:1"]);
    let references =
        client.request_at_cursor("references", "main.src", json!({"context": {"includeDeclaration": false}}));
    assert_eq!(format_locations(&client, &references), ["main.src:2", "main.src:3", "other.src:1"]);
    assert_eq!(as_array(&client.request_at_cursor("documentHighlight", "main.src", json!({}))).len(), 2);
    assert_eq!(
        client.request_at_cursor("documentLink", "main.src", json!({}))[0]["target"],
        client.to_uri("lib/log.src")
    );
    client.replace_text("main.src", "import_code(\"/lib/log.src\")\nlo$0g = new Log");
    let types = client.request_at_cursor("typeDefinition", "main.src", json!({}));
    assert_eq!(format_locations(&client, &types), ["lib/log.src:0"]);
}

#[test]
fn rename_reaches_every_importer() {
    let mut client = create_client("Log.wri$0te(1)");
    assert_eq!(client.request_at_cursor("prepareRename", "main.src", json!({}))["start"]["character"], 4);
    let edit = client.request_at_cursor("rename", "main.src", json!({"newName": "put"}));
    assert_eq!(as_array(&edit["documentChanges"]).len(), 3);
    for change in as_array(&edit["documentChanges"]) {
        let old = client.read_text(client.to_file_name(&change["textDocument"]["uri"]));
        assert_eq!(apply_edits(&old, &change["edits"]), old.replace("write", "put"));
    }
}

#[test]
fn rename_is_refused_where_it_would_be_wrong() {
    let cases = [
        ("pri$0nt(1)", "a", "is a builtin"),
        ("a$0 = 1; b = 2", "b", "already in use"),
        ("a$0 = 1", "while", "keyword"),
        ("Log.wri$0te; Log.hasIndex(\"write\")", "put", "by its name"),
    ];
    for (main, new, reason) in cases {
        let mut client = create_client(main);
        let id = client
            .start_request("textDocument/rename", client.build_cursor_params("main.src", json!({"newName": new})));
        let response = client.wait_for_response(id);
        assert!(
            response["error"]["message"].as_str().is_some_and(|message| message.contains(reason)),
            "{main}: {response}"
        );
    }
}

#[test]
fn symbols_and_calls_are_listed() {
    let mut client = create_client("ru$0n = function\n\tcount = 1\n\tLog.write(count)\nend function\nrun");
    let symbols = client.request_at_cursor("documentSymbol", "main.src", json!({}));
    assert_eq!((&symbols[0]["name"], &symbols[0]["children"][0]["name"]), (&json!("run"), &json!("count")));
    assert_eq!(
        list_field(as_array(&client.send_request("workspace/symbol", json!({"query": "lwr"}))), "name"),
        ["Log.write"]
    );
    let item = client.request_at_cursor("prepareCallHierarchy", "main.src", json!({}))[0].take();
    let callee = client.send_request("callHierarchy/outgoingCalls", json!({"item": item}))[0]["to"].take();
    let callers = client.send_request("callHierarchy/incomingCalls", json!({"item": callee}));
    assert_eq!(
        json!([callee["name"], callers[0]["from"]["name"], callers[1]["from"]["name"]]),
        json!(["Log.write", "run", "other.src"])
    );
}

const TWO_CLASSES: &str = "Host = {}\nHost.in$0it = function\nend function\nUser = {\"init\": 1}\nUser.init = function\nend function\n\
    host = new Host\nhost.init\nuser = new User\nuser.init\n";

#[test]
fn renaming_a_member_changes_exactly_its_references() {
    let mut client = TestClient::from_script(TWO_CLASSES);
    let references =
        client.request_at_cursor("references", "main.src", json!({"context": {"includeDeclaration": true}}));
    let edit = client.request_at_cursor("rename", "main.src", json!({"newName": "start"}));
    let (edits, text) = (&edit["documentChanges"][0]["edits"], client.read_text("main.src"));
    assert_eq!(apply_edits(&text, edits), text.replace("ost.init", "ost.start"));
    let list_ranges = |array| Vec::from_iter(as_array(array).iter().map(|item| &item["range"]));
    assert_eq!(list_ranges(edits), list_ranges(&references));
}

/// In `code`, each `#` stands for a member that the rename of `Host.init` must change.
#[test]
fn renaming_a_member_follows_the_class() {
    let cases = [
        "start_host = function(object)\n\tobject.#\nend function\nstart_host(host)",
        "Server = new Host\nServer.# = function\n\tsuper.#\nend function\nserver = new Server\nserver.#",
        "Base = {\"#\": 1}\nMiddle = new Base\nHost.__isa = Middle",
        "pool = {\"hosts\": [host], \"users\": [user]}\npool.hosts[0].#\npool.users[0][\"init\"]",
        "Host.copy = function\n\tself.#\n\treturn new self\nend function\nhost.copy.#",
        "create = function\n\tHost = {}\n\tHost.init = 1\n\treturn Host.init\nend function\ncreate",
        "other = {\"#\": 1}\nfor object in [host, other]\n\tobject.#\nend for",
        "User.start = 1\nprint(user.start)",
    ];
    for code in cases {
        let mut client = TestClient::from_script(&format!("{TWO_CLASSES}{}", code.replace('#', "init")));
        let edit = client.request_at_cursor("rename", "main.src", json!({"newName": "start"}));
        let expected = TWO_CLASSES.replace("$0", "").replace("ost.init", "ost.start") + &code.replace('#', "start");
        assert_eq!(apply_edits(&client.read_text("main.src"), &edit["documentChanges"][0]["edits"]), expected);
    }
}

#[test]
fn renaming_at_an_unknown_receiver_needs_a_single_class() {
    let text = "Host = {\"init\": 1}\nshow = function(object)\n\tprint(object.in$0it)\nend function\n";
    let mut client = TestClient::from_script(text);
    let edit = client.request_at_cursor("rename", "main.src", json!({"newName": "start"}));
    let old = client.read_text("main.src");
    assert_eq!(apply_edits(&old, &edit["documentChanges"][0]["edits"]), old.replace("init", "start"));
    client.replace_text("main.src", &format!("{text}User = {{\"init\": 2}}\n"));
    let parameters = client.build_cursor_params("main.src", json!({"newName": "start"}));
    let id = client.start_request("textDocument/rename", parameters);
    assert_eq!(
        client.wait_for_response(id)["error"]["message"],
        "main.src:3: several maps define `init`, and this may refer to any of them"
    );
}

#[test]
fn the_references_of_a_field_are_those_of_its_class() {
    let text = "Host = {}\nHost.open = function\n\tself.la$0bel = 1\nend function\nUser = {}\nUser.open = function\n\
        \tself.label = 2\nend function\nhost = new Host\nhost.open\nuser = new User\nuser.open\nprint(host.label)\n\
        print(user.label)\nspare = new Host\nspare.label = 3\nshow = function(unknown)\n\tprint(unknown.label)\nend function\n";
    let mut client = TestClient::from_script(text);
    let references =
        client.request_at_cursor("references", "main.src", json!({"context": {"includeDeclaration": true}}));
    assert_eq!(format_locations(&client, &references), ["main.src:2", "main.src:12", "main.src:15", "main.src:17"]);
}

#[test]
fn renaming_a_member_is_refused_if_it_could_miss_or_capture_an_access() {
    let cases = [
        ("start_any = function(object)\n\tobject.init\nend function", "may refer to any of them"),
        ("for entry in Host\n\tUser[entry.key] = @entry.value\nend for", "may refer to any of them"),
        ("print(host[user_input(\"Command: \")])", "computed key"),
        ("host.start = 1", "`start` is already in use"),
        ("Server = new Host\nServer.start = 1", "`start` is already in use"),
        ("print(Host.hasIndex(\"start\"))", "`start` is already in use"),
        ("start_any = function(object)\n\tobject.start\nend function", "`start` is already in use"),
    ];
    for (code, reason) in cases {
        let mut client = TestClient::from_script(&format!("{TWO_CLASSES}{code}"));
        let id = client
            .start_request("textDocument/rename", client.build_cursor_params("main.src", json!({"newName": "start"})));
        let response = client.wait_for_response(id);
        assert!(
            response["error"]["message"].as_str().is_some_and(|message| message.contains(reason)),
            "{code}: {response}"
        );
    }
}
