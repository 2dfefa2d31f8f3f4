use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "missing-import",
    category: Category::Import,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An import that names no file of the project.",
    explanation: "The build fails. A path inside the game is matched to the project's file with the longest common \
        suffix; where that is wrong or finds nothing, map the directory under `[import-paths]` in `ghlint.toml`.\n\n\
        A missing in-game path is a warning, since the file may exist only in the game, and a note if it may be a \
        built library. A relative path to a file that is in another directory is usual in retired code, so it is a \
        warning only under the preset `strict`. While an import is missing, undefined names are notes. A path whose \
        file name matches only in another letter case or with another extension is a note. The fix writes the path of \
        the matching file, unless the top level of the importing file would still read an undefined name.",
    invalid_example: "#include \"tools\"\n",
    valid_example: "#include \"tools\"\n// file: tools.src\nprint(\"loaded\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    // The matched files are already part of the program, so one of them is then not the file that was meant.
    let is_undefined =
        |&id: &ExprId| cx.model.resolution(id) == Resolution::Undefined && cx.scope(id) == ScopeId::GLOBAL;
    let has_undefined_name = cx.unresolved.iter().any(is_undefined);
    for (import, resolution) in cx.tree.imports().iter().zip(cx.project.import_resolutions(cx.file)) {
        let path = cx.tree.text(import.path);
        let is_in_game = path.starts_with('/');
        if matches!(import.kind, ImportKind::CodeInComment | ImportKind::Preprocessor)
            || super::relative_import::is_relative_game_import(cx, import)
        {
            continue;
        }
        match resolution {
            ImportResolution::Missing if is_in_game => {
                let is_built_library = ![".src", ".gs", ".ms"].iter().any(|extension| path.ends_with(extension));
                let message = format!(
                    "no file of the project matches `{path}`, so the names that it defines are not checked{}",
                    suggest_file_name(cx, path)
                );
                cx.report(import.path, message).cap_severity(if is_built_library {
                    Severity::Note
                } else {
                    Severity::Warning
                });
            }
            ImportResolution::Missing => {
                cx.report(import.path, format!("`{path}` does not exist{}", suggest_file_name(cx, path)));
            }
            ImportResolution::SuffixMatch { path: matched_path, .. }
                if !is_in_game && cx.project.target(cx.file) == Target::Greybel =>
            {
                let edit = Edit::replace(import.path, &**matched_path);
                let fix = (!has_undefined_name)
                    .then(|| Fix::new(Applicability::Unsafe, format!("Import `{matched_path}`"), [edit]));
                let message = format!("`{path}` does not exist beside this file; did you mean `{matched_path}`?");
                cx.report(import.path, message).set_fix(fix).cap_severity(Severity::Warning).mark_advisory_if(true);
            }
            ImportResolution::SuffixMatch { path: matched, .. } if !has_same_file_name(path, matched) => {
                let message = format!("no file has the name in `{path}`; the closest match, `{matched}`, is used");
                cx.report(import.path, message).cap_severity(Severity::Note);
            }
            ImportResolution::Ambiguous => {
                let message = format!("several files match `{path}`; choose one under `[import-paths]` in ghlint.toml");
                cx.report(import.path, message).cap_severity(Severity::Note);
            }
            _ => {}
        }
    }
}

/// The end of a message that names a file of the project like the one in `import_path`, or empty text.
fn suggest_file_name(cx: &Context, import_path: &str) -> String {
    let name = get_file_name(import_path);
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let similar = cx.consume_search_budget().then(|| cx.project.find_similar_file_name(stem)).flatten();
    let is_other_file = |name: &&str| cx.project.format_relative_path(cx.file, cx.file).is_none_or(|own| own != *name);
    similar.filter(is_other_file).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

fn get_file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// An `import_path` with no extension names a built library, which has the stem of its source.
fn has_same_file_name(import_path: &str, matched_path: &str) -> bool {
    let [expected, actual] = [import_path, matched_path].map(get_file_name);
    expected == actual || actual.rsplit_once('.').is_some_and(|(stem, _)| stem == expected)
}
