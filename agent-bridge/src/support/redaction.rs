//! Redacts keys and passwords in prompts, artifacts and commit messages.

use std::ops::Range;
use std::sync::Arc;

use ghlint_workspace::{Secrets, Snapshot};

pub(crate) struct SecretRedactor {
    keys: Vec<String>,
    secrets: Arc<Secrets>,
}

impl SecretRedactor {
    pub const PLACEHOLDER: &str = "GHLINT_SECRET_";

    pub fn new(keys: Vec<String>, project: &Snapshot) -> Self {
        Self { keys, secrets: Arc::clone(project.secrets()) }
    }

    /// Replaces each password with a numbered placeholder. The placeholders that `text` has already are kept.
    pub fn redact_text(&self, text: &str) -> String {
        let text = self.keys.iter().fold(text.to_owned(), |text, key| text.replace(key, "(a key)"));
        let redact_part = |part: &str| {
            let matches = self.secrets.find_matches(part).into_iter();
            let placeholders = matches.map(|found| (found.range, format!("{}{}_", Self::PLACEHOLDER, found.index + 1)));
            // What remains is the start of a truncated password, which cannot be restored.
            let mask_rest = |rest: &str| self.secrets.mask_truncated_passwords(rest).into_owned();
            replace_ranges(part, placeholders, mask_rest)
        };
        replace_ranges(
            &text,
            self.iter_placeholders(&text).map(|(range, _)| (range.clone(), &text[range])),
            redact_part,
        )
    }

    /// Replaces the placeholders in `text` with the original passwords.
    pub fn restore_passwords(&self, text: &str) -> String {
        replace_ranges(text, self.iter_placeholders(text), str::to_owned)
    }

    /// Iterates over the range and the password of each placeholder in `text`.
    fn iter_placeholders(&self, text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
        text.match_indices(Self::PLACEHOLDER).filter_map(move |(start, prefix)| {
            let rest = &text[start + prefix.len()..];
            let digit_count =
                rest.find(|next: char| !next.is_ascii_digit()).filter(|&end| rest[end..].starts_with('_'))?;
            let password = self.secrets.passwords().get(rest[..digit_count].parse::<usize>().ok()?.checked_sub(1)?)?;
            Some((start..start + prefix.len() + digit_count + 1, password.as_str()))
        })
    }
}

/// Applies `replacements`, which are sorted and disjoint, to `text`, and `transform_gap` to the text between them.
fn replace_ranges(
    text: &str,
    replacements: impl Iterator<Item = (Range<usize>, impl AsRef<str>)>,
    transform_gap: impl Fn(&str) -> String,
) -> String {
    let (mut result, mut end) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in replacements {
        result += &transform_gap(&text[end..range.start]);
        result += replacement.as_ref();
        end = range.end;
    }
    result + &transform_gap(&text[end..])
}
