use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "commented-import",
    category: Category::Import,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "`import_code` in a comment, where the game still obeys it.",
    explanation: "The game finds imports by scanning the source text, comments included. It pastes the file in, \
        and only that file's first line stays commented out. It skips `//import_code(…)`, with no space after the \
        slashes.",
    invalid_example: "// import_code(\"/lib/old.src\")\nprint(\"ready\")\n",
    valid_example: "//import_code(\"/lib/old.src\")\nprint(\"ready\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    if cx.project.target(cx.file) != Target::Game {
        return;
    }
    for import in cx.tree.imports().iter().filter(|import| import.kind == ImportKind::CodeInComment) {
        let before = cx.tree.source()[..import.span.start as usize].trim_end_matches(text::INLINE_WHITESPACE);
        let edit = match before.ends_with("//") {
            true => Edit::delete(Span::new(before.len() as u32, import.span.start)),
            false => Edit::insert(import.span.start + "import_code".len() as u32, " "),
        };
        let fix = Fix::new(Applicability::Unsafe, "Hide it from the game's scan", [edit]);
        // The game scans only the file that it builds.
        let shows_usage = cx.is_library() && cx.tree.text(import.path).ends_with(".src");
        let is_library = !cx.project.importers(cx.file).is_empty() || shows_usage;
        cx.report(import.span, "the game obeys `import_code` even in a comment")
            .set_fix(fix)
            .downgrade_to_note_if(is_library);
    }
}
