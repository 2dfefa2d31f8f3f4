use ghlint_ide::CancellationCheck;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::{PrepareRenameResponse, WorkspaceEdit};

use super::to_request_error;
use crate::snapshot::DocumentSnapshot;

pub(crate) fn prepare_rename(document: &DocumentSnapshot, offset: u32) -> Result<Option<PrepareRenameResponse>> {
    let analysis = document.analyze_file();
    let Some(occurrence) = analysis.find_occurrence_at(offset) else { return Ok(None) };
    analysis.prepare_rename(&occurrence).map_err(to_request_error)?;
    Ok(Some(PrepareRenameResponse::Range(document.to_range(occurrence.span))))
}

pub(crate) fn rename_symbol(
    document: &DocumentSnapshot,
    offset: u32,
    new_name: &str,
    is_cancelled: CancellationCheck,
) -> Result<Option<WorkspaceEdit>> {
    let analysis = document.analyze_file();
    let Some(occurrence) = analysis.find_occurrence_at(offset) else { return Ok(None) };
    let edits = analysis.rename_symbol(&occurrence, new_name, is_cancelled).map_err(to_request_error)?;
    Ok(Some(document.to_workspace_edit(edits)))
}
