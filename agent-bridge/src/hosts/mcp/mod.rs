//! The MCP server, which exposes the analysis as tools over standard input and output.

mod page;
mod project;
mod tool;
mod tools;

use std::sync::Arc;

use ghlint_workspace::parallel::STACK_SIZE;
use miette::{IntoDiagnostic, Report, Result, WrapErr};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, ListResourcesResult,
    ListToolsResult, PaginatedRequestParams, ReadResourceRequestParams, ReadResourceResponse, ReadResourceResult,
    Resource, ResourceContents, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio::sync::Mutex;

pub use self::project::Project;
use self::tools::TOOLS;
use super::assets::LANGUAGE_GUIDE;
use crate::support::text::{format_error, truncate_text};

const GUIDE_URI: &str = "ghlint://language-guide";
const MARKDOWN: &str = "text/markdown";
const MAX_ERROR_LENGTH: usize = 2000;

/// Serves one client until it closes standard input.
pub fn run_server(project: Project) -> Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().thread_stack_size(STACK_SIZE).enable_time().build();
    let runtime = runtime.into_diagnostic()?;
    let outcome = runtime.block_on(async {
        match Server(Arc::new(Mutex::new(project))).serve(rmcp::transport::stdio()).await {
            Ok(session) => session.waiting().await.map(drop).into_diagnostic(),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error).into_diagnostic().wrap_err("the client did not start an MCP session"),
        }
    });
    // A read of standard input cannot be cancelled, so a normal shutdown could block indefinitely.
    runtime.shutdown_background();
    outcome
}

/// The mutex serializes tool calls, so a check observes every earlier fix.
struct Server(Arc<Mutex<Project>>);

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_resources().build())
            .with_server_info(Implementation::new("ghlint", env!("CARGO_PKG_VERSION")))
            .with_instructions(format!(
                "Static analysis for GreyScript, the language of the game Grey Hack (.src, .gs, .ms). Guessed syntax \
                 or API will be wrong: read the resource {GUIDE_URI} first, look up each game function with \
                 `api_lookup`, and `check` what you write until no error or warning is left."
            ))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(TOOLS.iter().map(|tool| (tool.describe)()).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(tool) = TOOLS.iter().find(|tool| tool.name == request.name) else {
            let names: Vec<_> = TOOLS.iter().map(|tool| tool.name).collect();
            return Err(ErrorData::invalid_params(format!("unknown tool; there are {}", names.join(", ")), None));
        };
        let mut project = Arc::clone(&self.0).lock_owned().await;
        let call =
            tokio::task::spawn_blocking(move || (tool.call)(request.arguments.unwrap_or_default(), &mut project));
        let outcome = call.await.into_diagnostic().flatten();
        Ok(outcome.map_or_else(|error| build_error_result(&error), CallToolResult::structured).into())
    }

    async fn list_resources(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListResourcesResult, ErrorData> {
        let guide = Resource::new(GUIDE_URI, "language-guide")
            .with_description("GreyScript in two pages: its syntax, its pitfalls, and how the game's functions fail")
            .with_mime_type(MARKDOWN);
        Ok(ListResourcesResult::with_all_items(vec![guide]))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        if request.uri != GUIDE_URI {
            return Err(ErrorData::resource_not_found(format!("the only resource is {GUIDE_URI}"), None));
        }
        let guide = ResourceContents::text(LANGUAGE_GUIDE, GUIDE_URI).with_mime_type(MARKDOWN);
        Ok(ReadResourceResult::new(vec![guide]).into())
    }
}

/// Returns `error` as a tool result instead of a protocol error, so that the model can read it and retry.
fn build_error_result(error: &Report) -> CallToolResult {
    let text = format_error(error);
    CallToolResult::error(vec![ContentBlock::text(truncate_text(&text, MAX_ERROR_LENGTH))])
}
