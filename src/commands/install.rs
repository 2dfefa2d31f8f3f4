use std::path::PathBuf;
use std::process::ExitCode;

use ghlint_agent_bridge::hosts::install;
use ghlint_workspace::paths;
use miette::Result;

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    host: Host,
    /// Show what would be written, and write nothing
    #[arg(long, global = true)]
    dry_run: bool,
}

#[derive(clap::Subcommand)]
enum Host {
    /// Add the agents, skill, commands, hook and MCP server to this project's .claude directory
    Claude {
        /// Let the hook apply safe fixes
        #[arg(long)]
        fix: bool,
        /// Write the plugin and its marketplace to this directory instead; it serves every project
        #[arg(long, value_name = "DIRECTORY")]
        plugin: Option<PathBuf>,
    },
    /// Add the skill, the MCP server and the daily jobs' scripts to ~/.hermes, or HERMES_HOME
    Hermes,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (current, root) = (super::get_current_directory()?, super::find_project_root);
    let plan = match args.host {
        Host::Claude { fix, plugin: Some(directory) } => {
            install::plan_claude_plugin(&paths::to_absolute(&directory, &current), fix)?
        }
        Host::Claude { fix, plugin: None } => install::plan_claude_project(&root()?, fix)?,
        Host::Hermes => install::plan_hermes(&root()?)?,
    };
    terminal::print(plan.describe_steps())?;
    let messages = if args.dry_run { vec!["Nothing was written.".to_owned()] } else { plan.apply()? };
    terminal::print(messages.iter().map(|message| format!("\n{message}\n")).collect::<String>())?;
    Ok(ExitCode::SUCCESS)
}
