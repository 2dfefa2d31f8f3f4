//! The `outline` tool.

use ghlint_ide::display::{OutlineItem, OutlineKind, build_outline};
use miette::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, Page};
use crate::hosts::mcp::tool::Tool;
use crate::support::text::to_single_line;

const PAGE_SIZE: usize = 80;

/// Lists the functions, maps and globals that a file defines, without its code.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Outline {
    path: String,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct Definition {
    name: String,
    /// A function's header, `map` or `value`.
    kind: String,
    line: u32,
    end_line: u32,
}

impl Tool for Outline {
    const NAME: &str = "outline";
    type Output = Page<Definition>;

    fn call(self, project: &mut Project) -> Result<Page<Definition>> {
        let (workspace, id) = project.load_file(&self.path)?;
        let (file, mask) = (workspace.file(id), workspace.secrets());
        self.offset.paginate_items(&build_outline(file.tree()), PAGE_SIZE, |item: &OutlineItem| {
            let kind = item.function_header.unwrap_or(if item.kind == OutlineKind::Map { "map" } else { "value" });
            let region = file.region(item.span);
            Definition {
                name: to_single_line(item.name, 200),
                kind: to_single_line(&mask.redact_text(kind), 200),
                line: region.line,
                end_line: region.end_line,
            }
        })
    }
}
