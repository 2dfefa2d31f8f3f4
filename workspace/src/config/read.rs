//! Reads TOML files and explains their errors.

use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ghlint_semantic::spelling;
use miette::NamedSource;
use serde::de::DeserializeOwned;

use super::Config;
use crate::source::encoding;
use crate::{Error, escape_control_characters_multiline, paths};

const MAX_CONFIG_BYTES: u64 = 1 << 20;
/// An unknown name of this length is suggested as the prefix of a known one.
const MIN_PREFIX_LENGTH: usize = 3;

impl Config {
    pub fn read(path: &Path) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        let size = std::fs::File::open(path).and_then(|file| file.take(MAX_CONFIG_BYTES + 1).read_to_end(&mut bytes));
        if size.map_err(|cause| Error::from_read(path, cause))? as u64 > MAX_CONFIG_BYTES {
            return Err(Error::from_config_message(path, "it is larger than 1 MiB".to_owned()));
        }
        parse_toml(path, &encoding::decode(&bytes).text)
    }
}

/// Parses `text`, the content of `path`. An error has a span, and suggests the key or value that was probably meant.
pub fn parse_toml<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    toml::from_str(text).map_err(|error| {
        let (message, help) = explain_serde_error(error.message());
        build_config_error(path, text, message, error.span(), help)
    })
}

impl Error {
    pub(super) fn from_config_message(path: &Path, message: String) -> Self {
        build_config_error(path, "", message, None, None)
    }
}

fn build_config_error(
    path: &Path,
    text: &str,
    message: String,
    span: Option<Range<usize>>,
    help: Option<String>,
) -> Error {
    // A one-byte replacement keeps `span` valid.
    let text = text.replace(|character: char| character.is_ascii_control() && !character.is_ascii_whitespace(), "?");
    let text = Arc::new(NamedSource::new(paths::display_path(path), text));
    let message = escape_control_characters_multiline(&message).into();
    Error::Config { path: path.to_owned(), message, text, span: span.map(Into::into), help }
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" into a message and a help text.
fn explain_serde_error(message: &str) -> (String, Option<String>) {
    let noun = match message {
        _ if message.starts_with("unknown field") => "key",
        _ if message.starts_with("unknown variant") => "value",
        _ => return (message.to_owned(), None),
    };
    let mut quoted_names = message.split('`').skip(1).step_by(2);
    let actual = quoted_names.next().unwrap_or_default();
    let expected: Vec<_> = quoted_names.collect();
    let find_by_prefix =
        || expected.iter().copied().find(|name| actual.len() >= MIN_PREFIX_LENGTH && name.starts_with(actual));
    let help = match spelling::find_best_match(actual, expected.iter().copied()).or_else(find_by_prefix) {
        Some(suggestion) => Some(format!("did you mean `{suggestion}`?")),
        None => (!expected.is_empty()).then(|| format!("the {noun}s here are `{}`", expected.join("`, `"))),
    };
    (format!("unknown {noun} `{actual}`"), help)
}
