//! The `symbol` tool.

use ghlint_ide::FileRange;
use ghlint_ide::names::CallGraphNode;
use miette::Result;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::symbol_locator::{MAX_LISTED, SymbolLocator};
use crate::hosts::diagnostic_summary;
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, Page};
use crate::hosts::mcp::tool::Tool;
use crate::support::text::truncate_text;

const PAGE_SIZE: usize = 20;

/// Returns the type, documentation, definition, references, callers and callees of a symbol in the project.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Describe {
    #[serde(flatten)]
    locator: SymbolLocator,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct DescribeOutput {
    /// `name: type`, or a function's signature.
    #[serde(rename = "type")]
    ty: String,
    documentation: String,
    definitions: Vec<diagnostic_summary::SourceLocation>,
    references: Page<diagnostic_summary::SourceLocation>,
    /// The functions and files that use it.
    callers: Vec<String>,
    /// For a function, the project's functions that it calls.
    callees: Vec<String>,
}

impl Tool for Describe {
    const NAME: &str = "symbol";
    type Output = DescribeOutput;

    fn call(self, project: &mut Project) -> Result<DescribeOutput> {
        let directory = project.directory.clone();
        self.locator.with_symbol(project, |workspace, analysis, name| {
            let to_source_location = |location: &FileRange| {
                diagnostic_summary::SourceLocation::new(workspace, location.file, location.span, &directory)
            };
            let names = |callers: Vec<CallGraphNode>| {
                callers.iter().take(MAX_LISTED).map(|caller| caller.get_name(workspace)).collect()
            };
            let callees = analysis.resolve_user_function(name).map(|function| {
                analysis.find_callees(FileRange { file: function.file, span: function.get_spans(workspace).0 })
            });
            let description = analysis.describe_symbol(name);
            let redact = |text: String| workspace.secrets().redact_text(&text).into_owned();
            Ok(DescribeOutput {
                ty: truncate_text(&redact(description.label), 500),
                documentation: truncate_text(&redact(description.documentation), 1500),
                definitions: analysis.find_definitions(name).iter().take(MAX_LISTED).map(to_source_location).collect(),
                references: self.offset.paginate_items(
                    &analysis.find_references(name, &|| false),
                    PAGE_SIZE,
                    |target| to_source_location(&target.range),
                )?,
                callers: names(analysis.find_callers(name, &|| false).into_keys().collect()),
                callees: names(callees.unwrap_or_default().into_keys().collect()),
            })
        })
    }
}
