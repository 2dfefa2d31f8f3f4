//! An outline of the project's files and functions for prompts.

use ghlint_ide::display::build_outline;
use ghlint_workspace::Workspace;

use crate::models::PromptPart;
use crate::support::text::{format_bullets, truncate_text};

const MAX_OVERVIEW_LENGTH: usize = 4000;

/// Lists each source file with the functions that it defines.
pub(crate) fn build_overview(workspace: &Workspace) -> PromptPart {
    let format_file_outline = |id| {
        let items = build_outline(workspace.file(id).tree());
        let functions: Vec<_> = items
            .iter()
            .filter_map(|item| Some(format!("{}{}", item.name, item.function_header?.trim_start_matches("function"))))
            .collect();
        truncate_text(
            &format!("{}: {}", workspace.name(id), workspace.secrets().redact_text(&functions.join(", "))),
            300,
        )
    };
    PromptPart::optional(
        "The project's files and functions",
        truncate_text(&format_bullets(workspace.sources().into_iter().map(format_file_outline)), MAX_OVERVIEW_LENGTH),
    )
}
