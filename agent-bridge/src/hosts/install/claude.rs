//! Installs ghlint into a project's `.claude` directory, or as a Claude Code plugin.

use std::path::Path;

use ghlint_workspace::{Options, ProjectRoot, Workspace};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};
use miette::{IntoDiagnostic, Result, miette};
use serde_json::{Value, json};
use strum::IntoEnumIterator;

use super::program::{PROGRAM_NAME, Program, find_on_persistent_path};
use super::{InstallPlan, layout};
use crate::hosts::assets;
use crate::prompt_context::specs::{Agent, PROJECT_DIRECTORY};

/// The plugin's path in `marketplace.json`.
const PLUGIN_DIRECTORY: &str = "agent-bridge/plugins/claude";
const HOOK: &str = "ghlint hook";

/// Plans to install the agents, the skill, the commands, the hook and the MCP server in the project at `root`.
pub fn plan_claude_project(root: &Path, hook_fixes: bool) -> Result<InstallPlan> {
    let mut plan = InstallPlan::in_project(root, ".claude")?;
    let program = plan.add_program()?;
    let layout = layout::describe_layout(&Workspace::open(ProjectRoot::from_root(root), Options::default()));
    for agent in Agent::iter() {
        plan.add_file(
            &format!("{PROJECT_DIRECTORY}/{}", agent.file_name()),
            &program.append_location(&layout::render_agent_file(agent, &layout))?,
        )?;
    }
    for (name, text) in assets::SKILL_FILES {
        plan.add_file(&format!(".claude/{name}"), &program.append_location(text)?)?;
    }
    plan.add_file(".claude/commands/ghlint-scan.md", assets::SCAN_COMMAND)?;
    plan.add_file(".claude/commands/ghlint-fix.md", assets::FIX_COMMAND)?;

    let hook = parse_json(&render_hooks(&program, hook_fixes)?)?["hooks"]["PostToolUse"][0].take();
    let mut existing_hook = None;
    plan.add_entry(".claude/settings.json", &format!("hooks.PostToolUse: {hook}"), |old| {
        existing_hook = find_installed_hook(&parse_json(old)?);
        let add = |settings: CstObject| {
            Some(
                settings
                    .object_value_or_create("hooks")?
                    .array_value_or_create("PostToolUse")?
                    .append(to_cst_value(&hook)),
            )
        };
        existing_hook.is_none().then(|| edit_json(old, add)).transpose()
    })?;
    if let Some(existing) = existing_hook {
        let command = format_hook_command(&existing);
        if hook_fixes && !command.contains("--fix") {
            plan.next_steps
                .push(format!("Your hook `{command}` was kept; add `--fix` to it in .claude/settings.json."));
        }
        // Without `args`, the command is a shell script, whose program is known only if it is the bare name.
        let name = match existing.get("args") {
            Some(_) => existing["command"].as_str(),
            None => command.starts_with(HOOK).then_some(PROGRAM_NAME),
        };
        plan.next_steps.extend(describe_missing_program(".claude/settings.json", name));
    }

    let server = parse_json(&render_servers(assets::MCP_SERVERS, &program)?)?["mcpServers"]["ghlint"].take();
    let mut existing_server = None;
    plan.add_entry(".mcp.json", &format!("mcpServers.ghlint: {server}"), |old| {
        let add =
            |file: CstObject| Some(file.object_value_or_create("mcpServers")?.append("ghlint", to_cst_value(&server)));
        existing_server = parse_json(old)?.pointer("/mcpServers/ghlint").cloned();
        existing_server.is_none().then(|| edit_json(old, add)).transpose()
    })?;
    let name = existing_server.as_ref().and_then(|server| server["command"].as_str());
    plan.next_steps.extend(describe_missing_program(".mcp.json", name));
    let location = describe_location(&program);
    plan.next_steps.push(format!("{location} It asks once before it starts the project's MCP server."));
    Ok(plan)
}

