//! Files with a GreyScript extension that contain data or another language.

use crate::common::Sandbox;

const GO_SOURCE: &str = "package main\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc main() {\n\tcount := len(os.Args)\n\
    \tif count != 2 {\n\t\tfmt.Println(\"one argument, please\")\n\t\tos.Exit(1)\n\t}\n}\n";
const APPS_SCRIPT: &str = "function run() {\n  var sheet = SpreadsheetApp.getActive();\n\
    \x20 Logger.log(sheet.getRange('A1').getValue());\n  sheet.clear();\n}\n";
const SHELL_SCRIPT: &str = "probe --fast $1\nif $probe_ok\n  _store(box, _last)\n  _say <b>We are in</b>\nelse\n\
    \x20 _say <b>No luck</b>\nendif\n";
const XML: &str =
    "<?xml version=\"1.0\"?>\n<theme>\n  <title>\n    <red>0</red>\n    <blue>8</blue>\n  </title>\n</theme>\n";

fn generate_lines(format_line: impl Fn(usize) -> String) -> String {
    (0..40).map(|index| format_line(index) + "\n").collect()
}

#[test]
fn data_and_other_languages_get_one_note_and_no_fix() {
    let valid_words = generate_lines(|index| format!("maple{index}"));
    let sources = [
        format!("{valid_words}end\nEddie1\nor\n9lives\nprint\n*****\n"),
        valid_words,
        generate_lines(|index| format!("word{index}:{:032x}", index * 0x9e37_79b9)),
        generate_lines(|index| format!("\"word{index}\":\"{index:032x}\",")),
        generate_lines(|index| format!("{}", 4000 + index)),
        GO_SOURCE.to_owned(),
        GO_SOURCE.replace('\n', "\r\n"),
        APPS_SCRIPT.to_owned(),
        SHELL_SCRIPT.to_owned(),
        XML.to_owned(),
        "\0\u{1}\u{2}\u{3}".repeat(10),
    ];
    for source in sources {
        let sandbox = Sandbox::from_script(&source);
        assert_eq!(sandbox.list_diagnostics("--fix --unsafe-fixes"), ["main.src:1 not-greyscript"], "{source}");
        assert_eq!(sandbox.read("main.src"), source);
    }
}

#[test]
fn broken_greyscript_fails_whatever_words_it_contains() {
    for source in [
        "layout = {}\nlayout.width = 80\nlayout.height = (24\n",
        "var a = get_shell\nvar b = a.host_computer\nprint(b.local_ip)\n",
        "function f(a) {\n  console.log(a);\n}\nf(1);\n",
        "function scan(ip) {\n  const router = get_router(ip);\n  if (!router) {\n    console.log('none');\n  }\n}\n",
        "cmds.ls = function\n  if ui.ready\n    theme.draw(pane, rows, cols)\n  end if\nend function\n",
    ] {
        for name in ["main.src", "main.gs"] {
            let diagnostics = Sandbox::from_files(&[(name, source)]).collect_diagnostics("");
            assert!(diagnostics.iter().any(|diagnostic| diagnostic["category"] == "syntax"), "{source}");
        }
    }
}

#[test]
fn a_short_list_of_calls_is_greyscript() {
    let diagnostics =
        Sandbox::from_script("setup\nconnect\ncollect\nreport\ncleanup\nfinish\n").collect_diagnostics("");
    assert_eq!(diagnostics.iter().filter(|diagnostic| diagnostic["rule"] == "undefined-name").count(), 6);
}

#[test]
fn a_file_that_may_not_be_greyscript_is_checked_and_gets_no_safe_fix() {
    let mostly_valid = format!("if ready then\n{}endif\n", generate_lines(|index| format!("_store(key{index}, 1)")));
    for (source, arguments) in [(mostly_valid.as_str(), "--fix"), (SHELL_SCRIPT, "--fix main.src")] {
        let sandbox = Sandbox::from_script(source);
        sandbox.run(arguments).assert_output(1, &["`--fix --unsafe-fixes` would"]);
        assert_eq!(sandbox.read("main.src"), source);
    }
}

#[test]
fn data_in_a_string_literal_gets_no_safe_fix() {
    let source = format!("words = \"{}\"\n", generate_lines(|index| format!("maple{index}")));
    let sandbox = Sandbox::from_script(&source);
    assert_eq!(sandbox.list_diagnostics("--fix"), ["main.src:1 multiline-string"]);
    assert_eq!(sandbox.read("main.src"), source);
}
