use serde_json::{Value, json};

use crate::client::TestClient;
use crate::protocol::{apply_edits, as_array, list_field, slice_text};

fn request_in_project(method: &str, text: &str, parameters: Value) -> Value {
    let mut client = TestClient::from_files(&[(
        "lib/core.src",
        "// Greets.\ngreet = function(who, times = 1)\nend function\nJob = {\"classID\": \"job\"}\n",
    )]);
    client.open_document("main.src", text);
    client.request_at_cursor(method, "main.src", parameters)
}

#[test]
fn completion_works_in_incomplete_code() {
    let cases = [
        ("get_shell.host_computer.$0", "File", "launch"),
        ("pc = get_shell.host_computer\npc.$0\nprint(1)", "touch", "print"),
        ("pc = get_shell.host_computer\nif pc.File(\"/\").ge$0", "get_content", "touch"),
        ("f = function(s)\n  print(\"a\" + \"b\".$0\nend function", "upper", "push"),
        ("x = get_custom_object.x\nif typeof(x) == \"shell\" then x.$0", "launch", "File"),
        ("for p in get_router.used_ports\n  p.$0\nend for", "port_number", "File"),
        ("Box = {\"size\": 1}\nBox.open = function\n  self.$0\nend function", "size", "File"),
        ("open = function(pc)\n  pc.$0\nend function\nopen(get_shell.host_computer)", "touch", "launch"),
        (
            "Box = {}\nBox.open = function\n  self.shell = get_shell\nend function\nBox.run = function\n  self.shell.$0\nend function",
            "launch",
            "touch",
        ),
        (
            "Base = {\"size\": 1}\nBox = new Base\nBox.open = function\n  super.$0\nend function\nBox.open",
            "size",
            "touch",
        ),
        ("shells = []\nshells.push(get_shell)\nshells[0].$0", "launch", "touch"),
        ("Box = {}\nBox.open = function\n  return get_router\nend function\nBox.open.$0", "used_ports", "touch"),
        ("m = {\"two words\": 1}\nm[\"$0", "two words", "len"),
        ("import_code(\"/lib/core.src\")\ngre$0", "greet", "touch"),
        ("f = function(amount)\n  x = am$0\nend function\ng = function(other)\nend function", "amount", "other"),
        ("whi$0", "while", "repeat"),
        ("import_code(\"/home/me/lib/$0", "/home/me/lib/core.src", "print"),
        ("#include \"$0", "lib/core.src", "print"),
        ("if typeof(1) == \"$0", "job", "print"),
        ("// @$0", "param", "print"),
        ("include_lib(\"$0", "/lib/metaxploit.so", "print"),
        ("include_lib(\"/root/cr$0\")", "/root/crypto.so", "/lib/crypto.so"),
        ("include_lib(current_path + \"/$0", "/crypto.so", "/lib/crypto.so"),
        ("if 1 then\nend if$0", "if", "print"),
        ("Box = {\"size\": 1}\nBox.open = function\n  self.$0\n  file = 1\nend function", "size", "file"),
    ];
    for (text, expected, unexpected) in cases {
        let list = request_in_project("completion", text, json!({}));
        let labels = list_field(as_array(&list["items"]), "label");
        assert!(labels.contains(&expected) && !labels.contains(&unexpected), "{text}: {labels:?}");
    }
    assert_eq!(request_in_project("completion", "print(\"a.$0\") // b", json!({}))["items"], json!([]));
}

/// A program in which `{}` stands for the statement that is being typed, inside a method of `Server`.
const CLASSES: &str = "Host = {\"zone\": 1}\nHost.wake = function\n\treturn self\nend function\nServer = new Host\n\
    Server.init = function\n\tself.peer = new Host\n\tself.peers = [self.peer]\n\tself.shell = get_shell\nend function\n\
    Server.visit = function(other)\n\tprint([self, super, other])\n\t{}\nend function\nserver = new Server\nserver.init\n\
    server.visit(new Host)\n";
/// Each is an instance of `Host`, or that class.
const HOST_RECEIVERS: [&str; 6] =
    ["other", "self.peer", "super", "self.peers[0]", "other.wake", "self[\"peer\"].wake()"];

fn list_sorted_labels(list: &Value) -> Vec<&str> {
    let mut items = Vec::from_iter(as_array(&list["items"]));
    items.sort_by_key(|item| item["sortText"].as_str().unwrap());
    items.into_iter().map(|item| item["label"].as_str().unwrap()).collect()
}

