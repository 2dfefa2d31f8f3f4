//! The language server of ghlint: an adapter between the protocol and `ghlint-ide`.
//!
//! [`server`] receives messages through [`transport`] and queues them for the [`worker`], which owns the [`session`].
//! Each of the [`handlers`] is a function of a [`snapshot`] of one document, and runs on a second worker.

mod capabilities;
mod documents;
mod handlers;
mod publisher;
mod server;
mod session;
mod snapshot;
mod transport;
mod uri;
mod watcher;
mod worker;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use tower_lsp_server::{LspService, Server};

/// Requests only wait in the worker's queue, and a cancellation must not be blocked behind them.
const MAX_CONCURRENT_REQUESTS: usize = 1024;
const INPUT_BUFFER_SIZE: usize = 64 << 10;

/// Serves one client on standard input and output. Returns whether it sent `shutdown` before it disconnected.
pub fn serve_stdio() -> io::Result<bool> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let is_shut_down = Arc::new(AtomicBool::new(false));
    runtime.block_on(async {
        let (service, socket) = LspService::new(|client| server::Backend::new(client, Arc::clone(&is_shut_down)));
        let (input, forwarded_input) = tokio::io::duplex(INPUT_BUFFER_SIZE);
        tokio::spawn(transport::forward_messages(tokio::io::BufReader::new(tokio::io::stdin()), forwarded_input));
        Server::new(input, tokio::io::stdout(), socket)
            .concurrency_level(MAX_CONCURRENT_REQUESTS)
            .serve(transport::ErrorResponder(service))
            .await;
    });
    // A read of standard input cannot be cancelled, so waiting for it could block indefinitely.
    runtime.shutdown_background();
    Ok(is_shut_down.load(Ordering::Relaxed))
}
