//! Comments that suppress diagnostics: `// ghlint: ignore RULE` and `// ghlint: ignore-file RULE`.

mod comment;
mod greybel;
mod lines;

use std::collections::BTreeMap;

use ghlint_parser::text::INLINE_WHITESPACE;
use ghlint_parser::text::detect_line_ending;
use ghlint_parser::{Edit, Span, Tree};

use self::comment::{Directive, DirectiveKind};
use crate::diagnostic::sort_diagnostics;
use crate::rules::files::{unknown_suppression, unused_suppression};
use crate::{Diagnostic, RULES, Rule, Selector, Settings};

/// Removes the suppressed diagnostics from `diagnostics` and returns them. Adds diagnostics for suppression comments
/// that are invalid or unused.
pub fn apply_suppressions(tree: &Tree, settings: &Settings, diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
    let directives = comment::parse_directives(tree);
    if directives.is_empty() {
        return Vec::new();
    }
    let mut coverage = Coverage::new(tree, &directives);
    let mut suppressed: Vec<_> = diagnostics.extract_if(.., |diagnostic| coverage.suppresses(diagnostic)).collect();
    let mut directive_diagnostics: Vec<_> = (directives.iter().enumerate())
        .filter(|(_, directive)| !directive.is_greybel)
        .flat_map(|(index, directive)| check_directive(tree, settings, directive, &coverage.used[index]))
        .collect();
    suppressed.extend(directive_diagnostics.extract_if(.., |diagnostic| coverage.suppresses_by_name(diagnostic)));
    diagnostics.append(&mut directive_diagnostics);
    sort_diagnostics(diagnostics);
    suppressed
}

/// Returns the span of each suppression directive in `tree`, including malformed directives.
pub fn find_suppression_directives(tree: &Tree) -> impl Iterator<Item = Span> {
    comment::parse_directives(tree).into_iter().map(|directive| directive.span)
}

/// Returns the edit that suppresses `rule` on the line that contains `offset`.
pub fn suppress_on_line(tree: &Tree, offset: u32, rule: &Rule) -> Edit {
    let text = tree.source();
    let line = lines::find_line_span(text, offset);
    let covers_line = |directive: &Directive| {
        directive.kind == DirectiveKind::Line && line.contains(Span::at(find_target_offset(tree, directive)))
    };
    append_to_directive(tree, rule, covers_line).unwrap_or_else(|| {
        let start = find_line_start_outside_tokens(tree, line.start);
        let line = &text[start as usize..line.end as usize];
        let indent = &line[..line.len() - line.trim_start_matches(INLINE_WHITESPACE).len()];
        Edit::insert(start, format!("{indent}// ghlint: ignore {}{}", rule.name, detect_line_ending(text)))
    })
}

/// Returns the edit that suppresses `rule` in the whole file.
pub fn suppress_in_file(tree: &Tree, rule: &Rule) -> Edit {
    append_to_directive(tree, rule, |directive| directive.kind == DirectiveKind::File).unwrap_or_else(|| {
        let (text, name) = (tree.source(), rule.name);
        // A comment on the first line stays there: tools read it, and the game does not import from it.
        if text.starts_with("//") {
            Edit::insert(
                lines::find_line_span(text, 0).end,
                format!("{}// ghlint: ignore-file {name}", detect_line_ending(text)),
            )
        } else {
            Edit::insert(0, format!("// ghlint: ignore-file {name}{}", detect_line_ending(text)))
        }
    })
}

fn append_to_directive(tree: &Tree, rule: &Rule, is_suitable: impl Fn(&Directive) -> bool) -> Option<Edit> {
    let directives = comment::parse_directives(tree);
    let last = directives
        .iter()
        .filter(|directive| !directive.is_greybel && is_suitable(directive))
        .find_map(|directive| directive.names.last())?;
    Some(Edit::insert(last.end, format!(", {}", rule.name)))
}

/// Moves the line start `start` up until it is outside every multiline string and comment.
fn find_line_start_outside_tokens(tree: &Tree, mut start: u32) -> u32 {
    let is_text = |span: &Span| tree.text(*span).starts_with(['"', '/']);
    let leaves = tree.exprs().iter().filter(|expr| is_string_or_error(expr.kind)).map(|expr| expr.span);
    let mut tokens: Vec<_> = leaves.chain(tree.comments().iter().copied()).filter(is_text).collect();
    tokens.sort_unstable();
    for token in tokens.iter().rev() {
        if token.start < start && start < token.end {
            start = lines::find_line_span(tree.source(), token.start).start;
        }
    }
    start
}

fn is_string_or_error(kind: ghlint_parser::ExprKind) -> bool {
    matches!(kind, ghlint_parser::ExprKind::String | ghlint_parser::ExprKind::Error)
}

/// Returns an offset on the line that `directive` applies to.
fn find_target_offset(tree: &Tree, directive: &Directive) -> u32 {
    if lines::is_on_own_line(tree.source(), directive.comment) {
        lines::find_next_code(tree, directive.comment)
    } else {
        directive.comment.start
    }
}

/// Which directives cover which lines, and which of their names have matched a diagnostic.
struct Coverage<'a> {
    tree: &'a Tree,
    directives: &'a [Directive],
    whole_file: Vec<usize>,
    /// Maps the start of each range to its end and the indexes of the directives that cover it.
    suppressed_ranges: BTreeMap<u32, (u32, Vec<usize>)>,
    /// For each directive, an entry for each name, or a single one if it has none.
    used: Vec<Vec<bool>>,
}

