//! `ghlint check` and the small commands, through the binary.

mod add_ignores;
mod api_search;
mod bad_input;
mod baseline;
#[path = "../common/mod.rs"]
mod common;
mod docs;
mod fix_safety;
mod fixes;
mod format;
mod generate;
mod init;
mod language_detection;
mod limits;
mod markdown_files;
mod output_formats;
mod patches;
mod projects;
mod properties;
mod public_names;
mod redaction;
mod rules;
mod settings;
mod stored_files;
mod temporary_files;
mod terminal_output;
