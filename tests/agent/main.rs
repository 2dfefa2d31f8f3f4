//! Bug reports, the pipeline and the agent integrations, through the binary, with real git and a scripted server.

#![cfg(unix)]

mod batches;
mod build_check;
#[path = "../common/mod.rs"]
mod common;
mod daily;
mod endpoints;
mod fixture;
mod git;
mod git_settings;
mod github;
mod hook;
mod hosts;
mod mock_server;
mod model_errors;
mod patches;
mod pipeline;
mod planning;
mod replies;
mod report_commands;
mod reports;
mod schedulers;
