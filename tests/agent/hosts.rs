//! The installers and the MCP tools. The protocol is tested with the official client, in `tests/clients`.

use serde_json::{Value, json};

use crate::common::{GHLINT, Sandbox, as_str, read_files};

fn link_ghlint_on_path(sandbox: &Sandbox) {
    std::fs::create_dir(sandbox.home.join("bin")).unwrap();
    std::os::unix::fs::symlink(GHLINT, sandbox.home.join("bin/ghlint")).unwrap();
}

#[test]
fn install_names_the_absolute_path_if_another_program_is_on_path() {
    let sandbox = Sandbox::from_script("print(1)\n");
    sandbox.write_executable("../bin/ghlint", "exit 1");
    sandbox.run("agent install claude --fix").assert_output(0, &["not on your PATH"]);
    sandbox.run("agent install claude --fix").assert_output(0, &["unchanged  .claude/settings.json"]);
    sandbox.run("agent install claude --plugin plugin").assert_output(0, &["not on your PATH"]);

    let read_json = |name: &str| serde_json::from_str::<Value>(&sandbox.read(name)).unwrap();
    let program = json!(std::fs::canonicalize(GHLINT).unwrap());
    let plugin = "plugin/agent-bridge/plugins/claude";
    for (name, pointer, arguments) in [
        (".claude/settings.json", "/hooks/PostToolUse/0/hooks/0", json!(["hook", "--fix"])),
        (".mcp.json", "/mcpServers/ghlint", json!(["mcp"])),
        (&format!("{plugin}/hooks/hooks.json"), "/hooks/PostToolUse/0/hooks/0", json!(["hook"])),
        (&format!("{plugin}/.mcp.json"), "/mcpServers/ghlint", json!(["mcp"])),
        (&format!("{plugin}/.lsp.json"), "/greyscript", json!(["lsp"])),
    ] {
        let entry = read_json(name).pointer(pointer).cloned().unwrap();
        assert_eq!((&entry["command"], &entry["args"]), (&program, &arguments), "{name}");
    }
    assert!(sandbox.read(".claude/agents/greyhack-syntax.md").contains(as_str(&program)));
}

#[test]
fn install_reports_a_kept_entry_whose_program_is_missing() {
    let sandbox = Sandbox::from_script("print(1)\n");
    sandbox.write(".mcp.json", r#"{"mcpServers": {"ghlint": {"command": "/absent/ghlint"}}}"#);
    sandbox.run("agent install claude").assert_output(0, &["its program `/absent/ghlint` was not found"]);
}

#[test]
fn install_is_idempotent_and_preserves_user_files() {
    let sandbox = Sandbox::from_fixture("demo");
    link_ghlint_on_path(&sandbox);
    sandbox.write(".claude/settings.json", "{\"model\": \"mine\"}");
    sandbox.write(".claude/agents/greyhack-tools.md", "Mine.");
    sandbox.write("../.hermes/config.yaml", "# mine\nmcp_servers:\n  other:\n    command: x\n");
    let before = read_files(&sandbox.home);
    sandbox
        .run("agent install claude --dry-run")
        .assert_output(0, &["create     .claude/agents/greyhack-syntax.md", "Nothing was written"]);
    assert!(read_files(&sandbox.home) == before);

    let install = || {
        ["claude", "hermes"]
            .iter()
            .for_each(|host| _ = sandbox.run(&format!("agent install {host}")).assert_output(0, &[]));
        read_files(&sandbox.home)
    };
    assert!(install() == install());
    let settings: Value = serde_json::from_str(&sandbox.read(".claude/settings.json")).unwrap();
    assert_eq!(
        (as_str(&settings["model"]), as_str(&settings["hooks"]["PostToolUse"][0]["hooks"][0]["command"])),
        ("mine", "ghlint hook")
    );
    assert_eq!(sandbox.read(".claude/agents/greyhack-tools.md"), "Mine.");
    assert!(sandbox.read(".claude/agents/greyhack-syntax.md").contains("`lib/core.src`: imported by 4 files"));
    assert!(
        sandbox.read("../.hermes/config.yaml").starts_with("# mine\nmcp_servers:\n  other:\n    command: x\n  ghlint:")
    );

    sandbox.write(".mcp.json", "{broken");
    sandbox.run("agent install claude").assert_output(2, &[".mcp.json"]);
}

#[test]
fn mcp_tools_show_inferred_types_and_rename_by_class() {
    let sandbox = Sandbox::from_script(
        "Host = {}\nHost.attach = function(session)\n\tself.session = session\n\treturn self.session.host_computer\n\
         end function\nUser = {\"session\": 1}\nhost = new Host\nhost.attach(get_shell)\nprint(User.session)\n",
    );
    let describe = |arguments| sandbox.call_mcp_tool("symbol", arguments);
    describe(json!({"name": "Host.attach"})).assert_output(0, &["Host.attach(session: shell) -> computer"]);
    describe(json!({"path": "main.src", "line": 4, "name": "session"})).assert_output(0, &["session: shell"]);
    let arguments = json!({"path": "main.src", "line": 4, "name": "session", "new_name": "login", "write": true});
    sandbox.call_mcp_tool("rename", arguments).assert_output(0, &["self.login = session"]);
    assert!(sandbox.read("main.src").contains("self.login.host_computer\nend function\nUser = {\"session\": 1}"));
}
