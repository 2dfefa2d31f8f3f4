//! Writes a file: the indentation of its logical lines, and the comments and blank lines between them.

use ghlint_parser::text::{INLINE_WHITESPACE, MAX_FILE_CHARACTERS, find_indentation, has_line_break};
use ghlint_parser::{Span, Stmt, TokenKind, Tree, tokenize};

use crate::document::Document;
use crate::logical_line::{LineReader, LogicalLine};
use crate::misleading::{OneLineIf, measure_indentation};
use crate::output::{Output, count_line_breaks, measure_width};
use crate::regions::{IMPORT_FUNCTION, Regions};
use crate::wrapping::{DocumentBuilder, Wrapping};
use crate::{FormatError, FormatOptions};

/// Bounds the memory for a file whose indentation would dwarf its code.
const MAX_GROWTH_FACTOR: usize = 16;

pub(crate) fn write_file(tree: &Tree, options: &FormatOptions) -> Result<String, FormatError> {
    let (source, tokens) = (tree.source(), tokenize(tree.source()));
    let mut writer = FileWriter {
        source,
        regions: Regions::new(tree, &tokens.spans),
        output: Output::new(source, &tokens, options),
        document: Document::default(),
        statements: tree.stmts(),
        comments: tree.comments(),
        open_blocks: Vec::new(),
        previous: None,
        previous_one_line_if: None,
        line_has_code: false,
        required_line_breaks: 0,
    };
    let mut reader = LineReader::new(tree, &tokens);
    while let Some(line) = reader.read_line() {
        writer.write_logical_line(line);
        if writer.output.text.len() > MAX_GROWTH_FACTOR * source.len().max(MAX_FILE_CHARACTERS) {
            return Err(FormatError::SizeLimit);
        }
    }
    Ok(writer.finish())
}

struct FileWriter<'a> {
    source: &'a str,
    regions: Regions,
    output: Output,
    document: Document<'a>,
    /// The statements that start after the last logical line written.
    statements: &'a [Stmt],
    /// The comments that are not written yet.
    comments: &'a [Span],
    open_blocks: Vec<OpenBlock>,
    previous: Option<Item>,
    /// Set if the last logical line written is a one-line `if`.
    previous_one_line_if: Option<OneLineIf>,
    line_has_code: bool,
    /// How many line breaks are still required before the next logical line. Each of nested one-line `if`s consumes
    /// one, and would otherwise consume the first token of the next line.
    required_line_breaks: usize,
}

struct OpenBlock {
    /// The source offset of its header, or of its latest `else if`.
    clause_start: u32,
    end: u32,
    /// The indentation level of its header.
    level: usize,
}

/// A logical line, or a comment between two.
#[derive(Clone, Copy)]
struct Item {
    span: Span,
    /// Whether formatting is off for it.
    is_disabled: bool,
    /// Whether it is a block header or a comment on the line of one. No blank line follows it.
    starts_block: bool,
}

impl<'a> FileWriter<'a> {
    fn write_logical_line(&mut self, line: LogicalLine) {
        let (source, first) = (self.source, line.tokens[0]);
        let level = self.choose_level(line);
        if self.comments.first().is_some_and(|comment| comment.start < line.span.start) {
            // A comment that is aligned with the `else` below it describes that clause.
            let else_width = first.is_else().then(|| measure_indentation(source, line.span.start)).flatten();
            let body_level = if first.is_else() || first.is_block_end() { self.get_body_level() } else { level };
            for &comment in self.take_comments_before(line.span.start) {
                let describes_else = else_width.is_some() && measure_indentation(source, comment.start) == else_width;
                self.write_comment(comment, if describes_else { level } else { body_level });
            }
        }

        let starts_block = self.open_block(line, level) || first.is_else();
        let item = Item { span: line.span, is_disabled: self.regions.disabled.intersects(line.span), starts_block };
        let gap = self.get_gap_before(item);
        let keeps_line = self.regions.pinned.intersects(Span::at(line.span.start))
            || self.previous_one_line_if.is_some_and(|previous| previous.shares_line_with(source, line));
        let is_joined = self.previous.is_some() && (keeps_line || !self.line_has_code) && !has_line_break(gap);
        if self.continues_disabled_region(item) || is_joined && self.required_line_breaks > 1 {
            self.output.text.push_str(gap);
        } else if is_joined {
            let needs_semicolon = self.line_has_code && !self.output.text.ends_with(';');
            self.output.text.push_str(if needs_semicolon { "; " } else { " " });
        } else {
            let line_break_count = if first.is_block_end() { 1 } else { self.count_line_breaks_before(item) };
            self.start_line(item, line_break_count.max(self.required_line_breaks), level);
        }

        let comments = self.take_comments_before(line.span.end);
        let is_pinned = is_joined && self.line_has_code || self.regions.pinned.intersects(line.span);
        if item.is_disabled {
            self.output.text.push_str(&source[line.span.range()]);
        } else {
            self.write_tokens(line, comments, is_pinned, starts_block);
        }
        self.previous = Some(item);
        self.previous_one_line_if = OneLineIf::from_line(source, line).filter(|_| !item.is_disabled);
        self.line_has_code = true;
        self.required_line_breaks = self.count_required_line_breaks(line);
        if first.is_block_end() {
            self.open_blocks.pop_if(|block| block.end <= line.span.end);
        }
    }

