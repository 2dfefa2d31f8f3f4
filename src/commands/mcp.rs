use std::path::PathBuf;
use std::process::ExitCode;

use ghlint_agent_bridge::hosts::mcp::{self, Project};
use ghlint_workspace::paths;
use miette::Result;

use super::options::OptionFlags;

#[derive(clap::Args)]
pub struct Args {
    /// Serve the project that contains this directory, not the current one
    #[arg(long, value_name = "DIRECTORY")]
    root: Option<PathBuf>,
    #[command(flatten)]
    options: OptionFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let current = super::get_current_directory()?;
    mcp::run_server(match args.root {
        Some(root) => Project::from_explicit_root(&paths::to_absolute(&root, &current), args.options.into())?,
        None => Project::from_current_directory(current, args.options.into()),
    })?;
    Ok(ExitCode::SUCCESS)
}
