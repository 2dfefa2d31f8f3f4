//! Sends messages to the client through one queue, so that they arrive in order.

use tokio::sync::mpsc::{self, UnboundedSender};
use tower_lsp_server::Client;
use tower_lsp_server::ls_types::{Diagnostic, MessageType, Uri};

pub(crate) enum ClientMessage {
    PublishDiagnostics { uri: Uri, diagnostics: Vec<Diagnostic>, version: Option<i32> },
    RefreshDiagnostics,
    ShowError(String),
}

pub(crate) struct Publisher(UnboundedSender<ClientMessage>);

impl Publisher {
    /// Must be called on the tokio runtime.
    pub fn spawn(client: Client) -> Self {
        let (sender, mut receiver) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(message) = receiver.recv().await {
                match message {
                    ClientMessage::PublishDiagnostics { uri, diagnostics, version } => {
                        client.publish_diagnostics(uri, diagnostics, version).await
                    }
                    ClientMessage::ShowError(text) => client.show_message(MessageType::ERROR, text).await,
                    ClientMessage::RefreshDiagnostics => {
                        let client = client.clone();
                        tokio::spawn(async move { client.workspace_diagnostic_refresh().await });
                    }
                }
            }
        });
        Self(sender)
    }

    pub fn send_message(&self, message: ClientMessage) {
        // Sending fails only after the client has disconnected.
        let _ = self.0.send(message);
    }
}
