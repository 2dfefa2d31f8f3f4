//! Utilities that depend on no other module of this crate.

pub mod console;
pub mod digest;
pub mod files;
pub mod front_matter;
pub mod http;
pub mod json_file;
pub mod lock;
pub mod platform;
pub mod process;
pub mod redaction;
pub mod runtime;
pub mod seconds;
pub mod text;
pub mod text_buffer;
