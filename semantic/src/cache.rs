//! A lazily computed, shared value that can be dropped again to save memory.

use std::sync::{Arc, Mutex, PoisonError};

#[derive(Debug)]
pub(crate) struct Cache<T>(Mutex<Option<Arc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    /// Other threads wait while `compute` runs.
    pub fn get_or_init(&self, compute: impl FnOnce() -> T) -> Arc<T> {
        let mut value = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(value.get_or_insert_with(|| Arc::new(compute())))
    }

    /// Whether the value exists. It never waits, so it is false while another thread computes the value.
    pub fn is_ready(&self) -> bool {
        self.0.try_lock().is_ok_and(|value| value.is_some())
    }

    pub fn clear(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
