//! Results of the analysis for prompts: types, definitions and callers.

use std::collections::BTreeSet;

use ghlint_ide::names::{CallGraphNode, NameClass};
use ghlint_ide::{FileAnalysis, FileRange};
use ghlint_workspace::Workspace;

use super::excerpts::{MAX_DEFINITIONS, build_definition_excerpt, build_excerpts_around, quote_line};
use crate::models::PromptPart;
use crate::support::text::{format_bullets, to_single_line, truncate_text};

const MAX_DEFINITION_LINES: u32 = 15;

const MAX_CALLERS: usize = 25;

const MAX_FACTS: usize = 10;

/// Returns the types, builtins, definitions and callers of the names on the lines of `location` and `related`.
pub(crate) fn collect_facts(workspace: &Workspace, location: FileRange, related: &[FileRange]) -> Vec<PromptPart> {
    let analysis = FileAnalysis::new(workspace, location.file);
    let lines = workspace.file(location.file).lines();
    let same_file_spans = related
        .iter()
        .filter(|related_location| related_location.file == location.file)
        .map(|related_location| related_location.span);
    let target_lines: Vec<_> = [location.span]
        .into_iter()
        .chain(same_file_spans)
        .map(|span| lines.line_span(lines.line_at(span.start)))
        .collect();
    let mut names = analysis.list_occurrences();
    names.retain(|name| target_lines.iter().any(|line| line.contains(name.span)));
    names.sort_by_key(|name| name.span.start.abs_diff(location.span.start));
    let mut seen = BTreeSet::new();
    names.retain(|name| seen.insert(name.name));

    let (mut facts, mut definitions) = (Vec::new(), related.to_vec());
    for name in names.iter().take(MAX_FACTS) {
        let description = analysis.describe_symbol(name);
        if !description.label.ends_with(": any") {
            let separator = match name.class {
                NameClass::Builtin(_) => " (the game's). ",
                _ if description.documentation.is_empty() => "",
                _ => "; the comment above its definition: ",
            };
            facts.push(to_single_line(&format!("{}{separator}{}", description.label, description.documentation), 500));
        }
        if analysis.resolve_user_function(name).is_some() {
            definitions.extend(analysis.find_definitions(name).first());
        }
    }
    let members =
        names.first().filter(|name| name.span == location.span).and_then(|name| analysis.list_receiver_members(name));
    facts.extend(members.and_then(|members| format_name_list("Members of the value before the dot", members)));
    facts.extend(format_name_list(
        "Variables in scope, innermost first",
        analysis.list_visible_variables(location.span.start),
    ));
    facts.extend(format_name_list(
        "This file imports",
        workspace.imports(location.file).into_iter().map(|id| workspace.name(id)),
    ));
    facts.push(format!("The target is `{}`.", workspace.target(location.file).name()));

    let line = lines.line_at(location.span.start);
    let excerpts = build_excerpts_around(workspace, location.file, [line]);
    let definitions = definitions
        .iter()
        .map(|&range| build_definition_excerpt(workspace, range, MAX_DEFINITION_LINES))
        .filter(|part| !excerpts.iter().any(|code| code.text.contains(&part.text)))
        .take(MAX_DEFINITIONS);
    let definitions = definitions.map(|part| PromptPart::optional(format!("Related code: {}", part.title), part.text));
    [PromptPart::required("What the analysis knows", format_bullets(facts))]
        .into_iter()
        .chain(definitions)
        .chain(list_callers(workspace, &analysis, location))
        .collect()
}

fn format_name_list(label: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let names: Vec<_> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    (!names.is_empty()).then(|| truncate_text(&format!("{label}: {}", names.join(", ")), 700))
}

/// Lists the calls of the function around `location`, and then the other references to it, such as `@name`.
fn list_callers(workspace: &Workspace, analysis: &FileAnalysis, location: FileRange) -> Option<PromptPart> {
    let node = CallGraphNode::find_enclosing(workspace, location.file, location.span.start);
    let name = node.function.map(|_| node.get_name(workspace))?;
    let calls = analysis.find_call_sites(node);
    let references = analysis.find_enclosing_function_name(location.span.start).into_iter().flat_map(|occurrence| {
        analysis.find_references(&occurrence, &|| false).into_iter().filter(|reference| !reference.is_write)
    });
    let others = references.map(|reference| (reference.range, " (a reference, or a call that is not resolved)"));
    let mut seen_lines = BTreeSet::new();
    let format_site = |(range, note): (FileRange, &str)| {
        let (line, code) = quote_line(workspace, range);
        seen_lines.insert((range.file, line)).then(|| format!("{}:{line}{note}: {code}", workspace.name(range.file)))
    };
    let mut lines: Vec<_> = calls.into_iter().map(|range| (range, "")).chain(others).filter_map(format_site).collect();
    let summary = match lines.len() {
        0 => format!("Nothing in the project calls `{name}` or refers to it."),
        1..=MAX_CALLERS => format!("These are all known uses of `{name}`:"),
        count => format!("These are {MAX_CALLERS} of the {count} known uses of `{name}`:"),
    };
    lines.truncate(MAX_CALLERS);
    Some(PromptPart::optional("Callers of the function", format!("{summary}\n{}", format_bullets(lines))))
}
