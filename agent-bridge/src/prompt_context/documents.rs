//! Reads the project's Markdown documents for prompts.

use std::fs;

use miette::Result;

use crate::Project;
use crate::models::PromptPart;
use crate::support::{files, text};

pub(crate) const MEMORY_FILE: &str = "MEMORY.md";
pub(crate) const RESEARCH_DOCUMENT_PATHS: &[&str] = &[MEMORY_FILE, "AGENTS.md", "SOUL.md"];
pub(crate) const PLANNING_DOCUMENT_PATHS: &[&str] =
    &[MEMORY_FILE, "AGENTS.md", "SOUL.md", "docs/BRD.md", "docs/BRD", "docs/DD"];
const MAX_DOCUMENT_LENGTH: usize = 40_000;

/// Reads the configured documents, or `default_paths` if none are configured. Missing files are skipped.
pub(crate) fn read_documents(project: &Project, default_paths: &[&str]) -> Result<Vec<PromptPart>> {
    let names: Vec<String> = match &project.workspace.config().agent.documents {
        Some(paths) => paths.iter().map(|path| path.as_path().to_string_lossy().into_owned()).collect(),
        None => default_paths.iter().map(|&name| name.to_owned()).collect(),
    };
    let mut parts = Vec::new();
    for name in names {
        let entries = fs::read_dir(files::resolve_inside(&project.root, &name)?).into_iter().flatten().flatten();
        let mut child_names: Vec<_> =
            entries.map(|entry| format!("{name}/{}", entry.file_name().to_string_lossy())).collect();
        child_names.sort();
        for name in [name].into_iter().chain(child_names) {
            // Only Markdown is read, so that a project cannot name a file that contains the user's API keys.
            let path = files::resolve_inside(&project.root, &name)?;
            if path.is_file() && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("md")) {
                parts.extend(
                    files::read_text(&path)?
                        .map(|content| PromptPart::optional(name, text::truncate_text(&content, MAX_DOCUMENT_LENGTH))),
                );
            }
        }
    }
    Ok(parts)
}
