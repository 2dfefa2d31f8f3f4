use std::fs::Metadata;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use ghlint_lints::{FileError, SecretLiteral};
use ghlint_parser::{Span, Tree};
use ghlint_semantic::ParsedFile;

use super::encoding::{self, Decoded, Encoding};
use super::greybel_directive::find_greybel_directive;
use super::language_detection::{Language, detect_language, is_binary};
use super::{LineIndex, MarkdownDocument};

/// The size in bytes of the largest file that is analyzed.
pub const SIZE_LIMIT: u64 = 32 << 20;

/// One version of a file, parsed.
#[derive(Clone, Debug)]
pub struct File {
    path: PathBuf,
    pub(crate) parsed: Arc<ParsedFile>,
    pub(crate) encoding: Encoding,
    pub(crate) error: Option<FileError>,
    pub(crate) origin: FileOrigin,
    /// `None` for text that was not read from the disk.
    revision: Option<FileRevision>,
    pub(crate) language: Language,
    /// The characters that replace bytes which are not valid UTF-8, in source order.
    pub(crate) substitutions: Vec<Span>,
    /// The first directive or `import_code` option of the greybel bundler.
    pub(crate) greybel_directive: Option<Span>,
    /// The content of a named Markdown file, whose `parsed` is empty.
    pub(crate) markdown: Option<Arc<MarkdownDocument>>,
    lines: OnceLock<LineIndex>,
    secret_literals: OnceLock<Vec<SecretLiteral>>,
}

/// Why a file is loaded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileOrigin {
    Discovered,
    /// The user named it, so it is checked whatever language it is in.
    Named,
    /// It is reachable only through an import.
    Imported,
}

/// Distinguishes the saved versions of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FileRevision {
    size: u64,
    modified: Option<SystemTime>,
}

impl From<&Metadata> for FileRevision {
    fn from(metadata: &Metadata) -> Self {
        Self { size: metadata.len(), modified: metadata.modified().ok() }
    }
}

impl File {
    /// The absolute path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text without a byte order mark. It is empty for a file that is not [analyzed](Self::is_analyzed).
    pub fn text(&self) -> &str {
        self.markdown.as_ref().map_or_else(|| self.tree().source(), |document| &document.text)
    }

    /// The text in the file's own encoding.
    pub fn bytes(&self) -> Vec<u8> {
        self.encoding.encode(self.text())
    }

    /// It is empty for a [Markdown file](Self::is_markdown).
    pub fn tree(&self) -> &Tree {
        &self.parsed.tree
    }

    /// Whether only the file's fenced code blocks are GreyScript.
    pub fn is_markdown(&self) -> bool {
        self.markdown.is_some()
    }

    /// The file's tree and those of its code blocks, each with the offset of its source in [`Self::text`].
    pub(crate) fn iter_trees(&self) -> impl Iterator<Item = (u32, &Tree)> {
        let blocks = self.markdown.iter().flat_map(|document| &document.blocks);
        std::iter::once((0, self.tree())).chain(blocks.map(|block| (block.span.start, &block.parsed.tree)))
    }

