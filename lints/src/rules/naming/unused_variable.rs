use crate::rules::prelude::*;
use ghlint_semantic::{Definition, DefinitionKind, Variable, spelling};

pub static RULE: Rule = Rule {
    name: "unused-variable",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A variable that is assigned and never read.",
    explanation: "It may be left over, or misspelled where it is read. A global counts only in a file that is \
        evidently an entry file. Start the name with `_` to keep it.",
    invalid_example: "show = function\n    width = 8\n    print(\"ports\")\nend function\nshow\n",
    valid_example: "show = function\n    print(\"ports\")\nend function\nshow\n",
    checks: &[Check::File(|cx| report_unused(cx, false))],
};

/// A removal is not offered if more files or undefined names than this would have to be searched.
const MAX_SEARCH_COUNT: usize = 256;

/// Reports the unused functions if `should_report_functions`, else all other unused variables.
pub(super) fn report_unused(cx: &mut Context, should_report_functions: bool) {
    for (id, variable) in cx.index.variables().filter(|&(id, _)| cx.model.usage(id).read_count == 0) {
        let name = cx.tree.text(variable.span());
        let DefinitionKind::Value(value) = variable.definitions[0].kind else { continue };
        if matches!(cx.kind(value), ExprKind::Function(_)) != should_report_functions
            || name.starts_with('_')
            || variable.name == names::SELF
            || cx.index[variable.scope].has_escaped
            || cx.index.appears_in_unparsed_code(variable.name)
        {
            continue;
        }
        let program = &cx.model.program;
        let is_unused = match variable.scope {
            ScopeId::GLOBAL => {
                cx.is_entry_file()
                    && cx.is_program_complete()
                    && !program.exposes_globals
                    && api::find_global(variable.name).is_none()
                    && program
                        .files()
                        .iter()
                        .all(|&file| file == cx.file || !cx.project.mentions_name(file, variable.name))
            }
            _ => super::lost_global_write::find_intended_scope(cx, id, variable).is_none(),
        };
        if is_unused
            && super::lost_member_write::find_intended_member(cx, id).is_none()
            && super::misspelled_assignment::find_intended_variable(cx, id).is_none()
        {
            let fix =
                build_removal_fix(cx, variable).filter(|_| !should_report_functions && !may_be_intended(cx, variable));
            cx.report(
                variable.span(),
                format!("`{name}` is never {}", if should_report_functions { "called" } else { "read" }),
            )
            .set_fix(fix);
        }
    }
}

/// Removes each assignment to `variable`, and keeps the calls that have an effect.
fn build_removal_fix(cx: &Context, variable: &Variable) -> Option<Fix> {
    let remove_assignment = |definition: &Definition| {
        let DefinitionKind::Value(value) = definition.kind else { return None };
        let Parent::Stmt(statement) = cx.parent(value) else { return None };
        match cx.kind(value) {
            ExprKind::Function(_) => None,
            _ if cx.is_pure(value) => cx.delete_statement(statement),
            _ => cx
                .model
                .may_call(value)
                .then(|| Edit::delete(Span::new(cx.tree[statement].span.start, cx.span(value).start))),
        }
    };
    let edits: Vec<_> = variable.definitions.iter().map(remove_assignment).collect::<Option<_>>()?;
    Some(Fix::new(Applicability::Unsafe, format!("Remove `{}`", cx.tree.text(variable.span())), edits))
}

/// Whether a read may be meant for `variable`: one of an undefined name, or one in a file that this file is pasted into.
fn may_be_intended(cx: &Context, variable: &Variable) -> bool {
    let name = cx.tree.text(variable.span());
    let may_be_repaired_to_it = |&read: &ExprId| {
        cx.index[variable.scope].body_span.contains(cx.span(read))
            || cx.text(read) == name
            || spelling::find_best_match(cx.text(read), [name]).is_some()
    };
    let may_read =
        |(index, file)| index == MAX_SEARCH_COUNT || file != cx.file && cx.project.mentions_name(file, variable.name);
    cx.unresolved.len() > MAX_SEARCH_COUNT
        || cx.unresolved.iter().any(may_be_repaired_to_it)
        || variable.scope == ScopeId::GLOBAL && cx.project.files().enumerate().any(may_read)
}
