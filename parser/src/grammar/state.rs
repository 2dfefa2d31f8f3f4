//! The state that the rules of the grammar share, and the construction of expression nodes.

use std::num::NonZeroU16;

use chumsky::input::Cursor;
use chumsky::inspector::Inspector;
use chumsky::span::SimpleSpan;
use ghlint_lexer::{Span, TokenKind};

use crate::builder::{Checkpoint, TreeBuilder, UnsupportedSyntax};
use crate::source::text;
use crate::syntax::{BinaryOp, ExprId, ExprKind, ExprList, MAX_NESTING, Parameter, SliceBounds, Symbol, UnaryOp};

/// The grammar's state for one run over a slice of tokens.
pub(super) struct ParserState<'a> {
    pub source: &'a str,
    pub kinds: &'a [TokenKind],
    pub spans: &'a [Span],
    pub builder: &'a mut TreeBuilder,
    /// The index in `kinds` of the current line's first token.
    pub first_token: usize,
    /// The builder's state before the current line.
    pub line_checkpoint: Checkpoint,
    /// The elements of all lists, maps and argument lists that are still open.
    elements: Vec<ExprId>,
    pub parameters: Vec<Parameter>,
    /// The offset of the current assignment, command call or expression statement.
    statement_start: u32,
    pub pending_operators: Vec<PendingOperator>,
    /// The count of open brackets and pending prefix operators.
    pub depth: u32,
    pub is_too_deep: bool,
}

pub(super) struct PendingOperator {
    pub operator: Operator,
    pub precedence: u16,
    /// `ParserState::depth` when it was pushed. A more deeply nested expression does not reduce it.
    pub depth: u32,
}

pub(super) enum Operator {
    Prefix(UnaryOp, Span),
    /// With its left operand, and its span if it is spelled `&&` or `||`.
    Infix(BinaryOp, ExprId, Option<Span>),
}

pub(super) enum Suffix {
    Member(Span),
    Index(ExprId),
    Slice(Option<ExprId>, Option<ExprId>),
    Call(ExprList),
    /// A member whose name was edited by error recovery.
    Unparsed(Span),
}

impl<'a> ParserState<'a> {
    pub fn new(source: &'a str, kinds: &'a [TokenKind], spans: &'a [Span], builder: &'a mut TreeBuilder) -> Self {
        Self {
            source,
            kinds,
            spans,
            first_token: 0,
            line_checkpoint: builder.begin_line(),
            builder,
            elements: Vec::new(),
            parameters: Vec::new(),
            statement_start: 0,
            pending_operators: Vec::new(),
            depth: 0,
            is_too_deep: false,
        }
    }

    pub fn begin_line(&mut self, first_token: usize) {
        (self.first_token, self.line_checkpoint) = (first_token, self.builder.begin_line());
    }

    pub fn to_source_span(&self, tokens: SimpleSpan) -> Span {
        self.spans[tokens.start].to(self.spans[tokens.end - 1])
    }

    pub fn record_unsupported(&mut self, syntax: UnsupportedSyntax) {
        self.builder.unsupported.push(syntax);
    }

    pub fn begin_statement(&mut self, first: Span) {
        self.statement_start = first.start;
    }

    /// Counts a bracket or a prefix operator, and returns false beyond `MAX_NESTING`. Paired with `leave_nesting`.
    pub fn enter_nesting(&mut self) -> bool {
        self.depth += 1;
        self.is_too_deep |= self.depth > MAX_NESTING;
        !self.is_too_deep
    }

    pub fn leave_nesting(&mut self) {
        self.depth -= 1;
    }

    /// The kind of the most recent expression, and whether the statement starts with it.
    pub fn get_last_operand(&self) -> (ExprKind, bool) {
        let last = self.builder.tree.exprs.last();
        last.map_or((ExprKind::Error, false), |last| (last.kind, last.span.start == self.statement_start))
    }

