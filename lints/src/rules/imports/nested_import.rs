use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "nested-import",
    category: Category::Import,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "`import_code` in a file that is itself imported, in code for the game.",
    explanation: "The game replaces imports only in the file that it builds. One in an imported file stays in the \
        code and fails with an undefined name. Move it to the main file, or build with greybel.",
    invalid_example: "import_code(\"/lib/net.src\")\n// file: net.src\nimport_code(\"/lib/log.src\")\n// file: log.src\nprint(\"loaded\")\n",
    valid_example: "import_code(\"/lib/log.src\")\nimport_code(\"/lib/net.src\")\n// file: net.src\nprint(\"net\")\n// file: log.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let (project, file) = (cx.project, cx.file);
    if project.target(cx.file) != Target::Game || cx.tree.imports().is_empty() {
        return;
    }
    // A path with no extension names a built library, whose own imports were replaced when it was built.
    let source_import = project.importers(file).iter().find_map(|&importer| {
        let tree = project.tree(importer);
        let is_source =
            |import: &Import| tree.text(import.path).rsplit('/').next().is_some_and(|name| name.contains('.'));
        let mut imports = tree.imports().iter().zip(project.import_resolutions(importer));
        let imports_as_source = |(import, resolution): &(&Import, &ImportResolution)| {
            resolution.file() == Some(file) && import.kind == ImportKind::Code && is_source(import)
        };
        imports.find(imports_as_source).map(|(import, _)| (importer, import.span))
    });
    let Some((importer, import_span)) = source_import else { return };
    for import in cx.tree.imports().iter().filter(|import| import.kind == ImportKind::Code) {
        let message = "imports do not nest in the game, and this file is itself imported; move this to the main file";
        cx.report(import.span, message).add_related(importer, import_span, "imported here");
    }
}
