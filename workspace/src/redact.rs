//! Keeps passwords out of output, reports, fingerprints and prompts.
//!
//! A password that any file of a project contains is redacted in all of them. One that could be an ordinary word, such
//! as `root`, is redacted only where a string or a comment contains it, so that names and prose stay readable. Text
//! such as a message or a diff has no tokens, so there an occurrence is recognized by its neighboring characters.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use aho_corasick::{AhoCorasick, AhoCorasickKind};
use ghlint_lints::SecretLiteral;
use ghlint_parser::{Edit, ExprKind, Span};
use ghlint_semantic::api;
use rustc_hash::FxHashSet;

use crate::{File, parallel};

/// A shorter password matches only as a whole word.
const MIN_SUBSTRING_LENGTH: usize = 5;
/// A shorter password of lowercase letters could be an ordinary word.
const MIN_DISTINCTIVE_LENGTH: usize = 8;
/// The number of characters on each side, other than whitespace, that identify an occurrence.
const CONTEXT_LENGTH: usize = 4;
/// A shorter start of a password before `…` is redacted only after a quote.
const MIN_TRUNCATED_LENGTH: usize = 4;
const QUOTES: [char; 5] = ['"', '\'', '`', '“', '‘'];

/// The passwords of a set of files. They are searched for on first use.
pub struct Secrets {
    files: Vec<Arc<File>>,
    matcher: OnceLock<PasswordMatcher>,
}

/// One occurrence of a password in a text.
#[derive(Clone, Debug)]
pub struct SecretMatch {
    pub range: Range<usize>,
    /// An index into [`Secrets::passwords`].
    pub index: usize,
}

/// A side of a password, and the characters on that side, nearest first.
type Context = (Side, String);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Before,
    After,
}

struct PasswordMatcher {
    /// Longest first.
    passwords: Vec<String>,
    /// `None` if there is no password.
    automaton: Option<AhoCorasick>,
    /// For each password that could be a word, the contexts in which strings and comments contain it.
    contexts: Vec<OnceLock<FxHashSet<Context>>>,
}

impl PasswordMatcher {
    fn new<'a>(passwords: impl Iterator<Item = &'a str>) -> Self {
        // A script prints `""` as one quote.
        let variants = passwords.flat_map(|password| [password.to_owned(), password.replace("\"\"", "\"")]);
        let mut passwords: Vec<_> = variants.filter(|password| !password.is_empty()).collect();
        passwords.sort_unstable_by(|left, right| (right.len(), left).cmp(&(left.len(), right)));
        passwords.dedup();
        let build = || AhoCorasick::builder().kind(Some(AhoCorasickKind::NoncontiguousNFA)).build(&passwords);
        let automaton = (!passwords.is_empty()).then(|| build().expect("the passwords are no larger than their files"));
        Self { contexts: vec![OnceLock::new(); passwords.len()], passwords, automaton }
    }

    /// Iterates over the occurrences in `text`, which may overlap.
    fn iter_candidates(&self, text: &str) -> impl Iterator<Item = SecretMatch> {
        let matches = self.automaton.iter().flat_map(move |automaton| automaton.find_overlapping_iter(text));
        matches
            .map(|found| SecretMatch { range: found.range(), index: found.pattern().as_usize() })
            .filter(move |found| is_candidate(text, found))
    }

    /// Whether `found` is a password only in a context in which a string or a comment has it.
    fn needs_context(&self, found: &SecretMatch) -> bool {
        self.may_be_word(found) || self.is_type_name(found)
    }

    /// A script that says `password = "string"` usually describes a type, and the word is in many messages.
    fn is_type_name(&self, found: &SecretMatch) -> bool {
        api::TYPES.iter().any(|ty| ty.type_of == self.passwords[found.index])
    }

    fn may_be_word(&self, found: &SecretMatch) -> bool {
        let password = &self.passwords[found.index];
        password.len() < MIN_SUBSTRING_LENGTH
            || password.len() < MIN_DISTINCTIVE_LENGTH && password.bytes().all(|byte| byte.is_ascii_lowercase())
    }
}

impl Secrets {
    pub(crate) fn new(files: Vec<Arc<File>>) -> Self {
        Self { files, matcher: OnceLock::new() }
    }

    /// Longest first, and then in alphabetical order.
    pub fn passwords(&self) -> &[String] {
        &self.matcher().passwords
    }

    /// Returns the occurrences of passwords in `text`, in order and disjoint.
    pub fn find_matches(&self, text: &str) -> Vec<SecretMatch> {
        self.find_matches_where(text, |_| true)
    }

    /// A password that needs a context matches only where `may_be_source` accepts it.
    fn find_matches_where(&self, text: &str, may_be_source: impl Fn(&SecretMatch) -> bool) -> Vec<SecretMatch> {
        let matcher = self.matcher();
        let is_secret = |found: &SecretMatch| {
            !matcher.needs_context(found) || may_be_source(found) && self.has_known_context(text, found)
        };
        let mut matches: Vec<_> = matcher.iter_candidates(text).filter(is_secret).collect();
        matches.sort_unstable_by_key(|found| (found.range.start, Reverse(found.range.end)));
        matches.dedup_by(|next, previous| next.range.start < previous.range.end);
        matches
    }

