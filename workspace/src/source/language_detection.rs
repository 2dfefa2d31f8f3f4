//! Detects files that have a GreyScript extension and contain data or another language.
//!
//! Misclassifying a broken script would hide its errors, so two independent measurements must agree: many lines
//! are not valid statements, and the names that the file does not define are not GreyScript's builtins either.

use ghlint_parser::{ImportKind, Span, StmtKind, Symbol, TokenKind, Tree, tokenize};
use ghlint_semantic::api::{self, Tags};
use ghlint_semantic::{ParsedFile, names};
use rustc_hash::FxHashSet;

/// The length of the prefix that [`is_binary`] inspects.
const BINARY_SAMPLE_BYTES: usize = 8 << 10;
/// A file is GreyScript if builtins outweigh unresolved names in a prefix of this length, and have this weight there.
const SCRIPT_SAMPLE_BYTES: usize = 4 << 10;
const MIN_SCRIPT_SAMPLE_WEIGHT: usize = 24;
/// The minimum number of distinct unresolved names in a file that may not be GreyScript.
const MIN_UNRESOLVED_NAMES: usize = 5;
/// The minimum number of uses of such names in a file that is not GreyScript. A shorter file proves too little.
const MIN_UNRESOLVED_USES: usize = 8;
/// The minimum ratio of unresolved names to weighted builtins in a file that may not be GreyScript.
const MIN_UNRESOLVED_RATIO: usize = 4;
/// The weight of a token that other languages lack: `end if`, or a global builtin of several words such as `get_shell`.
const DISTINCTIVE_TOKEN_WEIGHT: usize = 4;
/// The minimum number and percentage of invalid lines in a file that is not GreyScript.
const MIN_INVALID_LINES: usize = 3;
const MIN_INVALID_LINE_PERCENT: usize = 25;
/// Fewer lines that consist of one word are calls of functions that another file defines, not a word list.
const MIN_WORD_LIST_LINES: usize = 12;
/// A file that consists of a string literal with more lines is data.
const MAX_SCRIPT_STRING_LINES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    GreyScript,
    /// It has syntax errors and its names do not resolve, but it is short or mostly valid. Or it is data that is
    /// wrapped in a string literal.
    Uncertain,
    Other,
}

/// Whether `text` is binary data. A script may contain a NUL byte, but not many control characters.
pub(crate) fn is_binary(text: &str) -> bool {
    let sample = &text.as_bytes()[..text.len().min(BINARY_SAMPLE_BYTES)];
    let count_controls = || sample.iter().filter(|byte| byte.is_ascii_control() && !byte.is_ascii_whitespace()).count();
    memchr::memchr(0, sample).is_some() && count_controls() > 1.max(sample.len() / 50)
}

pub(crate) fn detect_language(file: &ParsedFile) -> Language {
    let tree = &file.tree;
    if is_wrapped_data(tree) {
        return Language::Uncertain;
    }
    let has_errors = tree.errors().iter().any(|error| !error.is_greybel);
    let has_only_expressions = || tree.stmts().iter().all(|stmt| matches!(stmt.kind, StmtKind::Expr(_)));
    if !has_errors && !has_only_expressions() || tree.imports().iter().any(|import| import.kind == ImportKind::Code) {
        return Language::GreyScript;
    }
    // Nearly every file with an error is a script, and shows that in its first lines.
    let sample = Counts::from_prefix(file, tree.source().floor_char_boundary(SCRIPT_SAMPLE_BYTES));
    if sample.builtin_weight >= MIN_SCRIPT_SAMPLE_WEIGHT.max(sample.unresolved_uses + sample.data_lines) {
        return Language::GreyScript;
    }
    let counts = Counts::from_prefix(file, tree.source().len());
    let word_lines = if counts.word_lines >= MIN_WORD_LIST_LINES { counts.word_lines } else { 0 };
    let invalid_lines = counts.error_lines + word_lines;
    let unresolved_uses = counts.unresolved_uses + counts.data_lines;
    let is_mostly_invalid =
        invalid_lines >= MIN_INVALID_LINES && 100 * invalid_lines >= MIN_INVALID_LINE_PERCENT * counts.lines;
    let is_unresolved = counts.unresolved_names.len() + counts.data_lines >= MIN_UNRESOLVED_NAMES
        && unresolved_uses >= MIN_UNRESOLVED_RATIO * counts.builtin_weight;
    if !is_unresolved || invalid_lines == 0 {
        Language::GreyScript
    } else if is_mostly_invalid && unresolved_uses >= MIN_UNRESOLVED_USES {
        Language::Other
    } else {
        Language::Uncertain
    }
}

