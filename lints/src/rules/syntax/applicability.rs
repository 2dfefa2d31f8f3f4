//! Decides the applicability of the parser's fixes, by checking their assumptions against the semantic model.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::temporaries;
use crate::rules::prelude::*;

/// The facts about one file that assumptions refer to. Each is computed on first use.
#[derive(Default)]
pub(crate) struct AssumptionChecker {
    variable_names: OnceCell<FxHashSet<Symbol>>,
    /// By expression: only the truth of its value matters.
    is_only_tested: OnceCell<Vec<bool>>,
    /// By expression: its value is 0 or 1.
    is_boolean: OnceCell<Vec<bool>>,
    temporary_suffix: OnceCell<String>,
    has_block_error: OnceCell<bool>,
}

impl AssumptionChecker {
    /// The fix of `error`. It is unsafe if an assumption may be false, and `None` if it would call a shadowed builtin.
    pub fn resolve_fix(&self, cx: &Context, error: &SyntaxError) -> Option<Fix> {
        if error.kind == SyntaxErrorKind::JumpOutsideLoop && self.has_block_error(cx) {
            return None;
        }
        let mut fix = error.fix.clone()?;
        for &assumption in &error.assumptions {
            let is_confirmed = match assumption {
                Assumption::UndefinedName(name) => !self.is_defined(cx, cx.tree.text(name)),
                Assumption::CompleteProgram => cx.is_program_complete(),
                Assumption::VisibleBuiltin(name) if self.is_defined(cx, name) => return None,
                Assumption::VisibleBuiltin(_) => true,
                Assumption::PureExpression(span) => find_expression(cx, span).is_some_and(|id| is_pure(cx, id)),
                Assumption::PureTarget(span) => self.evaluate_target_once(cx, span, &mut fix).is_some(),
                Assumption::ConstantDefault(id) => is_constant_default(cx, id),
                Assumption::BooleanOperation(id) => self.is_boolean_operation(cx, id),
                Assumption::BitwiseOperation(id) => self.is_bitwise_operation(cx, id),
            };
            if !is_confirmed {
                fix.applicability = Applicability::Unsafe;
            }
        }
        if error.kind == SyntaxErrorKind::UnbalancedBracket && may_lack_open_parenthesis(cx, error.span) {
            fix.applicability = Applicability::Unsafe;
        }
        Some(fix)
    }

    /// Whether the blocks of the file may be nested in another way than its author meant.
    fn has_block_error(&self, cx: &Context) -> bool {
        use SyntaxErrorKind::{MismatchedEnd, MissingEnd, StrayEnd};
        let is_block_error = |error: &SyntaxError| matches!(error.kind, MismatchedEnd | MissingEnd | StrayEnd);
        *self.has_block_error.get_or_init(|| cx.tree.errors().iter().any(is_block_error))
    }

    /// Whether `name` is a variable in any scope of the file, or a global in any file of the project.
    fn is_defined(&self, cx: &Context, name: &str) -> bool {
        let name = Symbol::from_name(name);
        let names =
            self.variable_names.get_or_init(|| cx.index.variables().map(|(_, variable)| variable.name).collect());
        names.contains(&name) || !cx.project.name_index().files_defining_global(name).is_empty()
    }

    /// Makes `fix`, which repeats the target at `span`, evaluate its impure operands once. `None` if that is impossible.
    fn evaluate_target_once(&self, cx: &Context, span: Span, fix: &mut Fix) -> Option<()> {
        let (object, index) = match cx.kind(find_expression(cx, span)?) {
            ExprKind::Name(_) => return Some(()),
            ExprKind::Member { object, .. } => (object, None),
            ExprKind::Index { object, index } => (object, Some(index)),
            _ => return None,
        };
        let impure_index = index.filter(|&index| !is_pure(cx, index));
        // The object is evaluated before the index, whose side effect may replace it.
        let is_variable = matches!(cx.kind(object), ExprKind::Name(_));
        let stored_object = (!is_pure(cx, object) || impure_index.is_some() && !is_variable).then_some(object);
        if stored_object.or(impure_index).is_some() {
            let is_taken = |name: &str| self.is_defined(cx, name) || cx.tree.source().contains(name);
            let suffix = self.temporary_suffix.get_or_init(|| temporaries::find_unused_suffix(is_taken));
            fix.edits = temporaries::store_operands(cx.tree, span, [stored_object, impure_index], suffix, &fix.edits)?;
        }
        Some(())
    }

