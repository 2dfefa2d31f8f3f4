//! Formats the files of a project.

use std::path::PathBuf;
use std::sync::Arc;

use ghlint_formatter::{FormatError, format_tree};
use ghlint_lints::FileError;
use ghlint_semantic::{FileId, ParsedFile};

use crate::source::{Language, is_wrapped_data};
use crate::{Error, File, FileChange, PositionEncoding, SIZE_LIMIT, Snapshot};

#[derive(Debug)]
pub enum FormatOutcome {
    /// The file is formatted already.
    Unchanged,
    /// Nothing is written yet.
    Changed(FileChange),
    /// The file is left on purpose, which is not an error.
    Skipped(SkipReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SkipReason {
    /// It contains data or another language.
    NotGreyScript,
    /// It is in a `bin`, `build` or `backups` directory, and was not named.
    BuildArtifact,
    /// Its formatted text would have more characters than the game allows.
    SizeLimit,
}

/// The files that a formatting run did not change and has no error for.
#[derive(Debug, Default)]
pub struct FormatSummary {
    pub unchanged_count: usize,
    /// In the order of their paths.
    pub skipped_files: Vec<(PathBuf, SkipReason)>,
}

impl Snapshot {
    /// Formats the file `id` in memory, with the project's options.
    pub fn format_file(&self, id: FileId) -> Result<FormatOutcome, Error> {
        let file = self.file(id);
        match file.error {
            None if file.is_markdown() => return Ok(FormatOutcome::Skipped(SkipReason::NotGreyScript)),
            // A file of uncertain language may be a broken script, so its syntax error is reported.
            None if file.language != Language::Other && !is_wrapped_data(file.tree()) => {}
            None | Some(FileError::OtherLanguage(_)) => return Ok(FormatOutcome::Skipped(SkipReason::NotGreyScript)),
            Some(FileError::TooLarge { .. }) => {
                return Err(self.build_format_error(
                    file,
                    None,
                    &format!("it is larger than {} MiB", SIZE_LIMIT >> 20),
                ));
            }
            Some(FileError::InvalidEncoding { encoding, span }) => {
                return Err(self.build_format_error(
                    file,
                    Some(span.start),
                    &format!("the text is not valid {encoding}"),
                ));
            }
        }
        match format_tree(file.tree(), &self.config().format.to_options(self.target(id).target)) {
            Ok(None) => Ok(FormatOutcome::Unchanged),
            Ok(Some(tree)) if tree.source().len() as u64 <= SIZE_LIMIT => {
                let after = File::from_parsed(file.path(), file.origin, ParsedFile::from_tree(tree));
                let after = Arc::new(after.with_encoding(file.encoding));
                Ok(match after.is_analyzed() {
                    true => FormatOutcome::Changed(FileChange::new(self, id, after)),
                    false => FormatOutcome::Skipped(SkipReason::NotGreyScript),
                })
            }
            Ok(Some(_)) | Err(FormatError::SizeLimit) => Ok(FormatOutcome::Skipped(SkipReason::SizeLimit)),
            Err(error) => Err(self.build_format_error(file, error.span().map(|span| span.start), &error.to_string())),
        }
    }

    fn build_format_error(&self, file: &File, offset: Option<u32>, reason: &str) -> Error {
        let position = offset.map(|offset| file.lines().position(offset, PositionEncoding::Chars));
        let reason = crate::escape_control_characters(&self.secrets().redact_text(reason)).into_owned();
        Error::Format { path: file.path().to_owned(), position, reason }
    }
}