/// Whether `tree` is one statement with a string literal of many lines, such as `words = "..."` around a word list.
pub(crate) fn is_wrapped_data(tree: &Tree) -> bool {
    let [stmt] = tree.stmts() else { return false };
    let StmtKind::Assign { value, .. } = stmt.kind else { return false };
    tree.string_literal(value).is_some_and(|text| text.lines().nth(MAX_SCRIPT_STRING_LINES).is_some())
}

/// Measurements over the tokens of a file, since text that does not parse has no syntax nodes.
#[derive(Default)]
struct Counts {
    /// Lines with a token.
    lines: usize,
    /// Lines with a syntax error under both targets.
    error_lines: usize,
    /// Valid lines that consist of one unresolved name or one literal.
    word_lines: usize,
    /// Error lines and word lines that have a literal and no name, outside any assignment.
    data_lines: usize,
    /// Uses of builtins and of block terminators.
    builtin_weight: usize,
    /// Uses of names that are neither builtins nor defined in the file.
    unresolved_uses: usize,
    unresolved_names: FxHashSet<Symbol>,
}

impl Counts {
    fn from_prefix(file: &ParsedFile, byte_count: usize) -> Self {
        let (tree, index) = (&file.tree, file.semantic_index());
        let variables: FxHashSet<_> = index.variables().map(|(_, variable)| variable.name).collect();
        let is_defined = |name| variables.contains(&name) || !index.member_definitions(name).is_empty();
        let tokens = tokenize(&tree.source()[..byte_count]);
        let tokens: Vec<_> =
            tokens.kinds.into_iter().zip(tokens.spans).filter(|&(kind, _)| kind != TokenKind::Eol).collect();
        let error_offsets = tree.errors().iter().filter(|error| !error.is_greybel).map(|error| error.span.start);
        let mut error_offsets = error_offsets.peekable();
        let mut counts = Self::default();
        for line in tokens.chunk_by(|(_, left), (_, right)| is_same_line(tree, *left, *right)) {
            let span = line[0].1.to(line[line.len() - 1].1);
            let unresolved_before = counts.unresolved_uses;
            for (token_index, &(kind, span)) in line.iter().enumerate() {
                let is_member = token_index > 0 && line[token_index - 1].0 == TokenKind::Dot;
                counts.add_token(kind, tree.text(span), is_member, is_defined);
            }
            let error_count = std::iter::from_fn(|| error_offsets.next_if(|&offset| offset <= span.end)).count();
            let is_error = error_count > 0 || tree.is_recovered(span.start);
            let is_data = line.iter().all(|&(kind, _)| kind != TokenKind::Name)
                && line.iter().any(|&(kind, _)| kind.is_atom() || kind == TokenKind::InvalidNumber)
                && !is_in_assignment(tree, span.start);
            let is_word = !is_error && line.len() == 1 && (is_data || counts.unresolved_uses > unresolved_before);
            counts.lines += 1;
            counts.error_lines += usize::from(is_error);
            counts.word_lines += usize::from(is_word);
            counts.data_lines += usize::from(is_data && (is_error || is_word));
        }
        counts
    }

    fn add_token(&mut self, kind: TokenKind, text: &str, is_member: bool, is_defined: impl Fn(Symbol) -> bool) {
        match kind {
            TokenKind::EndIf | TokenKind::EndFor | TokenKind::EndWhile | TokenKind::EndFunction => {
                self.builtin_weight += DISTINCTIVE_TOKEN_WEIGHT;
            }
            TokenKind::Name if !is_defined(Symbol::from_name(text)) => {
                if is_builtin(text, is_member) {
                    self.builtin_weight += if !is_member && text.contains('_') { DISTINCTIVE_TOKEN_WEIGHT } else { 1 };
                } else {
                    self.unresolved_uses += 1;
                    self.unresolved_names.insert(Symbol::from_name(text));
                }
            }
            _ => {}
        }
    }
}

/// The function form of a method counts only as a member: names such as `name` and `path` occur in any text.
fn is_builtin(name: &str, is_member: bool) -> bool {
    let symbol = Symbol::from_name(name);
    if is_member {
        return api::find_by_name(symbol).iter().any(|builtin| !builtin.is_global());
    }
    names::PREDEFINED.contains(&name)
        || api::find_global(symbol)
            .is_some_and(|builtin| name.contains('_') || !builtin.tags.contains(Tags::FUNCTION_FORM))
}

fn is_same_line(tree: &Tree, left: Span, right: Span) -> bool {
    !tree.text(Span::new(left.end, right.start.max(left.end))).contains(['\n', '\r'])
}

fn is_in_assignment(tree: &Tree, offset: u32) -> bool {
    let stmt = tree.stmts_up_to(offset).last();
    stmt.is_some_and(|stmt| matches!(stmt.kind, StmtKind::Assign { .. }) && offset < stmt.span.end)
}
