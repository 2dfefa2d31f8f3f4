use ghlint_ide::names::CallGraphNode;
use ghlint_ide::{CancellationCheck, FileRange};
use ghlint_workspace::Span;
use tower_lsp_server::ls_types::*;

use crate::snapshot::DocumentSnapshot;

pub(crate) fn prepare_call_hierarchy(document: &DocumentSnapshot, offset: u32) -> Option<Vec<CallHierarchyItem>> {
    let analysis = document.analyze_file();
    Some(vec![to_item(document, analysis.resolve_user_function(&analysis.find_occurrence_at(offset)?)?)])
}

pub(crate) fn list_incoming_calls(
    document: &DocumentSnapshot,
    name_offset: u32,
    is_cancelled: CancellationCheck,
) -> Option<Vec<CallHierarchyIncomingCall>> {
    let analysis = document.analyze_file();
    let occurrence = analysis.find_occurrence_at(name_offset)?;
    analysis.resolve_user_function(&occurrence)?;
    let to_call = |(caller, spans): (CallGraphNode, Vec<Span>)| CallHierarchyIncomingCall {
        from: to_item(document, caller),
        from_ranges: spans.into_iter().map(|span| document.to_range_in(caller.file, span)).collect(),
    };
    Some(analysis.find_callers(&occurrence, is_cancelled).into_iter().map(to_call).collect())
}

pub(crate) fn list_outgoing_calls(document: &DocumentSnapshot, span: Span) -> Vec<CallHierarchyOutgoingCall> {
    let to_call = |(callee, spans): (CallGraphNode, Vec<Span>)| CallHierarchyOutgoingCall {
        to: to_item(document, callee),
        from_ranges: spans.into_iter().map(|span| document.to_range(span)).collect(),
    };
    document.analyze_file().find_callees(FileRange { file: document.file_id, span }).into_iter().map(to_call).collect()
}

fn to_item(document: &DocumentSnapshot, node: CallGraphNode) -> CallHierarchyItem {
    let (span, name_span) = node.get_spans(document.workspace);
    CallHierarchyItem {
        name: node.get_name(document.workspace),
        kind: if node.function.is_some() { SymbolKind::FUNCTION } else { SymbolKind::FILE },
        uri: document.to_uri(node.file),
        range: document.to_range_in(node.file, span),
        selection_range: document.to_range_in(node.file, name_span),
        tags: None,
        detail: None,
        data: None,
    }
}
