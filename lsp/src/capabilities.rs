//! The capabilities of the client and of the server.

use ghlint_ide::display::{HighlightKind, InlayHintOptions};
use ghlint_workspace::PositionEncoding;
use serde_json::{Value, json};
use tower_lsp_server::ls_types::{InitializeParams, InitializeResult};

pub(crate) const QUICK_FIX_KIND: &str = "quickfix";
pub(crate) const REWRITE_KIND: &str = "refactor.rewrite";
pub(crate) const FIX_ALL_KIND: &str = "source.fixAll.ghlint";

/// The legend of semantic tokens. A token's type is an index into it.
pub(crate) const TOKEN_TYPES: [(HighlightKind, &str); 10] = [
    (HighlightKind::Keyword, "keyword"),
    (HighlightKind::String, "string"),
    (HighlightKind::Number, "number"),
    (HighlightKind::Comment, "comment"),
    (HighlightKind::Directive, "macro"),
    (HighlightKind::Function, "function"),
    (HighlightKind::Method, "method"),
    (HighlightKind::Parameter, "parameter"),
    (HighlightKind::Variable, "variable"),
    (HighlightKind::Property, "property"),
];
/// Bit 0 marks a write, and bit 1 a builtin.
const TOKEN_MODIFIERS: [&str; 2] = ["modification", "defaultLibrary"];

#[derive(Clone, Copy, Debug)]
pub(crate) struct ResolvedClientCapabilities {
    pub position_encoding: PositionEncoding,
    pub pull_diagnostics: bool,
    pub diagnostic_refresh: bool,
    pub watched_files: bool,
    pub snippets: bool,
    pub hierarchical_symbols: bool,
    pub versioned_edits: bool,
    pub code_action_resolve: bool,
    /// The initialization option `inlayHints`.
    pub inlay_hints: InlayHintOptions,
}

impl ResolvedClientCapabilities {
    pub fn new(params: &InitializeParams) -> Self {
        let client = json!(params.capabilities);
        let is_supported =
            |path: &str| client.pointer(path).is_some_and(|value| !matches!(value, Value::Null | Value::Bool(false)));
        let contains_item = |path: &str, item: &str| {
            client.pointer(path).and_then(Value::as_array).is_some_and(|items| items.contains(&json!(item)))
        };
        let is_hint_enabled = |name: &str| {
            params.initialization_options.as_ref().is_none_or(|options| options["inlayHints"][name] != false)
        };
        let supports_utf8 = contains_item("/general/positionEncodings", "utf-8");
        Self {
            position_encoding: if supports_utf8 { PositionEncoding::Utf8 } else { PositionEncoding::Utf16 },
            pull_diagnostics: is_supported("/textDocument/diagnostic"),
            diagnostic_refresh: is_supported("/workspace/diagnostics/refreshSupport")
                || is_supported("/workspace/diagnostic/refreshSupport"),
            watched_files: is_supported("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            snippets: is_supported("/textDocument/completion/completionItem/snippetSupport"),
            hierarchical_symbols: is_supported("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: is_supported("/workspace/workspaceEdit/documentChanges"),
            code_action_resolve: contains_item("/textDocument/codeAction/resolveSupport/properties", "edit"),
            inlay_hints: InlayHintOptions {
                variable_types: is_hint_enabled("variableTypes"),
                parameter_names: is_hint_enabled("parameterNames"),
                return_types: is_hint_enabled("returnTypes"),
            },
        }
    }
}

pub(crate) fn build_initialize_result(client: &ResolvedClientCapabilities) -> InitializeResult {
    let diagnostics = json!({"identifier": "ghlint", "interFileDependencies": true, "workspaceDiagnostics": false});
    let legend = json!({"tokenTypes": TOKEN_TYPES.map(|(_, name)| name), "tokenModifiers": TOKEN_MODIFIERS});
    let capabilities = json!({
        "positionEncoding": if client.position_encoding == PositionEncoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "diagnosticProvider": client.pull_diagnostics.then_some(diagnostics),
        "codeActionProvider": {"codeActionKinds": [QUICK_FIX_KIND, REWRITE_KIND, FIX_ALL_KIND], "resolveProvider": true},
        "completionProvider": {"triggerCharacters": [".", "\"", "/", "@"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ",", " "]},
        "hoverProvider": true,
        "definitionProvider": true,
        "typeDefinitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": {"prepareProvider": true},
        "callHierarchyProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentLinkProvider": {},
        "semanticTokensProvider": {"legend": legend, "full": true},
        "inlayHintProvider": true,
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "colorProvider": true,
        "documentFormattingProvider": true,
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    });
    let server_info = json!({"name": "ghlint", "version": env!("CARGO_PKG_VERSION")});
    serde_json::from_value(json!({"capabilities": capabilities, "serverInfo": server_info}))
        .expect("the capabilities follow the protocol")
}
