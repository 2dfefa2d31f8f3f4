use ghlint_semantic::DocComment;

use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "invalid-doc-comment",
    category: Category::Style,
    severity: Severity::Note,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A doc comment with an unknown type or parameter name.",
    explanation: "Editors and ghlint ignore such a tag. A type is one of the game's, `any`, a global of the project, or \
        a name that a comment of the file declares with `@type`, `@vtype`, `@typedef` or `@template`. Each unknown \
        type is reported once in a file.",
    invalid_example: "// @param {string} adress\nshow = function(address)\n    print(address)\nend function\nshow(\"a\")\n",
    valid_example: "// @param {string} address\nshow = function(address)\n    print(address)\nend function\nshow(\"a\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    if !cx.index.has_tags {
        return;
    }
    let tree = cx.tree;
    let declared = std::cell::LazyCell::new(|| {
        let trees = cx
            .model
            .program
            .files()
            .iter()
            .filter(|&&file| cx.project.semantic_index(file).has_tags)
            .map(|&file| cx.project.tree(file));
        trees.flat_map(DocComment::iter_declared_types).collect::<rustc_hash::FxHashSet<_>>()
    });
    let mut problems = Vec::new();
    for (id, function) in (0..).map(FunctionId).zip(tree.functions()) {
        let Some(comment) = DocComment::find_for_function(tree, cx.index, id) else { continue };
        let is_parameter = |name: &&str| function.parameters.iter().any(|parameter| tree.text(parameter.span) == *name);
        // A tag after all the parameters, or with prose for a name, describes something else.
        let unknown_names = comment
            .iter_parameter_names()
            .take(function.parameters.len())
            .filter(|name| !is_parameter(name) && *name != "self");
        problems.extend(
            unknown_names.take(1).map(|name| (name, format!("this function has no parameter `{name}`"), false)),
        );
        let is_known = |name: &&str| cx.is_project_global(Symbol::from_name(name)) || declared.contains(name);
        let unknown_types = comment.iter_unknown_type_names().filter(|name| !is_known(name));
        problems.extend(unknown_types.map(|name| (name, format!("there is no type `{name}`"), true)));
    }
    drop(declared);
    for (name, message, is_type) in problems {
        let Some(range) = tree.source().substr_range(name) else { continue };
        if !is_type || cx.mark_seen(name) {
            cx.report(Span::new(range.start as u32, range.end as u32), message);
        }
    }
}
