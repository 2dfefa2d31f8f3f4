//! Parses the implementer's reply: blocks between conflict markers, or a unified diff.

use std::iter::Peekable;
use std::str::Lines;

use ghlint_workspace::paths;

use super::{parse_bug_label, parse_label};
use crate::pipeline::patch::Edit;

pub(crate) const EDIT_FORMAT: &str = "\
FILE: path/from/the/root.src
<<<<<<< OLD
whole lines, copied exactly, that occur only once in the file or include the bug's line
=======
the replacement lines
>>>>>>> NEW";

const MIN_MARKER_LENGTH: usize = 3;

#[derive(Default)]
pub(crate) struct EditReply {
    pub summary: String,
    /// Each edit with the report ids of the `BUG:` label before it. The path is empty if the reply names none.
    pub edits: Vec<(Vec<u32>, Edit)>,
    /// The reason after each `NO FIX:`, with the report ids of the `BUG:` label before it.
    pub refusals: Vec<(Vec<u32>, String)>,
}

pub(crate) fn parse_edits(reply: &str) -> Result<EditReply, String> {
    let (mut parsed, mut path, mut bugs) = (EditReply::default(), String::new(), Vec::new());
    let mut lines = reply.lines().peekable();
    while let Some(mut line) = lines.next() {
        if let Some((ids, text)) = parse_bug_label(line) {
            (bugs, line) = (ids, text);
        }
        let texts = if is_marker(line, '<') {
            Some(parse_block(&mut lines)?)
        } else if line.starts_with("@@") || line.trim() == "```diff" {
            parse_hunk(&mut lines)
        } else {
            None
        };
        if let Some((old, new)) = texts {
            parsed.edits.push((bugs.clone(), Edit { path: path.clone(), old, new }));
        } else if let Some(summary) = parse_label(line, "summary") {
            parsed.summary = summary.to_owned();
        } else if let Some(reason) = parse_label(line, "no fix") {
            parsed.refusals.push((bugs.clone(), reason.to_owned()));
        } else if let Some(named) = parse_path(line) {
            path = named.to_owned();
        }
    }
    if parsed.edits.is_empty() && parsed.refusals.is_empty() {
        return Err("the reply contains no edit in the required form".to_owned());
    }
    Ok(parsed)
}

/// Whether `line` is a run of `character` with at most one word after it, such as `<<<<<<< SEARCH`.
fn is_marker(line: &str, character: char) -> bool {
    let word = line.trim().trim_start_matches(character);
    line.trim().len() - word.len() >= MIN_MARKER_LENGTH
        && word.trim_matches([' ', character]).chars().all(char::is_alphabetic)
}

/// Parses `FILE: path`, the header of a diff, or a line that contains only the path of a source.
fn parse_path(line: &str) -> Option<&str> {
    let labelled = ["file", "path", "update file"].into_iter().find_map(|label| parse_label(line, label));
    let in_diff = line.strip_prefix("+++ ").map(|path| path.strip_prefix("b/").unwrap_or(path));
    let bare = Some(line.trim_matches(['*', '#', '`', ' ']).trim_end_matches(':'))
        .filter(|path| !path.contains(' ') && paths::is_source(path.as_ref()));
    // An excerpt's title and a diff's header have more text after the path.
    let path =
        labelled.or(in_diff).or(bare)?.split('\t').next()?.split(" (lines ").next()?.trim_end_matches(" (whole)");
    Some(path.trim_matches(['`', '"', '\'', '*', ' ']))
}

/// Parses the lines after an opening marker into the old and the new text.
fn parse_block(lines: &mut Peekable<Lines>) -> Result<(String, String), String> {
    let block: Vec<_> = std::iter::from_fn(|| lines.next_if(|line| !is_marker(line, '>'))).collect();
    lines.next().ok_or("an edit is missing the line `>>>>>>> NEW`")?;
    // The last divider counts, since the old text may be a separator line that is to be removed.
    let divider = block
        .iter()
        .rposition(|line| line.trim() == "=======")
        .or_else(|| block.iter().position(|line| is_marker(line, '=')))
        .ok_or("an edit is missing the line `=======`")?;
    let (old, new) = (&block[..divider], &block[divider + 1..]);
    if new.iter().any(|line| is_marker(line, '<'))
        || old.iter().any(|line| ["<<<<<<< OLD", "<<<<<<< SEARCH"].contains(&line.trim()))
    {
        return Err("an edit is missing the line `>>>>>>> NEW`".to_owned());
    }
    let (old, new) = strip_fence(old).zip(strip_fence(new)).unwrap_or((old, new));
    Ok((old.join("\n"), new.join("\n")))
}

fn strip_fence<'s, 'a>(lines: &'s [&'a str]) -> Option<&'s [&'a str]> {
    match lines {
        [first, inner @ .., last] if first.trim().starts_with("```") && last.trim() == "```" => Some(inner),
        _ => None,
    }
}

/// Parses the lines of one hunk into the old and the new text. Line numbers are ignored, since models miscount them.
fn parse_hunk(lines: &mut Peekable<Lines>) -> Option<(String, String)> {
    let is_hunk_line = |line: &&str| {
        let is_header = (line.starts_with("--- ") || line.starts_with("+++ "))
            && (line.contains('/') || parse_path(&line[4..]).is_some());
        (line.is_empty() || line.starts_with([' ', '\t', '-', '+', '\\'])) && !is_header && !is_marker(line, '<')
    };
    let hunk: Vec<_> = std::iter::from_fn(|| lines.next_if(is_hunk_line)).collect();
    let collect_side = |other_sign: char| {
        let side = hunk.iter().filter(|line| !line.starts_with([other_sign, '\\']));
        Vec::from_iter(side.map(|line| line.strip_prefix([' ', '-', '+']).unwrap_or(line))).join("\n")
    };
    hunk.iter().any(|line| line.starts_with(['-', '+'])).then(|| (collect_side('+'), collect_side('-')))
}
