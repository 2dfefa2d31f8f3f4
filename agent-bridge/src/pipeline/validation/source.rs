//! One version of a file as a flat list of statements, which does not depend on layout or comments.

use std::collections::BTreeSet;

use ghlint_parser::{Block, ExprId, ExprKind, FunctionId, Span, StmtId, StmtKind, TokenKind, Tree, tokenize};
use ghlint_semantic::{Callee, FileId, Resolution, syntax};
use ghlint_workspace::{LineIndex, Workspace};

use super::semantics::FileSemantics;
use crate::support::text::to_single_line;

/// The maps through which a variable can be accessed.
pub(super) const SCOPE_MAPS: [&str; 3] = ["globals", "locals", "outer"];

const MAX_QUOTE_LENGTH: usize = 160;

pub(super) struct Source<'a> {
    pub workspace: &'a Workspace,
    pub id: FileId,
    pub tree: &'a Tree,
    pub model: FileSemantics,
    pub lines: &'a LineIndex,
    /// In source order, parents first.
    pub statements: Vec<Statement<'a>>,
    /// The text of every token.
    pub words: BTreeSet<&'a str>,
    token_spans: Vec<Span>,
}

/// A simple statement, or the header of a loop, of a function or of one clause of an `if`.
pub(super) struct Statement<'a> {
    pub index: usize,
    /// The index of the first statement that is not nested in this one.
    pub end: usize,
    pub parent: Option<usize>,
    /// The statement that defines the innermost enclosing function.
    pub function: Option<usize>,
    /// The clauses of one `if` share this id.
    pub id: StmtId,
    pub kind: StmtKind,
    pub span: Span,
    pub tokens: Vec<&'a str>,
    pub condition: Option<ExprId>,
    /// All expressions, parents first.
    pub exprs: Vec<ExprId>,
    pub defined_function: Option<FunctionId>,
}

impl Statement<'_> {
    pub fn contains_offset(&self, offset: u32) -> bool {
        self.span.start <= offset && offset <= self.span.end
    }

    pub fn is_clause(&self) -> bool {
        matches!(self.kind, StmtKind::If { .. })
    }

    pub fn is_jump(&self) -> bool {
        matches!(self.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
    }
}

impl<'a> Source<'a> {
    pub fn new(workspace: &'a Workspace, id: FileId) -> Self {
        let (file, tree) = (workspace.file(id), workspace.file(id).tree());
        let tokens = tokenize(tree.source());
        let token_spans: Vec<_> = std::iter::zip(tokens.kinds, tokens.spans)
            .filter_map(|(kind, span)| (kind != TokenKind::Eol).then_some(span))
            .collect();
        let words = token_spans.iter().map(|&span| tree.text(span).trim()).collect();
        let (model, lines) = (FileSemantics::new(workspace, id), file.lines());
        let mut source = Self { workspace, id, tree, model, lines, statements: Vec::new(), words, token_spans };
        source.push_block(tree.body(), None);
        source
    }

    fn push_block(&mut self, block: Block, parent: Option<usize>) {
        let tree = self.tree;
        for id in tree.block(block) {
            let (stmt, mut roots) = (tree[id], Vec::new());
            if let StmtKind::If { clauses, .. } = stmt.kind {
                for clause in tree.clauses(clauses) {
                    self.push_statement(id, parent, Some(clause.header), Vec::from_iter(clause.condition), clause.body);
                }
            } else {
                tree.visit_exprs(stmt.kind, |expr| roots.push(expr));
                self.push_statement(id, parent, None, roots, Block { start: id.0 + 1, end: stmt.next });
            }
        }
    }

