//! Finds the string literals to redact, from tokens alone, so that a syntax error or a comment exposes no password.
//!
//! It follows a [`ValueGraph`] back from the password parameters of builtins and from names such as `pwd`, and finds
//! more than the rule `hardcoded-password` reports.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};
use ghlint_parser::{Span, Symbol, TokenKind, tokenize};
use ghlint_semantic::{ParsedFile, api};
use rustc_hash::FxHashSet;

use super::patterns::{NAME_FRAGMENTS, is_placeholder, is_plausible_password, is_secret_name};
use super::tokens::SecretLiteral;
use super::value_graph::{Node, Value, ValueGraph};

/// The maximum number of aliases to follow. Members and arguments are matched by name alone, so long chains reach unrelated strings.
const MAX_ALIAS_DEPTH: usize = 3;

const MIN_LONG_KEYWORD_LENGTH: usize = 4;
const MAX_WORD_EXTENSION: usize = 64;
/// If a search reaches more names than this, scanning every line is quicker than finding the lines of each.
const MAX_SEARCHED_NAMES: usize = 32;

/// Finds the builtins that take a password, and the parts of password names. One short keyword would slow the SIMD
/// search for all others, so those have their own finder.
static KEYWORD_FINDERS: LazyLock<[AhoCorasick; 2]> = LazyLock::new(|| {
    let builtins = api::iter_globals().chain(api::iter_methods(ghlint_semantic::TypeFlags::all()));
    let names = builtins.filter(|builtin| builtin.password.is_some()).map(|builtin| builtin.name);
    let keywords = FxHashSet::from_iter(names.chain(NAME_FRAGMENTS));
    [true, false].map(|is_short| {
        // Only the leftmost kinds search with SIMD.
        (AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA)))
            .build(keywords.iter().filter(|keyword| (keyword.len() < MIN_LONG_KEYWORD_LENGTH) == is_short))
            .expect("the keywords are few and short")
    })
});

/// Returns the passwords in `file`, in source order.
///
/// It tokenizes the lines with a keyword, and then those with each name from which a password on them comes.
pub fn find_secret_literals(file: &ParsedFile) -> Vec<SecretLiteral> {
    let source = file.tree.source();
    let mut scanner = LineScanner { source, graph: ValueGraph::new(file), scanned_starts: FxHashSet::default() };
    for finder in &*KEYWORD_FINDERS {
        let keywords = finder.find_iter(source).filter(|keyword| is_relevant_word(find_word(source, keyword.range())));
        scanner.scan_lines(keywords.map(|keyword| keyword.start()));
    }
    let mut searched_names = FxHashSet::default();
    let mut literals = loop {
        let (literals, mut names) = collect_secrets(source, &scanner.graph);
        names.retain(|&name| searched_names.insert(name));
        if names.is_empty() {
            break literals;
        }
        if searched_names.len() > MAX_SEARCHED_NAMES {
            let mut graph = ValueGraph::new(file);
            graph.scan_range(Span::new(0, source.len() as u32));
            break collect_secrets(source, &graph).0;
        }
        names.into_iter().for_each(|name| scanner.scan_lines(iter_word_offsets(source, name)));
    };
    literals.sort_unstable();
    literals.dedup_by(|next, previous| next.content.start < previous.content.end);
    literals
}

/// The name or the word that contains `range` of `source`, cut off at [`MAX_WORD_EXTENSION`] bytes on each side.
fn find_word(source: &str, range: Range<usize>) -> &str {
    let count = |bytes: &mut dyn Iterator<Item = u8>| {
        bytes.take(MAX_WORD_EXTENSION).take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'_').count()
    };
    let (before, after) = (&source[..range.start], &source[range.end..]);
    &source[range.start - count(&mut before.bytes().rev())..range.end + count(&mut after.bytes())]
}

fn is_relevant_word(word: &str) -> bool {
    is_secret_name(word) || api::find_by_name(Symbol::from_name(word)).iter().any(|builtin| builtin.password.is_some())
}

struct LineScanner<'a> {
    source: &'a str,
    graph: ValueGraph<'a>,
    scanned_starts: FxHashSet<usize>,
}

impl LineScanner<'_> {
    /// Adds the line of each of the sorted `offsets` to the graph, unless it is there already.
    fn scan_lines(&mut self, offsets: impl Iterator<Item = usize>) {
        let mut end = 0;
        for offset in offsets {
            if offset >= end {
                let start = self.source[end..offset].rfind('\n').map_or(end, |length| end + length + 1);
                end = find_logical_line_end(self.source, start);
                if self.scanned_starts.insert(start) {
                    self.graph.scan_range(Span::new(start as u32, end as u32));
                }
            }
        }
    }
}

/// The offsets at which `word` occurs in `source`, other than inside a longer ASCII name.
fn iter_word_offsets<'a>(source: &'a str, word: &'a str) -> impl Iterator<Item = usize> {
    let is_name_byte =
        |index| source.as_bytes().get(index).is_some_and(|&byte: &u8| byte.is_ascii_alphabetic() || byte == b'_');
    memchr::memmem::find_iter(source.as_bytes(), word).filter(move |&start| {
        !word.is_empty() && !is_name_byte(start.wrapping_sub(1)) && !is_name_byte(start + word.len())
    })
}

/// Returns the offset after the line that starts at `start` and its continuation lines.
fn find_logical_line_end(source: &str, start: usize) -> usize {
    let mut end = start;
    for line in source[start..].split_inclusive('\n') {
        let is_first_line = end == start;
        end += line.len();
        if line.trim_end().ends_with([')', '"']) && !line.contains("//") {
            break;
        }
        let last_token = tokenize(line).kinds.into_iter().rfind(|&kind| kind != TokenKind::Eol);
        if last_token.map_or(is_first_line, |kind| !kind.continues_line()) {
            break;
        }
    }
    end
}

/// Returns the secret literals in `graph`, and the names with no keyword that the search reached.
fn collect_secrets<'a>(source: &str, graph: &ValueGraph<'a>) -> (Vec<SecretLiteral>, Vec<&'a str>) {
    let named_secrets = graph.values.keys().copied().filter(|node| node.has_secret_name()).collect();
    let (mut literals, mut names) = (Vec::new(), Vec::new());
    for (roots, is_builtin_argument) in [(graph.password_arguments.clone(), true), (named_secrets, false)] {
        let mut pending = VecDeque::from_iter(roots.into_iter().map(|root| (root, 0)));
        let mut visited = FxHashSet::default();
        while let Some((node, depth)) = pending.pop_front() {
            // Any text is a password where a builtin takes it directly or through one variable.
            let is_certain = is_builtin_argument && (depth == 0 || depth == 1 && matches!(node, Node::Variable(..)));
            for &value in graph.values.get(&node).filter(|_| visited.insert(node)).into_iter().flatten() {
                let (literal, is_certain) = match value {
                    Value::Literal(literal) => (literal, is_certain),
                    Value::Operand(literal) if depth == 0 => (literal, false),
                    Value::Alias(alias) if depth < MAX_ALIAS_DEPTH => {
                        names.extend((!alias.has_secret_name()).then(|| alias.name()));
                        pending.push_back((graph.resolve_node(alias), depth + 1));
                        continue;
                    }
                    _ => continue,
                };
                let text = &source[literal.content.range()];
                if !is_placeholder(text) && (is_certain || is_plausible_password(text)) {
                    literals.push(literal);
                }
            }
        }
    }
    (literals, names)
}
