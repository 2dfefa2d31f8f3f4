//! Reads and writes files, and confines untrusted paths to the project root.

use std::fs;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};

use miette::{Result, bail, miette};

use super::text_buffer::TextBuffer;

/// Returns the decoded text of `path`, or `None` if the file does not exist.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read_buffer(path)?.map(TextBuffer::into_text))
}

/// Returns the content of `path` for editing, or `None` if the file does not exist.
pub(crate) fn read_buffer(path: &Path) -> Result<Option<TextBuffer>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(TextBuffer::decode(bytes))),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(miette!("cannot read {}: {error}", path.display())),
    }
}

/// Changes the text of `path` to `text`. The byte order mark and the bytes of unchanged lines are preserved.
pub(crate) fn rewrite_text(path: &Path, text: &str) -> Result<()> {
    let mut buffer = read_buffer(path)?.unwrap_or_default();
    buffer.set_text(text);
    write_file(path, buffer.bytes())
}

/// Replaces `path` atomically, and creates missing parent directories.
pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.with_file_name("")).map_err(|error| miette!("cannot write {}: {error}", path.display()))?;
    Ok(ghlint_workspace::write_atomically(path, content.as_ref())?)
}

/// Creates `directory` with a `.gitignore` that ignores its content, unless `directory` exists.
pub(crate) fn create_ignored_directory(directory: &Path) -> Result<()> {
    if directory.exists() { Ok(()) } else { write_file(&directory.join(".gitignore"), "*\n") }
}

/// Resolves the untrusted path `relative`. It must stay under `root` and outside `.git`, also through symbolic links.
pub fn resolve_inside(root: &Path, relative: &str) -> Result<PathBuf> {
    let is_normal_component = |part: Component| matches!(part, Component::Normal(_) | Component::CurDir);
    if !Path::new(relative).components().all(is_normal_component) {
        bail!("`{relative}` is not a path inside the project");
    }
    let path = root.join(relative);
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok()).unwrap_or(root);
    let canonical = existing.canonicalize().ok().zip(root.canonicalize().ok());
    match canonical.as_ref().and_then(|(canonical, root)| canonical.strip_prefix(root).ok()) {
        Some(subpath) if !subpath.iter().any(|part| part.eq_ignore_ascii_case(".git")) => {
            let missing = path.strip_prefix(existing).unwrap_or(Path::new(""));
            Ok(root.iter().chain(subpath).chain(missing).collect())
        }
        _ => Err(miette!("`{relative}` resolves to a path outside the project")),
    }
}
