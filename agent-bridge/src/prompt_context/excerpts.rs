//! Source excerpts for prompts.

use std::collections::BTreeSet;
use std::ops::Range;

use ghlint_ide::FileRange;
use ghlint_ide::display::build_outline;
use ghlint_ide::names::CallGraphNode;
use ghlint_workspace::{FileId, Workspace};

use crate::models::PromptPart;

/// A file or function of at most this many bytes is included in full.
const MAX_FULL_EXCERPT_BYTES: usize = 3000;
const LINES_BEFORE: u32 = 30;
const LINES_AFTER: u32 = 20;
const MAX_LINE_LENGTH: usize = 600;
pub(super) const MAX_DEFINITIONS: usize = 3;
/// The size limit for whole files, which are included for tasks that have no diagnostic.
const MAX_MENTIONED_BYTES: usize = 24_000;

/// Returns the 0-based `lines` of file `id`.
fn build_excerpt(workspace: &Workspace, id: FileId, lines: Range<u32>) -> PromptPart {
    let (file, index) = (workspace.file(id), workspace.file(id).lines());
    let lines = lines.start..lines.end.min(index.line_count());
    let extent = if lines == (0..index.line_count()) {
        "whole".to_owned()
    } else {
        format!("lines {} to {}", lines.start + 1, lines.end)
    };
    let text: String =
        lines.map(|line| truncate_line(workspace, file.tree().text(index.line_span(line))) + "\n").collect();
    PromptPart::required(format!("{} ({extent})", workspace.name(id)), text)
}

/// Truncates `line` to about `MAX_LINE_LENGTH` bytes, never inside a password, whose placeholder can then be restored.
fn truncate_line(workspace: &Workspace, line: &str) -> String {
    if line.len() <= MAX_LINE_LENGTH {
        return line.to_owned();
    }
    let limit = line.floor_char_boundary(MAX_LINE_LENGTH);
    let password = workspace.secrets().find_matches(line).into_iter().find(|found| found.range.contains(&limit));
    format!("{}…", &line[..password.map_or(limit, |found| found.range.start)])
}

/// Returns the 1-based number and the code of the line at `range`. A prompt redacts it when it is rendered.
pub(crate) fn quote_line(workspace: &Workspace, range: FileRange) -> (u32, String) {
    let file = workspace.file(range.file);
    let line = file.lines().line_at(range.span.start);
    (line + 1, truncate_line(workspace, file.tree().text(file.lines().line_span(line)).trim()))
}

/// Returns at most `max_line_count` lines of the statement that contains `range`, and says how many are omitted.
pub(super) fn build_definition_excerpt(workspace: &Workspace, range: FileRange, max_line_count: u32) -> PromptPart {
    let file = workspace.file(range.file);
    let first = file.lines().line_at(range.span.start);
    let stmt = file.tree().stmts().iter().rfind(|stmt| stmt.span.contains(range.span));
    let end = stmt.map_or(first, |stmt| file.lines().line_at(stmt.span.end)) + 1;
    let mut excerpt = build_excerpt(workspace, range.file, first..end.min(first + max_line_count));
    if end > first + max_line_count {
        excerpt.title += &format!("; it continues to line {end}");
    }
    excerpt
}

/// Returns the file, the function or a window around each 0-based line in `target_lines`. Overlaps are merged.
pub(crate) fn build_excerpts_around(
    workspace: &Workspace,
    id: FileId,
    target_lines: impl IntoIterator<Item = u32>,
) -> Vec<PromptPart> {
    let (file, lines) = (workspace.file(id), workspace.file(id).lines());
    let window = |line: u32| {
        let (whole, _) = CallGraphNode::find_enclosing(workspace, id, lines.line_span(line).end).get_spans(workspace);
        let (first, last) = (lines.line_at(whole.start), lines.line_at(whole.end) + 1);
        match (file.text().len() <= MAX_FULL_EXCERPT_BYTES, whole.range().len() <= MAX_FULL_EXCERPT_BYTES) {
            (true, _) => 0..lines.line_count(),
            (_, true) => first.min(line).saturating_sub(2)..last.max(line + 1),
            _ => line.saturating_sub(LINES_BEFORE).max(first.min(line))..last.max(line + 1).min(line + LINES_AFTER),
        }
    };
    let mut windows: Vec<_> = target_lines.into_iter().map(window).collect();
    windows.sort_by_key(|window| window.start);
    windows.dedup_by(|next, previous| {
        next.start <= previous.end && {
            previous.end = previous.end.max(next.end);
            true
        }
    });
    windows.into_iter().map(|window| build_excerpt(workspace, id, window)).collect()
}

/// Returns excerpts of the source files that `text` mentions by path or file name, up to `MAX_MENTIONED_BYTES`.
pub(crate) fn build_mentioned_file_excerpts(workspace: &Workspace, text: &str) -> Vec<PromptPart> {
    let words: BTreeSet<_> =
        text.split(|c: char| !c.is_alphanumeric() && !"_-./".contains(c)).map(|word| word.trim_matches('.')).collect();
    let is_mentioned =
        |name: &str| text.contains(name) || name.rsplit('/').next().is_some_and(|file| words.contains(file));
    let mut remaining_bytes = MAX_MENTIONED_BYTES;
    let mut parts = Vec::new();
    for id in workspace.sources().into_iter().filter(|&id| is_mentioned(&workspace.name(id))) {
        let (file, lines) = (workspace.file(id), workspace.file(id).lines());
        let definitions = build_outline(file.tree())
            .into_iter()
            .filter(|item| words.contains(item.name))
            .map(|item| lines.line_at(item.span.end).saturating_sub(1));
        let excerpts = match file.text().len() <= remaining_bytes {
            true => vec![build_excerpt(workspace, id, 0..lines.line_count())],
            false => build_excerpts_around(workspace, id, definitions.take(MAX_DEFINITIONS).chain([0])),
        };
        remaining_bytes = remaining_bytes.saturating_sub(excerpts.iter().map(|part| part.text.len()).sum());
        parts.extend(excerpts);
        if remaining_bytes == 0 {
            break;
        }
    }
    parts
}

/// Splits the project's source into chunks, and returns the chunk for `round`.
pub(crate) fn select_source_chunk(workspace: &Workspace, round: u32) -> Vec<PromptPart> {
    let mut chunks = vec![(0, Vec::new())];
    for id in workspace.sources() {
        let (size, lines) = (workspace.file(id).text().len(), workspace.file(id).lines().line_count());
        let step = (lines as usize).div_ceil(size.div_ceil(MAX_MENTIONED_BYTES).max(1));
        for start in (0..lines).step_by(step) {
            if chunks.last().is_some_and(|(bytes, _)| *bytes > 0 && bytes + size > MAX_MENTIONED_BYTES) {
                chunks.push((0, Vec::new()));
            }
            chunks.last_mut().into_iter().for_each(|(bytes, chunk)| {
                *bytes += size;
                chunk.push((id, start..start + step as u32));
            });
        }
    }
    let (_, chunk) = &chunks[round as usize % chunks.len()];
    chunk.iter().map(|(id, lines)| build_excerpt(workspace, *id, lines.clone())).collect()
}
