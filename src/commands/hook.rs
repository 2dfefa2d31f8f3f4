use std::io::{self, Read};
use std::process::ExitCode;

use clap::builder::FalseyValueParser;
use ghlint_agent_bridge::hosts::hook::{self, Settings};
use miette::{IntoDiagnostic, Result};

use super::options::OptionFlags;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// Apply the safe fixes to the edited file, and say what changed
    #[arg(long, env = "GHLINT_HOOK_FIX", value_parser = FalseyValueParser::new())]
    fix: bool,
    #[command(flatten)]
    options: OptionFlags,
}

/// Always succeeds: the host treats status 2 as a rejection of the edit.
pub fn run(args: Args) -> Result<ExitCode> {
    let settings = Settings { fix: args.fix, options: args.options.into() };
    if let Ok(Err(error)) = std::panic::catch_unwind(move || respond_to_event(settings)) {
        terminal::print_stderr(format_args!("ghlint hook: {error}"));
    }
    Ok(ExitCode::SUCCESS)
}

fn respond_to_event(settings: Settings) -> Result<()> {
    let mut event = Vec::new();
    io::stdin().read_to_end(&mut event).into_diagnostic()?;
    let response = hook::handle_event(&event, &super::get_current_directory()?, settings)?;
    response.map_or(Ok(()), |response| terminal::print(response + "\n"))
}