    /// Replaces the passwords in `text`, such as a message or a diff, with asterisks.
    pub fn redact_text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let ranges = self.find_matches(text).into_iter().map(|found| found.range);
        mask_ranges(text, ranges.chain(self.find_truncated_passwords(text)))
    }

    /// [`Self::redact_text`] for a diagnostic's `message`, which quotes all source text. A word in its prose stays.
    pub(crate) fn redact_message<'a>(&self, message: &'a str) -> Cow<'a, str> {
        let is_quoted = |found: &SecretMatch| {
            let (before, after) = (&message[..found.range.start], &message[found.range.end..]);
            before.matches('`').count() % 2 == 1 || before.contains('"') && after.contains('"')
        };
        let matches = self.find_matches_where(message, is_quoted).into_iter().map(|found| found.range);
        mask_ranges(message, matches.chain(self.find_truncated_passwords(message)))
    }

    /// Replaces only the start of a password before a `…` with asterisks.
    pub fn mask_truncated_passwords<'a>(&self, text: &'a str) -> Cow<'a, str> {
        mask_ranges(text, self.find_truncated_passwords(text).into_iter())
    }

    /// The text of `file` with a `*` for each byte of a password, so that every span stays valid.
    pub(crate) fn redact_source<'a>(&self, file: &'a File) -> Cow<'a, str> {
        let matches = self.find_matches(file.text()).into_iter().map(|found| found.range);
        mask_ranges(file.text(), file.secret_literals().iter().map(|literal| literal.content.range()).chain(matches))
    }

    /// Splits `edit` of `source` into edits with the same result that leave each password in place.
    pub(crate) fn split_edit_around_secrets(&self, source: &str, edit: &Edit) -> Vec<Edit> {
        let (mut span, mut consumed, mut edits) = (edit.span, 0, Vec::new());
        let (old_text, new_matches) = (&source[span.range()], self.find_matches(&edit.text));
        for found in self.find_matches(old_text) {
            let mut part_start = edit.span.start + found.range.start as u32;
            // A fix may change how the quotes inside a string are escaped.
            for part in old_text[found.range].split(['"', '\'', '\\']) {
                let text = &edit.text[consumed..];
                let next_match = new_matches.get(new_matches.partition_point(|new| new.range.start < consumed));
                let offset = (next_match.filter(|new| edit.text[new.range.clone()] == *part))
                    .map(|new| new.range.start - consumed)
                    .or_else(|| text.find(&format!("\"{part}")).map(|offset| offset + 1))
                    .or_else(|| text.find(part));
                if let Some(offset) = offset.filter(|_| !part.is_empty()) {
                    edits.push(Edit::replace(Span::new(span.start, part_start), &text[..offset]));
                    (span.start, consumed) = (part_start + part.len() as u32, consumed + offset + part.len());
                }
                part_start += part.len() as u32 + 1;
            }
        }
        edits.push(Edit::replace(span, &edit.text[consumed..]));
        edits
    }

    /// Searches the files in parallel. Otherwise the first use searches them in sequence, while other threads wait.
    pub fn search_files(&self) {
        parallel::map(self.files.iter().collect(), |file: &Arc<File>| _ = file.secret_literals());
    }

    fn matcher(&self) -> &PasswordMatcher {
        self.matcher.get_or_init(|| {
            PasswordMatcher::new(self.files.iter().flat_map(|file| iter_passwords(file.text(), file.secret_literals())))
        })
    }

    fn has_known_context(&self, text: &str, found: &SecretMatch) -> bool {
        let get_contexts = || self.matcher().contexts[found.index].get_or_init(|| self.collect_contexts(found.index));
        is_double_quoted(text, &found.range)
            || read_contexts(text, found, 0..text.len()).into_iter().any(|mut context| {
                // The string or the comment may have ended after fewer characters.
                while !get_contexts().contains(&context) {
                    if context.1.pop().is_none() {
                        return false;
                    }
                }
                true
            })
    }

    /// The contexts of the password at `index`.
    fn collect_contexts(&self, index: usize) -> FxHashSet<Context> {
        let (password, mut contexts) = (&self.passwords()[index], FxHashSet::default());
        for file in &self.files {
            let mut containers = None;
            let matches = memchr::memmem::find_iter(file.text().as_bytes(), password)
                .map(|start| SecretMatch { range: start..start + password.len(), index });
            for found in matches.filter(|found| is_candidate(file.text(), found)) {
                let starts_literal = |literal: &SecretLiteral| literal.content.range().start.cmp(&found.range.start);
                if self.matcher().is_type_name(&found)
                    && file.secret_literals().binary_search_by(starts_literal).is_err()
                {
                    continue;
                }
                let containers = containers.get_or_insert_with(|| list_strings_and_comments(file));
                let preceding =
                    &containers[..containers.partition_point(|span| span.start as usize <= found.range.start)];
                let Some(container) = preceding.last().filter(|span| found.range.end <= span.end as usize) else {
                    continue;
                };
                // An empty context matches everywhere, so it is kept only if the other one is empty too.
                let sides = read_contexts(file.text(), &found, container.range());
                let is_alone = sides.iter().all(|(.., characters)| characters.is_empty());
                contexts.extend(sides.into_iter().filter(|(.., characters)| is_alone || !characters.is_empty()));
            }
        }
        contexts
    }

    /// Returns the ranges of `text` before a `…` that are the start of a password.
    fn find_truncated_passwords(&self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for (end, _) in text.match_indices('…') {
            for password in self.passwords() {
                let starts = text.ceil_char_boundary(end.saturating_sub(password.len() - 1))..end;
                let is_password_start = |&start: &usize| {
                    text.get(start..end).is_some_and(|tail| password.starts_with(tail))
                        && (end - start >= MIN_TRUNCATED_LENGTH || text[..start].ends_with(QUOTES))
                };
                ranges.extend(starts.into_iter().find(is_password_start).map(|start| start..end));
            }
        }
        ranges
    }
}

