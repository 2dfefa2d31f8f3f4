use ghlint_ide::names::{ImportLink, find_import_at, iter_import_links};
use ghlint_ide::{CancellationCheck, FileRange};
use ghlint_workspace::Span;
use tower_lsp_server::ls_types::*;

use crate::snapshot::DocumentSnapshot;

pub(crate) fn list_links(document: &DocumentSnapshot) -> Vec<DocumentLink> {
    let to_link = |link: ImportLink| DocumentLink {
        range: document.to_range(link.path_span),
        target: Some(document.to_uri(link.target)),
        tooltip: None,
        data: None,
    };
    iter_import_links(document.workspace, document.file_id).map(to_link).collect()
}

pub(crate) fn find_definitions(document: &DocumentSnapshot, offset: u32) -> Option<GotoDefinitionResponse> {
    if let Some(link) = find_import_at(document.workspace, document.file_id, offset) {
        return Some(to_locations(document, [FileRange { file: link.target, span: Span::at(0) }]).into());
    }
    let analysis = document.analyze_file();
    Some(to_locations(document, analysis.find_definitions(&analysis.find_occurrence_at(offset)?)).into())
}

pub(crate) fn find_type_definitions(document: &DocumentSnapshot, offset: u32) -> Option<GotoDefinitionResponse> {
    let analysis = document.analyze_file();
    Some(to_locations(document, analysis.find_type_definitions(&analysis.find_occurrence_at(offset)?)).into())
}

pub(crate) fn find_references(
    document: &DocumentSnapshot,
    offset: u32,
    include_definitions: bool,
    is_cancelled: CancellationCheck,
) -> Option<Vec<Location>> {
    let analysis = document.analyze_file();
    let occurrence = analysis.find_occurrence_at(offset)?;
    let excluded = if include_definitions { Vec::new() } else { analysis.find_definitions(&occurrence) };
    let ranges = analysis.find_references(&occurrence, is_cancelled).into_iter().map(|reference| reference.range);
    Some(to_locations(document, ranges.filter(|range| !excluded.contains(range))))
}

pub(crate) fn find_highlights(document: &DocumentSnapshot, offset: u32) -> Option<Vec<DocumentHighlight>> {
    let analysis = document.analyze_file();
    let highlights =
        analysis.find_references_in_file(&analysis.find_occurrence_at(offset)?).into_iter().map(|occurrence| {
            let kind = if occurrence.is_write { DocumentHighlightKind::WRITE } else { DocumentHighlightKind::READ };
            DocumentHighlight { range: document.to_range(occurrence.span), kind: Some(kind) }
        });
    Some(highlights.collect())
}

fn to_locations(document: &DocumentSnapshot, ranges: impl IntoIterator<Item = FileRange>) -> Vec<Location> {
    ranges.into_iter().map(|range| document.to_location(range)).collect()
}
