//! Evaluates conditions from literals and from given values.

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtKind, UnaryOp};
use ghlint_semantic::syntax;

use super::source::Source;

/// Bounds the recursion through long operator chains and variables.
const MAX_DEPTH: u32 = 32;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Value<'a> {
    Null,
    Number(f64),
    String(&'a str),
    /// A list or a map with this number of elements.
    Collection(usize),
}

impl Value<'_> {
    fn from_bool(value: bool) -> Self {
        Self::Number(f64::from(value))
    }

    fn is_truthy(self) -> bool {
        ![Self::Null, Self::Number(0.0), Self::String(""), Self::Collection(0)].contains(&self)
    }
}

pub(super) struct Evaluator<'s, 'a> {
    pub source: &'s Source<'a>,
    /// Returns the value of a variable, a member or a call, if it is known.
    pub get_value: &'s dyn Fn(ExprId) -> Option<Value<'a>>,
}

impl<'a> Evaluator<'_, 'a> {
    /// Returns whether `expr` is truthy, or `None` if that is unknown.
    pub fn evaluate_truth(&self, expr: ExprId) -> Option<bool> {
        self.evaluate(expr, 0).map(Value::is_truthy)
    }

    fn evaluate(&self, expr: ExprId, depth: u32) -> Option<Value<'a>> {
        let tree = self.source.tree;
        let evaluate_child = |child| (depth < MAX_DEPTH).then(|| self.evaluate(child, depth + 1))?;
        let get_length = |collection| match evaluate_child(collection)? {
            Value::Collection(length) => Some(Value::Number(length as f64)),
            _ => None,
        };
        match tree[expr].kind {
            ExprKind::Null => Some(Value::Null),
            ExprKind::Bool(value) => Some(Value::from_bool(value)),
            _ if let Some(number) = syntax::as_number(tree, expr) => Some(Value::Number(number)),
            ExprKind::String => tree.string_literal(expr).map(Value::String),
            ExprKind::List(items) | ExprKind::Map(items) => Some(Value::Collection(tree.list(items).len())),
            ExprKind::Parenthesized(inner) => evaluate_child(inner),
            ExprKind::Unary { op: UnaryOp::Not, operand } => {
                Some(Value::from_bool(!evaluate_child(operand)?.is_truthy()))
            }
            ExprKind::Binary { op, left, right } => {
                let values = (evaluate_child(left), evaluate_child(right));
                apply_operator(op, values).or_else(|| self.evaluate_contradiction(op, left, right))
            }
            ExprKind::Member { object, .. } if self.source.get_name(expr) == Some("len") => get_length(object),
            ExprKind::Call { callee, arguments, .. } => match (self.source.get_name(callee)?, tree.list(arguments)) {
                ("len", []) => evaluate_child(callee),
                ("len", &[collection]) => get_length(collection),
                _ => (self.get_value)(expr),
            },
            _ => (self.get_value)(expr),
        }
    }

    /// Evaluates `x != x` and `x and not x`.
    fn evaluate_contradiction(&self, op: BinaryOp, left: ExprId, right: ExprId) -> Option<Value<'a>> {
        let (left, right) = (self.source.list_expr_tokens(left), self.source.list_expr_tokens(right));
        let negates = |a: &[&str], b: &[&str]| a.strip_prefix(&["not"]) == Some(b);
        let is_contradiction = match op {
            BinaryOp::NotEqual | BinaryOp::Less | BinaryOp::Greater => left == right && !left.contains(&"rnd"),
            BinaryOp::And => negates(&left, &right) || negates(&right, &left),
            _ => false,
        };
        is_contradiction.then_some(Value::from_bool(false))
    }
}

fn apply_operator<'a>(op: BinaryOp, values: (Option<Value<'a>>, Option<Value<'a>>)) -> Option<Value<'a>> {
    if op.is_logical() {
        let (truths, decisive) = ([values.0, values.1].map(|value| value.map(Value::is_truthy)), op == BinaryOp::Or);
        let is_decided = truths.contains(&Some(decisive));
        return (is_decided || !truths.contains(&None)).then_some(Value::from_bool(is_decided == decisive));
    }
    Some(match (op, values.0?, values.1?) {
        (_, Value::Collection(1..), Value::Collection(1..)) => return None,
        (BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
            Value::from_bool((left == right) == (op == BinaryOp::Equal))
        }
        (_, Value::Null, _) if op.is_ordering() => Value::Null,
        (_, Value::Number(left), Value::Number(right)) => match op {
            BinaryOp::Less => Value::from_bool(left < right),
            BinaryOp::LessOrEqual => Value::from_bool(left <= right),
            BinaryOp::Greater => Value::from_bool(left > right),
            BinaryOp::GreaterOrEqual => Value::from_bool(left >= right),
            BinaryOp::Add => Value::Number(left + right),
            BinaryOp::Subtract => Value::Number(left - right),
            BinaryOp::Multiply => Value::Number(left * right),
            _ => return None,
        },
        _ => return None,
    })
}

/// Returns the value of the variable or member `name`, if every assignment in the project stores the same scalar.
pub(super) fn find_constant_value<'a>(source: &Source<'a>, name: &str) -> Option<Value<'a>> {
    let evaluator = Evaluator { source, get_value: &|_| None };
    let mut values = Vec::new();
    for id in source.workspace.sources() {
        let tree = source.workspace.file(id).tree();
        let is_name = |expr| {
            let span = syntax::as_member_access(tree, expr).map_or(tree[expr].span, |access| access.span);
            tree.string_literal(expr).unwrap_or(tree.text(span)) == name
        };
        let evaluate = |value| (id == source.id).then(|| evaluator.evaluate(value, 0))?;
        for stmt in tree.stmts() {
            match stmt.kind {
                StmtKind::Assign { target, op: None, value } if is_name(target) => values.push(evaluate(value)?),
                StmtKind::Assign { target, .. } | StmtKind::For { variable: target, .. } if is_name(target) => {
                    return None;
                }
                _ => {}
            }
        }
        for expr in tree.exprs() {
            let ExprKind::Map(items) = expr.kind else { continue };
            for [_, value] in tree.list(items).as_chunks().0.iter().filter(|[key, _]| is_name(*key)) {
                values.push(evaluate(*value)?);
            }
        }
        if tree
            .functions()
            .iter()
            .flat_map(|function| &function.parameters)
            .any(|parameter| tree.text(parameter.span) == name)
        {
            return None;
        }
    }
    let first = *values.first()?;
    (!matches!(first, Value::Collection(_)) && values.iter().all(|value| *value == first)).then_some(first)
}
