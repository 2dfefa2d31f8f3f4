//! Reads and writes JSON files that carry a format version.

use std::path::Path;

use miette::{Result, bail, miette};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::files;

/// The format version of all stored files.
pub const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    #[serde(flatten)]
    content: T,
}

pub(crate) fn check_format(path: &Path, format: u32) -> Result<()> {
    if format > FORMAT_VERSION {
        bail!(
            help = "update ghlint",
            "{} has format {format}, and this ghlint reads format {FORMAT_VERSION}",
            path.display()
        );
    }
    Ok(())
}

pub(crate) fn read_json<T: DeserializeOwned>(path: &Path) -> Result<Option<T>> {
    let Some(text) = files::read_text(path)? else { return Ok(None) };
    let to_corruption_error =
        |error| miette!(help = "repair or delete the file", "{} is corrupt: {error}", path.display());
    let stored: Versioned<serde_json::Value> = serde_json::from_str(&text).map_err(to_corruption_error)?;
    check_format(path, stored.format)?;
    serde_json::from_value(stored.content).map(Some).map_err(to_corruption_error)
}

pub(crate) fn write_json(path: &Path, content: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(&Versioned { format: FORMAT_VERSION, content });
    files::write_file(path, text.map_err(|error| miette!("cannot write {}: {error}", path.display()))? + "\n")
}
