//! Statements before nesting, in which the header, the clauses and the end of a block are separate elements.

use ghlint_lexer::Span;

use crate::source::text;
use crate::syntax::{ExprId, FunctionId, StmtKind};

/// A simple statement, or the header, a clause or the end of a block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FlatStatement {
    pub kind: FlatStatementKind,
    /// Empty for an implicit end, which is not in the source.
    pub span: Span,
    /// The function literal whose body follows.
    pub function: Option<FunctionId>,
    /// The offset of the first statement on its line.
    pub line_start: u32,
    pub separator: Separator,
    pub form: StatementForm,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FlatStatementKind {
    Simple(StmtKind),
    If(ExprId),
    ElseIf(ExprId),
    Else,
    While(ExprId),
    For(ExprId, ExprId),
    /// `None` if the source does not name the kind of block.
    End(Option<BlockKind>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BlockKind {
    If,
    While,
    For,
    Function,
}

/// What separates a statement from the previous one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Separator {
    LineBreak,
    Semicolon,
    Absent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StatementForm {
    Regular,
    /// The header or the end of a one-line `if` that compiles.
    OneLine,
    /// Followed by another statement on its line, which the game rejects. The end of its block is not known yet.
    MissingSeparator,
    /// Inferred from a line that could not be parsed. That line has an error already, and gets no second one.
    Recovered,
}

impl BlockKind {
    pub fn keyword(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::While => "while",
            Self::For => "for",
            Self::Function => "function",
        }
    }

    pub fn end_keyword(self) -> &'static str {
        match self {
            Self::If => "end if",
            Self::While => "end while",
            Self::For => "end for",
            Self::Function => "end function",
        }
    }
}

impl FlatStatement {
    pub fn opened_block(&self) -> Option<BlockKind> {
        match self.kind {
            FlatStatementKind::If(_) => Some(BlockKind::If),
            FlatStatementKind::While(_) => Some(BlockKind::While),
            FlatStatementKind::For(..) => Some(BlockKind::For),
            _ => self.function.map(|_| BlockKind::Function),
        }
    }

    /// The whitespace that starts its line.
    pub fn indentation(&self, source: &str) -> Span {
        text::find_indentation(source, self.line_start)
            .unwrap_or_else(|| text::find_line_indentation(source, self.line_start))
    }

    /// The indentation of its line, in columns.
    pub fn indent_width(&self, source: &str) -> u32 {
        text::measure_indent_width(&source[self.indentation(source).range()])
    }

    /// 1 for a statement that opens a block, -1 for an end, and 0 otherwise.
    pub fn depth_change(&self) -> i32 {
        i32::from(self.opened_block().is_some()) - i32::from(self.is_end())
    }

    pub fn is_clause(&self) -> bool {
        matches!(self.kind, FlatStatementKind::Else | FlatStatementKind::ElseIf(_))
    }

    pub fn is_end(&self) -> bool {
        matches!(self.kind, FlatStatementKind::End(_))
    }

    pub fn is_explicit(&self) -> bool {
        !(self.is_end() && self.span.range().is_empty())
    }

    /// The implicit end of a `block` whose last statement is this one.
    pub fn build_implicit_end(&self, block: BlockKind, form: StatementForm) -> Self {
        let (kind, span) = (FlatStatementKind::End(Some(block)), Span::at(self.span.end));
        Self { kind, span, function: None, line_start: self.line_start, separator: Separator::Absent, form }
    }
}