/// Plans to write a marketplace with the plugin to `directory`, for users who have only the binary.
pub fn plan_claude_plugin(directory: &Path, hook_fixes: bool) -> Result<InstallPlan> {
    let mut plan = InstallPlan::in_user_directory(directory)?;
    let program = plan.add_program()?;
    plan.add_file(".claude-plugin/marketplace.json", assets::MARKETPLACE)?;
    for agent in Agent::iter() {
        let text = program.append_location(agent.built_in_text())?;
        plan.add_file(&format!("{PLUGIN_DIRECTORY}/agents/{}", agent.file_name()), &text)?;
    }
    for (name, text) in assets::SKILL_FILES {
        plan.add_file(&format!("{PLUGIN_DIRECTORY}/{name}"), &program.append_location(text)?)?;
    }
    let others = [
        ("commands/scan.md", assets::SCAN_COMMAND),
        ("commands/fix.md", assets::FIX_COMMAND),
        ("hooks/hooks.json", &render_hooks(&program, hook_fixes)?),
        (".mcp.json", &render_servers(assets::MCP_SERVERS, &program)?),
        (".lsp.json", &render_servers(assets::LANGUAGE_SERVERS, &program)?),
        (".claude-plugin/plugin.json", assets::MANIFEST),
    ];
    for (name, text) in others {
        plan.add_file(&format!("{PLUGIN_DIRECTORY}/{name}"), text)?;
    }
    let add = format!("/plugin marketplace add {}", directory.display());
    let location = describe_location(&program);
    plan.next_steps.push(format!("{location} In Claude Code, run:\n  {add}\n  /plugin install ghlint@ghlint"));
    Ok(plan)
}

/// A hook with `args` runs without a shell, so a path needs no quoting, which differs between bash and PowerShell.
fn render_hooks(program: &Program, fix: bool) -> Result<String> {
    let arguments: &[&str] = if fix { &["hook", "--fix"] } else { &["hook"] };
    let command = if program.is_on_path {
        json!(format!("{PROGRAM_NAME} {}", arguments.join(" "))).to_string()
    } else {
        format!("{}, \"args\": {}", json!(program.format_command()?), json!(arguments))
    };
    Ok(assets::HOOKS.replace(&json!(HOOK).to_string(), &command))
}

/// Sets the `command` of the MCP or language server in the JSON text `servers`.
fn render_servers(servers: &str, program: &Program) -> Result<String> {
    let format_member = |command: &str| format!("\"command\": {}", json!(command));
    Ok(servers.replace(&format_member(PROGRAM_NAME), &format_member(program.format_command()?)))
}

fn describe_location(program: &Program) -> String {
    if program.is_on_path {
        return "Claude Code runs `ghlint` from your PATH.".to_owned();
    }
    let path = program.path.display();
    format!("This ghlint is not on your PATH, so the files are for this machine only: Claude Code runs {path}.")
}

/// Returns a warning if `command`, from an entry that was kept in `file_name`, does not exist. Claude Code expands `$`.
fn describe_missing_program(file_name: &str, command: Option<&str>) -> Option<String> {
    let command = command.filter(|command| !command.contains('$') && find_on_persistent_path(command).is_none())?;
    Some(format!(
        "Your entry in {file_name} was kept, but its program `{command}` was not found. Delete it and install again."
    ))
}

/// Joins the `command` and the `args` of `hook`.
fn format_hook_command(hook: &Value) -> String {
    let words = std::iter::once(&hook["command"]).chain(hook["args"].as_array().into_iter().flatten());
    Vec::from_iter(words.filter_map(Value::as_str)).join(" ")
}

/// Returns the hook in `settings` that runs ghlint, with any path and flags.
fn find_installed_hook(settings: &Value) -> Option<Value> {
    let groups = settings.pointer("/hooks/PostToolUse")?.as_array()?;
    let mut hooks = groups.iter().filter_map(|group| group["hooks"].as_array()).flatten();
    hooks.find(|hook| format_hook_command(hook).replace(['"', '\''], "").replace(".exe", "").contains(HOOK)).cloned()
}

fn parse_json(text: &str) -> Result<Value> {
    if text.trim().is_empty() { Ok(Value::Null) } else { serde_json::from_str(text).into_diagnostic() }
}

/// Edits the JSON `text` and preserves its formatting. `change` returns `None` if a value has an unexpected type.
fn edit_json<T>(text: &str, change: impl FnOnce(CstObject) -> Option<T>) -> Result<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).into_diagnostic()?;
    root.object_value_or_create().and_then(change).ok_or_else(|| miette!("it is not in Claude Code's format"))?;
    Ok(root.to_string())
}

fn to_cst_value(value: &Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => CstInputValue::Bool(*value),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => CstInputValue::String(text.clone()),
        Value::Array(items) => CstInputValue::Array(items.iter().map(to_cst_value).collect()),
        Value::Object(map) => {
            CstInputValue::Object(map.iter().map(|(key, value)| (key.clone(), to_cst_value(value))).collect())
        }
    }
}
