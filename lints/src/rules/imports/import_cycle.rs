use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "import-cycle",
    category: Category::Import,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "Files that import each other in a cycle.",
    explanation: "Greybel cannot order such files and stops the build. Move what they share into a file of its \
        own.",
    invalid_example: "#include \"net\"\n// file: net.src\n#include \"main\"\n",
    valid_example: "#include \"net\"\n// file: net.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let resolutions = cx.project.import_resolutions(cx.file);
    if cx.project.target(cx.file) != Target::Greybel
        || resolutions.is_empty()
        || cx.project.importers(cx.file).is_empty()
    {
        return;
    }
    let importers = cx.project.find_importer_closure(cx.file);
    for (import, resolution) in cx.tree.imports().iter().zip(resolutions) {
        if !matches!(resolution, ImportResolution::SuffixMatch { .. })
            && resolution.file().is_some_and(|file| importers.binary_search(&file).is_ok())
        {
            cx.report(
                import.path,
                format!("`{}` imports this file, directly or indirectly", cx.tree.text(import.path)),
            );
        }
    }
}
