use crate::rules::prelude::*;
use rustc_hash::FxHashMap;

pub static RULE: Rule = Rule {
    name: "cyclic-inheritance",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A map that is made its own parent.",
    explanation: "The chain of `__isa` never ends, so looking up anything that the map itself lacks raises a \
        runtime error.",
    invalid_example: "Node = {}\nNode.__isa = Node\n",
    valid_example: "Base = {}\nNode = {}\nNode.__isa = Base\n",
    checks: &[Check::File(check)],
};

/// Longer cycles are not detected.
const MAX_CYCLE_LENGTH: usize = 16;

fn check(cx: &mut Context) {
    let mut parents = FxHashMap::default();
    for definition in cx.index.member_definitions(names::ISA) {
        let Some(ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) =
            cx.get_assignment_target(definition.value).map(|target| cx.kind(target))
        else {
            continue;
        };
        let key = |id| (cx.scope(id), cx.model.value_number(id));
        let (child, parent) = (key(object), key(definition.value));
        let mut ancestors = std::iter::successors(Some(parent), |map| parents.get(map).copied()).take(MAX_CYCLE_LENGTH);
        if ancestors.any(|ancestor| ancestor == child) {
            cx.report_at(definition.value, format!("`{}` would inherit from itself", cx.quote_code(object)));
        }
        parents.insert(child, parent);
    }
}
