//! Commits the bug reports and `MEMORY.md`, which the morning jobs update.

use miette::Result;

use super::patch_workspace::PatchWorkspace;
use super::run::FixRun;
use super::task::format_commit_message;
use crate::bugs::{self, memory};
use crate::prompt_context::documents;
use crate::support::{console, files};

impl FixRun<'_> {
    /// Commits the reports and `MEMORY.md`. The latter is skipped if it has changes outside the generated block.
    pub(super) fn commit_records(&mut self) -> Result<()> {
        let (mut records, mut patch_workspace) = (Vec::new(), PatchWorkspace::open(self.project, &self.git)?);
        for name in
            self.git.list_uncommitted_paths()?.into_iter().filter(|name| {
                name.starts_with(&format!("{}/", bugs::REPORTS_DIRECTORY)) || name == documents::MEMORY_FILE
            })
        {
            let path = self.project.root.join(&name);
            let Some(buffer) = files::read_buffer(&path)?.filter(|_| !path.is_symlink()) else { continue };
            let is_generated = match name.as_str() {
                documents::MEMORY_FILE => memory::differs_only_in_block(
                    files::read_text(&patch_workspace.worktree.root().join(&name))?.unwrap_or_default().as_str(),
                    buffer.text(),
                ),
                _ => {
                    name.ends_with(".json")
                        || self
                            .store
                            .reports
                            .values()
                            .any(|report| report.relative_path() == name && report.get_field("format").is_some())
                }
            };
            records.extend(is_generated.then(|| (name, buffer.bytes().to_vec())));
        }
        if !records.is_empty() {
            let message = format_commit_message(
                "chore",
                &self.project.commit_scope(),
                "update the bug reports",
                &[],
                None,
                ["Ghlint-Job: records".to_owned()],
            );
            if let Err(reason) = patch_workspace.commit_and_fast_forward(&self.git, &[], records, &message)? {
                console::print_result(format!("The reports were not committed: {reason}"));
            }
        }
        Ok(())
    }
}
