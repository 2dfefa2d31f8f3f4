//! A thread that owns some state, and runs tasks on it in the order in which they were sent.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, Sender};
use std::{io, thread};

use ghlint_ide::CancellationCheck;
use ghlint_workspace::parallel::STACK_SIZE;
use tokio::sync::oneshot;
use tower_lsp_server::jsonrpc::{Error, Result};

/// State with background work that runs while the queue is empty.
pub(crate) trait IdleTasks: Send + 'static {
    /// Runs one short step of that work. Returns false if there is none.
    fn run_idle_task(&mut self) -> bool;
}

impl IdleTasks for () {
    fn run_idle_task(&mut self) -> bool {
        false
    }
}

type Task<S> = Box<dyn FnOnce(&mut S) + Send>;

pub(crate) struct Worker<S>(Sender<Task<S>>);

impl<S> Clone for Worker<S> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<S: IdleTasks> Worker<S> {
    pub fn spawn(name: &str, create_state: impl FnOnce(Self) -> S) -> io::Result<Self> {
        let (sender, tasks) = mpsc::channel();
        let state = create_state(Self(sender.clone()));
        thread::Builder::new().name(name.into()).stack_size(STACK_SIZE).spawn(move || run_task_loop(state, &tasks))?;
        Ok(Self(sender))
    }

    pub fn send_task(&self, task: impl FnOnce(&mut S) + Send + 'static) {
        // The thread outlives every sender, so this cannot fail.
        let _ = self.0.send(Box::new(task));
    }

    /// Queues the request at once. Dropping the future cancels it.
    pub fn send_request<T, F>(&self, request: F) -> impl Future<Output = Result<T>> + use<S, T, F>
    where
        T: Send + 'static,
        F: FnOnce(&mut S, CancellationCheck) -> Result<T> + Send + 'static,
    {
        let (response_sender, response_receiver) = oneshot::channel();
        self.send_task(move |state| {
            if !response_sender.is_closed() {
                let result = request(state, &|| response_sender.is_closed());
                let _ = response_sender.send(result);
            }
        });
        let message = "ghlint failed on this request; its log has the details".into();
        async { response_receiver.await.unwrap_or(Err(Error { message, ..Error::internal_error() })) }
    }
}

/// Runs idle tasks only while `tasks` is empty, so that a burst of edits is checked once.
fn run_task_loop<S: IdleTasks>(mut state: S, tasks: &Receiver<Task<S>>) {
    let mut next = tasks.recv().ok();
    while let Some(task) = next {
        // The panic hook has already written the cause to standard error.
        let _ = catch_unwind(AssertUnwindSafe(|| task(&mut state)));
        next = loop {
            if let Ok(task) = tasks.try_recv() {
                break Some(task);
            }
            if !catch_unwind(AssertUnwindSafe(|| state.run_idle_task())).unwrap_or(true) {
                break tasks.recv().ok();
            }
        };
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp_server::jsonrpc::ErrorCode;

    use super::*;

    impl IdleTasks for Vec<&'static str> {
        fn run_idle_task(&mut self) -> bool {
            false
        }
    }

    fn spawn_worker() -> Worker<Vec<&'static str>> {
        Worker::spawn("test", |_| Vec::new()).unwrap()
    }

    #[tokio::test]
    async fn a_panic_fails_only_its_own_request() {
        let worker = spawn_worker();
        worker.send_task(|log| log.push("before"));
        let failed: Result<()> = worker.send_request(|_, _| panic!("a bug")).await;
        assert_eq!(failed.unwrap_err().code, ErrorCode::InternalError);
        assert_eq!(worker.send_request(|log, _| Ok(log.clone())).await.unwrap(), ["before"]);
    }

    #[tokio::test]
    async fn a_request_cancelled_in_the_queue_never_starts() {
        let worker = spawn_worker();
        let (release, blocker) = mpsc::channel();
        worker.send_task(move |_| blocker.recv().unwrap());
        drop(worker.send_request(|log, _| {
            log.push("ran");
            Ok(())
        }));
        release.send(()).unwrap();
        assert!(worker.send_request(|log, _| Ok(log.is_empty())).await.unwrap());
    }

    #[tokio::test]
    async fn a_running_request_observes_its_cancellation() {
        let worker = spawn_worker();
        let (started, running) = mpsc::channel();
        let request = worker.send_request(move |log, is_cancelled| {
            started.send(()).unwrap();
            while !is_cancelled() {
                thread::yield_now();
            }
            log.push("stopped");
            Ok(())
        });
        running.recv().unwrap();
        drop(request);
        assert_eq!(worker.send_request(|log, _| Ok(log.clone())).await.unwrap(), ["stopped"]);
    }
}
