//! Lists the files that git tracks, without running git: a repository's configuration can name commands.

use std::path::{Path, PathBuf};

use gix_index::hash::Kind;

use crate::paths;

/// The absolute paths of the tracked GreyScript files under `directory`. Empty if there is no readable index.
pub(crate) fn list_tracked_sources(directory: &Path) -> Vec<PathBuf> {
    let Some(repository) = paths::find_repository_root(directory) else { return Vec::new() };
    let Some(index) = read_index(repository) else { return Vec::new() };
    let names = index.entries().iter().filter_map(|entry| str::from_utf8(entry.path(&index)).ok().map(Path::new));
    let sources = names.filter(|name| paths::is_source(name)).map(|name| paths::to_absolute(name, repository));
    sources.filter(|path| path.starts_with(directory)).collect()
}

fn read_index(repository: &Path) -> Option<gix_index::File> {
    let path = find_git_directory(repository)?.join("index");
    if !path.is_file() {
        return None;
    }
    // The checksum rejects the wrong hash function.
    let read = |hash| gix_index::File::at(&path, hash, false, Default::default()).ok();
    [Kind::Sha1, Kind::Sha256].into_iter().find_map(read)
}

/// In a linked worktree or a submodule, `.git` is a file that names the directory.
fn find_git_directory(repository: &Path) -> Option<PathBuf> {
    let path = repository.join(".git");
    if !path.is_file() {
        return Some(path);
    }
    Some(repository.join(std::fs::read_to_string(path).ok()?.strip_prefix("gitdir:")?.trim()))
}
