//! The subcommands, one file each. Each has its `Args` and a `run`; an `Err` becomes exit status 2.

mod agent;
mod api;
mod bugs;
mod check;
mod completions;
mod daily;
mod explain;
mod format;
mod hook;
mod init;
mod input;
mod install;
mod lsp;
mod mcp;
mod options;
mod rules;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use ghlint_agent_bridge::Project;
use ghlint_workspace::{Options, ProjectRoot};
use miette::{IntoDiagnostic, Result, WrapErr, miette};

/// The commands that help lists before the options. The others follow the options.
const CHECKING_COMMANDS: [&str; 6] = ["check", "format", "explain", "rules", "api", "init"];

/// A static analyzer for GreyScript, the scripting language of Grey Hack.
#[derive(Parser)]
#[command(name = "ghlint", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
}

#[derive(Subcommand)]
enum Command {
    /// Check files and directories, and optionally apply fixes (the default command)
    Check(check::Args),
    /// Format files
    Format(format::Args),
    /// Explain a rule, with examples
    Explain(explain::Args),
    /// List the rules
    Rules(rules::Args),
    /// Look up the game's API by name, or search it by purpose
    Api(api::Args),
    /// Write a ghlint.toml for this project, and on request a CI workflow and pre-commit hooks
    Init(init::Args),
    /// File, list and plan bug reports
    #[command(subcommand)]
    Bugs(bugs::Args),
    /// Fix bugs with models, and set up coding agents
    #[command(subcommand)]
    Agent(agent::Args),
    /// Run or schedule the daily jobs
    #[command(subcommand)]
    Daily(daily::Args),
    /// Run the language server, over standard input and output
    Lsp(lsp::Args),
    /// Run the MCP server, over standard input and output
    Mcp(mcp::Args),
    /// Report on the file that a coding agent has just edited
    Hook(hook::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

impl Cli {
    /// Parses the arguments of the process. Exits on a usage error, and after printing help.
    pub fn parse_arguments() -> Self {
        let mut other_commands = String::from("Other commands:");
        let command = Self::command().mut_subcommands(|subcommand| {
            let is_other = !CHECKING_COMMANDS.contains(&subcommand.get_name());
            if is_other && let Some(about) = subcommand.get_about() {
                other_commands += &format!("\n  {:11}  {about}", subcommand.get_name());
            }
            subcommand.hide(is_other)
        });
        // On Windows the shell does not expand `*.src`.
        let matches = command.after_help(other_commands).get_matches_from(wild::args_os());
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }

    pub fn run(self) -> Result<ExitCode> {
        match self.command.unwrap_or(Command::Check(self.check)) {
            Command::Check(args) => check::run(args),
            Command::Format(args) => format::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Rules(args) => rules::run(args),
            Command::Api(args) => api::run(args),
            Command::Init(args) => init::run(args),
            Command::Bugs(args) => bugs::run(args),
            Command::Agent(args) => agent::run(args),
            Command::Daily(args) => daily::run(args),
            Command::Lsp(args) => lsp::run(args),
            Command::Mcp(args) => mcp::run(args),
            Command::Hook(args) => hook::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

fn get_current_directory() -> Result<PathBuf> {
    std::env::current_dir().into_diagnostic().wrap_err("cannot find the current directory")
}

fn find_project_root() -> Result<PathBuf> {
    let current = get_current_directory()?;
    let project_root = ProjectRoot::find_enclosing(&current).ok_or_else(|| {
        miette!(help = "run this in your project's directory", "{} is not a project", current.display())
    })?;
    Ok(project_root.root().to_owned())
}

fn open_project(options: Options) -> Result<Project> {
    Project::open(&find_project_root()?, options)
}

/// Returns status 1 unless `is_complete`.
fn to_exit_code(is_complete: bool) -> ExitCode {
    if is_complete { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