    fn get_body_level(&self) -> usize {
        self.open_blocks.last().map_or(0, |block| block.level + 1)
    }

    fn choose_level(&mut self, line: LogicalLine) -> usize {
        let (source, first, previous) = (self.source, line.tokens[0], self.previous_one_line_if);
        match self.open_blocks.last_mut() {
            Some(block) if first.is_block_end() => block.level,
            Some(block) if first.is_else() => {
                let clause_start = std::mem::replace(&mut block.clause_start, line.span.start);
                let is_misleading = previous
                    .is_some_and(|previous| previous.is_aligned_with_else(source, line.span.start, clause_start));
                block.level + usize::from(is_misleading)
            }
            _ => {
                let is_misleading = previous
                    .zip(self.statements.first())
                    .is_some_and(|(previous, statement)| previous.has_indented_follower(source, line, statement.span));
                self.get_body_level() + usize::from(is_misleading)
            }
        }
    }

    /// Consumes the statements that start in `line`, and returns whether one of them continues after it.
    fn open_block(&mut self, line: LogicalLine, level: usize) -> bool {
        let depth = self.open_blocks.len();
        while let [statement, rest @ ..] = self.statements
            && statement.span.start < line.span.end
        {
            if statement.span.end > line.span.end && self.open_blocks.len() == depth {
                self.open_blocks.push(OpenBlock { clause_start: line.span.start, end: statement.span.end, level });
            }
            self.statements = rest;
        }
        self.open_blocks.len() > depth
    }

    fn count_required_line_breaks(&self, line: LogicalLine) -> usize {
        if !line.is_one_line_if() {
            return 0;
        }
        let count_tokens = |kind| line.tokens.iter().filter(|token| token.kind == kind).count();
        let open_if_count = count_tokens(TokenKind::If).saturating_sub(count_tokens(TokenKind::Else));
        if open_if_count < 2 {
            return 0;
        }
        // Where the source has too few, the outer `if` consumes an `else` or an `end if`, and must still do so.
        let rest = &self.source[line.span.end as usize..];
        let after_gap = rest.trim_start_matches([' ', '\t', '\r', '\n', ';']);
        let gap = &rest[..rest.len() - after_gap.len()];
        let line_end_count = count_line_breaks(gap) + gap.matches(';').count();
        if after_gap.starts_with('/')
            && self.open_blocks.last().is_none_or(|block| block.clause_start != line.span.start)
        {
            open_if_count
        } else {
            open_if_count.min(line_end_count)
        }
    }

