//! Identifies a diagnostic independently of its line number.

use std::fmt;

use ghlint_parser::{ExprKind, Span, StmtKind, Tree};
use rapidhash::v3::rapidhash_v3;
use rustc_hash::FxHashMap;

use crate::FileReport;

/// The number of hashed bytes of a diagnostic's own span. Its line is hashed in full.
const MAX_SPAN_BYTES: usize = 120;

/// The rule, the path from the root, the enclosing function, the code without whitespace, comments and
/// secrets, and an ordinal among diagnostics that are equal in all those. Displayed as 16 hexadecimal digits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fingerprint {
    pub id: u64,
    /// The same without the path, which identifies the diagnostic after its file is renamed.
    pub id_in_file: u64,
    /// What the innermost function around the diagnostic is assigned to.
    pub function: Option<String>,
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{:016x}", self.id)
    }
}

impl FileReport {
    /// One for each diagnostic, in order. Ordinals depend on the other diagnostics, so call this before removing any.
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        if self.diagnostics.is_empty() {
            return Vec::new();
        }
        let (file, path) = (self.file(), self.snapshot.name(self.id));
        // Stored fingerprints depend on which literals are redacted, so this set is narrower than that of the output.
        let mut literals = ghlint_lints::find_reported_secrets(self.snapshot.project(), self.id);
        literals.sort_unstable();
        literals.dedup();
        let literals = if file.is_markdown() { file.secret_literals() } else { &literals };
        let text = crate::redact::redact_for_fingerprint(file.text(), literals);
        let (tree, lines) = (file.tree(), file.lines());
        let mut functions = FunctionCursor::new(tree);
        let iter_code = |span| iter_code_bytes(&text, span, &file.substitutions);
        let mut line_hashes = FxHashMap::default();
        let mut ordinals = FxHashMap::<u64, u64>::default();
        let compute_fingerprint = |diagnostic: &crate::Diagnostic| {
            let line = lines.line_span(lines.line_at(diagnostic.span.start));
            let line_hash = *line_hashes
                .entry(line)
                .or_insert_with(|| rapidhash_v3(&Vec::from_iter(iter_code(strip_trailing_comment(tree, line)))));
            let first_line_span =
                Span::new(diagnostic.span.start, diagnostic.span.end.min(line.end).max(diagnostic.span.start));
            let span_code: Vec<_> = iter_code(first_line_span).take(MAX_SPAN_BYTES).collect();
            let function_span = functions.find_enclosing_name(diagnostic.span.start);
            let function = function_span.map(|name| &text[name.range()]);
            let function_code: Vec<_> = function_span.into_iter().flat_map(iter_code).collect();
            let content_hash =
                hash_parts(&[diagnostic.rule.name.as_bytes(), &function_code, &line_hash.to_le_bytes(), &span_code]);
            let ordinal = ordinals.entry(content_hash).and_modify(|count| *count += 1).or_default();
            let id_in_file = hash_parts(&[&content_hash.to_le_bytes(), &ordinal.to_le_bytes()]);
            let id = hash_parts(&[path.as_bytes(), &id_in_file.to_le_bytes()]);
            Fingerprint { id, id_in_file, function: function.map(str::to_owned) }
        };
        self.diagnostics.iter().map(compute_fingerprint).collect()
    }
}

/// Fingerprints are stored in files, so the hash function must have a stable output.
fn hash_parts(parts: &[&[u8]]) -> u64 {
    rapidhash_v3(&parts.join(&0))
}

/// The bytes of `span` in `text`, without whitespace and with U+FFFD for each of `substitutions`. A fingerprint
/// must not depend on the encoding that was assumed for invalid bytes.
fn iter_code_bytes<'a>(text: &'a str, span: Span, substitutions: &'a [Span]) -> impl Iterator<Item = u8> + 'a {
    let get_bytes = move |offset: u32| -> &'a [u8] {
        match substitutions.get(substitutions.partition_point(|substitution| substitution.end <= offset)) {
            Some(substitution) if substitution.start == offset => "\u{fffd}".as_bytes(),
            Some(substitution) if substitution.start < offset => &[],
            _ => std::slice::from_ref(&text.as_bytes()[offset as usize]),
        }
    };
    (span.start..span.end).flat_map(get_bytes).copied().filter(|byte| !byte.is_ascii_whitespace())
}

fn strip_trailing_comment(tree: &Tree, line: Span) -> Span {
    let before_end = &tree.comments()[..tree.comments().partition_point(|comment| comment.start < line.end)];
    let comment = before_end.last().filter(|comment| line.start <= comment.start && line.end <= comment.end);
    Span::new(line.start, comment.map_or(line.end, |comment| comment.start))
}

/// A cursor over the named functions of a file. The queried offsets must not decrease.
struct FunctionCursor {
    /// The spans of each function and of its name, in reverse source order.
    remaining: Vec<(Span, Span)>,
    enclosing: Vec<(Span, Span)>,
}

impl FunctionCursor {
    fn new(tree: &Tree) -> Self {
        let named = tree.stmts().iter().rev().filter_map(|stmt| match stmt.kind {
            StmtKind::Assign { target, value, .. } => match tree[value].kind {
                ExprKind::Function(function) => Some((tree[function].span, tree[target].span)),
                _ => None,
            },
            _ => None,
        });
        Self { remaining: named.collect(), enclosing: Vec::new() }
    }

    fn find_enclosing_name(&mut self, offset: u32) -> Option<Span> {
        while let Some(function) = self.remaining.pop_if(|(span, _)| span.start <= offset) {
            self.enclosing.push(function);
        }
        while self.enclosing.pop_if(|(span, _)| span.end <= offset).is_some() {}
        self.enclosing.last().map(|&(_, name)| name)
    }
}
