use ghlint_semantic::{FileId, Type, VariableId};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "misspelled-assignment",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An assignment to a name that nothing reads, and that is one typo away from a name that is read.",
    explanation: "Assigning to a misspelled variable or member creates it, and the intended one keeps its value. A typo \
        is two swapped letters, a doubled letter or one that should be, or one letter in the wrong case. The intended \
        name must be defined in the same scope or on the same map.",
    invalid_example: "longest = 0\nfor word in params\n    if word.len > longest then longets = word.len\nend for\nprint(longest)\n",
    valid_example: "longest = 0\nfor word in params\n    if word.len > longest then longest = word.len\nend for\nprint(longest)\n",
    checks: &[Check::File(check_variables), Check::Stmt(OnStmt::Assign, check_member)],
};

/// Shorter names are too often different words, and longer ones cost too much to vary.
const NAME_LENGTHS: std::ops::RangeInclusive<usize> = 4..=40;

fn check_variables(cx: &mut Context) {
    for (id, variable) in cx.index.variables() {
        if let Some(intended) = find_intended_variable(cx, id) {
            report(cx, variable.span(), &intended);
        }
    }
}

/// Returns the variable that the only assignment to `id` was intended to update.
pub(super) fn find_intended_variable(cx: &Context, id: VariableId) -> Option<String> {
    let (model, variable) = (cx.model, &cx.index[id]);
    let value = variable.single_value().filter(|_| model.usage(id).read_count == 0)?;
    if matches!(cx.kind(value), ExprKind::Function(_)) || cx.index[variable.scope].has_escaped {
        return None;
    }
    let is_updated = |name| {
        cx.index.variable(variable.scope, name).is_some_and(|other| {
            let is_update = || {
                variable.has_nonlocal_assignment
                    || cx.index[other].span() < variable.span() && !model.is_unconditional(value)
                    || cx.as_binary(value).is_some_and(|(_, left, _)| cx.kind(left) == ExprKind::Name(name))
            };
            // A class or a function is never the target: `player = new Player`.
            let is_definition = || {
                let first = cx.index[other].values().next();
                first.is_some_and(|first| matches!(cx.kind(first), ExprKind::Function(_) | ExprKind::Map(_)))
            };
            model.usage(other).read_count > 0 && is_update() && !is_definition() && !is_derived_from(cx, value, name)
        })
    };
    let intended = find_correction(cx.tree.text(variable.span()), is_updated)?;
    let may_read = |file: FileId| file != cx.file && cx.project.mentions_name(file, variable.name);
    let is_read_elsewhere = variable.scope == ScopeId::GLOBAL
        && (model.program.exposes_globals || !cx.consume_search_budget() || cx.project.files().any(may_read));
    (!is_read_elsewhere
        && !cx.index.appears_in_unparsed_code(variable.name)
        && super::lost_global_write::find_intended_scope(cx, id, variable).is_none())
    .then_some(intended)
}

fn check_member(cx: &mut Context, id: StmtId) {
    let (StmtKind::Assign { target, op: None, value }, model) = (cx.tree[id].kind, cx.model) else { return };
    let ExprKind::Member { object, name, .. } = cx.kind(target) else { return };
    // `typeof` reads `classID`.
    if matches!(cx.kind(value), ExprKind::Function(_))
        || name == names::CLASS_ID
        || cx.index.member_definitions(name).len() != 1
    {
        return;
    }
    // A class and its instance often differ in the case of their first letter: `app.Target` and `app.target`.
    let is_class_name = |other, ty: Type| {
        ty.flags().contains(TypeFlags::MAP) && other == Symbol::from_name(&swap_first_case(cx.name(target)))
    };
    let is_member = |other| {
        !cx.project.name_index().files_defining_member(other).is_empty()
            && !is_derived_from(cx, value, other)
            && (model.list_maps_with_ancestors(model.type_of(object)).into_iter()).any(|map| {
                model
                    .own_member_type(map, other)
                    .is_some_and(|ty| !ty.flags().intersects(TypeFlags::FUNCTION) && !is_class_name(other, ty))
            })
    };
    if let Some(intended) = find_correction(cx.name(target), is_member)
        && let other = Symbol::from_name(&intended)
        && cx.consume_search_budget()
        // A block that assigns both names defines two members.
        && !cx.index.member_definitions(other).iter().any(|sibling| is_in_same_block(cx, sibling.value, value))
        && !reads_member(cx, name)
        && !cx.project.files().any(|file| file != cx.file && may_use_member(cx, file, name, cx.name(target)))
        && (reads_member(cx, other)
            || model.program.files().iter().any(|&file| file != cx.file && cx.project.mentions_name(file, other)))
    {
        report(cx, cx.tree.name_span(target), &intended);
    }
}

