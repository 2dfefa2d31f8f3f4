//! Finds the source ranges whose layout a comment or an import fixes.

use ghlint_parser::text::{find_indentation, find_line_end};
use ghlint_parser::{Span, Tree};

pub(crate) const IMPORT_FUNCTION: &str = "import_code";

/// Sorted spans that do not overlap.
#[derive(Default)]
pub(crate) struct SpanSet(Vec<Span>);

impl SpanSet {
    /// Whether `span` overlaps or touches an element.
    pub fn intersects(&self, span: Span) -> bool {
        let index = self.0.partition_point(|element| element.end < span.start);
        self.0.get(index).is_some_and(|element| element.start <= span.end)
    }
}

pub(crate) struct Regions {
    /// The lines from each `// ghlint: format off` to the next `// ghlint: format on`. They are copied.
    pub disabled: SpanSet,
    /// The lines that are neither split nor joined: those that a suppression comment covers, and those with an
    /// `import_code`, which the game and greybel find by a text search.
    pub pinned: SpanSet,
}

enum Directive {
    FormatOff,
    FormatOn,
    IgnoreLine,
}

impl Regions {
    pub fn new(tree: &Tree, token_spans: &[Span]) -> Self {
        let source = tree.source();
        let mut pinned_offsets: Vec<_> =
            memchr::memmem::find_iter(source.as_bytes(), IMPORT_FUNCTION).map(|offset| offset as u32).collect();
        let mut disabled = Vec::new();
        let mut disabled_start = None;
        for &comment in tree.comments() {
            match parse_directive(tree.text(comment)) {
                Some(Directive::FormatOff) => disabled_start = disabled_start.or(Some(comment.start)),
                Some(Directive::FormatOn) => {
                    disabled.extend(disabled_start.take().map(|start| Span::new(start, comment.end)));
                }
                Some(Directive::IgnoreLine) if find_indentation(source, comment.start).is_some() => {
                    let next_token = token_spans.get(token_spans.partition_point(|span| span.start < comment.end));
                    pinned_offsets.extend(next_token.map(|span| span.start));
                }
                Some(Directive::IgnoreLine) => pinned_offsets.push(comment.start),
                None => {}
            }
        }
        disabled.extend(disabled_start.map(|start| Span::new(start, source.len() as u32)));
        pinned_offsets.sort_unstable();
        Self {
            disabled: expand_to_lines(source, disabled),
            pinned: expand_to_lines(source, pinned_offsets.into_iter().map(Span::at)),
        }
    }
}

/// Returns the whole lines that the sorted `spans` touch.
fn expand_to_lines(source: &str, spans: impl IntoIterator<Item = Span>) -> SpanSet {
    let mut lines: Vec<Span> = Vec::new();
    for span in spans {
        match lines.last_mut() {
            Some(last) if span.end <= last.end => {}
            Some(last) if span.start <= last.end => last.end = find_line_end(source, span.end),
            _ => {
                let line_break = memchr::memrchr2(b'\n', b'\r', &source.as_bytes()[..span.start as usize]);
                let start = line_break.map_or(0, |offset| offset as u32 + 1);
                lines.push(Span::new(start, find_line_end(source, span.end)));
            }
        }
    }
    SpanSet(lines)
}

/// A directive opens its comment or follows a further `//` in it. `@ignore` is greybel-rs's suppression.
fn parse_directive(comment: &str) -> Option<Directive> {
    memchr::memchr_iter(b'/', comment.as_bytes()).find_map(|slash| {
        let body = comment[slash + 1..].strip_prefix(['/', '*'])?.trim_start();
        if body.starts_with("@ignore") {
            return Some(Directive::IgnoreLine);
        }
        let (_, instruction) =
            body.split_at_checked("ghlint:".len()).filter(|(prefix, _)| prefix.eq_ignore_ascii_case("ghlint:"))?;
        let mut words = instruction.split(|c: char| !c.is_alphanumeric() && c != '-').filter(|word| !word.is_empty());
        let [first, second] = [words.next(), words.next()].map(|word| word.unwrap_or_default().to_ascii_lowercase());
        match (first.as_str(), second.as_str()) {
            ("format", "off") => Some(Directive::FormatOff),
            ("format", "on") => Some(Directive::FormatOn),
            ("ignore", _) => Some(Directive::IgnoreLine),
            _ => None,
        }
    })
}
