//! Resolves the path of an edit to a file that a patch may change.

use std::path::Path;

use ghlint_workspace::{Workspace, paths};

use crate::support::files;

/// Returns the name of the only source that shares the longest suffix with `path`, which may be a base name or an
/// in-game path. Returns `path` itself if it names a file, or if no source has its base name.
pub(super) fn resolve_abbreviated_path(project: &Workspace, path: &str) -> Result<String, String> {
    if files::resolve_inside(project.root(), path).is_ok_and(|path| path.is_file()) {
        return Ok(path.to_owned());
    }
    let count_shared =
        |name: &String| name.rsplit('/').zip(path.rsplit(['/', '\\'])).take_while(|(a, b)| a == b).count();
    let mut names: Vec<_> = project.sources().into_iter().map(|id| project.name(id)).collect();
    let longest = names.iter().map(count_shared).max().unwrap_or_default().max(1);
    names.retain(|name| count_shared(name) == longest);
    match names.as_slice() {
        [] => Ok(path.to_owned()),
        [name] => Ok(name.clone()),
        [first, second, ..] => Err(format!("it may mean {first} or {second}; give the path from the project root")),
    }
}

/// Returns the resolved name of `requested_path` and its text if it exists. Fails if the file may not be edited.
pub(super) fn resolve_editable_file(
    project: &Workspace,
    requested_path: &str,
    allows_docs: bool,
) -> Result<(String, Option<String>), String> {
    let path = files::resolve_inside(project.root(), requested_path).map_err(|error| error.to_string())?;
    let name = paths::to_relative(&path, project.root());
    let lower = name.to_lowercase();
    let is_doc = lower.ends_with(".md") && (lower.starts_with("docs/") || Path::new(&lower).ends_with("readme.md"));
    if name.split('/').any(|part| part.starts_with('.'))
        || !(paths::is_source(&path) || allows_docs && is_doc)
        || name.contains(char::is_control)
    {
        return Err(format!(
            "only GreyScript files{} may change",
            if allows_docs { ", READMEs and Markdown in docs/" } else { "" }
        ));
    }
    match project.file_id(&path) {
        _ if project.is_excluded(&path) || project.is_build_artifact_path(&path) => {
            Err("it is excluded or a build artifact; change the original".to_owned())
        }
        Some(id) if project.file(id).is_rewritable() => Ok((name, Some(project.file(id).text().to_owned()))),
        None if is_doc || !path.exists() => Ok((name, files::read_text(&path).map_err(|error| error.to_string())?)),
        _ => Err("it is not a source that ghlint can rewrite".to_owned()),
    }
}
