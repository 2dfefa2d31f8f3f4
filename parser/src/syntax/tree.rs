//! The arenas that store the nodes of a file, and queries on them.

use std::ops::Index;

use ghlint_lexer::{Span, is_name_character};

use super::error::SyntaxError;
use super::expr::{Expr, ExprId, ExprKind, ExprList, FunctionId};
use super::function::Function;
use super::import::{Import, ImportId};
use super::stmt::{Block, Clause, Clauses, Stmt, StmtId, StmtKind};

/// A parsed file, with its text. Nodes are stored in flat arrays and refer to each other by index.
///
/// Expressions are stored children first, in source order, and each belongs to exactly one
/// statement. Statements are stored parents first; the body of a function literal follows the
/// statement that contains it and counts as nested in it. Functions are in source order.
#[derive(Debug, Default)]
pub struct Tree {
    pub(crate) source: String,
    pub(crate) exprs: Vec<Expr>,
    pub(crate) lists: Vec<ExprId>,
    pub(crate) stmts: Vec<Stmt>,
    pub(crate) clauses: Vec<Clause>,
    pub(crate) functions: Vec<Function>,
    pub(crate) imports: Vec<Import>,
    pub(crate) comments: Vec<Span>,
    pub(crate) errors: Vec<SyntaxError>,
    pub(crate) warnings: Vec<SyntaxError>,
    pub(crate) recovered_ranges: Vec<Span>,
    pub(crate) comment_import_names: Vec<Span>,
}

impl Tree {
    #[inline]
    pub fn source(&self) -> &str {
        &self.source
    }

    #[inline]
    pub fn text(&self, span: Span) -> &str {
        &self.source[span.range()]
    }

    #[inline]
    pub fn exprs(&self) -> &[Expr] {
        &self.exprs
    }

    #[inline]
    pub fn stmts(&self) -> &[Stmt] {
        &self.stmts
    }

    /// The statements that start at or before `offset`.
    pub fn stmts_up_to(&self, offset: u32) -> &[Stmt] {
        &self.stmts[..self.stmts.partition_point(|stmt| stmt.span.start <= offset)]
    }

    #[inline]
    pub fn exprs_with_ids(&self) -> impl Iterator<Item = (ExprId, &Expr)> + Clone {
        (0..).map(ExprId).zip(&self.exprs)
    }

    /// The expressions that satisfy `predicate`, in order.
    pub fn exprs_where(&self, predicate: impl Fn(ExprId, &ExprKind) -> bool) -> impl Iterator<Item = ExprId> {
        self.exprs_with_ids().filter(move |(id, expr)| predicate(*id, &expr.kind)).map(|(id, _)| id)
    }

    #[inline]
    pub fn stmts_with_ids(&self) -> impl Iterator<Item = (StmtId, &Stmt)> + Clone {
        (0..).map(StmtId).zip(&self.stmts)
    }

    pub fn functions(&self) -> &[Function] {
        &self.functions
    }

    pub fn imports(&self) -> &[Import] {
        &self.imports
    }

    /// Every comment with its markers, in source order.
    pub fn comments(&self) -> &[Span] {
        &self.comments
    }

    /// What the game rejects, in source order.
    pub fn errors(&self) -> &[SyntaxError] {
        &self.errors
    }

    /// What the game compiles, but not as its layout suggests.
    pub fn warnings(&self) -> &[SyntaxError] {
        &self.warnings
    }

    /// Whether `offset` is in a line that needed error recovery, so that its nodes are unreliable.
    pub fn is_recovered(&self, offset: u32) -> bool {
        find_range(&self.recovered_ranges, offset).is_some()
    }

    /// The names that `//import NAME from "path"` comments bind. They are in no statement.
    pub fn comment_import_names(&self) -> &[Span] {
        &self.comment_import_names
    }

    /// The top level of the file.
    pub fn body(&self) -> Block {
        Block { start: 0, end: self.stmts.len() as u32 }
    }

