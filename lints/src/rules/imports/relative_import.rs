use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "relative-import",
    category: Category::Import,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "`import_code` with a relative path, in code for the game.",
    explanation: "The game accepts only absolute paths. Greybel resolves relative ones; a program whose imports \
        are mostly relative is assumed to be built with greybel.",
    invalid_example: "import_code(\"tools.src\")\n",
    valid_example: "import_code(\"/home/me/tools.src\")\n// file: tools.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

pub(super) fn is_relative_game_import(cx: &Context, import: &Import) -> bool {
    cx.project.target(cx.file) == Target::Game
        && import.kind == ImportKind::Code
        && !cx.tree.text(import.path).starts_with('/')
}

fn check(cx: &mut Context) {
    for import in cx.tree.imports() {
        if is_relative_game_import(cx, import) {
            let path = cx.tree.text(import.path);
            cx.report(
                import.path,
                format!("the game imports only absolute paths, and `{path}` does not start with `/`"),
            );
        }
    }
}
