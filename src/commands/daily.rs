use std::process::ExitCode;

use ghlint_agent_bridge::daily;
use ghlint_agent_bridge::hosts::install::{self, Scheduler};
use miette::Result;

use super::agent::PushFlags;
use super::{find_project_root, open_project};

#[derive(clap::Subcommand)]
pub enum Args {
    /// 06:00: update the bug reports, with no model
    Scan,
    /// 09:00: summarize bugs, git and GitHub, and update MEMORY.md
    Status,
    /// 18:00: fix every mechanical bug, then the most urgent P0 and P1 bugs through the pipeline
    Fix {
        /// How many tasks go to the models; related bugs are one task
        #[arg(long, value_name = "K", default_value_t = 3)]
        top: usize,
        /// Show the plan; call no model and change nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        push: PushFlags,
    },
    /// Print the schedule of the three jobs, or install it
    Install {
        #[arg(value_enum, default_value_t = Scheduler::NATIVE)]
        scheduler: Scheduler,
        /// Install it
        #[arg(long)]
        write: bool,
    },
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args {
        Args::Scan => daily::run_scan_job(&open_project(Default::default())?),
        Args::Status => daily::run_status_job(&open_project(Default::default())?),
        Args::Fix { top, dry_run, push } => {
            daily::run_fix_job(&mut open_project(Default::default())?, top, push.to_override(), dry_run)
        }
        Args::Install { scheduler, write } => install::install_schedule(&find_project_root()?, scheduler, write),
    }?;
    Ok(ExitCode::SUCCESS)
}
