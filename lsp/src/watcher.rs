//! Watches the file system for the projects that the client does not watch.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use ghlint_workspace::ProjectRoot;
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

pub(crate) enum FileEvent {
    Changed(Vec<PathBuf>),
    /// Events were lost, so any file may have changed.
    Rescan,
}

pub(crate) struct FileWatcher {
    on_event: Arc<dyn Fn(FileEvent) + Send + Sync>,
    /// Created with the first watched root.
    watcher: Option<RecommendedWatcher>,
    watched_roots: BTreeSet<ProjectRoot>,
}

impl FileWatcher {
    pub fn new(on_event: impl Fn(FileEvent) + Send + Sync + 'static) -> Self {
        Self { on_event: Arc::new(on_event), watcher: None, watched_roots: BTreeSet::new() }
    }

    /// Whether [`Self::watch_root`] was called for `root`, even if it failed.
    pub fn contains_root(&self, root: &ProjectRoot) -> bool {
        self.watched_roots.contains(root)
    }

    pub fn watch_root(&mut self, root: &ProjectRoot) -> notify::Result<()> {
        self.watched_roots.insert(root.clone());
        let on_event = Arc::clone(&self.on_event);
        let handle_event = move |event: notify::Result<Event>| match event {
            Ok(event) if event.need_rescan() => on_event(FileEvent::Rescan),
            Ok(event) if !event.kind.is_access() => on_event(FileEvent::Changed(event.paths)),
            _ => {}
        };
        let config = notify::Config::default().with_follow_symlinks(false);
        let watcher = match &mut self.watcher {
            Some(watcher) => watcher,
            slot => slot.insert(RecommendedWatcher::new(handle_event, config)?),
        };
        watcher
            .watch(root.root(), if root.is_project() { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive })
    }
}