#[test]
fn completion_lists_the_authors_members_first() {
    for receiver in HOST_RECEIVERS {
        let list = request_in_project("completion", &CLASSES.replace("{}", &format!("{receiver}.$0")), json!({}));
        let labels = list_sorted_labels(&list);
        assert!(labels.starts_with(&["wake", "zone"]) && labels.contains(&"hasIndex"), "{receiver}: {labels:?}");
        assert!(!labels.contains(&"launch") && list["isIncomplete"] == false, "{receiver}: {labels:?}");
    }
    let list =
        request_in_project("completion", "Box = {\"zone\": 1}\nf = function(any)\n\tany.$0\nend function", json!({}));
    assert_eq!(list_sorted_labels(&list)[0], "zone");
}

#[test]
fn completion_in_a_large_file_uses_the_previous_solution_for_an_edit_of_one_statement() {
    let build_text =
        |statement: &str| CLASSES.replace("{}", statement) + &"// A comment that makes the file large.\n".repeat(300);
    let capabilities = json!({"capabilities": {"textDocument": {"diagnostic": {}}}});
    let mut client = TestClient::from_initialize_params(&[("main.src", &build_text(""))], capabilities);
    client.open_from_disk("main.src");
    let mut complete = |solved_statement: &str, statement: &str| {
        client.replace_text("main.src", &build_text(solved_statement));
        client.request_at_cursor("diagnostic", "main.src", json!({}));
        client.replace_text("main.src", &build_text(statement));
        let list = client.request_at_cursor("completion", "main.src", json!({}));
        (list_sorted_labels(&list).join(" "), list["isIncomplete"] == true)
    };
    for receiver in HOST_RECEIVERS {
        for solved_statement in ["", receiver] {
            let (labels, is_from_previous) = complete(solved_statement, &format!("{receiver}.$0"));
            assert!(labels.starts_with("wake zone") && is_from_previous, "{receiver}: {labels}");
        }
    }
    let cases = [
        ("self.shell.host_computer.Fi$0", "touch", true),
        ("print(oth$0", "other", true),
        ("router = get_router\n\trouter.$0", "used_ports", false),
        ("if typeof(params[0]) == \"string\" then get_router.used_ports[0].$0", "port_number", false),
    ];
    for (statement, expected, should_be_from_previous) in cases {
        let (labels, is_from_previous) = complete("", statement);
        assert!(labels.contains(expected) && is_from_previous == should_be_from_previous, "{statement}: {labels}");
    }
}

#[test]
fn hover_shows_the_types_of_parameters_fields_elements_and_results() {
    let cases = [
        ("print(oth$0er)", "other: Host"),
        ("print(self.sh$0ell)", "shell: shell"),
        ("print(self.pee$0rs)", "peers: list<Host>"),
        ("super.wa$0ke", "Host.wake() -> "),
        ("print(self.peers[0].zo$0ne)", "zone: number"),
        ("print(other.wake.zo$0ne)", "zone: number"),
        ("print(@self.vis$0it)", "Server.visit(other: Host)"),
    ];
    for (statement, expected) in cases {
        let hover = request_in_project("hover", &CLASSES.replace("{}", statement), json!({}));
        assert!(
            hover["contents"]["value"].as_str().is_some_and(|text| text.contains(expected)),
            "{statement}: {hover}"
        );
    }
}

#[test]
fn hover_shows_the_signature_of_an_overridden_method() {
    let text = "A = {}\nA.show = function(width)\nend function\nB = new A\nB.show = function(width)\nend function\n\
        for item in [new A, new B]\n\titem.sh$0ow(1)\nend for";
    let hover = request_in_project("hover", text, json!({}));
    assert!(hover["contents"]["value"].as_str().unwrap().contains(".show(width: number)"), "{hover}");
}

#[test]
fn a_doc_comment_is_written_from_the_inferred_types() {
    let build_text = |comment: &str| {
        format!(
            "Box = {{}}\r\nBox.open = function\r\n\t// Logs in.\r\n\t{comment}log$0in = function(box, names, extra)\r\n\
            \t\treturn get_shell.connect_service(names[0], 22, box, extra)\r\n\tend function\r\n\
            \tlogin(new Box, params, get_custom_object.extra)\r\nend function\r\n"
        )
    };
    let list_actions = |text: &str| {
        request_in_project("codeAction", text, json!({"context": {"diagnostics": [], "only": ["refactor"]}}))
    };
    let documented = build_text(
        "// @param {Box} box\r\n\t// @param {list<string>} names\r\n\t// @param {any} extra\r\n\t// @return {string|shell}\r\n\t",
    );
    let edits = &list_actions(&build_text(""))[0]["edit"]["documentChanges"][0]["edits"];
    assert_eq!(apply_edits(&build_text("").replace("$0", ""), edits), documented.replace("$0", ""));
    assert_eq!(list_actions(&documented), json!([]));
}

