//! Passwords reach no output, report or prompt.

use serde_json::json;

use crate::common::{Sandbox, read_files};

/// In each script `PW` is the password, and its line has a diagnostic, so that the line is shown.
const SCRIPTS: [&str; 29] = [
    "print(get_shell('root', 'PW'))",
    "print(get_shell(`root`, `PW`))",
    "print(get_shell(“root”, “PW”))",
    "print(get_shell(\"root\" \"PW\"))",
    "print(get_shell(\"root\", \"PW\")",
    "print(get_shell(\"root\", \"PW))",
    "print(get_shell(\"root\", \"PW\";))",
    "get_shell 'root', 'PW'",
    "print(get_shell.connect_service('10.0.0.1', 22 'root', 'PW'))",
    "print(get_shell(missing, // the account\n\t\"PW\" + missing))",
    "if params then print get_shell('root', 'PW') end if",
    "print(get_shell(\"root\", (\"PW\"))); missing",
    "pwd = \"PW\"; missing",
    "pwd = 'PW'",
    "pwd += \"PW\"",
    "var rootPwd2 = \"PW\"",
    "config = {}; config.adminPassword = \"PW\"; missing",
    "config = {}; config[\"db_pass\"] = \"PW\"; missing",
    "config = {\"user\": missing, \"sshPwd\": \"PW\"}",
    "config = {pwd: 'PW'}",
    "config = {\"key\": \"PW\", \"a\": missing}\nprint(get_shell(\"root\", config.key))",
    "config = {\"key\": \"PW\", \"a\": missing}\nprint(get_shell(\"root\", config[\"key\"]))",
    "key = 'PW'\nalias = key\nprint(get_shell(\"root\", alias))",
    "login = function(password = 'PW')\n\treturn password\nend function",
    "login = function(key = 'PW')\n\treturn get_shell(\"root\", key)\nend function",
    "login = function(user, key)\n\treturn get_shell(user, key)\nend function\nlogin('root', 'PW')",
    "Host = {}\nHost.login = function(self, pwd)\n\treturn pwd\nend function\nHost.login('PW')",
    "if password == 'PW' or 'PW' != password then exit",
    "missing // get_shell(\"root\", \"PW\")",
];

/// A short password is redacted only between quotes, a long one everywhere, and a very long one is truncated in messages.
const PASSWORDS: [&str; 3] = ["zqx", "zqx-9!Tr", "zqx0123456789zqx0123456789zqx0123456789zqx0123456789"];

fn create_project(password: &str) -> Sandbox {
    let sandbox = Sandbox::from_files(&[("ghlint.toml", "preset = \"strict\"\n")]);
    for (index, script) in SCRIPTS.iter().enumerate() {
        sandbox.write(&format!("case{index}.src"), script.replace("PW", password) + "\n");
    }
    sandbox
}

#[track_caller]
fn assert_redacted(text: &str) {
    let leaks: Vec<_> = text.match_indices("zqx").map(|(offset, _)| offset).collect();
    let get_context = |&offset: &usize| &text[text.floor_char_boundary(offset.saturating_sub(80))..offset + 3];
    assert!(leaks.is_empty(), "{:#?}", Vec::from_iter(leaks.iter().map(get_context)));
}

#[test]
fn no_output_format_shows_a_password() {
    for password in PASSWORDS {
        let sandbox = create_project(password);
        for format in ["full", "concise", "json", "sarif", "github", "junit", "markdown"] {
            let output = sandbox.run(&format!("--format {format} --min-severity note")).assert_output(1, &[]);
            assert_redacted(&(output.stdout + &output.stderr));
        }
        let output = sandbox.run("--format concise").stdout;
        (0..SCRIPTS.len()).for_each(|index| assert!(output.contains(&format!("case{index}.src")), "{index}"));
    }
}

#[test]
fn no_bug_report_or_prompt_shows_a_password() {
    for password in PASSWORDS {
        let sandbox = create_project(password);
        sandbox.run("bugs scan");
        let reports = read_files(&sandbox.root).into_iter().filter(|(name, _)| !name.starts_with("case"));
        let reports: String = reports.map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect();
        assert!(reports.contains("get_shell('root', '***"), "{reports}");
        assert_redacted(&reports);
        assert_redacted(&sandbox.run("agent fix --top 50 --dry-run").assert_output(0, &["GHLINT_SECRET_"]).stdout);
    }
}

