use crate::FileId;

/// The file that an import refers to, or the reason why there is none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportResolution {
    /// The path names this file.
    File(FileId),
    /// The path names this file once `extension` is added to it.
    WithExtension { file: FileId, extension: &'static str },
    /// The path names no file, but shares a suffix with the path of `file`. `path` is relative to the importer.
    SuffixMatch { file: FileId, path: Box<str> },
    /// Several files match equally well.
    Ambiguous,
    /// The file exists but is not analyzed: it is binary, unreadable, or outside the project.
    Unanalyzed,
    /// No file was found.
    Missing,
    /// The project's target ignores this import.
    Inactive,
}

impl ImportResolution {
    pub fn file(&self) -> Option<FileId> {
        match self {
            Self::File(file) | Self::WithExtension { file, .. } | Self::SuffixMatch { file, .. } => Some(*file),
            Self::Ambiguous | Self::Unanalyzed | Self::Missing | Self::Inactive => None,
        }
    }

    /// Whether the import refers to code that is unavailable to the analysis.
    pub fn is_unresolved(&self) -> bool {
        matches!(self, Self::Ambiguous | Self::Unanalyzed | Self::Missing)
    }
}
