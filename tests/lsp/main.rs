//! The language server, through the binary.

mod client;
#[path = "../common/mod.rs"]
mod common;
mod diagnostics;
mod editing;
mod navigation;
mod protocol;
mod robustness;
