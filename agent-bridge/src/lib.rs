//! Bug reports, the fix pipeline, daily jobs and agent integrations of ghlint.
//!
//! A diagnostic with a safe fix is never sent to a model. Models only return text; this crate edits, validates,
//! commits and pushes.
//!
//! Each module depends only on those below it:
//!
//! - `hosts`: the MCP server, the hook, and the installers for agents, schedulers and CI
//! - `daily`: the three scheduled jobs
//! - `pipeline`: safe fixes, and the research, implement and review steps
//! - `bugs`: bug reports, their GitHub issues, and milestone planning
//! - `prompt_context`: the agent specs, documents and code excerpts that prompts contain
//! - `project`: the opened project and its lock
//! - `models`: model clients, prompts and spending limits
//! - `vcs`: git and GitHub
//! - `config`: the user configuration
//! - `support`: files, text, processes, HTTP and console output

pub mod bugs;
mod config;
pub mod daily;
pub mod hosts;
mod models;
pub mod pipeline;
mod project;
mod prompt_context;
mod support;
mod vcs;

pub use config::Role;
pub use project::Project;
