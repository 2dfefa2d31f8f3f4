//! The output of `--diff`.

use std::io::IsTerminal;

use ghlint_workspace::{
    FileChange, Request, Run, escape_control_characters, escape_control_characters_multiline, parallel, paths,
};

use super::Chunks;
use crate::terminal;

/// Renders the changes of `run` as a diff: redacted for a terminal, and otherwise byte-exact so that it can be applied.
pub fn render_diff(request: &Request, run: &Run) -> Chunks {
    let is_terminal = std::io::stdout().is_terminal();
    let diffs = parallel::map(run.changes.iter().collect(), |change: &FileChange| {
        let name = paths::to_relative(change.path(), &request.current_directory);
        if is_terminal {
            return (escape_control_characters_multiline(&change.diff(&name)).into_owned().into(), None);
        }
        let patch = change.to_patch(&name);
        (patch.bytes, patch.contains_secret.then_some(name))
    });
    let (diffs, names_with_secrets): (Chunks, Vec<_>) = diffs.into_iter().unzip();
    for name in names_with_secrets.iter().flatten().map(|name| escape_control_characters(name)) {
        terminal::print_stderr(format!(
            "The patch of {name} contains a password, since it would not apply without it."
        ));
    }
    diffs
}