    /// At the start of a statement, `f (a)` is a command call and `m["f"](a)` is a call.
    pub fn starts_arguments(&self, token: TokenKind) -> bool {
        match (token, self.get_last_operand()) {
            (TokenKind::OpenParen, (ExprKind::Index { .. }, is_first)) => is_first,
            (TokenKind::SpacedParen, _) if self.follows_reference_operator() => false,
            (TokenKind::OpenParen, (kind, _)) | (TokenKind::SpacedParen, (kind, false)) => {
                matches!(kind, ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Error)
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn push_atom(&mut self, token: TokenKind, span: Span) -> Option<ExprId> {
        let kind = match token {
            TokenKind::Name => ExprKind::Name(Symbol::from_name(&self.source[span.range()])),
            TokenKind::String => ExprKind::String,
            TokenKind::Number => ExprKind::Number,
            TokenKind::True => ExprKind::Bool(true),
            TokenKind::False => ExprKind::Bool(false),
            TokenKind::Null => ExprKind::Null,
            TokenKind::Error => ExprKind::Error,
            TokenKind::MultilineString
            | TokenKind::ValueDirective
            | TokenKind::SingleQuotedString
            | TokenKind::EscapedString => {
                self.record_unsupported(UnsupportedSyntax::Token(token, span));
                match token {
                    TokenKind::MultilineString => ExprKind::String,
                    TokenKind::ValueDirective => ExprKind::Directive,
                    _ => ExprKind::Error,
                }
            }
            _ => return None,
        };
        Some(self.builder.push_expr(kind, span))
    }

    pub fn push_element(&mut self, element: ExprId) {
        self.elements.push(element);
    }

    /// Moves the last `count` elements into a list of the tree.
    pub fn finish_list(&mut self, count: usize) -> ExprList {
        let (tree, elements) = (&mut self.builder.tree, &mut self.elements);
        let list = ExprList { start: tree.lists.len() as u32, len: count as u32 };
        let first = elements.len() - count;
        tree.lists.extend(elements.drain(first..));
        list
    }

    #[inline(always)]
    pub fn push_suffix(&mut self, object: ExprId, suffix: Suffix, span: Span) -> ExprId {
        let kind = match suffix {
            Suffix::Member(name) => {
                let name_length = u16::try_from(name.range().len()).ok().and_then(NonZeroU16::new);
                ExprKind::Member { object, name: Symbol::from_name(&self.source[name.range()]), name_length }
            }
            Suffix::Index(index) => ExprKind::Index { object, index },
            Suffix::Slice(from, to) => ExprKind::Slice { object, bounds: SliceBounds::new(from, to) },
            Suffix::Call(arguments) => ExprKind::Call { callee: object, arguments, parenthesized: true },
            Suffix::Unparsed(name) => ExprKind::Index { object, index: self.builder.push_expr(ExprKind::Error, name) },
        };
        self.builder.push_expr(kind, span)
    }

    /// The game allows no line break or `;` in a parameter list, nor in `()`.
    pub fn record_break_in_parentheses(&mut self, span: Span) {
        let code = &self.source[span.range()];
        // Between two parameters with no comma, the line fails anyway.
        let has_empty_parameter = |code: &str| {
            let compact: String = code.split_whitespace().collect();
            ["(;", ",;", ";)"].iter().any(|pair| compact.contains(pair))
        };
        let has_semicolon =
            || code.contains(';') && !code.contains("/*") && code.split('"').step_by(2).any(has_empty_parameter);
        if code.len() > 2 && (text::has_line_break(code) || has_semicolon()) {
            self.record_unsupported(UnsupportedSyntax::BreakInParentheses(span));
        }
    }

    pub fn push_parameter(&mut self, span: Span, default: Option<ExprId>) {
        self.parameters.push(Parameter { name: Symbol::from_name(&self.source[span.range()]), span, default });
        if let Some(default) = default.filter(|&default| !self.is_valid_default(default)) {
            self.record_unsupported(UnsupportedSyntax::ComputedDefault(span, default));
        }
    }

    fn is_valid_default(&self, id: ExprId) -> bool {
        let tree = &self.builder.tree;
        let kind = |id| tree[tree.skip_parentheses(id)].kind;
        match kind(id) {
            ExprKind::Unary { op: UnaryOp::Negate, operand } => {
                matches!(kind(operand), ExprKind::Number | ExprKind::Bool(_))
            }
            ExprKind::Unary { op: UnaryOp::Reference, .. } => true,
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number | ExprKind::String => true,
            kind => matches!(kind, ExprKind::Directive | ExprKind::Error),
        }
    }
}

/// Nothing is undone on backtracking; see the invariants of the `grammar` module.
impl<'t> Inspector<'t, &'t [TokenKind]> for ParserState<'_> {
    type Checkpoint = ();

    fn on_token(&mut self, _: &TokenKind) {}

    fn on_save<'p>(&self, _: &Cursor<'t, 'p, &'t [TokenKind]>) {}

    fn on_rewind<'p>(&mut self, _: &chumsky::input::Checkpoint<'t, 'p, &'t [TokenKind], ()>) {}
}
