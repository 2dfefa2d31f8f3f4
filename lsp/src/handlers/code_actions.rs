use ghlint_ide::{FileAnalysis, editing};
use ghlint_workspace::Span;
use serde_json::json;
use tower_lsp_server::ls_types::*;

use super::diagnostics;
use crate::capabilities::{FIX_ALL_KIND, QUICK_FIX_KIND, REWRITE_KIND};
use crate::snapshot::DocumentSnapshot;

/// Returns the actions for `selection`. `requested_kinds` of `None` requests all kinds.
pub(crate) fn list_code_actions(
    document: &DocumentSnapshot,
    selection: Span,
    requested_kinds: Option<&[CodeActionKind]>,
) -> CodeActionResponse {
    let is_requested = |kind: &str| {
        let is_prefix =
            |requested: &CodeActionKind| format!("{kind}.").starts_with(&format!("{}.", requested.as_str()));
        requested_kinds.is_none_or(|kinds| kinds.iter().any(is_prefix))
    };
    let diagnostics = diagnostics::check_document(document);
    let mut actions = Vec::new();
    if is_requested(QUICK_FIX_KIND) {
        let quick_fixes = editing::list_quick_fixes(document.file(), &diagnostics, selection);
        actions.extend(quick_fixes.into_iter().map(|action| to_code_action(document, QUICK_FIX_KIND, action)));
    }
    if is_requested(REWRITE_KIND) {
        let rewrite = editing::expand_one_line_if(document.file().tree(), selection);
        let doc_stub =
            editing::build_doc_stub(&FileAnalysis::new(document.workspace, document.file_id), selection.start);
        actions
            .extend(rewrite.into_iter().chain(doc_stub).map(|action| to_code_action(document, REWRITE_KIND, action)));
    }
    if is_requested(FIX_ALL_KIND) && diagnostics.iter().any(|diagnostic| diagnostic.has_safe_fix()) {
        // Clients request actions on every cursor move, so the whole file is fixed only when the action is resolved.
        let is_deferred = document.capabilities.code_action_resolve && requested_kinds.is_none();
        let (edit, data) =
            if is_deferred { (None, Some(json!(document.uri))) } else { (build_fix_all_edit(document), None) };
        if is_deferred || edit.is_some() {
            let title = "Apply all safe fixes".to_owned();
            actions.push(CodeAction { title, kind: Some(FIX_ALL_KIND.into()), edit, data, ..Default::default() });
        }
    }
    actions.into_iter().map(Into::into).collect()
}

pub(crate) fn build_fix_all_edit(document: &DocumentSnapshot) -> Option<WorkspaceEdit> {
    let edits = editing::build_fix_all_edits(document.workspace, document.file_id)?;
    Some(document.to_workspace_edit([(document.file_id, edits)]))
}

fn to_code_action(document: &DocumentSnapshot, kind: &'static str, action: editing::CodeAction) -> CodeAction {
    CodeAction {
        title: action.title,
        kind: Some(kind.into()),
        edit: Some(document.to_workspace_edit([(document.file_id, action.edits)])),
        diagnostics: action.diagnostic.map(|diagnostic| vec![diagnostics::to_lsp_diagnostic(document, diagnostic)]),
        is_preferred: action.is_safe,
        ..Default::default()
    }
}
