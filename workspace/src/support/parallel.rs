//! The thread pools that parse, check and write files.

use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The stack size that a thread needs to load or check a file: both recurse as deep as the code nests.
pub const STACK_SIZE: usize = 16 << 20;

/// Replacing a file mostly waits for the disk, so it benefits from more threads than cores.
const IO_THREAD_COUNT: usize = 8;
/// File sizes differ by a factor of 1,000, so large batches would leave threads idle.
const MAX_BATCH_SIZE: usize = 8;

/// `None` if the system refuses to create threads.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());

/// Applies `operation` to `inputs` in parallel, preserving their order. A single input does not start the pool.
pub fn map<T: Send, U: Send>(inputs: Vec<T>, operation: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    match (inputs.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| inputs.into_par_iter().with_max_len(MAX_BATCH_SIZE).map(operation).collect()),
        None => inputs.into_iter().map(operation).collect(),
    }
}

/// Like [`map`], for an `operation` that waits for the disk.
pub(crate) fn map_io_bound<T: Send, U: Send>(inputs: Vec<T>, operation: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
    let build_pool = || ThreadPoolBuilder::new().num_threads(IO_THREAD_COUNT).build().ok();
    match (inputs.len() > 2 * IO_THREAD_COUNT).then(build_pool).flatten() {
        Some(pool) => pool.install(|| inputs.into_par_iter().map(operation).collect()),
        None => map(inputs, operation),
    }
}