#[test]
fn hover_shows_types_and_failures() {
    let get_hover =
        |text| request_in_project("hover", text, json!({}))["contents"]["value"].as_str().unwrap().to_owned();
    assert!(get_hover("get_shell.host_computer.Fi$0le(\"/\")").contains("Can fail with null"));
    assert!(get_hover("r$0 = get_router(\"a\")").contains("r: router | null"));
    assert!(
        get_hover("import_code(\"/lib/core.src\")\ngre$0et").contains("greet(who, times = 1) -> null\n```\n\nGreets.")
    );
    assert!(get_hover("import_code(\"/lib/co$0re.src\")").contains("greet = function(who, times = 1)"));
}

#[test]
fn signature_help_follows_the_argument_with_or_without_parentheses() {
    let cases = [
        ("get_shell.host_computer.touch(\"/\", $0", Some("nameFile: string")),
        ("get_shell.host_computer.touch $0", Some("path: string")),
        ("import_code(\"/lib/core.src\")\nif 1 then greet [1, 2], \"a$0", Some("times = 1")),
        ("print(char($0))", Some("codePoint: number = 65")),
        ("print = $0", None),
    ];
    for (text, expected) in cases {
        let help = request_in_project("signatureHelp", text, json!({}));
        let active = help["activeParameter"].as_u64().map(|index| {
            let (signature, as_usize) = (&help["signatures"][0], crate::protocol::as_usize);
            let range = &signature["parameters"][index as usize]["label"];
            signature["label"].as_str().unwrap()[as_usize(&range[0])..as_usize(&range[1])].to_owned()
        });
        assert_eq!(active.as_deref(), expected, "{text}");
    }
}

#[test]
fn tokens_and_hints_show_what_names_are() {
    let text = "f = function(n)\n  return get_shell.launch(\"a\", \"b\") // c\nend function\npc = get_shell";
    let data = request_in_project("semanticTokens/full", text, json!({}));
    let classes: Vec<_> = as_array(&data["data"]).chunks(5).map(|token| token[3].as_u64().unwrap()).collect();
    assert_eq!(classes, [5, 0, 7, 0, 5, 6, 1, 1, 3, 0, 8, 5]);
    let hints = request_in_project(
        "inlayHint",
        text,
        json!({"range": {"start": {"line": 0, "character": 0}, "end": {"line": 9, "character": 0}}}),
    );
    assert_eq!(list_field(as_array(&hints), "label"), [" -> number", "path:", "params:", ": shell"]);
}

#[test]
fn ranges_follow_the_tree() {
    let text = "// a\n// b\nif 1 then\n  print(1 + a$0bc)\nelse\n  print 2\nend if";
    let folds = request_in_project("foldingRange", text, json!({}));
    assert_eq!(
        json!(as_array(&folds).iter().map(|item| [&item["startLine"], &item["endLine"]]).collect::<Vec<_>>()),
        json!([[0, 1], [2, 3], [4, 5]])
    );
    let (selection, text) = (request_in_project("selectionRange", text, json!({})), text.replace("$0", ""));
    assert_eq!(
        [slice_text(&text, &selection[0]["range"]), slice_text(&text, &selection[0]["parent"]["range"])],
        ["abc", "1 + abc"]
    );
}

#[test]
fn colors_can_be_picked() {
    let text = "print(\"é<color=#ff0000>a</color> <color=blue>\")";
    let colors = request_in_project("documentColor", text, json!({}));
    assert_eq!(
        as_array(&colors).iter().map(|item| slice_text(text, &item["range"])).collect::<Vec<_>>(),
        ["#ff0000", "blue"]
    );
    assert_eq!(
        request_in_project("colorPresentation", text, json!({"color": colors[1]["color"]}))[0]["label"],
        "#0000ff"
    );
}

#[test]
fn formatting_follows_the_project_configuration() {
    let mut client = TestClient::from_files(&[("ghlint.toml", "[format]\nindent-style = \"tab\"\n")]);
    let options = json!({"options": {"tabSize": 2, "insertSpaces": true}});
    let text = "f=function( a )\r\nprint(\"é\"+a);end function";
    client.open_document("main.src", text);
    let edits = client.request_at_cursor("formatting", "main.src", options.clone());
    assert_eq!(apply_edits(text, &edits), "f = function(a)\r\n\tprint(\"é\" + a)\r\nend function\r\n");
    client.open_document("broken.src", "if a then\nx=1\n");
    assert_eq!(client.request_at_cursor("formatting", "broken.src", options), json!([]));
}
