//! Builds the statements of the tree from flat statements, with an explicit stack.

use ghlint_lexer::Span;

use crate::builder::{BlockKind, FlatStatement, FlatStatementKind, StatementForm};
use crate::source::{Applicability, Edit, text};
use crate::syntax::{
    Block, Clause, Clauses, ExprId, ExprKind, FunctionId, IfForm, MAX_NESTING, Stmt, StmtKind, SyntaxError,
    SyntaxErrorKind, TooDeep, Tree, UnaryOp,
};

struct OpenBlock {
    block: BlockKind,
    start: u32,
    function: Option<FunctionId>,
    stmt: usize,
    /// The index of its first clause in `BlockNester::clauses`.
    first_clause: usize,
}

struct BlockNester<'a> {
    tree: &'a mut Tree,
    open: Vec<OpenBlock>,
    clauses: Vec<Clause>,
    /// Every end and `else` so far has matched its block, and no statement lacked a separator.
    is_balanced: bool,
}

/// The fast path for a file that needs no block recovery. Returns false, with `tree` unchanged, for any other file.
pub(crate) fn try_nest_balanced_blocks(tree: &mut Tree, statements: &[FlatStatement], source: &str) -> bool {
    let errors = tree.errors.len();
    let is_balanced = nest_blocks(tree, statements, source).unwrap_or(false);
    if !is_balanced {
        tree.stmts.clear();
        tree.clauses.clear();
        tree.errors.truncate(errors);
        tree.functions
            .iter_mut()
            .for_each(|function| (function.span, function.body) = (function.header, Block::default()));
    }
    is_balanced
}

/// Builds the statements of `tree`. Unmatched ends are skipped, and unclosed blocks end with the file. Returns true if
/// there were none of either.
pub(crate) fn nest_blocks(tree: &mut Tree, statements: &[FlatStatement], source: &str) -> Result<bool, TooDeep> {
    tree.stmts.reserve(statements.len());
    let mut nester = BlockNester { tree, open: Vec::new(), clauses: Vec::new(), is_balanced: true };
    let too_deep = statements.iter().find(|&&statement| {
        nester.add_statement(statement, source);
        nester.open.len() > MAX_NESTING as usize
    });
    let result =
        too_deep.map_or(Ok(nester.is_balanced && nester.open.is_empty()), |statement| Err(TooDeep(statement.span)));
    while !nester.open.is_empty() {
        nester.close_block(statements.last().map_or(0, |last| last.span.end));
    }

    result
}