    fn push_statement(
        &mut self,
        id: StmtId,
        parent: Option<usize>,
        header: Option<Span>,
        roots: Vec<ExprId>,
        body: Block,
    ) {
        let (tree, index, kind) = (self.tree, self.statements.len(), self.tree[id].kind);
        let condition = roots.first().copied().filter(|_| matches!(kind, StmtKind::If { .. } | StmtKind::While { .. }));
        let exprs = list_descendants(tree, roots);
        let defined_function = exprs.iter().find_map(|&expr| match tree[expr].kind {
            ExprKind::Function(function) => Some(function),
            _ => None,
        });
        let has_body = defined_function.is_some() || matches!(kind, StmtKind::While { .. } | StmtKind::For { .. });
        let header_end = exprs.iter().map(|&expr| tree[expr].span.end).max().filter(|_| has_body);
        let span = header.unwrap_or(Span::new(tree[id].span.start, header_end.unwrap_or(tree[id].span.end)));
        let function = parent.and_then(|parent| self.get_scope_of_body(&self.statements[parent]));
        let tokens = self.list_tokens(span);
        let statement = Statement {
            index,
            end: index,
            parent,
            function,
            id,
            kind,
            span,
            tokens,
            condition,
            exprs,
            defined_function,
        };
        self.statements.push(statement);
        self.push_block(body, Some(index));
        self.statements[index].end = self.statements.len();
    }

    fn get_scope_of_body(&self, statement: &Statement) -> Option<usize> {
        statement.defined_function.map(|_| statement.index).or(statement.function)
    }

    pub fn get_token_spans(&self, span: Span) -> &[Span] {
        let tail = &self.token_spans[self.token_spans.partition_point(|token| token.end <= span.start)..];
        &tail[..tail.partition_point(|token| token.start < span.end)]
    }

