//! The files that import paths resolve to.

use ghlint_workspace::{FileId, Snapshot, Span};

#[derive(Clone, Copy, Debug)]
pub struct ImportLink {
    pub path_span: Span,
    pub target: FileId,
}

/// Returns each import of `file` that resolves to a file.
pub fn iter_import_links(snapshot: &Snapshot, file: FileId) -> impl Iterator<Item = ImportLink> {
    let imports = snapshot.file(file).tree().imports().iter().zip(snapshot.project().import_resolutions(file));
    imports.filter_map(|(import, resolution)| Some(ImportLink { path_span: import.path, target: resolution.file()? }))
}

pub fn find_import_at(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<ImportLink> {
    iter_import_links(snapshot, file).find(|link| link.path_span.contains(Span::at(offset)))
}
