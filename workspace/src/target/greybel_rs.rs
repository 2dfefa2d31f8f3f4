//! Detects files that are written for greybel-rs, whose dialect ghlint does not analyze.

use std::path::Path;

use ghlint_parser::Span;

use super::GREYBEL_CONFIG;
use crate::File;

/// The first use of the dialect in `file`, if a directory between `root` and the file contains a `greybel.json`.
pub(crate) fn find_greybel_rs_syntax(file: &File, root: &Path) -> Option<Span> {
    let first_use = file.tree().errors().iter().find(|error| error.is_greybel_rs)?;
    let mut directories = file.path().ancestors().skip(1).take_while(|directory| directory.starts_with(root));
    directories.any(|directory| directory.join(GREYBEL_CONFIG).is_file()).then_some(first_use.span)
}
