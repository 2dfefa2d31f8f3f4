//! Formats a file as `ghlint format` does.

use ghlint_parser::Edit;
use ghlint_parser::text::MAX_FILE_CHARACTERS;
use ghlint_workspace::{FileId, FormatOutcome, SkipReason, Workspace};

/// Returns the edits of whole lines that format `file`, or the reason why it is left as it is.
///
/// A file with a syntax error gets no edits and no reason: its diagnostics show the error, and an editor that formats
/// on save would repeat the message at every save.
pub fn build_format_edits(workspace: &Workspace, file: FileId) -> Result<Vec<Edit>, String> {
    if let Some(error) = workspace.config_error() {
        return Err(error.to_string());
    }
    let tree = workspace.file(file).tree();
    match workspace.format_file(file) {
        Ok(FormatOutcome::Changed(change)) => Ok(change.edits()),
        Ok(FormatOutcome::Skipped(SkipReason::SizeLimit)) => {
            Err(format!("formatted, this file would exceed the game's limit of {MAX_FILE_CHARACTERS} characters"))
        }
        Err(error) if tree.errors().is_empty() && tree.warnings().is_empty() => Err(error.to_string()),
        Ok(FormatOutcome::Unchanged | FormatOutcome::Skipped(_)) | Err(_) => Ok(Vec::new()),
    }
}
