//! Snapshots of the names that users and their scripts depend on.
//!
//! A `*_names` snapshot contains no prose, so a removed or changed line in one is a breaking change. A `*_text`
//! snapshot contains the wording.

use std::collections::BTreeSet;
use std::fmt::Write;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::common::{Sandbox, as_str, run_with_input};

/// Returns the entries of the lists of subcommands in `help`.
fn list_subcommands(help: &str) -> Vec<&str> {
    let entries = ["Commands:", "Other commands:"].into_iter().flat_map(|heading| {
        help.lines().skip_while(move |line| *line != heading).skip(1).take_while(|line| !line.is_empty())
    });
    entries.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help").collect()
}

/// Returns `command` and all its subcommands, each with the output of `--help`.
fn collect_help(sandbox: &Sandbox, command: &str) -> Vec<(String, String)> {
    let help = sandbox.run(&format!("{command} --help")).assert_output(0, &[]).stdout;
    let mut pages = vec![(format!("ghlint{command}"), help.clone())];
    pages.extend(list_subcommands(&help).iter().flat_map(|name| collect_help(sandbox, &format!("{command} {name}"))));
    pages
}

/// Returns the flags, possible values, defaults and environment variables in one `line` of help.
fn extract_help_names(line: &str) -> Vec<String> {
    let line = line.trim();
    if let Some(value) = line.strip_prefix("- ") {
        return vec![format!("    {}", value.split(':').next().unwrap())];
    }
    let mut names = Vec::new();
    if line.starts_with('-') {
        let words = line.split("  ").next().unwrap().split(' ');
        names.push(format!(
            "  {}",
            Vec::from_iter(words.map(|word| if word.starts_with('-') { word } else { "VALUE" })).join(" ")
        ));
    }
    let attributes = line.split('[').skip(1).filter_map(|rest| rest.split(']').next());
    let is_name = |attribute: &&str| match attribute.split_once(": ") {
        Some(("default", value)) => !value.contains(' '),
        Some((key, _)) => ["possible values", "env", "alias", "aliases"].contains(&key),
        None => false,
    };
    names.extend(attributes.filter(is_name).map(|attribute| format!("    [{attribute}]")));
    names
}

#[test]
fn command_line() {
    let (mut names, mut text) = (String::new(), String::new());
    for (command, help) in collect_help(&Sandbox::from_files(&[]), "") {
        writeln!(names, "{command}").unwrap();
        help.lines().flat_map(extract_help_names).for_each(|name| writeln!(names, "{name}").unwrap());
        writeln!(text, "$ {command} --help").unwrap();
        help.lines().chain([""]).for_each(|line| writeln!(text, "{}", line.trim_end()).unwrap());
    }
    assert_snapshot!("command_line_names", names);
    assert_snapshot!("command_line_text", text);
}

/// Adds a `path: type` line for each leaf of `value` to `fields`. The elements of an array share one path.
fn collect_fields(path: &str, value: &Value, fields: &mut BTreeSet<String>) {
    let type_name = match value {
        Value::Object(object) => {
            return object.iter().for_each(|(key, value)| collect_fields(&format!("{path}.{key}"), value, fields));
        }
        Value::Array(elements) => {
            fields.insert(format!("{path}: array"));
            return elements.iter().for_each(|element| collect_fields(&format!("{path}[]"), element, fields));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    fields.insert(format!("{path}: {type_name}"));
}

#[test]
fn json_fields() {
    let sandbox = Sandbox::from_fixture("stored/v1/project");
    sandbox.write("imports.src", "import_code(\"missing.src\")\nprint(get_shell.host_computer.File(params[0]).name)\n");
    let mut names = String::new();
    for command in ["check --format json", "check --format sarif", "rules --format json", "bugs list --json"] {
        let mut fields = BTreeSet::new();
        collect_fields("", &sandbox.run(command).parse_json(), &mut fields);
        writeln!(names, "$ ghlint {command}\n{}\n", Vec::from_iter(fields).join("\n")).unwrap();
    }
    assert_snapshot!("json_field_names", names);
}

#[test]
fn rules() {
    let rules = Sandbox::from_files(&[]).run("rules --format json").parse_json();
    let format_rule = |rule: &Value| ["name", "category", "severity", "tier"].map(|key| as_str(&rule[key])).join(" ");
    assert_snapshot!("rule_names", Vec::from_iter(rules.as_array().unwrap().iter().map(format_rule)).join("\n"));
}

/// Adds a `path = value` line for each leaf of `schema` to `text` if it is prose, and otherwise to `names`.
fn flatten_schema(path: &str, schema: &Value, names: &mut String, text: &mut String) {
    let children: Vec<_> = match schema {
        Value::Object(object) if !object.is_empty() => object.iter().map(|(key, value)| (key.clone(), value)).collect(),
        Value::Array(elements) if elements.iter().any(Value::is_object) => {
            let get_key =
                |index: usize, element: &Value| element["name"].as_str().map_or(index.to_string(), Into::into);
            elements.iter().enumerate().map(|(index, element)| (get_key(index, element), element)).collect()
        }
        _ => {
            let is_prose = [".description", ".title", ".instructions"].iter().any(|key| path.ends_with(key));
            return writeln!(if is_prose { text } else { names }, "{} = {schema}", &path[1..]).unwrap();
        }
    };
    children.iter().for_each(|(key, child)| flatten_schema(&format!("{path}.{key}"), child, names, text));
}

/// `docs/ghlint.schema.json` contains the wording.
#[test]
fn configuration_schema() {
    let mut names = String::new();
    flatten_schema("", &Sandbox::from_files(&[]).run("init --schema").parse_json(), &mut names, &mut String::new());
    assert_snapshot!("configuration_names", names);
}

/// The user configuration has no schema, but the error for an unknown key lists the keys of its table.
#[test]
fn user_configuration_keys() {
    let sandbox = Sandbox::from_script("print(1)\n");
    let mut names = String::new();
    for table in ["", "[endpoints.a]", "[limits]", "[retries]", "[checks]", "[git]", "[github]", "[projects.a]"] {
        sandbox.write("../.config/ghlint/config.toml", format!("{table}\nunknown = 1\n"));
        let error = sandbox.run("agent fix --top 1 --dry-run").assert_output(2, &["expected"]).stderr;
        let keys = error.split_once("expected").unwrap().1.split('`').skip(1).step_by(2);
        // The error may wrap inside a key.
        let keys = keys.map(|key| key.replace(|character: char| !character.is_ascii_graphic() || character == '|', ""));
        writeln!(names, "{table} {}", Vec::from_iter(BTreeSet::from_iter(keys)).join(" ")).unwrap();
    }
    assert_snapshot!("user_configuration_names", names);
}

#[test]
fn mcp_schemas() {
    let client =
        json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
    let requests = [
        json!({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
        json!({"jsonrpc": "2.0", "id": 2, "method": "tools/list"}),
        json!({"jsonrpc": "2.0", "id": 3, "method": "resources/list"}),
    ];
    let input = requests.map(|request| format!("{request}\n")).concat();
    let output = run_with_input(&mut Sandbox::from_files(&[]).build_ghlint_command("mcp"), &input);
    let mut responses: Vec<Value> = output.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(responses.len(), 3, "{output:#?}");
    responses.sort_by_key(|response| response["id"].as_u64());
    responses[0]["result"]["serverInfo"]["version"] = json!("VERSION");
    let (mut names, mut text) = (String::new(), String::new());
    responses.iter().for_each(|response| flatten_schema("", &response["result"], &mut names, &mut text));
    assert_snapshot!("mcp_names", names);
    assert_snapshot!("mcp_text", text);
}
