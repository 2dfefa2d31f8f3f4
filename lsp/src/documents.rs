//! The documents that the client has open.

use std::collections::HashMap;
use std::path::PathBuf;

use ghlint_workspace::{FileId, LineIndex, PositionEncoding, ProjectRoot, Workspace};
use tower_lsp_server::ls_types::{Position, TextDocumentContentChangeEvent, Uri};

pub(crate) type Documents = HashMap<Uri, Document>;

pub(crate) struct Document {
    pub version: i32,
    /// `None` for a buffer that was never saved.
    pub path: Option<PathBuf>,
    pub text: String,
    /// `None` until the text is first loaded.
    pub owner: Option<DocumentOwner>,
    /// Whether `text` may differ from the text in the owner's workspace.
    pub is_dirty: bool,
}

/// What a response needs to know of an open document.
pub(crate) struct OpenFile {
    pub uri: Uri,
    pub path: Option<PathBuf>,
    pub version: i32,
}

pub(crate) fn list_open_files(documents: &Documents) -> Vec<OpenFile> {
    let to_open_file = |(uri, document): (&Uri, &Document)| OpenFile {
        uri: uri.clone(),
        path: document.path.clone(),
        version: document.version,
    };
    documents.iter().map(to_open_file).collect()
}

/// The workspace that a document is loaded in.
pub(crate) enum DocumentOwner {
    Project(ProjectRoot),
    Untitled(Box<Workspace>, FileId),
}

impl Document {
    pub fn apply_change(&mut self, change: TextDocumentContentChangeEvent, encoding: PositionEncoding) {
        self.is_dirty = true;
        let Some(range) = change.range else {
            self.text = change.text;
            return;
        };
        let lines = LineIndex::new(&self.text);
        let [start, end] = [range.start, range.end].map(|position| to_offset(&lines, position, encoding) as usize);
        self.text.replace_range(start.min(end)..start.max(end), &change.text);
    }
}

pub(crate) fn to_offset(lines: &LineIndex, position: Position, encoding: PositionEncoding) -> u32 {
    lines.offset(ghlint_workspace::Position { line: position.line, column: position.character }, encoding)
}
