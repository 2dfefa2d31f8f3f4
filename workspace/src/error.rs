use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};

use crate::{LineIndex, Position, paths};

/// A failure of ghlint itself, as opposed to a diagnostic about the checked code.
#[derive(Clone, Debug, thiserror::Error, Diagnostic)]
pub enum Error {
    #[error("{} does not exist", paths::display_path(.path))]
    NotFound {
        path: PathBuf,
        #[help]
        help: Option<String>,
    },
    #[error("cannot read {}: {cause}", paths::display_path(.path))]
    Read { path: PathBuf, cause: Arc<io::Error> },
    #[error("cannot write {}: {cause}", paths::display_path(.path))]
    Write { path: PathBuf, cause: Arc<io::Error> },
    #[error("{} changed while it was being fixed, so it was left as it is", paths::display_path(.path))]
    #[diagnostic(help("run the command again"))]
    ConcurrentModification { path: PathBuf },
    #[error("cannot format {}{}: {reason}", paths::display_path(.path), format_position(*.position))]
    Format { path: PathBuf, position: Option<Position>, reason: String },
    #[error("{}: {message}", paths::display_path(.path))]
    Config {
        path: PathBuf,
        message: String,
        #[source_code]
        text: Arc<NamedSource<String>>,
        #[label]
        span: Option<SourceSpan>,
        #[help]
        help: Option<String>,
    },
    #[error("{} is not a baseline that this ghlint can read: {reason}", paths::display_path(.path))]
    #[diagnostic(help("if it is a damaged baseline, delete it and run `--write-baseline`"))]
    Baseline { path: PathBuf, reason: String },
    #[error("{} exists and is not a baseline, so it was not overwritten", paths::display_path(.path))]
    #[diagnostic(help(
        "name the baseline first, as in `--write-baseline baseline.json *.src`; delete a damaged baseline to replace it"
    ))]
    BaselineOverwrite { path: PathBuf },
    #[error("the `baseline` key names {}, which is not a file", paths::display_path(.path))]
    #[diagnostic(help("create it with `--write-baseline`, or remove the key"))]
    MissingBaseline { path: PathBuf },
}

impl Error {
    /// The file or directory that the error is about.
    pub fn path(&self) -> &Path {
        let (Self::NotFound { path, .. }
        | Self::Read { path, .. }
        | Self::Write { path, .. }
        | Self::ConcurrentModification { path }
        | Self::Format { path, .. }
        | Self::Config { path, .. }
        | Self::BaselineOverwrite { path }
        | Self::MissingBaseline { path }
        | Self::Baseline { path, .. }) = self;
        path
    }

    /// The message with its line number and its help, for a client that shows no source.
    pub fn format_summary(&self) -> String {
        let line = match self {
            Self::Config { text, span: Some(span), .. } => {
                Some(LineIndex::new(text.inner()).line_at(span.offset() as u32) + 1)
            }
            _ => None,
        };
        let (line, help) = (line.map(|line| format!(" (line {line})")), self.help().map(|help| format!("; {help}")));
        format!("{self}{}{}", line.unwrap_or_default(), help.unwrap_or_default())
    }

    pub(crate) fn from_read(path: &Path, cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::NotFound => Self::NotFound { path: path.to_owned(), help: suggest_similar_path(path) },
            _ => Self::Read { path: path.to_owned(), cause: Arc::new(cause) },
        }
    }

    pub(crate) fn from_write(path: &Path, cause: io::Error) -> Self {
        Self::Write { path: path.to_owned(), cause: Arc::new(cause) }
    }
}

fn format_position(position: Option<Position>) -> String {
    position.map_or_else(String::new, |position| format!(":{}:{}", position.line + 1, position.column + 1))
}

/// A help text that names the entry in the parent directory whose name is closest to that of `path`.
fn suggest_similar_path(path: &Path) -> Option<String> {
    let requested = path.file_name()?.to_str()?;
    let entries = std::fs::read_dir(paths::get_parent_directory(path)).ok()?;
    let names: Vec<_> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    let iter_names = || names.iter().map(String::as_str);
    let same_stem = iter_names().filter(|name| name.rsplit_once('.').is_some_and(|(stem, _)| stem == requested)).min();
    let name = same_stem.or_else(|| ghlint_semantic::spelling::find_best_match(requested, iter_names()))?;
    Some(format!("did you mean {}?", paths::display_path(&path.with_file_name(name))))
}
