//! Checks a code block of a Markdown file as a fragment: a part of a program whose other parts are unknown.

use std::sync::Arc;

use ghlint_lints::{Diagnostic, Fix, Settings};
use ghlint_parser::text::apply_edits;
use ghlint_semantic::{FileId, ImportResolution, Project};

use crate::Snapshot;
use crate::source::CodeBlock;

/// The rules whose diagnostics depend on the code around a fragment, or that report an expression shown for its value.
const WHOLE_PROGRAM_RULES: [&str; 20] = [
    "comparison-as-statement",
    "dead-store",
    "discarded-result",
    "duplicate-function",
    "invalid-doc-comment",
    "jump-outside-loop",
    "missing-import",
    "no-effect",
    "possibly-unassigned",
    "self-outside-method",
    "top-level-return",
    "unchecked-params",
    "unchecked-split",
    "undefined-name",
    "unused-function",
    "unused-import",
    "unused-parameter",
    "unused-suppression",
    "unused-variable",
    "used-before-assignment",
];

/// Returns the reported and the suppressed diagnostics of `block`, with spans in the Markdown file `id`.
pub(super) fn check_block(
    snapshot: &Snapshot,
    id: FileId,
    block: &CodeBlock,
    settings: &Settings,
) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
    let tree = &block.parsed.tree;
    let resolutions = vec![ImportResolution::Unanalyzed; tree.imports().len()];
    let (files, targets) = (vec![Arc::clone(&block.parsed)], vec![snapshot.target(id).target]);
    let project = Project::new(files, vec![resolutions], targets, &snapshot.config().globals);
    let mut diagnostics = ghlint_lints::check_file(&project, FileId(0), settings);
    let mut suppressed = ghlint_lints::apply_suppressions(tree, settings, &mut diagnostics);
    let block_text = &snapshot.file(id).text()[block.span.range()];
    for list in [&mut diagnostics, &mut suppressed] {
        let is_ellipsis = |diagnostic: &Diagnostic| tree.text(diagnostic.span).trim() == "...";
        list.retain(|diagnostic| !WHOLE_PROGRAM_RULES.contains(&diagnostic.rule.name) && !is_ellipsis(diagnostic));
        for diagnostic in list {
            diagnostic.fix.take_if(|fix| !preserves_line_prefix(fix, block_text, &block.line_prefix));
            diagnostic.span = block.to_document_span(diagnostic.span);
            for related in &mut diagnostic.related {
                (related.file, related.span) = (id, block.to_document_span(related.span));
            }
            for edit in diagnostic.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
                edit.span = block.to_document_span(edit.span);
            }
        }
    }
    (diagnostics, suppressed)
}

/// Whether every line of `block_text` is still inside its list item or block quote after `fix`.
fn preserves_line_prefix(fix: &Fix, block_text: &str, line_prefix: &str) -> bool {
    let has_prefix = |line: &str| line.starts_with(line_prefix) || line.trim_end() == line_prefix.trim_end();
    let is_ordered = fix.edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
    line_prefix.is_empty() || is_ordered && apply_edits(block_text, &fix.edits).split('\n').all(has_prefix)
}