    pub fn list_tokens(&self, span: Span) -> Vec<&'a str> {
        self.get_token_spans(span).iter().map(|&token| self.tree.text(token).trim()).collect()
    }

    pub fn list_expr_tokens(&self, expr: ExprId) -> Vec<&'a str> {
        self.list_tokens(self.tree[expr].span)
    }

    pub fn find_statement_at(&self, offset: u32) -> Option<&Statement<'a>> {
        let preceding = &self.statements[..self.statements.partition_point(|statement| statement.span.start <= offset)];
        preceding.last().filter(|statement| statement.contains_offset(offset))
    }

    /// Returns the statements that are nested in `statement` at any depth.
    pub fn get_body(&self, statement: &Statement) -> &[Statement<'a>] {
        &self.statements[statement.index + 1..statement.end]
    }

    /// Iterates over `statement` and its ancestors, innermost first.
    pub fn iter_ancestors<'s>(&'s self, statement: &'s Statement<'a>) -> impl Iterator<Item = &'s Statement<'a>> {
        std::iter::successors(Some(statement), |child| child.parent.map(|parent| &self.statements[parent]))
    }

    /// Returns the name of a variable, or the last name of a member access.
    pub fn get_name(&self, expr: ExprId) -> Option<&'a str> {
        match self.tree[expr].kind {
            ExprKind::Name(_) => Some(self.tree.text(self.tree[expr].span)),
            _ => syntax::as_member_access(self.tree, expr).map(|access| self.tree.text(access.span)),
        }
    }

    /// Returns the name that `statement` assigns, and the assigned value.
    pub fn get_assignment(&self, statement: &Statement) -> Option<(&'a str, ExprId)> {
        match statement.kind {
            StmtKind::Assign { target, value, .. } | StmtKind::For { variable: target, sequence: value, .. } => {
                Some((self.get_name(target)?, value))
            }
            _ => None,
        }
    }

    pub fn iter_parameter_names(&self, statement: &Statement) -> impl Iterator<Item = &'a str> + use<'a> {
        let tree = self.tree;
        let parameters = statement.defined_function.into_iter().flat_map(move |function| &tree[function].parameters);
        parameters.map(move |parameter| tree.text(parameter.span))
    }

    /// Returns the names in `statement` of variables and members that are not builtins.
    pub fn collect_user_names(&self, statement: &Statement) -> BTreeSet<&'a str> {
        let is_builtin = |&expr: &ExprId| {
            matches!(self.model.resolution(expr), Resolution::Builtin(_) | Resolution::AssumedBuiltin(_))
        };
        let names = statement.exprs.iter().filter(|expr| !is_builtin(expr)).filter_map(|&expr| self.get_name(expr));
        names.filter(|name| *name != "self" && !SCOPE_MAPS.contains(name)).collect()
    }

    /// Returns the names that `statement` reads, builtins included, and its literals other than 0 and 1.
    pub fn collect_operands(&self, statement: &Statement) -> BTreeSet<&'a str> {
        let is_subscript =
            |parent: ExprId, key| matches!(self.tree[parent].kind, ExprKind::Index { index, .. } if index == key);
        let get_operand = |&expr: &ExprId| match self.tree[expr].kind {
            _ if matches!(statement.kind, StmtKind::Assign { target, op: None, .. } if target == expr) => None,
            // The key of `map["key"]` is the name of that member.
            ExprKind::String if statement.exprs.iter().any(|&parent| is_subscript(parent, expr)) => None,
            ExprKind::String | ExprKind::Number => Some(self.tree.text(self.tree[expr].span)),
            _ => self.get_name(expr),
        };
        let operands = statement.exprs.iter().filter_map(get_operand);
        operands.filter(|text| !SCOPE_MAPS.contains(text) && !["0", "1"].contains(text)).collect()
    }

    /// Whether `name` is a parameter or a local variable of the function around `statement`.
    pub fn is_local(&self, statement: &Statement, name: &str) -> bool {
        let Some(function) = statement.function.map(|index| &self.statements[index]) else { return false };
        self.iter_parameter_names(function).any(|parameter| parameter == name)
            || self.get_body(function).iter().any(|inner| match inner.kind {
                StmtKind::Assign { target, .. } | StmtKind::For { variable: target, .. } => {
                    self.tree.text(self.tree[target].span) == name
                }
                _ => false,
            })
    }

    /// Returns the arguments if `statement` is a call of the global builtin `name`.
    pub fn get_builtin_arguments(&self, statement: &Statement, name: &str) -> Option<&'a [ExprId]> {
        let StmtKind::Expr(expr) = statement.kind else { return None };
        let (callee, arguments) = syntax::split_call(self.tree, expr);
        (self.tree.text(self.tree[callee].span) == name).then_some(arguments)
    }

    pub fn is_print(&self, statement: &Statement) -> bool {
        self.get_builtin_arguments(statement, "print").is_some()
    }

    /// Whether `statement` is a jump or a call of `exit`.
    pub fn is_terminator(&self, statement: &Statement) -> bool {
        statement.is_jump() || self.get_builtin_arguments(statement, "exit").is_some()
    }

    /// Whether `expr` consists of literals and operators only.
    pub fn is_constant(&self, expr: ExprId) -> bool {
        list_descendants(self.tree, vec![expr]).into_iter().all(|part| {
            !matches!(
                self.tree[part].kind,
                ExprKind::Name(_) | ExprKind::Function(_) | ExprKind::Directive | ExprKind::Error
            )
        })
    }

    /// Applies `query` to the definition of the user function that `expr` calls.
    pub fn query_callee<T>(&self, expr: ExprId, query: impl FnOnce(&Source, &Statement) -> T) -> Option<T> {
        let Some(Callee::Function(file, function)) = self.model.callee(expr) else { return None };
        let other_file = (file != self.id).then(|| Source::new(self.workspace, file));
        let source = other_file.as_ref().unwrap_or(self);
        let definition = source.statements.iter().find(|statement| statement.defined_function == Some(function))?;
        Some(query(source, definition))
    }

    /// Formats the code at `span` for a message, with passwords redacted.
    pub fn quote_code(&self, span: Span) -> String {
        let text = self.workspace.redact_source(self.id);
        format!("`{}`", to_single_line(&text[span.range()], MAX_QUOTE_LENGTH))
    }

    /// Formats the location and the code of `statement` for a message.
    pub fn describe_statement(&self, statement: &Statement) -> String {
        let line = self.lines.line_at(statement.span.start) + 1;
        format!("{}:{line}: {}", self.workspace.name(self.id), self.quote_code(statement.span))
    }
}

/// Returns `roots` and all expressions in them, parents first.
pub(super) fn list_descendants(tree: &Tree, roots: Vec<ExprId>) -> Vec<ExprId> {
    let (mut exprs, mut index) = (roots, 0);
    while let Some(&expr) = exprs.get(index) {
        tree.visit_children(tree[expr].kind, |child| exprs.push(child));
        index += 1;
    }
    exprs
}
