//! Completion, signature help and formatting.

use ghlint_ide::editing::{self, Completion, CompletionKind};
use ghlint_workspace::LineIndex;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::to_request_error;
use crate::documents::to_offset;
use crate::snapshot::{DocumentSnapshot, to_markup};

pub(crate) fn list_completions(document: &DocumentSnapshot, cursor: u32) -> CompletionResponse {
    let DocumentSnapshot { workspace, file_id, .. } = *document;
    // Solving the other programs that share a library with this one would only delay the response.
    let restricted = (!workspace.project().has_solution(file_id)).then(|| workspace.restrict_to_programs(file_id));
    let list = editing::list_completions(
        restricted.as_ref().unwrap_or(workspace),
        file_id,
        cursor,
        document.capabilities.snippets,
    );
    to_completion_response(document, list)
}

/// Completes at `position` of `text`, of which `previous` is an earlier version that is solved already.
pub(crate) fn list_completions_from_previous(
    previous: &DocumentSnapshot,
    text: &str,
    position: Position,
) -> Option<CompletionResponse> {
    let DocumentSnapshot { workspace, file_id, capabilities, .. } = *previous;
    let cursor = to_offset(&LineIndex::new(text), position, capabilities.position_encoding);
    let list = editing::list_completions_from_previous(workspace, file_id, text, cursor, capabilities.snippets)?;
    Some(to_completion_response(previous, list))
}

fn to_completion_response(document: &DocumentSnapshot, list: editing::CompletionList) -> CompletionResponse {
    // Clients order items that match equally well by `sort_text`, and otherwise alphabetically.
    let to_item = |(index, completion): (usize, Completion)| CompletionItem {
        sort_text: Some(format!("{index:04}")),
        ..to_completion_item(document, completion)
    };
    let items = list.items.into_iter().enumerate().map(to_item).collect();
    CompletionList { is_incomplete: list.is_incomplete, items }.into()
}

fn to_completion_item(document: &DocumentSnapshot, completion: Completion) -> CompletionItem {
    let mut item = CompletionItem {
        label: completion.label,
        detail: completion.detail,
        documentation: completion.documentation.map(|text| Documentation::MarkupContent(to_markup(text.to_owned()))),
        ..Default::default()
    };
    item.kind = Some(match completion.kind {
        CompletionKind::Keyword => CompletionItemKind::KEYWORD,
        CompletionKind::Variable => CompletionItemKind::VARIABLE,
        CompletionKind::Function => CompletionItemKind::FUNCTION,
        CompletionKind::Field => CompletionItemKind::FIELD,
        CompletionKind::Method => CompletionItemKind::METHOD,
        CompletionKind::TypeName => CompletionItemKind::CLASS,
        CompletionKind::Path { replaced_span } => {
            item.text_edit = Some(TextEdit::new(document.to_range(replaced_span), item.label.clone()).into());
            CompletionItemKind::FILE
        }
        CompletionKind::Snippet { body } => {
            (item.insert_text, item.insert_text_format) = (Some(body.to_owned()), Some(InsertTextFormat::SNIPPET));
            CompletionItemKind::SNIPPET
        }
    });
    item
}

pub(crate) fn build_signature_help(document: &DocumentSnapshot, cursor: u32) -> Option<SignatureHelp> {
    let help = editing::build_signature_help(document.workspace, document.file_id, cursor)?;
    let (signature, active_parameter) = (help.signature, Some(help.active_parameter as u32));
    let mut start = signature.name.encode_utf16().count() + "(".len();
    let to_parameter = |label: &String| {
        let end = start + label.encode_utf16().count();
        let label = ParameterLabel::LabelOffsets([start as u32, end as u32]);
        start = end + ", ".len();
        ParameterInformation { label, documentation: None }
    };
    let information = SignatureInformation {
        label: signature.format_label(),
        parameters: Some(signature.parameters.iter().map(to_parameter).collect()),
        documentation: Some(Documentation::MarkupContent(to_markup(signature.documentation))),
        active_parameter,
    };
    Some(SignatureHelp { signatures: vec![information], active_signature: Some(0), active_parameter })
}

/// The client's indentation options are ignored, so that the result passes `ghlint format --check`.
pub(crate) fn format_document(document: &DocumentSnapshot) -> Result<Option<Vec<TextEdit>>> {
    let edits = editing::build_format_edits(document.workspace, document.file_id).map_err(to_request_error)?;
    Ok(Some(document.to_text_edits(document.file_id, edits)))
}
