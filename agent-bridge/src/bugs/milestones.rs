//! Parses `MILESTONES.md`, in which each milestone has a heading such as `### M2: title`.

use std::path::Path;

use miette::{Result, bail, miette};

use crate::support::files;
use crate::support::front_matter::find_labelled_value;

/// The milestone that searches for bugs which the analysis misses. It needs no heading.
pub(super) const BUG_HUNT: &str = "1337";
const FILE_NAMES: [&str; 2] = ["MILESTONES.md", "docs/MILESTONES.md"];

pub(super) struct Milestone {
    /// Such as `2`, `1.5` or `2b`.
    pub number: String,
    pub section: String,
    /// The full text of the milestones file.
    pub document: String,
}

impl Milestone {
    /// Returns the milestone named `requested`, or the first unfinished one if `requested` is `None`.
    pub fn find(root: &Path, requested: Option<&str>) -> Result<Self> {
        let requested = requested.map(|name| name.trim().trim_start_matches(['M', 'm']));
        if requested == Some(BUG_HUNT) {
            return Ok(Self { number: BUG_HUNT.to_owned(), section: String::new(), document: String::new() });
        }
        let texts = FILE_NAMES
            .iter()
            .map(|name| files::read_text(&files::resolve_inside(root, name)?))
            .collect::<Result<Vec<_>>>()?;
        let document = texts.into_iter().flatten().next().ok_or_else(|| {
            miette!(
                help = "write one, with a heading such as `### M1: title` for each milestone",
                "there is no {}",
                FILE_NAMES.join(" or ")
            )
        })?;
        let mut sections: Vec<(&str, String)> = Vec::new();
        for line in document.lines() {
            // A heading such as `#### M2-1: title` belongs to the milestone above it.
            let number = parse_heading_number(line)
                .filter(|number| sections.last().is_none_or(|(current, _)| current != number));
            sections.extend(number.map(|number| (number, String::new())));
            sections.last_mut().into_iter().for_each(|(_, section)| section.extend([line, "\n"]));
        }
        let known_names = sections.iter().map(|(number, _)| format!("M{number}")).collect::<Vec<_>>().join(", ");
        match (
            sections.into_iter().find(|(number, section)| {
                requested.map_or_else(|| !is_finished(section), |name| name.eq_ignore_ascii_case(number))
            }),
            requested,
        ) {
            (Some((number, section)), _) => Ok(Self { number: number.to_owned(), section, document: document.clone() }),
            (None, Some(requested)) => {
                bail!(help = format!("the milestones are: {known_names}"), "there is no milestone M{requested}");
            }
            (None, None) if known_names.is_empty() => {
                Err(miette!("the milestones file has no heading such as `### M1: title`"))
            }
            (None, None) => {
                Err(miette!(help = "name one with `--milestone`", "every milestone is finished: {known_names}"))
            }
        }
    }

    pub fn is_bug_hunt(&self) -> bool {
        self.number == BUG_HUNT
    }
}

fn parse_heading_number(line: &str) -> Option<&str> {
    let rest = line.strip_prefix('#')?.trim_start_matches(|c: char| !c.is_alphanumeric()).strip_prefix(['M', 'm'])?;
    split_number(rest).map(|(number, _)| number)
}

/// Splits `text` after a leading milestone number such as `2`, `1.5` or `2b`.
fn split_number(text: &str) -> Option<(&str, &str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = text.strip_prefix(is_digit)?.trim_start_matches(is_digit);
    while let Some(fraction) = rest.strip_prefix('.').filter(|fraction| fraction.starts_with(is_digit)) {
        rest = fraction.trim_start_matches(is_digit);
    }
    let after_letter = rest.strip_prefix(|c: char| c.is_ascii_alphabetic());
    let rest = after_letter.filter(|after| !after.starts_with(char::is_alphanumeric)).unwrap_or(rest);
    Some(text.split_at(text.len() - rest.len()))
}

/// Whether the heading or the status line of `section` marks it as finished, or all its checkboxes are checked.
fn is_finished(section: &str) -> bool {
    let section = section.to_lowercase();
    let heading = section.lines().next().unwrap_or_default();
    let status = find_labelled_value(section.lines(), "status");
    let mut status_texts =
        heading.split(['(', '[']).skip(1).chain(heading.split("status:").skip(1).map(str::trim)).chain(status);
    let is_checked = section.contains("[x]") && !section.contains("[ ]");
    heading.contains('✅')
        || is_checked
        || status_texts.any(|text| ["done", "complete", "finished", "✅"].iter().any(|word| text.starts_with(word)))
}

/// Removes a prefix such as `M2-5: ` from `title`.
pub(crate) fn strip_milestone_prefix(title: &str) -> &str {
    let is_number = |prefix: &str| {
        prefix
            .strip_prefix('M')
            .and_then(split_number)
            .is_some_and(|(_, rest)| rest.chars().all(|c| c.is_ascii_digit() || c == '-'))
    };
    title.trim().split_once(':').filter(|(prefix, _)| is_number(prefix)).map_or(title, |(_, rest)| rest).trim()
}
