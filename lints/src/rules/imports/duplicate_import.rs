use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "duplicate-import",
    category: Category::Import,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "The same path imported twice, in code for the game.",
    explanation: "The game refuses to build a script that imports one path twice.",
    invalid_example: "import_code(\"/lib/log.src\")\nimport_code(\"/lib/log.src\")\n// file: log.src\nprint(\"loaded\")\n",
    valid_example: "import_code(\"/lib/log.src\")\n// file: log.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let (tree, is_game) = (cx.tree, cx.project.target(cx.file) == Target::Game);
    for import in tree.imports().iter().filter(|import| is_game && import.kind == ImportKind::Code) {
        let path = tree.text(import.path);
        if !cx.mark_seen(path) {
            let fix = Fix::new(
                Applicability::Unsafe,
                "Remove this import",
                [text::delete_with_line(tree.source(), import.span)],
            );
            cx.report(import.span, format!("`{path}` is already imported, and the game refuses a second import"))
                .set_fix(fix);
        }
    }
}