    /// The direct children of `block`.
    #[inline]
    pub fn block(&self, block: Block) -> impl Iterator<Item = StmtId> + '_ {
        let within = move |index: u32| (index < block.end).then_some(StmtId(index));
        std::iter::successors(within(block.start), move |&id| within(self[id].next))
    }

    pub fn block_span(&self, block: Block) -> Span {
        let mut spans = self.block(block).map(|id| self[id].span);
        spans.next().map_or(Span::at(0), |first| first.to(spans.last().unwrap_or(first)))
    }

    #[inline]
    pub fn list(&self, list: ExprList) -> &[ExprId] {
        &self.lists[list.start as usize..][..list.len as usize]
    }

    #[inline]
    pub fn clauses(&self, clauses: Clauses) -> &[Clause] {
        &self.clauses[clauses.start as usize..][..clauses.len as usize]
    }

    /// Calls `visit` with each direct child of an expression of this `kind`.
    #[inline]
    pub fn visit_children(&self, kind: ExprKind, mut visit: impl FnMut(ExprId)) {
        match kind {
            ExprKind::List(items) | ExprKind::Map(items) => self.list(items).iter().copied().for_each(visit),
            ExprKind::Parenthesized(child)
            | ExprKind::Member { object: child, .. }
            | ExprKind::Unary { operand: child, .. } => visit(child),
            ExprKind::Index { object: left, index: right } | ExprKind::Binary { left, right, .. } => {
                [left, right].into_iter().for_each(visit)
            }
            ExprKind::Slice { object, bounds } => {
                [Some(object)].into_iter().chain(bounds.get()).flatten().for_each(visit)
            }
            ExprKind::Call { callee, arguments, .. } => {
                visit(callee);
                self.list(arguments).iter().copied().for_each(visit);
            }
            _ => {}
        }
    }

    /// Calls `visit` with each top-level expression of a statement of this `kind`.
    #[inline]
    pub fn visit_exprs(&self, kind: StmtKind, mut visit: impl FnMut(ExprId)) {
        match kind {
            StmtKind::Assign { target: left, value: right, .. }
            | StmtKind::For { variable: left, sequence: right, .. } => [left, right].into_iter().for_each(visit),
            StmtKind::Expr(child) | StmtKind::Return(Some(child)) | StmtKind::While { condition: child, .. } => {
                visit(child)
            }
            StmtKind::If { clauses, .. } => {
                self.clauses(clauses).iter().filter_map(|clause| clause.condition).for_each(visit)
            }
            _ => {}
        }
    }

    /// The expression inside any parentheses.
    #[inline]
    pub fn skip_parentheses(&self, mut id: ExprId) -> ExprId {
        while let ExprKind::Parenthesized(inner) = self[id].kind {
            id = inner;
        }
        id
    }

    /// The name of a member, or the whole of any other expression.
    #[inline]
    pub fn name_span(&self, id: ExprId) -> Span {
        let Expr { kind, span } = self[id];
        let length = match kind {
            ExprKind::Member { name_length: Some(length), .. } => length.get().into(),
            ExprKind::Member { .. } => {
                self.text(span).rsplit(|character| !is_name_character(character)).next().map_or(0, str::len)
            }
            _ => return span,
        };
        Span::new(span.end - length as u32, span.end)
    }

    /// The text between the quotes of the string literal `id`, with `""` left doubled.
    #[inline]
    pub fn string_literal(&self, id: ExprId) -> Option<&str> {
        let Expr { kind, span } = self[id];
        matches!(kind, ExprKind::String).then(|| self.text(Span::new(span.start + 1, span.end - 1)))
    }
}

/// The element of the sorted `ranges` that contains `offset` or ends at it.
pub(crate) fn find_range(ranges: &[Span], offset: u32) -> Option<Span> {
    let preceding = &ranges[..ranges.partition_point(|range| range.start <= offset)];
    preceding.last().copied().filter(|range| offset <= range.end)
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $node:ty),*) => {$(
        impl Index<$id> for Tree {
            type Output = $node;

            #[inline]
            fn index(&self, id: $id) -> &$node {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

index_by!(ExprId => exprs: Expr, StmtId => stmts: Stmt, FunctionId => functions: Function, ImportId => imports: Import);
