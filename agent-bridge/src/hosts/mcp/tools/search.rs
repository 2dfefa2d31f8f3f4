//! The `api_search` tool.

use ghlint_ide::api_search::{SearchResult, search_api};
use miette::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::api::Function;
use crate::hosts::mcp::Project;
use crate::hosts::mcp::page::{Offset, Page};
use crate::hosts::mcp::tool::Tool;

const PAGE_SIZE: usize = 8;

/// Searches the builtin functions by description, best match first.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Search {
    /// A few words, such as `list open ports`.
    query: String,
    #[serde(default)]
    offset: Offset,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct SearchOutput {
    /// What the query asks for that the game does not have, and what to use instead.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    hints: Vec<String>,
    functions: Page<Function>,
}

impl Tool for Search {
    const NAME: &str = "api_search";
    type Output = SearchOutput;

    fn call(self, _: &mut Project) -> Result<SearchOutput> {
        let Some(SearchResult { hints, functions }) = search_api(&self.query) else {
            bail!("`query` needs a word to search for");
        };
        Ok(SearchOutput { hints, functions: self.offset.paginate_items(&functions, PAGE_SIZE, |&entry| entry.into())? })
    }
}
