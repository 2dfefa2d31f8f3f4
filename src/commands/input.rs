//! The arguments that select files or standard input, for every command that reads code.

use std::io::Read;
use std::path::{Path, PathBuf};

use ghlint_workspace::{FixMode, Input, Request, SIZE_LIMIT};
use miette::{IntoDiagnostic, Result, WrapErr, bail};

/// Whether `paths` and `stdin_filename` select standard input.
pub fn selects_stdin(paths: &[PathBuf], stdin_filename: Option<&Path>) -> bool {
    stdin_filename.is_some() || paths.iter().any(|path| path == Path::new("-"))
}

/// Returns a request for `paths`, or for the current directory without any. Reads standard input if it is selected.
pub fn build_request(paths: &[PathBuf], stdin_filename: Option<&Path>, fix: FixMode) -> Result<Request> {
    let reads_stdin = selects_stdin(paths, stdin_filename);
    let (dashes, mut paths): (Vec<_>, Vec<_>) = paths.iter().cloned().partition(|path| path == Path::new("-"));
    if stdin_filename.is_some() && dashes.is_empty() && !paths.is_empty() {
        bail!(help = "add `-` to the paths", "--stdin-filename names standard input, which is not being checked");
    }
    if reads_stdin && fix == FixMode::Write && !paths.is_empty() {
        bail!(
            help = "pass the files in a separate run",
            "the rewritten standard input is printed, so the command takes no other path"
        );
    }
    if paths.is_empty() && !reads_stdin {
        paths.push(".".into());
    }
    let input = reads_stdin.then(|| read_stdin(stdin_filename, fix)).transpose()?;
    Ok(Request { current_directory: super::get_current_directory()?, paths, input, fix, ..Request::default() })
}

fn read_stdin(stdin_filename: Option<&Path>, fix: FixMode) -> Result<Input> {
    let mut bytes = Vec::new();
    let result = std::io::stdin().take(SIZE_LIMIT + 1).read_to_end(&mut bytes);
    // Printing only a part of it as the rewritten text would lose the rest.
    if result.into_diagnostic().wrap_err("cannot read standard input")? as u64 > SIZE_LIMIT && fix == FixMode::Write {
        bail!("standard input is larger than {} MiB, so it cannot be rewritten", SIZE_LIMIT >> 20);
    }
    Ok(Input { path: stdin_filename.map(Path::to_owned), bytes })
}
