//! Hover, semantic tokens, inlay hints, folding, selection ranges and colours.

use ghlint_ide::display::{self, Fold, FoldKind};
use ghlint_workspace::Span;
use tower_lsp_server::ls_types::*;

use crate::capabilities::TOKEN_TYPES;
use crate::snapshot::{DocumentSnapshot, to_markup};

pub(crate) fn build_hover(document: &DocumentSnapshot, offset: u32) -> Option<Hover> {
    let hover = display::build_hover(document.workspace, document.file_id, offset)?;
    Some(Hover {
        contents: HoverContents::Markup(to_markup(hover.markdown)),
        range: Some(document.to_range(hover.span)),
    })
}

/// Splits tokens at line ends, and encodes each position relative to the previous one.
pub(crate) fn encode_semantic_tokens(document: &DocumentSnapshot) -> SemanticTokens {
    let (lines, mut data, mut previous) = (document.file().lines(), Vec::new(), Position::default());
    for token in display::highlight_tokens(&document.analyze_file()) {
        let token_type = TOKEN_TYPES.iter().take_while(|(kind, _)| *kind != token.kind).count() as u32;
        for line in (lines.line_at(token.span.start)..=lines.line_at(token.span.end)).map(|line| lines.line_span(line))
        {
            let (start, end) = (token.span.start.max(line.start), token.span.end.min(line.end));
            if start < end {
                let range = document.to_range(Span::new(start, end));
                let delta_line = range.start.line - previous.line;
                data.push(SemanticToken {
                    delta_line,
                    delta_start: range.start.character - if delta_line == 0 { previous.character } else { 0 },
                    length: range.end.character - range.start.character,
                    token_type,
                    token_modifiers_bitset: u32::from(token.is_write) | u32::from(token.is_builtin) << 1,
                });
                previous = range.start;
            }
        }
    }
    SemanticTokens { result_id: None, data }
}

pub(crate) fn list_inlay_hints(document: &DocumentSnapshot, visible_span: Span) -> Vec<InlayHint> {
    let to_lsp_hint = |hint: display::InlayHint| {
        let is_parameter = hint.kind == display::InlayHintKind::Parameter;
        InlayHint {
            position: document.to_range(Span::at(hint.offset)).start,
            label: hint.label.into(),
            kind: Some(if is_parameter { InlayHintKind::PARAMETER } else { InlayHintKind::TYPE }),
            padding_right: Some(is_parameter),
            padding_left: None,
            text_edits: None,
            tooltip: None,
            data: None,
        }
    };
    let hints = display::list_inlay_hints(&document.analyze_file(), visible_span, document.capabilities.inlay_hints);
    hints.into_iter().map(to_lsp_hint).collect()
}

pub(crate) fn list_folding_ranges(document: &DocumentSnapshot) -> Vec<FoldingRange> {
    let to_folding_range = |Fold { start_line, end_line, kind }| {
        let kind = (kind == FoldKind::Comment).then_some(FoldingRangeKind::Comment);
        FoldingRange { start_line, end_line, kind, ..Default::default() }
    };
    display::list_folds(document.file()).into_iter().map(to_folding_range).collect()
}

pub(crate) fn build_selection_range(document: &DocumentSnapshot, offset: u32) -> SelectionRange {
    let add_child = |parent: Option<SelectionRange>, span| {
        Some(SelectionRange { range: document.to_range(span), parent: parent.map(Box::new) })
    };
    display::list_selection_spans(document.file().tree(), offset).into_iter().rfold(None, add_child).unwrap_or_default()
}

pub(crate) fn list_colors(document: &DocumentSnapshot) -> Vec<ColorInformation> {
    let to_information = |display::ColorLiteral { span, rgba: [red, green, blue, alpha] }| ColorInformation {
        range: document.to_range(span),
        color: Color { red, green, blue, alpha },
    };
    display::find_color_literals(document.file().tree()).into_iter().map(to_information).collect()
}

pub(crate) fn to_color_presentation(Color { red, green, blue, alpha }: Color) -> ColorPresentation {
    ColorPresentation { label: display::format_color([red, green, blue, alpha]), ..Default::default() }
}
