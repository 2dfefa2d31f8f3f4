//! The command line of ghlint: arguments, output formats and exit statuses.

mod commands;
mod output;
mod terminal;

use std::process::ExitCode;
use std::thread;

use ghlint_workspace::parallel::STACK_SIZE;
use miette::IntoDiagnostic;

use crate::commands::Cli;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The exit status when an error prevented ghlint from completing the command.
const ERROR_STATUS: u8 = 2;

fn main() -> ExitCode {
    terminal::set_error_style();
    // The main thread's stack is too small for deeply nested code on some systems.
    let worker = thread::Builder::new().stack_size(STACK_SIZE).spawn(|| Cli::parse_arguments().run());
    let result = worker.into_diagnostic().and_then(|worker| worker.join().unwrap_or(Ok(ExitCode::from(ERROR_STATUS))));
    result.unwrap_or_else(|error| {
        terminal::print_error(&error);
        ExitCode::from(ERROR_STATUS)
    })
}
