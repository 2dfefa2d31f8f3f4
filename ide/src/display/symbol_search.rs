//! Finds definitions by name.

use ghlint_workspace::{FileId, Workspace};

use super::outline::{OutlineItem, OutlineKind, build_outline};
use crate::{CancellationCheck, FileRange};

const MAX_MATCHES: usize = 500;

pub struct SymbolMatch<'a> {
    pub workspace: &'a Workspace,
    pub file: FileId,
    pub item: OutlineItem<'a>,
}

/// Returns the globals and members of `workspaces` whose names contain `query` as a subsequence, best match first.
pub fn search_symbols<'a>(
    workspaces: impl IntoIterator<Item = &'a Workspace>,
    query: &str,
    is_cancelled: CancellationCheck,
) -> Vec<SymbolMatch<'a>> {
    let query = query.to_lowercase();
    let is_match = |item: &&OutlineItem| {
        let mut characters = item.name.chars().flat_map(char::to_lowercase);
        query.chars().all(|expected| characters.any(|character| character == expected))
    };
    let mut matches = Vec::new();
    for workspace in workspaces {
        for file in workspace.sources().into_iter().take_while(|_| !is_cancelled()) {
            let items = build_outline(workspace.file(file).tree());
            let members = items.iter().filter(|item| item.kind == OutlineKind::Map).flat_map(|item| &item.children);
            let matching_items = items.iter().chain(members).filter(is_match).cloned();
            matches.extend(matching_items.map(|item| SymbolMatch { workspace, file, item }));
        }
    }
    matches.sort_by_cached_key(|found| (!found.item.name.to_lowercase().contains(&query), found.item.name.len()));
    matches.truncate(MAX_MATCHES);
    matches
}

/// Returns the qualified name and range of each definition in `files` that is named `name`, such as `Core.log`.
/// If there is none, returns those whose qualified name ends in `.name`.
pub fn find_qualified_definitions(workspace: &Workspace, files: &[FileId], name: &str) -> Vec<(String, FileRange)> {
    let is_match = |qualified_name: &str| {
        qualified_name.strip_suffix(name).is_some_and(|owner| owner.is_empty() || owner.ends_with('.'))
    };
    let mut definitions = Vec::new();
    for &file in files {
        let items = build_outline(workspace.file(file).tree());
        let children = items.iter().flat_map(|parent| {
            parent.children.iter().map(move |child| (format!("{}.{}", parent.name, child.name), child))
        });
        let named_items = items.iter().map(|item| (item.name.to_owned(), item)).chain(children);
        let matches = named_items.filter(|(qualified_name, _)| is_match(qualified_name));
        definitions
            .extend(matches.map(|(qualified_name, item)| (qualified_name, FileRange { file, span: item.name_span })));
    }
    if definitions.iter().any(|(qualified_name, _)| qualified_name == name) {
        definitions.retain(|(qualified_name, _)| qualified_name == name);
    }
    definitions
}
