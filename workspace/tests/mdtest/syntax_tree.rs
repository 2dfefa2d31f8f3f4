//! Prints a syntax tree with one line for each statement, and expressions as S-expressions.

use std::fmt::Write;

use ghlint_parser::{Block, ExprId, ExprKind, FunctionId, IfForm, ImportKind, StmtKind, Tree};

pub fn render_tree(tree: &Tree) -> String {
    let mut printer = TreePrinter { tree, output: String::new(), pending_functions: Vec::new() };
    printer.print_block(tree.body(), 0);
    printer.output
}

struct TreePrinter<'a> {
    tree: &'a Tree,
    output: String,
    /// The function literals in the current line, whose bodies follow it.
    pending_functions: Vec<FunctionId>,
}

impl TreePrinter<'_> {
    fn print_block(&mut self, block: Block, depth: usize) {
        for id in self.tree.block(block) {
            self.print_statement(self.tree[id].kind, depth);
        }
    }

    fn print_statement(&mut self, kind: StmtKind, depth: usize) {
        match kind {
            StmtKind::Assign { target, op: None, value } => self.print_line("Assign", &[target, value], depth),
            StmtKind::Assign { target, op: Some(operator), value } => {
                self.print_line(&format!("Assign {}=", operator.as_str()), &[target, value], depth);
            }
            StmtKind::Expr(value) => self.print_line("Expr", &[value], depth),
            StmtKind::Return(value) => self.print_line("Return", value.as_slice(), depth),
            StmtKind::Break => self.print_line("Break", &[], depth),
            StmtKind::Continue => self.print_line("Continue", &[], depth),
            StmtKind::If { clauses, form } => {
                for (index, clause) in self.tree.clauses(clauses).iter().enumerate() {
                    let label = match (index, clause.condition) {
                        (0, _) if form == IfForm::OneLine => "OneLineIf",
                        (0, _) => "If",
                        (_, Some(_)) => "ElseIf",
                        (_, None) => "Else",
                    };
                    self.print_line(label, clause.condition.as_slice(), depth);
                    self.print_block(clause.body, depth + 1);
                }
            }
            StmtKind::While { condition, body } => {
                self.print_line("While", &[condition], depth);
                self.print_block(body, depth + 1);
            }
            StmtKind::For { variable, sequence, body } => {
                self.print_line("For", &[variable, sequence], depth);
                self.print_block(body, depth + 1);
            }
            StmtKind::Import(id) => {
                let path = self.tree.text(self.tree[id].path);
                match self.tree[id].kind {
                    ImportKind::Module { name } => self.print_line(&format!("Import Module {path:?}"), &[name], depth),
                    kind => self.print_line(&format!("Import {kind:?} {path:?}"), &[], depth),
                }
            }
        }
    }

    fn print_line(&mut self, label: &str, expressions: &[ExprId], depth: usize) {
        let line = self.format_list(label, expressions);
        writeln!(self.output, "{}{line}", "  ".repeat(depth)).unwrap();
        for function in std::mem::take(&mut self.pending_functions) {
            self.print_block(self.tree[function].body, depth + 1);
        }
    }

    fn format_list(&mut self, label: &str, expressions: &[ExprId]) -> String {
        expressions.iter().fold(label.to_owned(), |list, &id| format!("{list} {}", self.format_expression(id)))
    }

    fn format_expression(&mut self, id: ExprId) -> String {
        let tree = self.tree;
        let (kind, text) = (tree[id].kind, tree.text(tree[id].span));
        let mut children = Vec::new();
        tree.visit_children(kind, |child| children.push(child));
        let label = match kind {
            ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number | ExprKind::String | ExprKind::Name(_) => {
                return text.replace('\n', "⏎");
            }
            ExprKind::List(_) => "List".to_owned(),
            ExprKind::Map(_) => "Map".to_owned(),
            ExprKind::Parenthesized(_) => "Parenthesized".to_owned(),
            ExprKind::Member { .. } => format!(".{}", tree.text(tree.name_span(id))),
            ExprKind::Index { .. } => "Index".to_owned(),
            ExprKind::Slice { bounds, .. } => {
                let [from, to] = bounds.get().map(|bound| if bound.is_some() { "_" } else { "" });
                format!("Slice[{from}:{to}]")
            }
            ExprKind::Call { parenthesized: true, .. } => "Call".to_owned(),
            ExprKind::Call { parenthesized: false, .. } => "CommandCall".to_owned(),
            ExprKind::Unary { op, .. } => format!("{op:?}"),
            ExprKind::Binary { op, .. } => op.as_str().to_owned(),
            ExprKind::Function(function) => {
                self.pending_functions.push(function);
                tree[function].parameters.iter().fold("Function".to_owned(), |label, parameter| {
                    let default = parameter.default.map(|default| format!("={}", self.format_expression(default)));
                    format!("{label} {}{}", tree.text(parameter.span), default.unwrap_or_default())
                })
            }
            ExprKind::Directive => format!("Directive {text}"),
            ExprKind::Error => format!("Error {text:?}"),
        };
        format!("({})", self.format_list(&label, &children))
    }
}
