//! Generates the "Project layout" section of the agent specs.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use ghlint_workspace::markdown::format_code_span;
use ghlint_workspace::{Snapshot, pluralize_count};

use crate::prompt_context::specs::{Agent, Section};
use crate::support::text::{format_bullets, to_single_line};

const MAX_DIRECTORIES: usize = 10;
const MAX_LIBRARIES: usize = 5;

/// Returns the spec of `agent` with `layout` appended to its "Project layout" section.
pub(super) fn render_agent_file(agent: Agent, layout: &str) -> String {
    let text = agent.built_in_text().replace("\r\n", "\n");
    let general = Section::ProjectLayout.extract_text(&text);
    text.replacen(&general, format!("{general}\n\n{layout}").trim_end(), 1)
}

/// Lists the directories with the most source files, and the files with the most importers.
pub(super) fn describe_layout(project: &Snapshot) -> String {
    let mut directories = BTreeMap::<String, usize>::new();
    let mut libraries = Vec::new();
    for id in project.sources().into_iter().filter(|&id| project.file(id).is_analyzed()) {
        let name = project.name(id);
        *directories.entry(name.rsplit_once('/').map_or(".", |(directory, _)| directory).to_owned()).or_default() += 1;
        libraries.push((name, project.project().importers(id).len()));
    }
    libraries.retain(|&(_, importers)| importers > 0);
    let directories = take_largest(directories, MAX_DIRECTORIES).map(|(directory, files)| {
        format!("{}: {}", format_code_span(&format!("{directory}/")), pluralize_count(files, "source"))
    });
    let libraries = take_largest(libraries, MAX_LIBRARIES).map(|(name, importers)| {
        format!("{}: imported by {}", format_code_span(&name), pluralize_count(importers, "file"))
    });
    format_bullets(directories.chain(libraries))
}

fn take_largest(
    counts: impl IntoIterator<Item = (String, usize)>,
    limit: usize,
) -> impl Iterator<Item = (String, usize)> {
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts.into_iter().take(limit).map(|(path, count)| (to_single_line(&path, 120), count))
}
