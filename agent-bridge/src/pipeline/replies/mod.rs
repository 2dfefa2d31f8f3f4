//! Parses model replies.

mod edits;
mod verdicts;

pub(super) use self::edits::{EDIT_FORMAT, EditReply, parse_edits};
pub(super) use self::verdicts::{Verdict, find_bug_objection, parse_verdict};

/// The Markdown that may surround a label or its value.
const MARKUP: [char; 7] = ['*', '#', '`', '_', ' ', '\t', '-'];

/// Returns the value of a line such as `**Label:** value`, in any letter case.
pub(super) fn parse_label<'a>(line: &'a str, label: &str) -> Option<&'a str> {
    let (name, value) = line.split_once(':')?;
    name.trim_matches(MARKUP).eq_ignore_ascii_case(label).then(|| value.trim_matches(['*', ' ', '\t']))
}

/// Parses a line such as `BUG: 3, 4` or `**Bug 3:** text` into the report ids and the remaining text.
fn parse_bug_label(line: &str) -> Option<(Vec<u32>, &str)> {
    let (label, rest) = line.trim_start_matches(MARKUP).split_at_checked("bug".len())?;
    let rest = rest.strip_prefix(['s', 'S']).unwrap_or(rest);
    let text = rest.trim_start_matches(|c: char| c.is_ascii_digit() || MARKUP.contains(&c) || ":,&".contains(c));
    let numbers = &rest[..rest.len() - text.len()];
    let numbers = numbers.trim_start_matches(|c: char| !c.is_ascii_digit()).split(':').next()?;
    let ids: Vec<_> = numbers.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
    (label.eq_ignore_ascii_case("bug") && !ids.is_empty()).then_some((ids, text))
}
