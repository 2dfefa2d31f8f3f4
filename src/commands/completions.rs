use std::process::ExitCode;

use clap::CommandFactory;
use clap_complete::Shell;
use miette::Result;

use super::Cli;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "ghlint", &mut script);
    terminal::print(script)?;
    Ok(ExitCode::SUCCESS)
}