    fn take_comments_before(&mut self, offset: u32) -> &'a [Span] {
        let count = self.comments.iter().take_while(|comment| comment.start < offset).count();
        self.comments.split_off(..count).unwrap_or_default()
    }

    fn get_gap_before(&self, item: Item) -> &'a str {
        &self.source[Span::new(self.previous.map_or(0, |previous| previous.span.end), item.span.start).range()]
    }

    fn continues_disabled_region(&self, item: Item) -> bool {
        item.is_disabled && self.previous.is_some_and(|previous| previous.is_disabled)
    }

    /// Up to two blank lines are kept at the top level, one in a block, and none at the start of a block or the file.
    fn count_line_breaks_before(&self, item: Item) -> usize {
        let max_count = match self.previous {
            None => return 0,
            Some(previous) if previous.starts_block => 1,
            Some(_)
                if self.open_blocks.iter().all(|block| block.clause_start == item.span.start && block.level == 0) =>
            {
                3
            }
            Some(_) => 2,
        };
        count_line_breaks(self.get_gap_before(item)).clamp(1, max_count)
    }

    fn start_line(&mut self, item: Item, line_break_count: usize, level: usize) {
        self.output.write_line_breaks(line_break_count);
        self.required_line_breaks = self.required_line_breaks.saturating_sub(line_break_count);
        self.line_has_code = false;
        // The later lines of a block comment cannot move, so its first line does not either.
        let text = &self.source[item.span.range()];
        let keeps_indentation = item.is_disabled || text.starts_with("/*") && has_line_break(text);
        match keeps_indentation.then(|| find_indentation(self.source, item.span.start)).flatten() {
            Some(indentation) => self.output.text.push_str(&self.source[indentation.range()]),
            None => self.output.write_indentation(level),
        }
    }

    fn write_comment(&mut self, span: Span, level: usize) {
        let mut item = Item { span, is_disabled: self.regions.disabled.intersects(span), starts_block: false };
        let (gap, text) = (self.get_gap_before(item), &self.source[span.range()]);
        match self.previous {
            // The game obeys an `import_code` in any comment but one that starts the file.
            None if text.contains(IMPORT_FUNCTION) => self.output.text.push_str(gap),
            Some(_) if self.continues_disabled_region(item) => {
                self.output.text.push_str(gap);
                self.line_has_code &= !has_line_break(gap);
            }
            Some(previous) if !has_line_break(gap) => {
                self.output.text.push(' ');
                item.starts_block = previous.starts_block;
            }
            _ => self.start_line(item, self.count_line_breaks_before(item), level),
        }
        self.output.text.push_str(text);
        self.previous = Some(item);
    }

    /// Writes the tokens of `line` and the `comments` between them.
    fn write_tokens(&mut self, line: LogicalLine, comments: &'a [Span], is_pinned: bool, is_block_header: bool) {
        let source = self.source;
        let spans_lines = has_line_break(&source[line.span.range()]);
        let has_block_comment = comments.iter().any(|comment| source[comment.range()].starts_with("/*"));
        if has_block_comment
            || is_pinned && has_inexact_import(source, line)
            || spans_lines && has_dangling_minus(source, line)
        {
            return self.output.text.push_str(&source[line.span.range()]);
        }
        // No line break may occur in a parameter list, and the body of a function starts on the next line.
        let is_fixed = || is_pinned || line.contains(TokenKind::Function) || line.contains(TokenKind::MultilineString);
        if !spans_lines {
            let start = self.output.text.len();
            self.write_flat(line);
            if is_pinned || self.output.fits_line_width() || is_fixed() {
                return self.write_directive_terminator(line);
            }
            self.output.text.truncate(start);
        }
        let wrapping = if is_fixed() {
            Wrapping::Pinned
        } else if line.is_one_line_if() && !self.fits_body_on_line(line) {
            Wrapping::Literals
        } else {
            Wrapping::Automatic
        };
        let document = &mut self.document;
        DocumentBuilder { source, line, comments, document, wrapping, source_offset: line.span.start }
            .push_logical_line();
        self.document.print(&mut self.output, is_block_header);
        self.write_directive_terminator(line);
    }

    /// Whether the one-line `if` of `line` stays readable when wrapped: it has one body, which starts in the left half
    /// of the line. A line break in the condition or before an `else` would hide the statement.
    fn fits_body_on_line(&self, line: LogicalLine) -> bool {
        let header = line.tokens.iter().take_while(|token| token.kind != TokenKind::Then);
        let header_tokens = header.filter(|token| token.kind != TokenKind::Comma);
        let header_width: usize = header_tokens
            .map(|token| usize::from(token.has_leading_space) + measure_width(token.text(self.source)))
            .sum();
        self.output.level * self.output.indent_width + header_width <= self.output.line_width / 2
            && !line.contains(TokenKind::Else)
    }

    fn write_flat(&mut self, line: LogicalLine) {
        for (index, token) in line.tokens.iter().enumerate() {
            if token.has_leading_space {
                self.output.text.push(' ');
            }
            if !line.is_trailing_comma(index) {
                self.output.text.push_str(token.text(self.source));
            }
        }
    }

    /// Keeps the customary `;` after greybel's `#include` and `#import`.
    fn write_directive_terminator(&mut self, line: LogicalLine) {
        if line.tokens[0].kind == TokenKind::ImportDirective
            && self.source[line.span.end as usize..].trim_start_matches(INLINE_WHITESPACE).starts_with(';')
        {
            self.output.text.push(';');
        }
    }

    fn finish(mut self) -> String {
        for &comment in self.comments {
            self.write_comment(comment, 0);
        }
        let is_disabled = self.regions.disabled.intersects(Span::at(self.source.len() as u32));
        match self.previous {
            Some(last) if is_disabled => self.output.text.push_str(&self.source[last.span.end as usize..]),
            Some(_) => self.output.write_line_breaks(1),
            None => {}
        }
        self.output.text
    }
}

/// Whether `line` has an `import_code` that is not spelled `import_code("path")`. The game ignores such a call, and
/// removing a space could activate it.
fn has_inexact_import(source: &str, line: LogicalLine) -> bool {
    line.tokens.iter().enumerate().any(|(index, token)| {
        let is_exact = || match line.tokens.get(index + 1..index + 4) {
            Some([_, path, closer]) => {
                (path.kind, closer.kind) == (TokenKind::String, TokenKind::CloseParen)
                    && (path.span.start, closer.span.start) == (token.span.end + 1, path.span.end)
            }
            _ => false,
        };
        token.text(source) == IMPORT_FUNCTION && !is_exact()
    })
}

/// Whether a `-` ends a physical line of `line` in any spelling but ` -`. The spaces around it decide between a
/// subtraction and a command call, and `i--` is what `accidental-continuation` reports.
fn has_dangling_minus(source: &str, line: LogicalLine) -> bool {
    (1..line.tokens.len()).any(|index| {
        let (previous, gap) = (line.tokens[index - 1], line.get_gap(source, index));
        previous.is_minus() && has_line_break(gap) && (previous.kind == TokenKind::Minus || gap.contains('/'))
    })
}