impl<'a> Coverage<'a> {
    fn new(tree: &'a Tree, directives: &'a [Directive]) -> Self {
        let text = tree.source();
        let used = directives.iter().map(|directive| vec![false; directive.names.len().max(1)]).collect();
        let mut coverage = Self { tree, directives, whole_file: Vec::new(), suppressed_ranges: BTreeMap::new(), used };
        let mut open: Option<(u32, u32)> = None;
        for (index, directive) in directives.iter().enumerate() {
            match directive.kind {
                DirectiveKind::File => coverage.whole_file.push(index),
                DirectiveKind::Line => {
                    // A range extends from the first of these comments to the end of their line of code.
                    let (start, end) = open.filter(|&(_, end)| directive.comment.start <= end).unwrap_or_else(|| {
                        let start = lines::find_line_span(text, directive.comment.start).start;
                        (start, lines::find_line_span(text, find_target_offset(tree, directive)).end)
                    });
                    coverage.suppressed_ranges.entry(start).or_insert((end, Vec::new())).1.push(index);
                    open = Some((start, end));
                }
                DirectiveKind::Unknown => {}
            }
        }
        coverage
    }

    fn suppresses(&mut self, diagnostic: &Diagnostic) -> bool {
        self.mark_used(diagnostic, |_| true)
    }

    /// Ignores directives without names, which would otherwise suppress their own `unused-suppression`.
    fn suppresses_by_name(&mut self, diagnostic: &Diagnostic) -> bool {
        self.mark_used(diagnostic, |directive| !directive.names.is_empty())
    }

    fn mark_used(&mut self, diagnostic: &Diagnostic, is_applicable: impl Fn(&Directive) -> bool) -> bool {
        let offset = diagnostic.span.start;
        let range = self.suppressed_ranges.range(..=offset).next_back().filter(|(_, (end, _))| offset <= *end);
        let mut matched = false;
        for &index in range.iter().flat_map(|(_, (_, indexes))| indexes).chain(&self.whole_file) {
            let directive = &self.directives[index];
            for (name_index, used) in self.used[index].iter_mut().enumerate().filter(|_| is_applicable(directive)) {
                let name = directive.names.get(name_index).map(|&name| self.tree.text(name));
                if name.is_none_or(|name| name_matches_rule(name, directive.is_greybel, diagnostic.rule)) {
                    (*used, matched) = (true, true);
                }
            }
        }
        matched
    }
}

fn name_matches_rule(name: &str, is_greybel: bool, rule: &Rule) -> bool {
    if is_greybel {
        greybel::code_matches_rule(name, rule)
    } else {
        name.eq_ignore_ascii_case(rule.name) || name.eq_ignore_ascii_case(rule.category.as_str())
    }
}

/// Returns the diagnostics for `directive` itself. It counts as unused only if all the rules that it names are enabled.
fn check_directive(tree: &Tree, settings: &Settings, directive: &Directive, used: &[bool]) -> Vec<Diagnostic> {
    let Directive { span, keyword, kind, ref names, .. } = *directive;
    if kind == DirectiveKind::Unknown {
        return Vec::from_iter(unknown_suppression::report_unknown_directive(settings, keyword, tree.text(keyword)));
    }
    let are_all_enabled = |rules: &mut dyn Iterator<Item = &'static Rule>| {
        rules.filter(|rule| rule.group == crate::RuleGroup::Recommended).all(|rule| settings.is_enabled(rule))
    };
    if names.is_empty() {
        let is_unused = !used[0] && are_all_enabled(&mut RULES.iter().copied());
        return Vec::from_iter(
            is_unused
                .then(|| unused_suppression::build_diagnostic(settings, span, None, find_removal_span(tree, directive)))
                .flatten(),
        );
    }
    let check_name = |(name_index, &span): (usize, &Span)| {
        let name = tree.text(span);
        let is_enabled = match Selector::from_name(name) {
            None => return unknown_suppression::report_unknown_rule(settings, span, name, RULES),
            Some(Selector::Rule(rule)) => settings.is_enabled(rule) && *rule != unused_suppression::RULE,
            Some(category) => are_all_enabled(&mut category.rules()),
        };
        if used[name_index] || !is_enabled {
            return None;
        }
        let removal = match (name_index.checked_sub(1), names.get(name_index + 1)) {
            (_, Some(next)) => Some(Span::new(span.start, next.start)),
            (Some(previous), None) => Some(Span::new(names[previous].end, span.end)),
            (None, None) => find_removal_span(tree, directive),
        };
        unused_suppression::build_diagnostic(settings, span, Some(name), removal)
    };
    names.iter().enumerate().filter_map(check_name).collect()
}

/// Returns the span to delete if `directive` is a whole comment. It includes the line if nothing else is on it.
fn find_removal_span(tree: &Tree, directive: &Directive) -> Option<Span> {
    let (text, comment) = (tree.source(), directive.comment);
    let opener = tree.text(Span::new(comment.start, directive.span.start));
    if opener.trim_end() != "//" {
        return None;
    }
    let mut span = lines::include_leading_whitespace(text, comment);
    if lines::is_on_own_line(text, comment) && (span.end as usize) < text.len() {
        span.end += detect_line_ending(&text[span.end as usize..]).len() as u32;
    }
    Some(span)
}