#[test]
fn no_mcp_result_shows_a_password() {
    let sandbox = create_project(PASSWORDS[0]);
    sandbox
        .write("lib.src", "// Tries \"zqx\" first.\nconnect = function(pwd = \"zqx\")\n\treturn pwd\nend function\n");
    sandbox.write("main.src", "import_code(\"/lib.src\")\nconnect\n");
    let calls = [
        ("check", json!({})),
        ("fix", json!({"unsafe_fixes": true})),
        ("outline", json!({"path": "lib.src"})),
        ("symbol", json!({"path": "main.src", "line": 2, "column": 1})),
        ("rename", json!({"name": "connect", "new_name": "log_in"})),
    ];
    for (name, arguments) in calls {
        assert_redacted(&sandbox.call_mcp_tool(name, arguments).assert_output(0, &["***"]).stdout);
    }
}

#[test]
fn a_password_inside_another_string_or_file_is_redacted() {
    for password in PASSWORDS {
        let other = "print('Default [PW]: ' + missing) // or PW\nprint(\"a\\nPW\" + absent)\n".replace("PW", password);
        let login = format!("print(get_shell(\"root\", \"{password}\"))\n");
        let sandbox = Sandbox::from_files(&[("login.src", &login), ("other.src", &other)]);
        for format in ["full", "json", "sarif", "markdown"] {
            assert_redacted(&sandbox.run(&format!("other.src --format {format}")).assert_output(1, &[]).stdout);
        }
        assert_redacted(&sandbox.run("agent fix --top 5 --dry-run").assert_output(0, &["Default [*"]).stdout);
        sandbox.run("--diff").assert_output(1, &["password"]);
        sandbox.run("--fix");
        assert_eq!(sandbox.read("other.src"), other.replace('\'', "\""));
    }
}

#[test]
fn a_name_that_equals_a_short_password_is_shown() {
    let sandbox = Sandbox::from_script("root = get_shell(\"admin\", \"root\")\nprint(root + \"rooted\" + missing)\n");
    let expected = ["root = get_shell(\"admin\", \"****\")", "print(root + \"rooted\" + missing)"];
    sandbox.run("--min-severity note").assert_output(1, &expected);
}

#[test]
fn a_password_that_is_a_type_name_leaves_messages_readable() {
    let sandbox =
        Sandbox::from_script("password = \"string\" // a string\nprint(get_shell.host_computer.File + password)\n");
    sandbox.run("").assert_output(1, &["File(path: string)"]);
}

#[test]
fn fixes_keep_the_password() {
    let sandbox = Sandbox::from_script("print(get_shell('root', 'a\"b-zqx'))\npwd = 'zqx'\n");
    assert_redacted(&sandbox.run("--format json").stdout);
    sandbox.run("--fix");
    assert_eq!(sandbox.read("main.src"), "print(get_shell(\"root\", \"a\"\"b-zqx\"))\npwd = \"zqx\"\n");
}

#[test]
fn user_names_paths_and_prompts_are_shown() {
    let lines = [
        "print(get_shell('admin', user_input(\"Password: \", true)))",
        "pwd = \"/home/guest\"; missing",
        "passwd = \"Password: \"; missing",
        "bypass = \"firewall\"; missing",
        "password = params[0].split(\"separator\")[1]; missing",
        "login = function(text); return get_shell(missing, text); end function",
        "greet = function; text = \"unrelated\"; return missing; end function",
        "label = 'suffix'; pwd = params[0] + label",
    ];
    Sandbox::from_script(&lines.join("\n")).run("--min-severity note").assert_output(1, &lines);
}

#[test]
fn a_word_in_the_prose_of_a_message_is_shown() {
    let sandbox =
        Sandbox::from_script("print(get_shell(\"root\", \"test\")) // for that; test `params`\nprint(params[0])\n");
    sandbox.run("--format concise").assert_output(1, &["; test `params.len` first"]);
}
