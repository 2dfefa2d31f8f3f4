//! The async runtime. Ctrl-C makes a blocking call return an error, so that destructors clean up.

use std::sync::LazyLock;

use miette::{Result, miette};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| {
    Builder::new_current_thread().enable_all().build().expect("the system provides timers and sockets")
});

static INTERRUPTED: LazyLock<watch::Receiver<bool>> = LazyLock::new(|| {
    let (sender, receiver) = watch::channel(false);
    RUNTIME.spawn(async move {
        if wait_for_stop_signal().await.is_ok() {
            sender.send_replace(true);
        }
        sender.closed().await;
    });
    receiver
});

/// Runs `future` to completion, or cancels it and fails on an interrupt.
pub(crate) fn block_on<T>(future: impl Future<Output = T>) -> Result<T> {
    let mut interrupted = INTERRUPTED.clone();
    RUNTIME.block_on(async {
        tokio::select! {
            biased;
            _ = interrupted.wait_for(|&stop| stop) => Err(miette!(help = "run the same command again to resume", "interrupted")),
            result = future => Ok(result),
        }
    })
}

/// Runs `future` to completion, ignoring interrupts.
pub(crate) fn block_on_uninterruptible<T>(future: impl Future<Output = T>) -> T {
    RUNTIME.block_on(future)
}

pub(crate) fn is_interrupted() -> bool {
    *INTERRUPTED.borrow()
}

#[cfg(unix)]
async fn wait_for_stop_signal() -> std::io::Result<()> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate())?;
    tokio::select! {
        result = tokio::signal::ctrl_c() => result,
        _ = terminate.recv() => Ok(()),
    }
}

#[cfg(not(unix))]
async fn wait_for_stop_signal() -> std::io::Result<()> {
    tokio::signal::ctrl_c().await
}
