//! Installs the skill, the MCP server and the daily jobs' scripts for Hermes Agent.

use std::path::Path;
use std::str::FromStr;

use ghlint_parser::text::detect_line_ending;
use miette::{IntoDiagnostic, Result, bail, miette};
use serde_json::json;
use yaml_edit::{Document, YamlFile};

use super::InstallPlan;
use super::job::{Job, JobEnvironment, require_text};
use crate::hosts::assets;
use crate::support::platform::{Platform, UserDirectory, UserEnvironment};

const SERVERS: &str = "mcp_servers";
const HERMES_HOME: UserDirectory =
    UserDirectory { variable: ("HERMES_HOME", ""), unix: ".hermes", windows: ("LOCALAPPDATA", "hermes") };

/// Hermes has one home directory for all projects, so each entry includes the absolute path `root`.
pub fn plan_hermes(root: &Path) -> Result<InstallPlan> {
    let mut plan = InstallPlan::in_user_directory(&get_hermes_home()?)?;
    let program = plan.add_program()?;
    let environment = JobEnvironment::from_process(root, &program.path, Platform::CURRENT);
    for job in Job::ALL {
        plan.add_file(&format!("scripts/{}.sh", job.format_name(root)), &environment.build_shell_script(job)?)?;
    }
    plan.next_steps.push("`ghlint daily install hermes --write` schedules the three scripts.".to_owned());
    for (name, text) in assets::SKILL_FILES {
        plan.add_file(name, &program.append_location(text)?)?;
    }
    let (program, root_text) = (require_text(&program.path)?, require_text(root)?);
    // JSON is valid YAML, and a flow mapping is independent of indentation.
    let entry = format!("{{command: {}, args: [mcp, --root, {}]}}", json!(program), json!(root_text));
    let mut serves_other_project = false;
    plan.add_entry("config.yaml", &format!("{SERVERS}.ghlint: {entry}"), |old| {
        let new = add_server(old, &entry)?;
        serves_other_project =
            new.is_none() && !old.contains(root_text) && !old.contains(&json!(root_text).to_string());
        Ok(new)
    })?;
    if serves_other_project {
        plan.next_steps.push(format!("Your `ghlint` MCP server was kept. For this project it would be {entry}"));
    }
    Ok(plan)
}

fn get_hermes_home() -> Result<std::path::PathBuf> {
    let home = UserEnvironment::from_process().locate_directory(&HERMES_HOME, |_| false);
    home.ok_or_else(|| miette!("there is no home directory; set HERMES_HOME"))
}

/// Returns `config` with `entry` added as the server `ghlint`, or `None` if that server exists.
fn add_server(config: &str, entry: &str) -> Result<Option<String>> {
    let file = YamlFile::from_str(config).into_diagnostic()?;
    let settings = file.document().and_then(|document| document.as_mapping());
    let Some((settings, servers)) = settings.and_then(|settings| Some((settings.clone(), settings.get(SERVERS)?)))
    else {
        if config.lines().any(|line| line.starts_with(['{', '[']) || line.trim_end() == "...") {
            bail!(
                help = format!("add this under `{SERVERS}`: ghlint: {entry}"),
                "its top level is not a block mapping"
            );
        }
        let line_end = detect_line_ending(config);
        let separator = if config.is_empty() || config.ends_with('\n') { "" } else { line_end };
        return Ok(Some(format!("{config}{separator}{SERVERS}:{line_end}  ghlint: {entry}{line_end}")));
    };
    let parse_flow_mapping =
        |text: &str| Document::from_str(text).ok().and_then(|document| document.as_mapping()).expect("it is a mapping");
    match servers.as_mapping() {
        Some(servers) if servers.contains_key("ghlint") => return Ok(None),
        Some(servers) => servers.set("ghlint", parse_flow_mapping(entry)),
        None if ["", "~", "null"].contains(&servers.to_string().trim()) => {
            settings.set(SERVERS, parse_flow_mapping(&format!("{{ghlint: {entry}}}")));
        }
        None => return Err(miette!("its `{SERVERS}` is not a mapping")),
    }
    Ok(Some(file.to_string()))
}
