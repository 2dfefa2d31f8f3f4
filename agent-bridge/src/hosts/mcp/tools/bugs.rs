//! The `list_bugs` and `show_bug` tools.

use miette::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::bugs::{ReportStore, ReportSummary, Status};
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, Page, TextPage};
use crate::hosts::mcp::tool::Tool;

const PAGE_SIZE: usize = 25;

/// Lists the project's bug reports, most urgent first. `ghlint bugs scan` files them; `check` needs none.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct List {
    /// Default: OPEN and ESCALATED.
    status: Option<Status>,
    #[serde(default)]
    offset: Offset,
}

impl Tool for List {
    const NAME: &str = "list_bugs";
    type Output = Page<ReportSummary>;

    fn call(self, project: &mut Project) -> Result<Page<ReportSummary>> {
        let store = ReportStore::load(project.root()?)?;
        let reports = store.list_by_priority(|report| {
            self.status.map_or(report.status().is_pending(), |requested| report.status() == requested)
        });
        self.offset.paginate_items(&reports, PAGE_SIZE, |report| report.to_summary())
    }
}

/// Returns the full text of a bug report: the code, the explanation, the acceptance criteria and the notes.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Show {
    id: u32,
    #[serde(default)]
    offset: Offset,
}

impl Tool for Show {
    const NAME: &str = "show_bug";
    type Output = TextPage;

    fn call(self, project: &mut Project) -> Result<TextPage> {
        self.offset.paginate_lines(ReportStore::load(project.root()?)?.get_report(self.id)?.text())
    }
}