/// `name` is ASCII.
fn swap_first_case(name: &str) -> String {
    let (first, rest) = name.split_at(1);
    (if first == first.to_ascii_lowercase() { first.to_ascii_uppercase() } else { first.to_ascii_lowercase() }) + rest
}

fn is_in_same_block(cx: &Context, first: ExprId, second: ExprId) -> bool {
    cx.model.find_statement(first).is_some_and(|statement| cx.model.is_evaluated_on_entry(statement, second))
}

/// Whether `value` is an alias, an instance or a conversion of `name`, as opposed to an update such as `name + 1`.
fn is_derived_from(cx: &Context, value: ExprId, name: Symbol) -> bool {
    cx.as_binary(value).is_none()
        && cx.model.iter_operands(value).any(|operand| syntax::get_last_name(cx.tree, operand) == Some(name))
}

/// Whether `file` mentions `name`, which is spelled `text`, also as a string.
fn may_use_member(cx: &Context, file: FileId, name: Symbol, text: &str) -> bool {
    cx.project.mentions_name(file, name) || cx.project.tree(file).source().contains(&format!("\"{text}\""))
}

/// Whether this file may read a member called `name` of any map.
fn reads_member(cx: &Context, name: Symbol) -> bool {
    let (tree, assignment_count) = (cx.tree, cx.index.member_definitions(name).len());
    let is_mention = |id, kind: &ExprKind| match *kind {
        ExprKind::Member { name: other, .. } => other == name,
        _ => syntax::as_string_key(tree, id).is_some_and(|(key, _)| key == name),
    };
    tree.exprs_where(is_mention).count() > assignment_count || cx.index.appears_in_unparsed_code(name)
}

/// The first name that is one typo away from `name`, and that `is_intended` accepts.
fn find_correction(name: &str, is_intended: impl Fn(Symbol) -> bool) -> Option<String> {
    if !NAME_LENGTHS.contains(&name.len()) || !name.is_ascii() || name.starts_with('_') {
        return None;
    }
    let (letters, mut candidate) = (name.as_bytes(), String::with_capacity(name.len() + 1));
    for (index, &letter) in letters.iter().enumerate().filter(|(_, letter)| letter.is_ascii_alphabetic()) {
        let next = letters.get(index + 1).copied().filter(u8::is_ascii_lowercase);
        // Each typo is the number of letters to replace, and their replacement. `posXY` and `posYX` are two names.
        let (other_case, swapped, doubled) = ([letter ^ 0x20], [next.unwrap_or(letter), letter], [letter; 2]);
        let typos: [Option<(usize, &[u8])>; 3] = [
            Some((1, &other_case)),
            match next {
                Some(next) if next == letter => Some((2, &doubled[..1])),
                Some(_) if letter.is_ascii_lowercase() => Some((2, &swapped)),
                _ => None,
            },
            (index > 0 && next.is_some()).then_some((1, &doubled)),
        ];
        for (length, replacement) in typos.into_iter().flatten() {
            candidate.clear();
            candidate.push_str(&name[..index]);
            candidate.extend(replacement.iter().copied().map(char::from));
            candidate.push_str(&name[index + length..]);
            if is_intended(Symbol::from_name(&candidate)) {
                return Some(candidate);
            }
        }
    }
    None
}

fn report(cx: &mut Context, name: Span, intended: &str) {
    let fix = Fix::new(Applicability::Unsafe, format!("Write `{intended}`"), [Edit::replace(name, intended)]);
    let message = format!("`{}` is never read; did you mean to assign `{intended}`?", cx.tree.text(name));
    cx.report(name, message).set_fix(fix);
}
