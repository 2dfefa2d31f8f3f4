use crate::rules::prelude::*;
use ghlint_semantic::FileId;

pub static RULE: Rule = Rule {
    name: "unused-import",
    category: Category::Import,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "An import of a file whose definitions the program never uses.",
    explanation: "The file only makes the program longer. One that runs code of its own, or imports others, is \
        never reported.",
    invalid_example: "#include \"pad\"\nprint(\"ready\")\n// file: pad.src\npad = function(text)\n    return \" \" + text\nend function\n",
    valid_example: "#include \"pad\"\nprint(pad(\"ready\"))\n// file: pad.src\npad = function(text)\n    return \" \" + text\nend function\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    let is_entry_file = cx.project.importers(cx.file).is_empty();
    for (import, resolution) in cx.tree.imports().iter().zip(cx.project.import_resolutions(cx.file)) {
        let is_unused = match (import.kind, resolution.file()) {
            (ImportKind::Module { name }, _) => {
                is_entry_file
                    && cx.model.same_file_variable(name).is_some_and(|(id, _)| cx.model.usage(id).read_count == 0)
                    && is_unreferenced(cx, cx.file, Symbol::from_name(cx.text(name)))
            }
            (ImportKind::Code | ImportKind::Include, Some(file)) => is_entry_file && is_unused(cx, file),
            _ => false,
        };
        if is_unused && cx.is_program_complete() && !cx.model.program.exposes_globals {
            let fix = Fix::new(
                Applicability::Unsafe,
                "Remove the import",
                [text::delete_with_line(cx.tree.source(), import.span)],
            );
            cx.report(import.span, format!("nothing that `{}` defines is used", cx.tree.text(import.path)))
                .set_fix(fix);
        }
    }
}

fn is_unused(cx: &Context, file: FileId) -> bool {
    let (tree, index) = (cx.project.tree(file), cx.project.semantic_index(file));
    let is_definition = |id: StmtId| match tree[id].kind {
        StmtKind::Assign { target, value, .. } => {
            let is_pure =
                !matches!(tree[value].kind, ExprKind::Call { .. } | ExprKind::Name(_) | ExprKind::Member { .. });
            let is_same_file_global =
                |object| syntax::as_name(tree, object).is_some_and(|name| index.global(name).is_some());
            is_pure
                && is_same_file_global(syntax::as_member_access(tree, target).map_or(target, |access| access.object))
        }
        _ => false,
    };
    let mut globals = index.variables().filter(|(_, variable)| variable.scope == ScopeId::GLOBAL);
    tree.block(tree.body()).all(is_definition) && globals.all(|(_, variable)| is_unreferenced(cx, file, variable.name))
}

fn is_unreferenced(cx: &Context, definer: FileId, name: Symbol) -> bool {
    let mut files = [cx.file].into_iter().chain(cx.model.program.files().iter().copied());
    files.all(|file| file == definer || !cx.project.mentions_name(file, name))
}
