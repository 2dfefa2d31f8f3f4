use ghlint_semantic::{Argument, DocComment, FileId};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "doc-type-mismatch",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "An argument or a result that contradicts the type in the function's doc comment.",
    explanation: "The value can never have the type that `@param {T} name` or `@return {T}` states, so the code or the \
        comment is wrong. Null fits every type. It is a warning where one kind of game object is passed for another, \
        and otherwise a note, since comments are often loose about strings, numbers and maps.",
    invalid_example: "// @param {computer} pc\nshow = function(pc)\n    print(pc)\nend function\nshow(get_shell)\n",
    valid_example: "// @param {computer} pc\nshow = function(pc)\n    print(pc)\nend function\nshow(get_shell.host_computer)\n",
    checks: &[Check::Expr(OnExpr::UserFunctionCall, check_arguments), Check::Stmt(OnStmt::Return, check_result)],
};

fn find_comment<'a>(cx: &Context<'a>, file: FileId, function: FunctionId) -> Option<DocComment<'a>> {
    DocComment::find_for_function(cx.project.tree(file), cx.project.semantic_index(file), function)
}

fn check_arguments(cx: &mut Context, call: ExprId) {
    let Some(Callee::Function(file, function)) = cx.model.callee(call) else { return };
    let Some(comment) = find_comment(cx, file, function) else { return };
    let (model, tree) = (cx.model, cx.project.tree(file));
    for (index, argument) in model.iter_arguments(call, file, function) {
        let span = tree[function].parameters[index].span;
        if let (Argument::Positional(argument), Some(annotation)) = (argument, comment.parameter_type(tree.text(span)))
        {
            report_mismatch(cx, argument, annotation, &format!("`{}`", tree.text(span)), (file, span));
        }
    }
}

fn check_result(cx: &mut Context, statement: StmtId) {
    if let StmtKind::Return(Some(value)) = cx.tree[statement].kind
        && cx.index.has_tags
        && let Some(function) = cx.scope(value).function()
        && let Some(annotation) = find_comment(cx, cx.file, function).and_then(|comment| comment.return_type())
    {
        report_mismatch(cx, value, annotation, "the result", (cx.file, cx.tree[function].header));
    }
}

fn report_mismatch(cx: &mut Context, value: ExprId, annotation: &str, subject: &str, (file, span): (FileId, Span)) {
    let element = DocComment::parse_element_type(annotation).filter(|_| matches!(cx.kind(value), ExprKind::List(_)));
    let ty = cx.model.type_of(value);
    let actual = if element.is_some() { cx.model.element_type(ty) } else { ty }.flags() - TypeFlags::NULL;
    let documented = element.unwrap_or_else(|| DocComment::parse_type(annotation)).widen_literals();
    let is_map_for_object =
        (actual | documented).contains(TypeFlags::MAP) && (actual | documented).intersects(TypeFlags::GAME_OBJECT);
    if documented.is_known() && !actual.may_be(documented) && !is_map_for_object && !cx.model.is_parameter_read(value) {
        let message = format!(
            "{subject} is documented as `{}`, and this {} {}",
            text::truncate_code(annotation),
            if element.is_some() { "contains" } else { "is" },
            actual.display_with_article()
        );
        let are_objects = (actual | documented).is(TypeFlags::GAME_OBJECT | TypeFlags::ERROR_STRING | TypeFlags::NULL);
        cx.report_at(value, message)
            .add_related(file, span, "documented above this")
            .downgrade_to_note_if(!are_objects);
    }
}
