//! The generated block in `MEMORY.md`. The rest of that file belongs to the user.

use std::ops::Range;
use std::path::Path;

use miette::{Result, bail};

use crate::prompt_context::documents::MEMORY_FILE;
use crate::support::files;

const BEGIN: &str = "<!-- ghlint:begin -->";
const END: &str = "<!-- ghlint:end -->";

fn find_block(text: &str) -> Option<Range<usize>> {
    let end = text.find(END)?;
    Some(text[..end].rfind(BEGIN)?..end + END.len())
}

pub(crate) fn update_memory(root: &Path, state: &str) -> Result<()> {
    let path = files::resolve_inside(root, MEMORY_FILE)?;
    let old = files::read_text(&path)?.unwrap_or_default();
    let line_end = ghlint_parser::text::detect_line_ending(&old);
    let new_block = format!("{BEGIN}\n## ghlint\n\n{}{END}", state.replace("<!--", "<! --")).replace('\n', line_end);
    let mut new = old.clone();
    match find_block(&old) {
        Some(block) => new.replace_range(block, &new_block),
        None if old.contains(BEGIN) || old.contains(END) => {
            bail!(help = "restore or remove it", "{MEMORY_FILE} has only one of the markers {BEGIN} and {END}");
        }
        None if old.is_empty() => new = new_block + line_end,
        None => new += &format!("{}{line_end}{new_block}{line_end}", if old.ends_with('\n') { "" } else { line_end }),
    }
    if new == old { Ok(()) } else { files::rewrite_text(&path, &new) }
}

pub(crate) fn differs_only_in_block(old: &str, new: &str) -> bool {
    let normalize_user_text = |text: &str| {
        let block = find_block(text).unwrap_or(0..0);
        Vec::from_iter(text[..block.start].split_whitespace().chain(text[block.end..].split_whitespace())).join(" ")
    };
    normalize_user_text(old) == normalize_user_text(new)
}
