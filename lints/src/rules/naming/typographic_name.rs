use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "typographic-name",
    category: Category::Suspicious,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Typographic quotes or invisible characters that became part of a name.",
    explanation: "Every character above U+009F is valid in a name, so text pasted from a web page or a chat \
        compiles, and fails with an undefined name when it runs.",
    invalid_example: "print(“hello”)\n",
    valid_example: "print(\"hello\")\n",
    checks: &[Check::File(check)],
};

pub(super) fn has_typographic_character(name: &str) -> bool {
    !name.is_ascii() && name.chars().any(|character| typography::get_ascii_replacement(character).is_some())
}

fn check(cx: &mut Context) {
    let source = cx.tree.source();
    for id in cx.unresolved.clone() {
        let edits = if has_typographic_character(cx.text(id)) {
            typography::normalize_punctuation(source, cx.span(id))
        } else {
            continue;
        };
        if let Some(first) = edits.first() {
            let message = format!("{} makes this an unknown name", typography::describe_replacement(source, first));
            cx.report_at(id, message).set_fix(Fix::new(Applicability::Safe, "Use plain characters", edits));
        }
    }
}
