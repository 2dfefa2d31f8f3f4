use ghlint_semantic::{Flow, Markers, Origin, Step};

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "printed-password",
    category: Category::Security,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A password that is printed after it was typed masked.",
    explanation: "Printing it undoes the masking. Passwords that a script cracks or reads from a file are not \
        reported.",
    invalid_example: "password = user_input(\"Password: \", true)\nprint(\"Trying \" + password)\n",
    valid_example: "password = user_input(\"Password: \", true)\nprint(get_shell(\"root\", password))\n",
    checks: &[Check::Builtin(&["print", "exit"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let is_secret = |ty: Type| ty.markers().contains(Markers::SECRET);
    let Some(&printed) = call.arguments.first().filter(|&&printed| is_secret(cx.model.type_of(printed))) else {
        return;
    };
    for operand in cx.iter_operands_reversed(printed, BinaryOp::Add) {
        // A function that many calls share may get the password from only one of them.
        let is_masked_input = |flow: &Flow| {
            matches!(flow.origin, Origin::Expression(call) if cx.model.for_file(flow.file).builtin_call(call).is_some_and(|builtin| builtin.name == "user_input"))
                && !flow.is_correlated
                && !flow.steps.iter().any(|(_, step)| matches!(step, Step::Argument(_) | Step::Join))
        };
        if let Some(flow) = cx.model.trace_value(operand, is_secret).into_iter().find(is_masked_input) {
            let message = format!("`{}` was typed masked, and is printed here", cx.quote_code(operand));
            cx.report_with_flow(cx.span(operand), message, &flow, "typed here");
        }
    }
}
