//! The fenced GreyScript blocks of a Markdown file.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use ghlint_parser::Span;
use ghlint_semantic::ParsedFile;
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

const EXTENSIONS: [&str; 2] = ["md", "markdown"];
const FENCE_LANGUAGES: [&str; 5] = ["greyscript", "gs", "src", "miniscript", "ms"];

#[derive(Debug)]
pub(crate) struct MarkdownDocument {
    pub text: String,
    /// In source order.
    pub blocks: Vec<CodeBlock>,
}

#[derive(Debug)]
pub(crate) struct CodeBlock {
    /// The lines between the fences, without the last line ending.
    pub span: Span,
    /// The text of `span` with spaces in place of block quote markers, so that offsets differ only by `span.start`.
    pub parsed: Arc<ParsedFile>,
    /// The indentation and block quote markers that keep a line inside the block.
    pub line_prefix: String,
}

impl MarkdownDocument {
    pub fn has_extension(path: &Path) -> bool {
        path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
    }

    pub fn parse(text: String) -> Self {
        let mut blocks = Vec::new();
        let mut open_block: Option<(usize, Vec<Range<usize>>)> = None;
        for (event, range) in Parser::new(&text).into_offset_iter() {
            match event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if is_greyscript(&info) => {
                    open_block = Some((range.start, Vec::new()));
                }
                Event::Text(_) => open_block.iter_mut().for_each(|(_, ranges)| ranges.push(range.clone())),
                Event::End(TagEnd::CodeBlock) => {
                    blocks.extend(open_block.take().and_then(|(start, ranges)| CodeBlock::new(&text, start, &ranges)));
                }
                _ => {}
            }
        }
        Self { text, blocks }
    }

    /// Returns the blocks at their offsets in the document, with line breaks in place of all other text.
    pub fn mask_prose(&self) -> String {
        let mut code = String::with_capacity(self.text.len());
        for block in &self.blocks {
            code.extend(std::iter::repeat_n('\n', block.span.start as usize - code.len()));
            code.push_str(block.parsed.tree.source());
        }
        code
    }
}

impl CodeBlock {
    /// `code_ranges` are the parts of `text` that the block at `fence_start` contains. Returns `None` without any.
    fn new(text: &str, fence_start: usize, code_ranges: &[Range<usize>]) -> Option<Self> {
        let fence_line_start = text[..fence_start].rfind(['\n', '\r']).map_or(0, |index| index + 1);
        let before_fence = text[fence_line_start..].chars().take_while(|character| !matches!(character, '`' | '~'));
        let line_prefix =
            before_fence.map(|character| if matches!(character, '>' | '\t') { character } else { ' ' }).collect();
        let start = fence_start + text[fence_start..].find('\n')? + 1;
        let mut code = String::new();
        for range in code_ranges.iter().filter(|range| !range.is_empty()) {
            code.push_str(&text.get(start + code.len()..range.start)?.replace('>', " "));
            code.push_str(&text[range.clone()]);
        }
        let without_line_feed = code.strip_suffix('\n').unwrap_or(&code);
        code.truncate(without_line_feed.strip_suffix('\r').unwrap_or(without_line_feed).len());
        let span = Span::new(start as u32, (start + code.len()) as u32);
        (!code.is_empty()).then(|| Self { span, parsed: Arc::new(ParsedFile::new(code)), line_prefix })
    }

    /// Converts `span` from offsets in the block to offsets in the document.
    pub fn to_document_span(&self, span: Span) -> Span {
        Span::new(self.span.start + span.start, self.span.start + span.end)
    }
}

fn is_greyscript(info_string: &str) -> bool {
    let language = info_string.split([' ', '\t', ',']).next().unwrap_or_default();
    FENCE_LANGUAGES.iter().any(|known| language.eq_ignore_ascii_case(known))
}
