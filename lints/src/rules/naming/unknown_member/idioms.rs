//! Rewrites a call of a method that the game lacks as the expression that replaces it.

use super::advice::get_arguments;
use crate::rules::naming::candidates;
use crate::rules::prelude::*;

/// The replacements of the API table, each with its code. `$r` is the receiver, and `$0` and `$1` are the arguments.
const TEMPLATES: &[(&str, &str)] = &[
    ("s.indexOf(x) == 0", "$r.indexOf($0) == 0"),
    ("s[-x.len:] == x", "$r[-$0.len:] == $0"),
    ("v.indexOf(x) != null", "$r.indexOf($0) != null"),
    ("v.len == 0", "$r.len == 0"),
    ("File(path) != null", "$r.File($0) != null"),
    ("not is_closed", "not $r.is_closed"),
    ("not is_folder", "not $r.is_folder"),
    ("s[i]", "$r[$0]"),
    ("s[i].code", "$r[$0].code"),
    ("v[0]", "$r[0]"),
    ("v[-1]", "$r[-1]"),
    ("v[:]", "$r[:]"),
    ("v[from:to], or the global slice", "$r[$0:$1]"),
    ("v[from:to], or the global slice", "$r[$0:]"),
    ("split(char(10))", "$r.split(char(10))"),
    ("insert(0, x)", "$r.insert(0, $0)"),
    ("the list's join, with the separator as argument", "$0.join($r)"),
];

/// The fix for the member `id`, if `unavailable` has a replacement that is more than a name.
pub(super) fn build_idiom_fix(cx: &Context, id: ExprId, unavailable: &api::UnavailableName) -> Option<Fix> {
    let ExprKind::Member { object, .. } = cx.kind(id) else { return None };
    let call = cx.parent_expr(id).filter(|&call| syntax::split_call(cx.tree, call).0 == id).unwrap_or(id);
    let arguments = get_arguments(cx, id);
    let (span, code) = match unavailable.replacement {
        "shell.launch" => (cx.span(object), find_shell(cx, object)?.to_owned()),
        "router.port_info(port)" if arguments.is_empty() => {
            let router = candidates::find_game_object(cx, id, TypeFlags::ROUTER)?;
            (cx.span(call), format!("{router}.port_info({})", cx.text(object)))
        }
        replacement => {
            let count_arguments =
                |template: &str| ["$0", "$1"].iter().filter(|&&placeholder| template.contains(placeholder)).count();
            let (_, template) = (TEMPLATES.iter())
                .find(|&&(text, template)| text == replacement && count_arguments(template) == arguments.len())?;
            (cx.span(call), fill_template(cx, template, call, object, arguments)?)
        }
    };
    Some(Fix::new(Applicability::Unsafe, format!("Replace `{}`", unavailable.name), [Edit::replace(span, code)]))
}

/// The code for the shell whose `host_computer` is `computer`, if it still returns that shell.
fn find_shell<'a>(cx: &Context<'a>, computer: ExprId) -> Option<&'a str> {
    let source = cx.resolve_constant(cx.model.use_def.resolve_alias(cx.tree, computer));
    let shell = cx.receiver(cx.as_call_to(source, "host_computer")?)?;
    let is_local_shell = cx.as_call_to(shell, "get_shell").is_some_and(|call| call.arguments.is_empty());
    let is_constant = cx.model.same_file_variable(shell).is_some_and(|(_, variable)| {
        variable.definitions.len() == 1
            && (cx.scope(shell) == cx.scope(computer) || cx.index.variable(cx.scope(computer), variable.name).is_none())
    });
    (is_local_shell || is_constant || source == computer).then(|| cx.text(shell))
}

/// `template` with its holes filled, in parentheses where the parent of `call` needs them.
fn fill_template(cx: &Context, template: &str, call: ExprId, receiver: ExprId, arguments: &[ExprId]) -> Option<String> {
    let is_operation = template.contains("= ") || template.starts_with("not ");
    let is_repeated = template.matches("$0").count() > 1;
    if is_operation && cx.is_expression_statement(call)
        || is_repeated && !cx.is_pure(arguments[0])
        || template.starts_with("$0") && !cx.type_flags(arguments[0]).may_be(TypeFlags::LIST)
    {
        return None;
    }
    let mut parts = template.split('$');
    let mut code = parts.next()?.to_owned();
    for part in parts {
        let (placeholder, rest) = part.split_at(1);
        let operand = placeholder.parse().map_or(receiver, |index: usize| arguments[index]);
        match cx.kind(operand) {
            ExprKind::Binary { .. } | ExprKind::Unary { .. } if rest.starts_with('.') => {
                code += &format!("({})", cx.text(operand));
            }
            _ => code += cx.text(operand),
        }
        code += rest;
    }
    let binds_tighter = match cx.model.parent(call) {
        Parent::Expr(parent) => match cx.kind(parent) {
            ExprKind::Binary { op, .. } => !op.is_logical(),
            ExprKind::Unary { op: UnaryOp::Not, .. } => template.starts_with("not "),
            kind => !matches!(
                kind,
                ExprKind::Parenthesized(_) | ExprKind::Call { .. } | ExprKind::List(_) | ExprKind::Map(_)
            ),
        },
        _ => false,
    };
    Some(if is_operation && binds_tighter { format!("({code})") } else { code })
}
