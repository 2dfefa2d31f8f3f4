#![expect(deprecated, reason = "the protocol's types have a deprecated field that must be initialized")]

use ghlint_ide::display::{OutlineItem, OutlineKind, build_outline};
use tower_lsp_server::ls_types::*;

use crate::snapshot::DocumentSnapshot;

pub(crate) fn list_document_symbols(document: &DocumentSnapshot) -> DocumentSymbolResponse {
    let items = build_outline(document.file().tree());
    if document.capabilities.hierarchical_symbols {
        return Vec::from_iter(items.iter().map(|item| to_document_symbol(document, item))).into();
    }
    Vec::from_iter(items.iter().flat_map(OutlineItem::flatten).map(|item| to_symbol_information(document, item))).into()
}

pub(crate) fn to_symbol_information(document: &DocumentSnapshot, item: &OutlineItem) -> SymbolInformation {
    SymbolInformation {
        name: item.name.to_owned(),
        kind: to_symbol_kind(item.kind),
        location: Location::new(document.uri.clone(), document.to_range(item.name_span)),
        tags: None,
        deprecated: None,
        container_name: None,
    }
}

fn to_document_symbol(document: &DocumentSnapshot, item: &OutlineItem) -> DocumentSymbol {
    DocumentSymbol {
        name: item.name.to_owned(),
        detail: item.function_header.map(str::to_owned),
        kind: to_symbol_kind(item.kind),
        range: document.to_range(item.span),
        selection_range: document.to_range(item.name_span),
        children: Some(item.children.iter().map(|child| to_document_symbol(document, child)).collect()),
        tags: None,
        deprecated: None,
    }
}

fn to_symbol_kind(kind: OutlineKind) -> SymbolKind {
    match kind {
        OutlineKind::Function => SymbolKind::FUNCTION,
        OutlineKind::Method => SymbolKind::METHOD,
        OutlineKind::Map => SymbolKind::OBJECT,
        OutlineKind::Variable => SymbolKind::VARIABLE,
        OutlineKind::Member => SymbolKind::FIELD,
    }
}
