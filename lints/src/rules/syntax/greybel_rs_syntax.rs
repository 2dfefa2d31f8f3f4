use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "greybel-rs-syntax",
    category: Category::Syntax,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "Syntax that only greybel-rs accepts.",
    explanation: "Classes, `switch`, templates, short functions, type annotations, hexadecimal numbers and the like \
        are rewritten by greybel-rs. Neither the game nor greybel-js accepts them, and ghlint does not check \
        what is inside them.\n\nUnder a `greybel.json`, a file in that dialect gets one note and no fix, and is not checked.",
    invalid_example: "print(0xFF)\n",
    valid_example: "print(255)\n",
    checks: &[Check::SyntaxError(SyntaxErrorKind::GreybelRsSyntax)],
};

/// The only diagnostic of a file that is written for greybel-rs. It is an error if `target` is the game's compiler.
pub fn report_unchecked_dialect(span: Span, target: Target, settings: &Settings) -> Option<Diagnostic> {
    let message = "this file uses the dialect of greybel-rs, which ghlint does not read, so it was not checked";
    let mut violation = Violation::new(span, message);
    violation.downgrade_to_note_if(target != Target::Game);
    Diagnostic::from_violation(settings, &RULE, violation)
}
