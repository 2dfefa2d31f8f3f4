//! Integrations with the programs that run ghlint: agents, schedulers and CI.

mod assets;
mod diagnostic_summary;
pub mod hook;
pub mod install;
pub mod mcp;
