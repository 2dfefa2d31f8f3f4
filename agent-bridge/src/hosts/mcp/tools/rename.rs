//! The `rename` tool.

use ghlint_parser::text::apply_edits;
use ghlint_workspace::FileChange;
use miette::{Result, bail, miette};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::symbol_locator::SymbolLocator;
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, TextPage};
use crate::hosts::mcp::tool::Tool;

/// Renames a variable, function or member in all files, or explains why that is unsafe. Returns a diff; files
/// change only with `write: true`.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Rename {
    #[serde(flatten)]
    locator: SymbolLocator,
    new_name: String,
    /// Save the changed files.
    #[serde(default)]
    write: bool,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct RenameOutput {
    #[serde(rename = "places")]
    location_count: usize,
    written: bool,
    diff: TextPage,
}

impl Tool for Rename {
    const NAME: &str = "rename";
    const WRITES_FILES: bool = true;
    type Output = RenameOutput;

    fn call(self, project: &mut Project) -> Result<RenameOutput> {
        self.offset.reject_with_write(self.write)?;
        self.locator.with_symbol(project, |workspace, analysis, name| {
            let file_edits =
                analysis.rename_symbol(name, &self.new_name, &|| false).map_err(|reason| miette!("{reason}"))?;
            let edit_count = file_edits.iter().map(|(_, edits)| edits.len()).sum();
            let (mut renamed_workspace, mut changes, mut diff) = (workspace.clone(), Vec::new(), String::new());
            for (id, edits) in file_edits {
                let before = workspace.file(id).clone();
                if !before.is_rewritable()
                    || crate::support::files::resolve_inside(workspace.root(), &workspace.name(id)).is_err()
                {
                    bail!("{} cannot be rewritten", workspace.name(id));
                }
                let renamed = renamed_workspace.set_text(before.path(), apply_edits(before.text(), &edits));
                let change = FileChange::new(workspace, id, renamed_workspace.file(renamed).clone());
                diff += &change.diff(&workspace.name(id));
                changes.push(change);
            }
            changes.iter().filter(|_| self.write).try_for_each(FileChange::write)?;
            Ok(RenameOutput {
                location_count: edit_count,
                written: self.write,
                diff: self.offset.paginate_diff(&diff, self.write)?,
            })
        })
    }
}
