//! Stable content hashes for stored files.

use sha2::{Digest, Sha256};

/// Returns a 16-digit hash of `parts` that is stable across machines and releases.
pub(crate) fn compute_digest<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.as_ref().len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