impl std::fmt::Debug for Secrets {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.debug_struct("Secrets").finish_non_exhaustive()
    }
}

/// Masks the passwords of `literals` in `source`, and a word only between double quotes. Stored fingerprints depend on
/// exactly this set of occurrences.
pub(crate) fn redact_for_fingerprint<'a>(source: &'a str, literals: &[SecretLiteral]) -> Cow<'a, str> {
    let matcher = PasswordMatcher::new(iter_passwords(source, literals));
    let matches = matcher
        .iter_candidates(source)
        .filter(|found| !matcher.may_be_word(found) || is_double_quoted(source, &found.range));
    mask_ranges(source, literals.iter().map(|literal| literal.content.range()).chain(matches.map(|found| found.range)))
}

fn iter_passwords<'a>(source: &'a str, literals: &[SecretLiteral]) -> impl Iterator<Item = &'a str> {
    literals.iter().map(|literal| &source[literal.content.range()])
}

/// Returns the spans of the strings and comments of `file`, sorted and disjoint.
fn list_strings_and_comments(file: &File) -> Vec<Span> {
    let mut spans = Vec::new();
    for (offset, tree) in file.iter_trees() {
        // Code that was not parsed may contain a string.
        let strings = tree.exprs().iter().filter(|expr| matches!(expr.kind, ExprKind::String | ExprKind::Error));
        let local_spans = strings.map(|expr| expr.span).chain(tree.comments().iter().copied());
        spans.extend(local_spans.map(|span| Span::new(offset + span.start, offset + span.end)));
    }
    // With typographic or missing quotes, a password is not a string token.
    spans.extend(file.secret_literals().iter().map(|literal| literal.span));
    spans.sort_by_key(|span| (span.start, Reverse(span.end)));
    spans.dedup_by(|next, previous| {
        next.start < previous.end && {
            previous.end = previous.end.max(next.end);
            true
        }
    });
    spans
}

/// Reads both contexts of `found` in `text`, within `bounds` and within its line.
fn read_contexts(text: &str, found: &SecretMatch, bounds: Range<usize>) -> [Context; 2] {
    fn collect_context(characters: impl Iterator<Item = char>) -> String {
        characters.take_while(|&next| next != '\n').filter(|next| !next.is_whitespace()).take(CONTEXT_LENGTH).collect()
    }
    [
        (Side::Before, collect_context(text[bounds.start..found.range.start].chars().rev())),
        (Side::After, collect_context(text[found.range.end..bounds.end].chars())),
    ]
}

#[inline]
fn is_candidate(text: &str, found: &SecretMatch) -> bool {
    found.range.len() >= MIN_SUBSTRING_LENGTH || is_whole_word(text, &found.range)
}

#[inline]
fn is_whole_word(text: &str, range: &Range<usize>) -> bool {
    // A password of one letter occurs in most words, so those are rejected before any character is decoded.
    let is_letter = |index| text.as_bytes().get(index).is_some_and(u8::is_ascii_alphanumeric);
    if is_letter(range.end - 1) && is_letter(range.end) {
        return false;
    }
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_joined = |left: &str, right: &str| {
        left.ends_with(char::is_alphanumeric) && !left.ends_with("\\n") && right.starts_with(char::is_alphanumeric)
    };
    !is_joined(before, word) && !is_joined(word, after)
}

fn is_double_quoted(text: &str, range: &Range<usize>) -> bool {
    text[..range.start].ends_with('"') && text[range.end..].starts_with('"')
}

/// Replaces each byte in `ranges` of `text` with `*`, except line breaks and double quotes. The ranges may overlap.
fn mask_ranges(text: &str, ranges: impl Iterator<Item = Range<usize>>) -> Cow<'_, str> {
    let mut ranges = ranges.peekable();
    if ranges.peek().is_none() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| !matches!(byte, b'\n' | b'\r' | b'"')).for_each(|byte| *byte = b'*');
    }
    Cow::Owned(String::from_utf8(bytes).expect("each range starts and ends at a character boundary"))
}
