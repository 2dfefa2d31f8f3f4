//! Checks again whenever an input of the run changes.

use std::collections::BTreeSet;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use ghlint_workspace::{ConfigSource, Request, Run, paths};
use miette::{IntoDiagnostic, Result, WrapErr};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::Args;
use crate::{ERROR_STATUS, terminal};

/// Editors save in several steps, and git changes many files.
const DEBOUNCE_DELAY: Duration = Duration::from_millis(15);
const CLEAR_SCREEN: &str = "\x1b[2J\x1b[H";

pub fn run(args: &Args, request: &Request) -> Result<ExitCode> {
    let mut watcher = ChangeWatcher::new(args, request)?;
    loop {
        let mut run = ghlint_workspace::run(request);
        // Files may have changed before their directory was watched.
        if watcher.watch_inputs(&run)? && run.changes.is_empty() {
            continue;
        }
        if std::io::stdout().is_terminal() {
            terminal::print(CLEAR_SCREEN)?;
        }
        _ = super::report_results(args, request, super::read_baseline(args)?.as_ref(), &mut run)?;
        if run.workspaces.is_empty() {
            return Ok(ExitCode::from(ERROR_STATUS));
        }
        if terminal::is_stdout_closed() {
            return Ok(ExitCode::SUCCESS);
        }
        terminal::print_stderr("Watching for changes. Ctrl-C stops.");
        watcher.wait_for_change(&run)?;
    }
}

struct ChangeWatcher {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    recursive_roots: BTreeSet<PathBuf>,
    directories: BTreeSet<PathBuf>,
    /// The files of `--config` and `--baseline`.
    option_files: Vec<PathBuf>,
}

impl ChangeWatcher {
    fn new(args: &Args, request: &Request) -> Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = RecommendedWatcher::new(sender, notify::Config::default().with_follow_symlinks(false));
        let config = if let ConfigSource::File(path) = &request.options.config { Some(path) } else { None };
        let option_files =
            config.into_iter().chain(&args.baseline).map(|path| paths::to_absolute(path, &request.current_directory));
        Ok(Self {
            watcher: watcher.into_diagnostic().wrap_err("cannot watch files")?,
            events,
            recursive_roots: BTreeSet::new(),
            directories: BTreeSet::new(),
            option_files: option_files.collect(),
        })
    }

    /// Watches the directories of the files that `run` read. Returns whether any was not yet watched.
    fn watch_inputs(&mut self, run: &Run) -> Result<bool> {
        let roots = run
            .workspaces
            .iter()
            .filter(|workspace| workspace.project_root().is_project())
            .map(|workspace| workspace.root());
        let files =
            run.workspaces.iter().flat_map(|workspace| workspace.file_ids().map(|id| workspace.file(id).path()));
        let directories = files.chain(self.option_files.iter().map(PathBuf::as_path)).filter_map(Path::parent);
        let requested = (roots.map(|root| (root, RecursiveMode::Recursive)))
            .chain(directories.map(|directory| (directory, RecursiveMode::NonRecursive)));
        let mut is_new = false;
        for (directory, mode) in requested {
            let is_covered = directory.ancestors().any(|ancestor| self.recursive_roots.contains(ancestor));
            let watched =
                if mode == RecursiveMode::Recursive { &mut self.recursive_roots } else { &mut self.directories };
            if !is_covered && watched.insert(directory.to_owned()) {
                let describe_error = || format!("cannot watch {}", paths::display_path(directory));
                self.watcher.watch(directory, mode).into_diagnostic().wrap_err_with(describe_error)?;
                is_new = true;
            }
        }
        Ok(is_new)
    }

    fn wait_for_change(&self, run: &Run) -> Result<()> {
        while !self.is_relevant(&self.events.recv().into_diagnostic()?.into_diagnostic()?, run) {}
        std::thread::sleep(DEBOUNCE_DELAY);
        self.events.try_iter().for_each(drop);
        Ok(())
    }

    fn is_relevant(&self, event: &Event, run: &Run) -> bool {
        let is_input = |path: &PathBuf| {
            self.option_files.contains(path) || run.workspaces.iter().any(|workspace| workspace.depends_on(path))
        };
        event.need_rescan() || (!event.kind.is_access() && event.paths.iter().any(is_input))
    }
}
