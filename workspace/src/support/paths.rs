//! Operations on paths. None resolves a symbolic link.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf, Prefix};

use super::text::escape_control_characters;

/// The extensions of GreyScript files, in the order in which an import without one tries them.
pub const SOURCE_EXTENSIONS: [&str; 3] = [".src", ".gs", ".ms"];

/// Whether `path` has a GreyScript extension, in any letter case.
pub fn is_source(path: &Path) -> bool {
    let Some(extension) = path.extension() else { return false };
    SOURCE_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(&known[1..]))
}

/// Joins `path` to the absolute directory `base`, and removes `.` and `..`.
pub fn to_absolute(path: &Path, base: &Path) -> PathBuf {
    normalize(&base.join(path))
}

/// Removes `.` and `..`. Files are looked up by the bytes of their paths, and Windows programs disagree on the case of
/// the drive letter, so it is converted to upper case.
pub(crate) fn normalize(path: &Path) -> PathBuf {
    let path = path_clean::clean(path);
    let mut components = path.components();
    if cfg!(windows)
        && let Some(Component::Prefix(prefix)) = components.next()
        && let Prefix::Disk(_) = prefix.kind()
    {
        return Path::new(&prefix.as_os_str().to_ascii_uppercase()).join(components.as_path());
    }
    path
}

/// `path` relative to the directory `base`, with `/` as the separator.
pub fn to_relative(path: &Path, base: &Path) -> String {
    match pathdiff::diff_paths(path, base).as_deref().unwrap_or(path).to_string_lossy() {
        relative if relative.is_empty() => ".".to_owned(),
        relative => relative.replace(MAIN_SEPARATOR, "/"),
    }
}

/// Formats `path` for a message: relative if it is under the current directory.
pub fn display_path(path: &Path) -> String {
    let text = match std::env::current_dir() {
        Ok(current_directory) if path.starts_with(&current_directory) => to_relative(path, &current_directory),
        _ => path.display().to_string(),
    };
    escape_control_characters(&text).into_owned()
}

/// The root of the git repository that contains `directory`.
pub fn find_repository_root(directory: &Path) -> Option<&Path> {
    directory.ancestors().find(|ancestor| is_repository_root(ancestor))
}

pub(crate) fn is_repository_root(directory: &Path) -> bool {
    directory.join(".git").exists()
}

pub(crate) fn is_home_or_root_directory(directory: &Path) -> bool {
    directory.parent().is_none() || std::env::home_dir().is_some_and(|home| home == directory)
}

/// Whether any component of `relative_path` starts with a dot.
pub(crate) fn is_hidden(relative_path: &Path) -> bool {
    relative_path.iter().any(|component| component.as_encoded_bytes().starts_with(b"."))
}

/// Returns `.` for a bare file name, and the file system's root for itself.
pub(crate) fn get_parent_directory(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent.as_os_str().is_empty() => Path::new("."),
        parent => parent.unwrap_or(path),
    }
}