    /// The string literals that contain a password, in source order.
    pub(crate) fn secret_literals(&self) -> &[SecretLiteral] {
        self.secret_literals.get_or_init(|| match &self.markdown {
            Some(document) => ghlint_lints::find_secret_literals(&ParsedFile::new(document.mask_prose())),
            None => ghlint_lints::find_secret_literals(&self.parsed),
        })
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(self.text()))
    }

    /// False for a file that is too large or is not GreyScript.
    pub fn is_analyzed(&self) -> bool {
        self.error.is_none_or(FileError::allows_analysis)
    }

    /// Whether the file was skipped as data or another language.
    pub fn is_other_language(&self) -> bool {
        matches!(self.error, Some(FileError::OtherLanguage(_)))
    }

    /// Whether encoding the text reproduces the original bytes.
    pub fn is_rewritable(&self) -> bool {
        self.error.is_none()
    }

    pub(crate) fn read(path: &Path, origin: FileOrigin) -> io::Result<Self> {
        let file = std::fs::File::open(path)?;
        let metadata = file.metadata()?;
        let revision = Some(FileRevision::from(&metadata));
        if metadata.len() > SIZE_LIMIT {
            return Ok(Self { revision, ..Self::new_too_large(path, origin) });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        file.take(SIZE_LIMIT + 1).read_to_end(&mut bytes)?;
        Ok(Self { revision, ..Self::from_bytes(path, origin, &bytes) })
    }

    pub(crate) fn from_bytes(path: &Path, origin: FileOrigin, bytes: &[u8]) -> Self {
        if bytes.len() as u64 > SIZE_LIMIT {
            return Self::new_too_large(path, origin);
        }
        Self::from_decoded(path, origin, encoding::decode(bytes))
    }

    pub(crate) fn from_text(path: &Path, origin: FileOrigin, text: String, encoding: Encoding) -> Self {
        if text.len() as u64 > SIZE_LIMIT {
            return Self::new_too_large(path, origin);
        }
        Self::from_decoded(path, origin, Decoded { text, encoding, ..Decoded::default() })
    }

    /// Whether the file on the disk still has the size and the modification time that it had when it was read.
    pub(crate) fn is_up_to_date(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| self.revision == Some(FileRevision::from(&metadata)))
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.revision.is_none()
    }

    fn from_decoded(path: &Path, origin: FileOrigin, decoded: Decoded) -> Self {
        let Decoded { text, encoding, error, substitutions } = decoded;
        if origin == FileOrigin::Named && MarkdownDocument::has_extension(path) {
            let markdown = Some(Arc::new(MarkdownDocument::parse(text)));
            let empty = Self::new(path, origin, ParsedFile::new(String::new()));
            return Self { encoding, error, substitutions, markdown, ..empty };
        }
        if origin != FileOrigin::Named && is_binary(&text) {
            return Self::from_error(
                path,
                origin,
                FileError::OtherLanguage("binary data, or UTF-16 with no byte order mark"),
            );
        }
        match Self::from_parsed(path, origin, ParsedFile::new(text)) {
            skipped if skipped.is_other_language() => skipped,
            file => Self { encoding, error, substitutions, ..file },
        }
    }

    pub(crate) fn from_parsed(path: &Path, origin: FileOrigin, parsed: ParsedFile) -> Self {
        let language = detect_language(&parsed);
        if origin != FileOrigin::Named && language == Language::Other {
            return Self::from_error(path, origin, FileError::OtherLanguage("data or another language"));
        }
        Self { language, ..Self::new(path, origin, parsed) }
    }

    pub(crate) fn with_encoding(self, encoding: Encoding) -> Self {
        Self { encoding, ..self }
    }

    fn new_too_large(path: &Path, origin: FileOrigin) -> Self {
        Self::from_error(path, origin, FileError::TooLarge { limit: SIZE_LIMIT })
    }

    /// A file with no text, for an `error` that prevents analysis.
    fn from_error(path: &Path, origin: FileOrigin, error: FileError) -> Self {
        Self { error: Some(error), ..Self::new(path, origin, ParsedFile::new(String::new())) }
    }

    fn new(path: &Path, origin: FileOrigin, parsed: ParsedFile) -> Self {
        Self {
            path: path.to_owned(),
            greybel_directive: find_greybel_directive(&parsed.tree),
            parsed: Arc::new(parsed),
            encoding: Encoding::default(),
            error: None,
            language: Language::GreyScript,
            substitutions: Vec::new(),
            origin,
            revision: None,
            markdown: None,
            lines: OnceLock::new(),
            secret_literals: OnceLock::new(),
        }
    }
}

/// A binary search for `path` in `files`, which are sorted by path. The error is the insertion index.
pub(crate) fn search_by_path(files: &[Arc<File>], path: &Path) -> Result<usize, usize> {
    // On Windows, a relative name that was joined to the root still contains `/`.
    let normalized = cfg!(windows).then(|| crate::paths::normalize(path));
    let path = normalized.as_deref().unwrap_or(path);
    files.binary_search_by(|file| file.path().as_os_str().cmp(path.as_os_str()))
}
