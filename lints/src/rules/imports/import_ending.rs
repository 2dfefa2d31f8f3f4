use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "import-ending",
    category: Category::Style,
    severity: Severity::Warning,
    group: RuleGroup::Strict,
    fixable: true,
    summary: "An `import_code` path that does not end in `.src`.",
    explanation: "A style rule. The game accepts any extension, and a built library has none. The fix is safe only \
        for a relative path that then names the same file.",
    invalid_example: "import_code(\"/lib/log\")\n// file: log.src\nprint(\"loaded\")\n",
    valid_example: "import_code(\"/lib/log.src\")\n// file: log.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    for (import, resolution) in cx.tree.imports().iter().zip(cx.project.import_resolutions(cx.file)) {
        let path = cx.tree.text(import.path);
        if import.kind == ImportKind::Code && !path.to_ascii_lowercase().ends_with(".src") {
            let has_no_extension = path.rsplit('/').next().is_some_and(|name| !name.contains('.'));
            let is_same_file = !path.starts_with('/')
                && matches!(resolution, ImportResolution::WithExtension { extension: ".src", .. });
            let fix =
                Fix::new(Applicability::safe_if(is_same_file), "Add `.src`", [Edit::insert(import.path.end, ".src")]);
            let fix = (is_same_file
                || has_no_extension
                    && !matches!(resolution, ImportResolution::File(_) | ImportResolution::WithExtension { .. }))
            .then_some(fix);
            cx.report(import.path, format!("`{path}` does not end in `.src`")).set_fix(fix);
        }
    }
}
