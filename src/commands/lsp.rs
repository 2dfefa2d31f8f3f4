use std::process::ExitCode;

use miette::{IntoDiagnostic, Result};

#[derive(clap::Args)]
pub struct Args {
    /// Accepted for clients that always pass it
    #[arg(long, hide = true)]
    stdio: bool,
}

/// The protocol requires status 1 if the client exits without a `shutdown` request.
pub fn run(_: Args) -> Result<ExitCode> {
    // Huge pages speed up a large check, but would double the resident memory of a long-running server.
    #[cfg(target_os = "linux")]
    let _ = rustix::thread::disable_transparent_huge_pages(true);
    Ok(if ghlint_lsp::serve_stdio().into_diagnostic()? { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