    /// `and` and `or` return a number instead of an operand, and `or` skips its right operand only after a number.
    fn is_boolean_operation(&self, cx: &Context, id: ExprId) -> bool {
        let ExprKind::Binary { op, left, right } = cx.kind(id) else { return false };
        let keeps_value = self.is_only_tested(cx, id) || self.is_boolean(cx, id);
        keeps_value && (op == BinaryOp::And || self.is_boolean(cx, left) || is_pure(cx, right))
    }

    /// `&` and `|` may mean `and`, `or` or concatenation, and a shift may be a mistyped comparison or a stream operator.
    fn is_bitwise_operation(&self, cx: &Context, id: ExprId) -> bool {
        let ExprKind::Binary { op, left, right } = cx.kind(id) else { return false };
        let is_constant = |operand| syntax::is_number(cx.tree, operand);
        let is_number = |operand| {
            is_constant(operand) || cx.type_flags(operand).is(TypeFlags::NUMBER) && !self.is_boolean(cx, operand)
        };
        let is_unknown = |operand| {
            cx.type_flags(operand).is(TypeFlags::NUMBER | TypeFlags::UNKNOWN) && !self.is_boolean(cx, operand)
        };
        let is_mask = is_constant(right) && is_unknown(left) || is_constant(left) && is_unknown(right);
        match self.is_only_tested(cx, id) {
            true => is_mask && matches!(op, BinaryOp::BitAnd | BinaryOp::BitOr),
            false => is_mask || is_number(left) && is_number(right),
        }
    }

    fn is_only_tested(&self, cx: &Context, id: ExprId) -> bool {
        self.is_only_tested.get_or_init(|| find_tested_expressions(cx.tree))[id.0 as usize]
    }

    fn is_boolean(&self, cx: &Context, id: ExprId) -> bool {
        self.is_boolean.get_or_init(|| find_boolean_expressions(cx))[id.0 as usize]
    }
}

fn find_expression(cx: &Context, span: Span) -> Option<ExprId> {
    cx.iter_exprs_in(span).find(|(_, expr)| expr.span == span).map(|(id, _)| id)
}

/// Reading a name or a member calls it if it is a function, so one of unknown type is impure if any definition is one.
fn is_pure(cx: &Context, id: ExprId) -> bool {
    let may_have_effect = |(part, expr): (ExprId, &Expr)| match cx.model.resolution(part) {
        _ if !matches!(expr.kind, ExprKind::Name(_) | ExprKind::Member { .. }) => false,
        Resolution::Undefined => true,
        resolution if let Some(builtin) = resolution.as_builtin() => !builtin.tags.contains(Tags::PURE),
        _ => {
            let mut definitions = std::iter::once_with(|| cx.model.find_definitions(part)).flatten();
            !cx.type_flags(part).is_known()
                && definitions.any(|(file, name)| defines_function(cx.project.tree(file), name))
        }
    };
    cx.is_pure(id) && !cx.iter_exprs_in(cx.span(id)).any(may_have_effect)
}

/// Whether the `default` of a parameter has only literals, and all callers are known and pass no null for it.
fn is_constant_default(cx: &Context, default: ExprId) -> bool {
    let functions = cx.tree.functions();
    let id = FunctionId(functions.partition_point(|function| function.header.end < cx.span(default).end) as u32);
    let is_default = |parameter: &ghlint_parser::Parameter| parameter.default == Some(default);
    let index = functions.get(id.0 as usize).and_then(|function| function.parameters.iter().position(is_default));
    let is_constant =
        |operand| !matches!(cx.kind(operand), ExprKind::Name(_) | ExprKind::Error | ExprKind::Function(_));
    index.is_some_and(|index| !cx.model.parameter_type(id, index).flags().may_be(TypeFlags::NULL))
        && cx.model.iter_operands(default).all(is_constant)
        && cx.is_entry_program()
}

