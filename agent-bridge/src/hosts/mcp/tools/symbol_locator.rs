//! The arguments by which the `symbol` and `rename` tools identify a symbol.

use ghlint_ide::display::find_qualified_definitions;
use ghlint_ide::names::Occurrence;
use ghlint_ide::{FileAnalysis, FileRange};
use ghlint_workspace::{FileId, Position, PositionEncoding, Workspace};
use miette::{Result, bail, miette};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::hosts::mcp::Project;

pub(super) const MAX_LISTED: usize = 20;

/// Identifies a symbol by its qualified name or by a position.
#[derive(Deserialize, JsonSchema)]
pub(super) struct SymbolLocator {
    /// The qualified name, such as `Core.log`. With `line`, the identifier on that line.
    name: Option<String>,
    /// The file to search.
    path: Option<String>,
    /// 1-based.
    line: Option<u32>,
    /// 1-based, in characters.
    column: Option<u32>,
}

impl SymbolLocator {
    pub fn with_symbol<T>(
        &self,
        project: &mut Project,
        query: impl FnOnce(&Workspace, &FileAnalysis, &Occurrence) -> Result<T>,
    ) -> Result<T> {
        let (workspace, file) = match &self.path {
            Some(path) => project.load_file(path).map(|(workspace, id)| (workspace, Some(id)))?,
            None => (project.load_workspace()?, None),
        };
        let (file, offset) = match (file, self.line, self.name.as_deref()) {
            (Some(file), Some(line), _) => (file, self.find_offset_on_line(&workspace, file, line)?),
            (_, None, Some(name)) => find_definition(&workspace, file, name)?,
            _ => return Err(miette!("pass `name`, or `path` and `line` with `column` or `name`")),
        };
        let analysis = FileAnalysis::new(&workspace, file);
        query(
            &workspace,
            &analysis,
            &analysis.find_occurrence_at(offset).ok_or_else(|| miette!("there is no name at that position"))?,
        )
    }

    fn find_offset_on_line(&self, workspace: &Workspace, file: FileId, line: u32) -> Result<u32> {
        let lines = workspace.file(file).lines();
        if !(1..=lines.line_count()).contains(&line) {
            bail!("the file has lines 1 to {}", lines.line_count());
        }
        match (self.column, self.name.as_deref().and_then(|name| name.rsplit('.').next())) {
            (Some(column), _) => {
                Ok(lines.offset(Position { line: line - 1, column: column.saturating_sub(1) }, PositionEncoding::Chars))
            }
            (None, Some(word)) => {
                let mut spans = FileAnalysis::new(workspace, file).list_occurrences().into_iter().map(|name| name.span);
                let found = spans.find(|&span| {
                    lines.line_at(span.start) == line - 1 && workspace.file(file).tree().text(span) == word
                });
                found.map(|span| span.start).ok_or_else(|| miette!("line {line} has no name `{word}`"))
            }
            (None, None) => Err(miette!("`line` needs `column` or `name`")),
        }
    }
}

fn find_definition(workspace: &Workspace, only: Option<FileId>, name: &str) -> Result<(FileId, u32)> {
    let files = only.map_or_else(|| workspace.sources(), |file| vec![file]);
    let found = find_qualified_definitions(workspace, &files, name);
    match &found[..] {
        [] => Err(miette!(help = "`api_lookup` knows the game's functions", "nothing defines `{name}`")),
        [(_, range)] => Ok((range.file, range.span.start)),
        _ => {
            let locations = found.iter().take(MAX_LISTED).map(|(qualified_name, FileRange { file, span })| {
                format!("{qualified_name} at {}:{}", workspace.name(*file), workspace.file(*file).region(*span).line)
            });
            bail!(
                help = "add `path` and `line`",
                "`{name}` is ambiguous: {}",
                locations.collect::<Vec<_>>().join(", ")
            );
        }
    }
}
