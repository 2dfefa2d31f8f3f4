//! One document in its workspace, and the conversions between its offsets and the client's positions.

use std::collections::HashMap;

use ghlint_ide::{FileAnalysis, FileRange};
use ghlint_workspace::{Edit, File, FileId, Span, Workspace};
use tower_lsp_server::ls_types::*;

use crate::capabilities::ResolvedClientCapabilities;
use crate::documents::{self, OpenFile};
use crate::uri::to_uri;

pub(crate) struct DocumentSnapshot<'a> {
    pub workspace: &'a Workspace,
    pub file_id: FileId,
    pub open_files: &'a [OpenFile],
    pub capabilities: ResolvedClientCapabilities,
    pub uri: &'a Uri,
}

/// The data of a [`DocumentSnapshot`], for another thread. Later edits do not change it.
pub(crate) struct OwnedSnapshot {
    pub workspace: Workspace,
    pub file_id: FileId,
    pub open_files: Vec<OpenFile>,
    pub capabilities: ResolvedClientCapabilities,
    pub uri: Uri,
}

impl OwnedSnapshot {
    pub fn as_snapshot(&self) -> DocumentSnapshot<'_> {
        let Self { workspace, file_id, open_files, capabilities, uri } = self;
        DocumentSnapshot { workspace, file_id: *file_id, open_files, capabilities: *capabilities, uri }
    }
}

impl<'a> DocumentSnapshot<'a> {
    pub fn file(&self) -> &'a File {
        self.workspace.file(self.file_id)
    }

    pub fn analyze_file(&self) -> FileAnalysis<'a> {
        FileAnalysis::new(self.workspace, self.file_id)
    }

    pub fn to_offset(&self, position: Position) -> u32 {
        documents::to_offset(self.file().lines(), position, self.capabilities.position_encoding)
    }

    pub fn to_span(&self, range: Range) -> Span {
        let (start, end) = (self.to_offset(range.start), self.to_offset(range.end));
        Span::new(start.min(end), start.max(end))
    }

    pub fn to_range(&self, span: Span) -> Range {
        self.to_range_in(self.file_id, span)
    }

    pub fn to_range_in(&self, file: FileId, span: Span) -> Range {
        let [start, end] = [span.start, span.end].map(|offset| {
            let position = self.workspace.file(file).lines().position(offset, self.capabilities.position_encoding);
            Position::new(position.line, position.column)
        });
        Range { start, end }
    }

    /// Returns the URI of `file`. That of an open document is the one that the client sent, with its encoding.
    pub fn to_uri(&self, file: FileId) -> Uri {
        if file == self.file_id {
            return self.uri.clone();
        }
        let path = self.workspace.file(file).path();
        let open_document = self.open_files.iter().find(|open| open.path.as_deref() == Some(path));
        let uri = open_document.map(|open| open.uri.clone()).or_else(|| to_uri(path));
        uri.unwrap_or_else(|| self.uri.clone())
    }

    pub fn to_location(&self, FileRange { file, span }: FileRange) -> Location {
        Location::new(self.to_uri(file), self.to_range_in(file, span))
    }

    pub fn to_text_edits(&self, file: FileId, edits: Vec<Edit>) -> Vec<TextEdit> {
        edits.into_iter().map(|edit| TextEdit::new(self.to_range_in(file, edit.span), edit.text)).collect()
    }

    pub fn to_workspace_edit(&self, files: impl IntoIterator<Item = (FileId, Vec<Edit>)>) -> WorkspaceEdit {
        let files = files.into_iter().map(|(file, edits)| (self.to_uri(file), self.to_text_edits(file, edits)));
        if !self.capabilities.versioned_edits {
            return WorkspaceEdit::new(files.collect::<HashMap<_, _>>());
        }
        let add_version = |(uri, edits): (Uri, Vec<TextEdit>)| {
            let version = self.open_files.iter().find(|open| open.uri == uri).map(|open| open.version);
            let edits = edits.into_iter().map(OneOf::Left).collect();
            TextDocumentEdit { text_document: OptionalVersionedTextDocumentIdentifier { uri, version }, edits }
        };
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(files.map(add_version).collect())),
            ..Default::default()
        }
    }
}

pub(crate) fn to_markup(markdown: String) -> MarkupContent {
    MarkupContent { kind: MarkupKind::Markdown, value: markdown }
}
