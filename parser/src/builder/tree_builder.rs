//! Appends nodes to a tree. Every arena stays in source order, so that truncating it undoes a line.

use ghlint_lexer::Span;

use super::flat_statement::{FlatStatement, FlatStatementKind, Separator, StatementForm};
use super::unsupported::UnsupportedSyntax;
use crate::source::text;
use crate::syntax::{Block, Expr, ExprId, ExprKind, Function, FunctionId, Parameter, StmtKind, Tree};

/// A tree under construction, with the state that only the parser's passes need.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    /// Has no source text and no statements until the last pass.
    pub tree: Tree,
    pub statements: Vec<FlatStatement>,
    pub unsupported: Vec<UnsupportedSyntax>,
    /// The index in `statements` of the current line's first statement.
    pub line_start: usize,
    /// The function literal of the statement that is being parsed.
    function: Option<FunctionId>,
}

/// The lengths of the builder's arenas before a line.
#[derive(Clone, Copy, Default)]
pub(crate) struct Checkpoint {
    expr_count: usize,
    list_count: usize,
    function_count: usize,
    import_count: usize,
    unsupported_count: usize,
}

impl TreeBuilder {
    pub fn begin_line(&mut self) -> Checkpoint {
        self.line_start = self.statements.len();
        let Tree { exprs, lists, functions, imports, .. } = &self.tree;
        Checkpoint {
            expr_count: exprs.len(),
            list_count: lists.len(),
            function_count: functions.len(),
            import_count: imports.len(),
            unsupported_count: self.unsupported.len(),
        }
    }

    /// Removes the nodes of the current line, which started at `checkpoint`.
    pub fn rewind(&mut self, checkpoint: Checkpoint) {
        self.tree.exprs.truncate(checkpoint.expr_count);
        self.tree.lists.truncate(checkpoint.list_count);
        self.tree.functions.truncate(checkpoint.function_count);
        self.tree.imports.truncate(checkpoint.import_count);
        self.unsupported.truncate(checkpoint.unsupported_count);
        self.statements.truncate(self.line_start);
        self.function = None;
    }

    /// Removes the statement at `index` and everything after it, including errors.
    pub fn truncate_from(&mut self, index: usize) {
        let start = self.statements[index].span.start;
        self.tree.exprs.truncate(self.tree.exprs.partition_point(|expr| expr.span.start < start));
        let tree = &mut self.tree;
        self.statements.truncate(index);
        tree.functions.truncate(tree.functions.partition_point(|function| function.header.start < start));
        tree.imports.truncate(tree.imports.partition_point(|import| import.span.start < start));
        tree.recovered_ranges.truncate(tree.recovered_ranges.partition_point(|line| line.start < start));
        while tree.errors.pop_if(|error| error.span.start >= start).is_some() {}
        while self.unsupported.pop_if(|syntax| syntax.is_at_or_after(start, tree.exprs.len())).is_some() {}
        self.begin_line();
    }

    #[inline(always)]
    pub fn push_expr(&mut self, kind: ExprKind, span: Span) -> ExprId {
        let id = ExprId(self.tree.exprs.len() as u32);
        self.tree.exprs.push(Expr { kind, span });
        id
    }

    #[inline(always)]
    pub fn push_statement(&mut self, source: &str, kind: FlatStatementKind, span: Span) {
        let (separator, line_start) = match self.statements.last() {
            Some(previous) if self.statements.len() > self.line_start => {
                match text::find_indentation(source, span.start) {
                    Some(_) => (Separator::LineBreak, span.start),
                    None => (Separator::Absent, previous.line_start),
                }
            }
            Some(previous) if !has_line_break_between(source, previous.span.end, span.start) => {
                (Separator::Semicolon, previous.line_start)
            }
            _ => (Separator::LineBreak, span.start),
        };
        let mut statement = FlatStatement {
            kind,
            span,
            function: self.function.take(),
            line_start,
            separator,
            form: StatementForm::Regular,
        };
        if statement.function.is_some() && !matches!(kind, FlatStatementKind::Simple(_)) {
            // A function literal in a header gets its own statement, which contains its body.
            self.statements.push(FlatStatement { function: None, ..statement });
            (statement.span, statement.separator) = (Span::at(span.end), Separator::Semicolon);
            statement.kind = FlatStatementKind::Simple(StmtKind::Expr(self.push_expr(ExprKind::Error, statement.span)));
        }
        self.statements.push(statement);
    }

    /// `parameters` is `None` if the parameter list could not be parsed.
    pub fn push_function(&mut self, header: Span, parameters: Option<Vec<Parameter>>) -> ExprId {
        let (parameters_known, parameters) = (parameters.is_some(), parameters.unwrap_or_default());
        let functions = &mut self.tree.functions;
        functions.push(Function { header, span: header, parameters, parameters_known, body: Block::default() });
        let id = FunctionId(functions.len() as u32 - 1);
        if self.function.replace(id).is_some() {
            self.unsupported.push(UnsupportedSyntax::SecondFunction(header));
        }
        self.push_expr(ExprKind::Function(id), header)
    }
}

fn has_line_break_between(source: &str, previous_end: u32, start: u32) -> bool {
    let gap = Span::new(previous_end.min(start), start);
    text::has_line_break(&source[gap.range()]) || text::find_indentation(source, start).is_some()
}