/// Whether the definition whose name is at `name` assigns a function literal or a function reference.
fn defines_function(tree: &Tree, name: Span) -> bool {
    let rest = tree.source()[name.end as usize..].trim_start_matches(['"', ']', ' ', '\t']);
    let value = rest.strip_prefix(['=', ':']).unwrap_or_default().trim_start();
    value.starts_with('@') || value.strip_prefix("function").is_some_and(|rest| !rest.starts_with(is_name_character))
}

/// Marks conditions, discarded values, operands of `not`, and the logical operands of all these.
fn find_tested_expressions(tree: &Tree) -> Vec<bool> {
    let mut is_tested = vec![false; tree.exprs().len()];
    for stmt in tree.stmts() {
        if matches!(stmt.kind, StmtKind::If { .. } | StmtKind::While { .. } | StmtKind::Expr(_)) {
            tree.visit_exprs(stmt.kind, |root| is_tested[root.0 as usize] = true);
        }
    }
    // Children precede their parents, so the reverse order is top-down.
    for (index, expr) in tree.exprs().iter().enumerate().rev() {
        let tests_children = match expr.kind {
            ExprKind::Unary { op, .. } => op == UnaryOp::Not,
            ExprKind::Binary { op, .. } => op.is_logical() && is_tested[index],
            ExprKind::Parenthesized(_) => is_tested[index],
            _ => false,
        };
        if tests_children {
            tree.visit_children(expr.kind, |child| is_tested[child.0 as usize] = true);
        }
    }
    is_tested
}

fn find_boolean_expressions(cx: &Context) -> Vec<bool> {
    let mut is_boolean: Vec<bool> = Vec::with_capacity(cx.tree.exprs().len());
    for (id, expr) in cx.tree.exprs_with_ids() {
        is_boolean.push(match expr.kind {
            ExprKind::Parenthesized(inner) => is_boolean[inner.0 as usize],
            ExprKind::Binary { op, left, right } if op.is_logical() => {
                is_boolean[left.0 as usize] && is_boolean[right.0 as usize]
            }
            ExprKind::Binary { op, .. } => op.is_comparison() || op == BinaryOp::Isa,
            ExprKind::Unary { op, .. } => op == UnaryOp::Not,
            _ => cx.type_flags(id).is(TypeFlags::BOOLEAN),
        });
    }
    is_boolean
}

/// Whether a name before `bracket` on its line may be a builtin joined to its argument, as in `print(typeofx))`.
fn may_lack_open_parenthesis(cx: &Context, bracket: Span) -> bool {
    const MAX_BUILTIN_LENGTH: usize = 32;
    let line_start = cx.tree.source()[..bracket.start as usize].rfind('\n').map_or(0, |offset| offset + 1);
    let is_builtin = |name: &str| !api::find_by_name(Symbol::from_name(name)).is_empty();
    let is_defined = |name: Symbol| {
        let index = cx.project.name_index();
        let scope = cx.index.scope_at(bracket.start);
        let mut scopes = [scope].into_iter().chain(cx.index.outer_scope(scope));
        cx.is_project_global(name)
            || !index.files_defining_member(name).is_empty()
            || scopes.any(|scope| cx.index.variable(scope, name).is_some())
    };
    syntax::split_identifiers(&cx.tree.source()[line_start..bracket.start as usize]).any(|name| {
        let mut prefixes = (3..name.len().min(MAX_BUILTIN_LENGTH)).filter_map(|length| name.get(..length));
        !is_builtin(name) && !is_defined(Symbol::from_name(name)) && prefixes.any(is_builtin)
    })
}
