//! Calls `ghlint-ide` for each kind of request, and converts the result to the protocol's types.

pub(crate) mod call_hierarchy;
pub(crate) mod code_actions;
pub(crate) mod diagnostics;
pub(crate) mod display;
pub(crate) mod editing;
pub(crate) mod navigation;
pub(crate) mod rename;
pub(crate) mod symbols;

use tower_lsp_server::jsonrpc::{Error, ErrorCode};

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

fn to_request_error(reason: String) -> Error {
    Error { code: REQUEST_FAILED, message: reason.into(), data: None }
}
