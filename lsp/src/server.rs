//! Dispatches each message of the protocol to the session's worker.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use ghlint_ide::CancellationCheck;
use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::request::{GotoTypeDefinitionParams, GotoTypeDefinitionResponse};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use crate::capabilities::{ResolvedClientCapabilities, build_initialize_result};
use crate::handlers::{call_hierarchy, code_actions, diagnostics, display, editing, navigation, rename, symbols};
use crate::publisher::Publisher;
use crate::session::Session;
use crate::snapshot::DocumentSnapshot;
use crate::uri::to_path;
use crate::worker::Worker;

pub(crate) struct Backend {
    client: Client,
    state: OnceLock<(Worker<Session>, ResolvedClientCapabilities)>,
    is_shut_down: Arc<AtomicBool>,
}

impl Backend {
    pub fn new(client: Client, is_shut_down: Arc<AtomicBool>) -> Self {
        Self { client, state: OnceLock::new(), is_shut_down }
    }

    fn send_task(&self, task: impl FnOnce(&mut Session) + Send + 'static) {
        if let Some((worker, _)) = self.state.get() {
            worker.send_task(task);
        }
    }

    async fn send_request<T: Send + 'static>(
        &self,
        request: impl FnOnce(&mut Session, CancellationCheck) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.state.get().ok_or_else(Error::invalid_request)?.0.send_request(request).await
    }

    /// Runs `handler` on the analysis thread, with the document at `uri` as it is now. Returns the default value for a
    /// document that is not loaded.
    async fn with_document<T: Default + Send + 'static>(
        &self,
        uri: Uri,
        handler: impl FnOnce(&DocumentSnapshot, CancellationCheck) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        match self.send_request(move |session, _| Ok(session.start_analysis(uri, handler))).await? {
            Some(response) => response.await,
            None => Ok(T::default()),
        }
    }

    async fn query_document<T: Send + 'static>(
        &self,
        identifier: TextDocumentIdentifier,
        handler: impl FnOnce(&DocumentSnapshot) -> T + Send + 'static,
    ) -> Result<Option<T>> {
        self.with_document(identifier.uri, |document, _| Ok(Some(handler(document)))).await
    }

    async fn with_position<T: Send + 'static>(
        &self,
        cursor: TextDocumentPositionParams,
        handler: impl FnOnce(&DocumentSnapshot, u32) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.with_document(cursor.text_document.uri, move |document, _| {
            Ok(handler(document, document.to_offset(cursor.position)))
        })
        .await
    }

    fn refresh_files(&self, uris: impl IntoIterator<Item = Uri>) {
        let paths: Vec<_> = uris.into_iter().filter_map(|uri| to_path(&uri)).collect();
        self.send_task(move |session| session.refresh_files(&paths));
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let (capabilities, publisher) =
            (ResolvedClientCapabilities::new(&params), Publisher::spawn(self.client.clone()));
        #[expect(deprecated, reason = "clients without workspace folders send only `root_uri`")]
        let uris = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri).chain(params.root_uri);
        let workspace_folders = uris.filter_map(|uri| to_path(&uri)).collect();
        let worker = Worker::spawn("analysis", |_| ())
            .and_then(|analyzer| {
                Worker::spawn("session", |worker| {
                    Session::new(capabilities, workspace_folders, publisher, worker, analyzer)
                })
            })
            .map_err(|error| Error { message: error.to_string().into(), ..Error::internal_error() })?;
        self.state.get_or_init(|| (worker, capabilities));
        Ok(build_initialize_result(&capabilities))
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.state.get().is_some_and(|(_, capabilities)| capabilities.watched_files) {
            // A moved or deleted directory produces one event, with the path of the directory.
            let watchers = json!({"watchers": [{"globPattern": "**/*"}]});
            let method = "workspace/didChangeWatchedFiles".to_owned();
            let registration = Registration { id: method.clone(), method, register_options: Some(watchers) };
            if self.client.register_capability(vec![registration]).await.is_err() {
                self.send_task(|session| session.capabilities.watched_files = false);
            }
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.is_shut_down.store(true, Ordering::Relaxed);
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.send_task(|session| session.open_document(params.text_document));
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.send_task(|session| session.change_document(params));
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.refresh_files([params.text_document.uri]);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.send_task(move |session| session.close_document(params.text_document.uri));
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.refresh_files(params.changes.into_iter().map(|change| change.uri));
    }

    async fn did_change_configuration(&self, _: DidChangeConfigurationParams) {}

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        self.send_task(move |session| session.change_workspace_folders(&params.event));
    }

    async fn diagnostic(&self, params: DocumentDiagnosticParams) -> Result<DocumentDiagnosticReportResult> {
        let items = self.query_document(params.text_document, diagnostics::list_diagnostics).await?.unwrap_or_default();
        let full_document_diagnostic_report = FullDocumentDiagnosticReport { result_id: None, items };
        let report = RelatedFullDocumentDiagnosticReport { related_documents: None, full_document_diagnostic_report };
        Ok(DocumentDiagnosticReport::Full(report).into())
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        self.query_document(params.text_document, move |document| {
            code_actions::list_code_actions(document, document.to_span(params.range), params.context.only.as_deref())
        })
        .await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(uri) = action.data.clone().and_then(|data| serde_json::from_value(data).ok()) else {
            return Ok(action);
        };
        Ok(CodeAction {
            edit: self.with_document(uri, |document, _| Ok(code_actions::build_fix_all_edit(document))).await?,
            ..action
        })
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        let complete = move |document: &DocumentSnapshot, _: CancellationCheck| {
            Ok(editing::list_completions(document, document.to_offset(position)))
        };
        let start_completion = move |session: &mut Session, _: CancellationCheck| {
            let early_response = session.complete_from_previous_solution(&text_document.uri, position);
            let pending = early_response.is_none().then(|| session.start_analysis(text_document.uri, complete));
            Ok((early_response, pending.flatten()))
        };
        match self.send_request(start_completion).await? {
            (_, Some(pending)) => pending.await.map(Some),
            (early_response, None) => Ok(early_response),
        }
    }

    async fn signature_help(&self, params: SignatureHelpParams) -> Result<Option<SignatureHelp>> {
        self.with_position(params.text_document_position_params, editing::build_signature_help).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        self.with_position(params.text_document_position_params, display::build_hover).await
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        self.with_position(params.text_document_position_params, navigation::find_definitions).await
    }

    async fn goto_type_definition(
        &self,
        params: GotoTypeDefinitionParams,
    ) -> Result<Option<GotoTypeDefinitionResponse>> {
        self.with_position(params.text_document_position_params, navigation::find_type_definitions).await
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (cursor, include_definitions) = (params.text_document_position, params.context.include_declaration);
        self.with_document(cursor.text_document.uri, move |document, is_cancelled| {
            Ok(navigation::find_references(
                document,
                document.to_offset(cursor.position),
                include_definitions,
                is_cancelled,
            ))
        })
        .await
    }

    async fn document_highlight(&self, params: DocumentHighlightParams) -> Result<Option<Vec<DocumentHighlight>>> {
        self.with_position(params.text_document_position_params, navigation::find_highlights).await
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        self.query_document(params.text_document, navigation::list_links).await
    }

    async fn prepare_rename(&self, cursor: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        self.with_document(cursor.text_document.uri, move |document, _| {
            rename::prepare_rename(document, document.to_offset(cursor.position))
        })
        .await
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let cursor = params.text_document_position;
        self.with_document(cursor.text_document.uri, move |document, is_cancelled| {
            rename::rename_symbol(document, document.to_offset(cursor.position), &params.new_name, is_cancelled)
        })
        .await
    }

    async fn prepare_call_hierarchy(
        &self,
        params: CallHierarchyPrepareParams,
    ) -> Result<Option<Vec<CallHierarchyItem>>> {
        self.with_position(params.text_document_position_params, call_hierarchy::prepare_call_hierarchy).await
    }

    async fn incoming_calls(
        &self,
        params: CallHierarchyIncomingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyIncomingCall>>> {
        let CallHierarchyItem { uri, selection_range, .. } = params.item;
        self.with_document(uri, move |document, is_cancelled| {
            Ok(call_hierarchy::list_incoming_calls(document, document.to_offset(selection_range.start), is_cancelled))
        })
        .await
    }

    async fn outgoing_calls(
        &self,
        params: CallHierarchyOutgoingCallsParams,
    ) -> Result<Option<Vec<CallHierarchyOutgoingCall>>> {
        let CallHierarchyItem { uri, range, .. } = params.item;
        self.query_document(TextDocumentIdentifier { uri }, move |document| {
            call_hierarchy::list_outgoing_calls(document, document.to_span(range))
        })
        .await
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.query_document(params.text_document, symbols::list_document_symbols).await
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        self.send_request(move |session, is_cancelled| {
            Ok(Some(session.search_symbols(&params.query, is_cancelled).into()))
        })
        .await
    }

    async fn semantic_tokens_full(&self, params: SemanticTokensParams) -> Result<Option<SemanticTokensResult>> {
        self.query_document(params.text_document, |document| display::encode_semantic_tokens(document).into()).await
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.query_document(params.text_document, move |document| {
            display::list_inlay_hints(document, document.to_span(params.range))
        })
        .await
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        self.query_document(params.text_document, display::list_folding_ranges).await
    }

    async fn selection_range(&self, params: SelectionRangeParams) -> Result<Option<Vec<SelectionRange>>> {
        self.query_document(params.text_document, move |document| {
            params
                .positions
                .iter()
                .map(|&position| display::build_selection_range(document, document.to_offset(position)))
                .collect()
        })
        .await
    }

    async fn document_color(&self, params: DocumentColorParams) -> Result<Vec<ColorInformation>> {
        Ok(self.query_document(params.text_document, display::list_colors).await?.unwrap_or_default())
    }

    async fn color_presentation(&self, params: ColorPresentationParams) -> Result<Vec<ColorPresentation>> {
        Ok(vec![display::to_color_presentation(params.color)])
    }

    async fn formatting(&self, params: DocumentFormattingParams) -> Result<Option<Vec<TextEdit>>> {
        self.with_document(params.text_document.uri, |document, _| editing::format_document(document)).await
    }
}
