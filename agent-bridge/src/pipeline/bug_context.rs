//! The parts of prompts that describe one bug: its report, its location and the analysis' facts about it.

use ghlint_ide::FileRange;
use ghlint_semantic::Resolution;
use ghlint_workspace::{FileId, Workspace};

use super::task::Task;
use crate::bugs::LocatedDiagnostic;
use crate::models::PromptPart;
use crate::prompt_context;

/// The maximum number of further lines with the same undefined name that a prompt shows.
const MAX_OTHER_OCCURRENCES: usize = 6;

/// A task with its diagnostic in the workspace that is being patched.
#[derive(Clone, Copy)]
pub(super) struct BugContext<'a> {
    pub task: &'a Task,
    pub target: Option<&'a LocatedDiagnostic>,
    pub workspace: &'a Workspace,
}

impl BugContext<'_> {
    /// The report id, or 0 for a GitHub issue with no report.
    pub fn id(&self) -> u32 {
        self.task.report.unwrap_or_default()
    }

    /// Returns the span of the target diagnostic, or else the line that the report names.
    fn find_location(&self) -> Option<FileRange> {
        let Some(target) = self.target else {
            let file = self.workspace.find_file_by_name(self.task.path.as_ref()?)?;
            let span = self.workspace.file(file).lines().line_span(self.task.line?.saturating_sub(1));
            return Some(FileRange { file, span });
        };
        Some(FileRange { file: target.file, span: target.diagnostic.span })
    }

    fn format_line(&self, range: FileRange) -> String {
        let (line, code) = prompt_context::quote_line(self.workspace, range);
        format!("{}, line {line}: {code}", self.workspace.name(range.file))
    }

    fn format_location(&self) -> String {
        let Some(location) = self.find_location() else {
            return self.task.path.iter().map(|path| format!("In {path}.\n\n")).collect();
        };
        let related = self.target.iter().flat_map(|target| &target.diagnostic.related).map(|related| {
            format!(
                "Related ({}): {}\n",
                related.message,
                self.format_line(FileRange { file: related.file, span: related.span })
            )
        });
        let occurrences =
            self.find_other_occurrences().into_iter().map(|other| format!("Also in {}\n", self.format_line(other)));
        format!("In {}\n{}\n", self.format_line(location), String::from_iter(related.chain(occurrences)))
    }

    /// Returns the other uses in the file of a flagged undefined name, which is reported only once.
    fn find_other_occurrences(&self) -> Vec<FileRange> {
        let Some(&LocatedDiagnostic { file, ref diagnostic, .. }) = self.target else { return Vec::new() };
        let model = self.workspace.project().analyze(file);
        let undefined = model.tree.exprs_with_ids().filter(|(id, _)| model.resolution(*id) == Resolution::Undefined);
        let spans = undefined.map(|(_, expr)| expr.span);
        let others =
            spans.filter(|&span| span != diagnostic.span && model.tree.text(span) == model.tree.text(diagnostic.span));
        others.take(MAX_OTHER_OCCURRENCES).map(|span| FileRange { file, span }).collect()
    }

    /// Returns the report without its stored excerpt, which may be outdated.
    pub fn describe(&self) -> String {
        let description = &self.task.description;
        let without_code = description
            .split_once("\n## Code")
            .zip(description.split_once("\n## Why it is wrong"))
            .filter(|_| self.target.is_some());
        let description =
            without_code.map_or(description.clone(), |((title, _), (_, rest))| format!("{}{rest}", title.trim_end()));
        format!("{}{description}", self.format_location())
    }

    /// Returns the report without the explanation of its rule and the standard criteria.
    pub fn summarize(&self) -> String {
        let notes = self.task.description.split_once("\n## Notes").map(|(_, notes)| notes).unwrap_or_default();
        match self.target {
            Some(_) => format!("{}{}{notes}", self.format_location(), self.task.title),
            None => self.describe(),
        }
    }

    pub fn collect_facts(&self) -> Vec<PromptPart> {
        let related = self.target.iter().flat_map(|target| &target.diagnostic.related);
        let related: Vec<_> = related.map(|related| FileRange { file: related.file, span: related.span }).collect();
        match self.find_location() {
            Some(location) => prompt_context::collect_facts(self.workspace, location, &related),
            None => vec![prompt_context::build_overview(self.workspace)],
        }
    }

    /// Returns the 0-based lines around which a prompt shows the code. Empty if the task has no location.
    pub fn list_lines(&self) -> Vec<(FileId, u32)> {
        let get_line = |FileRange { file, span }| (file, self.workspace.file(file).lines().line_at(span.start));
        self.find_location().into_iter().map(get_line).collect()
    }
}
