use crate::rules::prelude::*;
use crate::{Diagnostic, Settings};

pub static RULE: Rule = Rule {
    name: "not-greyscript",
    category: Category::Suspicious,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A file with a GreyScript extension that contains something else.",
    explanation: "Other languages use `.gs`, `.ms` and `.src` too, and authors keep word lists in `.src` files. A \
        file is not GreyScript if at least a quarter of its lines are not valid statements and most of its names \
        are neither its own nor builtins. It is neither checked nor fixed.\n\n\
        Add it to `exclude` in `ghlint.toml` to remove the note, or name it on the command line to check it as \
        GreyScript. Its fixes are then unsafe.",
    invalid_example: "function onOpen() {\n  var sheet = SpreadsheetApp.getActiveSheet();\n  Logger.log(sheet.getRange(\"A1\").getValue());\n  \
        sheet.clear();\n}\n",
    valid_example: "onOpen = function\n  clear_screen\nend function\nonOpen\n",
    checks: &[],
};

pub(super) fn build_diagnostic(settings: &Settings, language: &str) -> Option<Diagnostic> {
    let message = format!("this looks like {language}, not GreyScript, so it is checked only if you name it");
    super::build_diagnostic(settings, &RULE, Span::at(0), message)
}
