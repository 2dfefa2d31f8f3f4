//! The API entries and the definitions that the research step or an issue names.

use std::collections::BTreeSet;

use ghlint_ide::display::find_qualified_definitions;
use ghlint_parser::is_name_character;
use ghlint_semantic::api::{self, ApiType, BuiltinFunction, Tags};
use ghlint_workspace::{FileId, Workspace};

use super::excerpts::build_definition_excerpt;
use crate::models::PromptPart;
use crate::support::text::{format_bullets, to_single_line};

const MAX_NAMES: usize = 24;
const MAX_DEFINITIONS: usize = 8;
const MAX_DEFINITIONS_PER_NAME: usize = 2;
/// A longer definition is truncated, and its title says so.
const MAX_DEFINITION_LINES: u32 = 300;

/// Returns the API entries and the project's definitions for the names, plain or qualified, in `texts`.
/// `bug_files` are the files that the task is about, if it names any.
pub(crate) fn look_up_names<'a>(
    workspace: &Workspace,
    bug_files: &BTreeSet<FileId>,
    texts: impl Iterator<Item = &'a str>,
) -> Vec<PromptPart> {
    let mut seen = BTreeSet::new();
    let words =
        texts.flat_map(|text| text.split(|c| !is_name_character(c) && c != '.')).map(|word| word.trim_matches('.'));
    let programs = bug_files.iter().flat_map(|&file| workspace.project().program(file).files().to_vec());
    let (program_files, sources) = (Vec::from_iter(BTreeSet::from_iter(programs)), workspace.sources());
    let (mut entries, mut definitions) = (Vec::new(), Vec::new());
    for name in words.filter(|word| word.len() > 1 && seen.insert(*word)).take(MAX_NAMES) {
        let (mut builtins, ty) = api::lookup_name(name);
        let mut ranges = find_qualified_definitions(workspace, &program_files, name);
        if ty.is_some()
            || builtins.iter().any(|builtin| builtin.is_global() && !builtin.tags.contains(Tags::FUNCTION_FORM))
        {
            // Only a global of the bug's own program can shadow a builtin; a local of that name is unrelated.
            ranges.retain(|(qualified_name, _)| qualified_name == name);
        } else if ranges.iter().any(|(qualified_name, _)| qualified_name == name) {
            // A method of the game that has the name of the project's function is unrelated.
            builtins.clear();
        } else if ranges.is_empty() && builtins.is_empty() {
            ranges = find_qualified_definitions(workspace, &sources, name);
            if ranges.is_empty() {
                // The owner may be a variable, as in `pc.File`.
                builtins = api::lookup(name.rsplit('.').next().unwrap_or(name));
            }
        }
        ranges.sort_by_key(|(_, range)| !bug_files.contains(&range.file));
        definitions.extend(ranges.into_iter().take(MAX_DEFINITIONS_PER_NAME).map(|(_, range)| range));
        entries.extend(
            builtins.into_iter().filter(|builtin| !builtin.tags.contains(Tags::FUNCTION_FORM)).map(describe_builtin),
        );
        entries.extend(ty.map(list_members));
    }
    let definitions = definitions.into_iter().take(MAX_DEFINITIONS).map(|range| {
        let excerpt = build_definition_excerpt(workspace, range, MAX_DEFINITION_LINES);
        PromptPart::optional(format!("Definition: {}", excerpt.title), excerpt.text)
    });
    [PromptPart::optional("API entries", format_bullets(BTreeSet::from_iter(entries)))]
        .into_iter()
        .chain(definitions)
        .collect()
}

/// Lists the names of the game's global functions, and of the members of each type.
pub(crate) fn build_api_index() -> PromptPart {
    let globals =
        api::iter_globals().filter(|builtin| !builtin.tags.contains(Tags::FUNCTION_FORM)).map(|builtin| builtin.name);
    let types = api::TYPES.iter().filter(|ty| ty.members().next().is_some()).map(list_members);
    let lines = [format!("Global functions: {}", Vec::from_iter(globals).join(", "))].into_iter().chain(types);
    PromptPart::optional("The names in the game's API", format_bullets(lines))
}

fn describe_builtin(builtin: &BuiltinFunction) -> String {
    to_single_line(
        &format!("{}. {} {}", builtin.synopsis(), builtin.description, Vec::from_iter(builtin.remarks()).join(" ")),
        500,
    )
}

fn list_members(ty: &ApiType) -> String {
    format!("Members of {}: {}", ty.name, Vec::from_iter(ty.members().map(|member| member.name)).join(", "))
}
