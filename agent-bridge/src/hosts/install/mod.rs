//! Installs the embedded assets into agent hosts, schedulers and GitHub Actions.

mod claude;
mod hermes;
mod job;
mod layout;
mod plan;
mod program;
mod scheduler;
pub mod workflow;

pub use self::claude::{plan_claude_plugin, plan_claude_project};
pub use self::hermes::plan_hermes;
pub use self::plan::InstallPlan;
pub use self::scheduler::{Scheduler, install_schedule};