impl BlockNester<'_> {
    fn add_statement(&mut self, statement: FlatStatement, source: &str) {
        self.is_balanced &= statement.form != StatementForm::MissingSeparator;
        let kind = match statement.kind {
            FlatStatementKind::End(block) => {
                self.is_balanced &= self.open.last().is_some_and(|open| Some(open.block) == block);
                return self.close_block(statement.span.end);
            }
            FlatStatementKind::ElseIf(condition) => return self.add_clause(statement.span, Some(condition)),
            FlatStatementKind::Else => return self.add_clause(statement.span, None),
            FlatStatementKind::Simple(kind) => kind,
            FlatStatementKind::While(condition) => StmtKind::While { condition, body: Block::default() },
            FlatStatementKind::For(variable, sequence) => StmtKind::For { variable, sequence, body: Block::default() },
            FlatStatementKind::If(_) => {
                let form = if statement.form == StatementForm::OneLine { IfForm::OneLine } else { IfForm::Block };
                StmtKind::If { clauses: Clauses { start: 0, len: 0 }, form }
            }
        };
        let stmt = self.tree.stmts.len();
        self.tree.stmts.push(Stmt { kind, span: statement.span, next: stmt as u32 + 1 });
        if let Some(block) = statement.opened_block() {
            self.open.push(OpenBlock {
                block,
                start: statement.span.start,
                function: statement.function,
                stmt,
                first_clause: self.clauses.len(),
            });
        }
        match statement.kind {
            FlatStatementKind::If(condition) => self.start_clause(statement.span, Some(condition)),
            FlatStatementKind::Simple(StmtKind::Break | StmtKind::Continue) => {
                self.check_loop_control(statement.span, source)
            }
            FlatStatementKind::For(_, sequence) if self.is_null(sequence) => {
                self.tree.errors.push(SyntaxError::new(
                    SyntaxErrorKind::InvalidSyntax,
                    self.tree[sequence].span,
                    "a loop cannot iterate over `null`",
                ));
            }
            _ => {}
        }
    }

    fn is_null(&self, mut id: ExprId) -> bool {
        while let ExprKind::Parenthesized(inner) | ExprKind::Unary { op: UnaryOp::Reference, operand: inner } =
            self.tree[id].kind
        {
            id = inner;
        }
        self.tree[id].kind == ExprKind::Null
    }

    fn next_stmt_index(&self) -> u32 {
        self.tree.stmts.len() as u32
    }

    fn start_clause(&mut self, header: Span, condition: Option<ExprId>) {
        self.clauses.push(Clause {
            header,
            condition,
            body: Block { start: self.next_stmt_index(), end: self.next_stmt_index() },
        });
    }

    fn end_clause(&mut self) {
        let end = self.next_stmt_index();
        if let Some(clause) = self.clauses.last_mut() {
            clause.body.end = end;
        }
    }

    fn add_clause(&mut self, header: Span, condition: Option<ExprId>) {
        let is_open = self.open.last().is_some_and(|open| open.block == BlockKind::If);
        if is_open && self.clauses.last().is_some_and(|clause| clause.condition.is_some()) {
            self.end_clause();
            return self.start_clause(header, condition);
        }
        self.is_balanced = false;
        if let Some(condition) = condition {
            self.tree.stmts.push(Stmt {
                kind: StmtKind::Expr(condition),
                span: header,
                next: self.next_stmt_index() + 1,
            });
        }
    }

    fn close_block(&mut self, end: u32) {
        let Some(OpenBlock { block, start, function, stmt, first_clause }) = self.open.pop() else { return };
        let inner = Block { start: stmt as u32 + 1, end: self.next_stmt_index() };
        if block == BlockKind::If {
            self.end_clause();
        }
        let tree = &mut *self.tree;
        let stmt = &mut tree.stmts[stmt];
        (stmt.next, stmt.span.end) = (inner.end, end.max(stmt.span.end));
        match &mut stmt.kind {
            StmtKind::While { body, .. } | StmtKind::For { body, .. } => *body = inner,
            StmtKind::If { clauses, .. } => {
                *clauses =
                    Clauses { start: tree.clauses.len() as u32, len: (self.clauses.len() - first_clause) as u32 };
                tree.clauses.extend(self.clauses.drain(first_clause..));
            }
            _ => {
                let Some(id) = function else { return };
                // Earlier literals of the same statement are an error, and get empty bodies.
                let functions = tree.functions[..=id.0 as usize].iter_mut().rev();
                for (position, function) in functions.take_while(|function| function.header.start >= start).enumerate()
                {
                    function.body = if position == 0 { inner } else { Block { start: inner.start, end: inner.start } };
                }
                tree.functions[id.0 as usize].span.end = stmt.span.end;
            }
        }
    }

    fn check_loop_control(&mut self, span: Span, source: &str) {
        let mut enclosing = self.open.iter().rev().map(|open| open.block).filter(|&block| block != BlockKind::If);
        // A loop whose header could not be parsed may enclose it.
        let may_be_in_loop = || {
            self.tree.recovered_ranges.first().is_some_and(|line| line.start < span.start)
                && self.open.last().is_none_or(|open| open.block == BlockKind::If)
        };
        if enclosing.next().is_none_or(|block| block == BlockKind::Function) && !may_be_in_loop() {
            let requirement = if enclosing.any(|block| block != BlockKind::Function) {
                "a loop in the same function"
            } else {
                "a loop around it"
            };
            let keyword = &source[span.range()];
            let error =
                SyntaxError::new(SyntaxErrorKind::JumpOutsideLoop, span, format!("`{keyword}` needs {requirement}"));
            let is_in_function = self.open.iter().any(|open| open.block == BlockKind::Function);
            let replacement = if is_in_function { Some("return") } else { (keyword == "break").then_some("exit") };
            // Both would take a following `else` or `end if` for a value.
            let is_last = !source[span.end as usize..].trim_start_matches(text::INLINE_WHITESPACE).starts_with('e');
            self.tree.errors.push(match replacement.filter(|_| is_last) {
                Some(word) => {
                    error.with_fix(Applicability::Unsafe, format!("Write `{word}`"), [Edit::replace(span, word)])
                }
                None => error,
            });
        }
    }
}
