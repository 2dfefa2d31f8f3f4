//! Starts a run of the pipeline, or its dry run, and pushes the result.

use miette::Result;

use super::dry_run;
use super::request::FixRequest;
use super::run::FixRun;
use crate::config::UserConfig;
use crate::support::console;
use crate::vcs::git::Git;
use crate::{Project, bugs};

/// Returns whether every bug that `request` selects was fixed.
pub fn fix_bugs(project: &mut Project, request: &FixRequest) -> Result<bool> {
    let config = UserConfig::load(&project.root)?;
    let models = project.build_model_client(&config, &request.models)?;
    if request.dry_run {
        return dry_run::print_dry_run(project, &config, &models, request).map(|()| true);
    }
    let git = Git::open(&project.root)?;
    git.get_head().and(git.get_branch()).and(git.check_identity())?;
    let _lock = project.acquire_lock("agent fix")?;
    let store = bugs::scan_and_save(project, true)?.0;
    let mut run = FixRun {
        project,
        config: &config,
        models,
        git,
        store,
        solved_issues: Vec::new(),
        finalized_directories: Vec::new(),
    };
    if request.is_scheduled {
        run.commit_records()?;
    }
    let outcome = run.fix_selection(request);
    // Commits made before an error are still pushed.
    let is_pushed = match request.push.unwrap_or(config.git.push) && !crate::support::runtime::is_interrupted() {
        true => run.push_commits(request.is_scheduled),
        false => Ok(true),
    };
    if run.models.get_run_spending().call_count > 0 {
        console::print_result(format!("Spent: {}.", run.models.get_run_spending()));
    }
    Ok(outcome? & is_pushed?)
}
