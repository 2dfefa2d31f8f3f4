use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "inference-limit",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A program whose types were not inferred, because that would take too long.",
    explanation: "Inference may evaluate each part of a program 40 times on average, and real programs need up to 4. \
        Past that, every parameter, result, global and member has an unknown type, so the rules that need types find \
        less. The other rules still run. The note is on the first of the files that imports connect.\n\n\
        If imports connect more than 8 MB, the programs are inferred in batches, and the same holds for the libraries \
        that several batches import.",
    invalid_example: "// Thousands of assignments follow, each of which depends on the next.\n",
    valid_example: "print(\"An ordinary script\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    if cx.model.is_over_budget() && cx.project.batch_files(cx.file)[0] == cx.file {
        cx.report(Span::at(0), "inference reached its limit in this program, so types across functions are unknown");
    }
}
