use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "regex-pattern",
    category: Category::Correctness,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A pattern of `split` or `replace` that is meant as plain text.",
    explanation: "Patterns are regular expressions: `\".\"` matches every character, and `\"(\"` or `\"+\"` is no \
        valid pattern. Put a backslash before the character. Older versions of the game treated patterns as plain \
        text.\n\n\
        Two uses are intended and not reported: `replace(\".\", \"*\")` masks every character, and `\"|\"` splits a \
        string literal that contains no bar into its characters.",
    invalid_example: "print(\"10.0.0.2\".split(\".\"))\n",
    valid_example: "print(\"10.0.0.2\".split(\"\\.\"))\n",
    checks: &[Check::Builtin(&["split", "replace", "replace_regex", "is_match", "matches"], check)],
};

fn check(cx: &mut Context, call: BuiltinCall) {
    let Some(argument) = call.argument("pattern") else { return };
    let Some(pattern) = cx.tree.string_literal(argument) else { return };
    let is_split = call.builtin.name == "split";
    let effect = match pattern.trim() {
        "." if pattern == "." && (is_split || call.builtin.name == "replace" && !is_mask(cx, call)) => {
            "matches every character"
        }
        // A literal receiver without `|` is split into characters on purpose.
        "|" if cx
            .receiver(call)
            .and_then(|receiver| cx.tree.string_literal(receiver))
            .is_none_or(|text| text.contains('|')) =>
        {
            "matches between all characters"
        }
        "$" | "^" if is_split => "matches only an end of the text",
        _ if is_invalid(pattern) => "is not valid",
        _ => return,
    };
    let previous = ['\0'].into_iter().chain(pattern.chars());
    let escape = |(previous, character)| {
        [(previous != '\\' && ".|$^*+?[()".contains(character)).then_some('\\'), Some(character)]
    };
    let escaped = format!("\"{}\"", previous.zip(pattern.chars()).flat_map(escape).flatten().collect::<String>());
    let fix = Fix::new(
        Applicability::safe_if(pattern == "." && is_split),
        "Escape the pattern",
        [Edit::replace(cx.span(argument), &escaped)],
    );
    cx.report_at(
        argument,
        format!(
            "the pattern is a regular expression, in which this {effect}; write `{}`",
            text::truncate_code(&escaped)
        ),
    )
    .set_fix(fix);
}

fn is_mask(cx: &Context, call: BuiltinCall) -> bool {
    call.argument("newval").and_then(|replacement| cx.tree.string_literal(replacement)) == Some("*")
}

/// Whether `pattern` has an error that .NET shares with the parser that checks it.
fn is_invalid(pattern: &str) -> bool {
    use regex_syntax::ast::ErrorKind;
    pattern.contains(['(', ')', '[', '*', '+', '?'])
        && regex_syntax::ast::parse::Parser::new().parse(pattern).is_err_and(|error| match error.kind() {
            // In .NET a `[` inside a class is literal, and so is a `{` that starts no count.
            ErrorKind::ClassUnclosed => !pattern[error.span().start.offset..].contains(']'),
            ErrorKind::RepetitionMissing => !pattern[error.span().start.offset..].starts_with('{'),
            kind => matches!(kind, ErrorKind::GroupUnclosed | ErrorKind::GroupUnopened),
        })
}
