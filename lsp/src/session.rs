//! The open documents, the projects that they belong to, and the diagnostics that are out of date.
//!
//! The session's thread applies edits and takes snapshots in the client's order. Solving and checking run on the
//! analysis thread, so that they delay neither an edit nor a completion that the previous solution can answer.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use ghlint_ide::CancellationCheck;
use ghlint_workspace::{Options, ProjectRoot, Workspace, config, paths};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::capabilities::ResolvedClientCapabilities;
use crate::documents::{Document, DocumentOwner, Documents, list_open_files};
use crate::handlers::{diagnostics, editing, symbols};
use crate::publisher::{ClientMessage, Publisher};
use crate::snapshot::{DocumentSnapshot, OwnedSnapshot};
use crate::uri::{to_path, to_uri};
use crate::watcher::{FileEvent, FileWatcher};
use crate::worker::{IdleTasks, Worker};

/// Solving a smaller component again takes about a millisecond, so its completions use the current text.
const MIN_SLOW_COMPONENT_BYTES: usize = 8 << 10;

pub(crate) struct Session {
    pub capabilities: ResolvedClientCapabilities,
    documents: Documents,
    workspace_folders: Vec<PathBuf>,
    projects: BTreeMap<ProjectRoot, Workspace>,
    publisher: Publisher,
    watcher: FileWatcher,
    /// The queue of the session's own thread.
    worker: Worker<Self>,
    analyzer: Worker<()>,
    /// The last version of a project that was solved before an edit replaced it.
    previous_solution: Option<Workspace>,
    /// Whether the analysis thread is computing diagnostics to push.
    is_checking: bool,
    /// The documents whose diagnostics must be pushed, the last edited one first.
    stale_documents: VecDeque<Uri>,
    /// Whether a client that pulls diagnostics must be asked to pull again.
    needs_refresh: bool,
    /// The configuration errors that were shown to the user and still exist.
    shown_config_errors: HashSet<String>,
}

impl Session {
    pub fn new(
        capabilities: ResolvedClientCapabilities,
        workspace_folders: Vec<PathBuf>,
        publisher: Publisher,
        worker: Worker<Self>,
        analyzer: Worker<()>,
    ) -> Self {
        let watcher_queue = worker.clone();
        let watcher = FileWatcher::new(move |event| match event {
            FileEvent::Changed(paths) => watcher_queue.send_task(move |session| session.refresh_files(&paths)),
            FileEvent::Rescan => watcher_queue.send_task(Self::unload_projects),
        });
        Self {
            capabilities,
            documents: Documents::new(),
            workspace_folders,
            projects: BTreeMap::new(),
            publisher,
            watcher,
            worker,
            analyzer,
            previous_solution: None,
            is_checking: false,
            stale_documents: VecDeque::new(),
            needs_refresh: false,
            shown_config_errors: HashSet::new(),
        }
    }

    pub fn open_document(&mut self, TextDocumentItem { uri, version, text, .. }: TextDocumentItem) {
        let document = Document { version, path: to_path(&uri), text, owner: None, is_dirty: true };
        self.documents.insert(uri.clone(), document);
        self.invalidate_diagnostics(Some(&uri));
    }

    pub fn change_document(&mut self, params: DidChangeTextDocumentParams) {
        let Some(document) = self.documents.get_mut(&params.text_document.uri) else { return };
        for change in params.content_changes {
            document.apply_change(change, self.capabilities.position_encoding);
        }
        document.version = params.text_document.version;
        self.invalidate_diagnostics(Some(&params.text_document.uri));
    }

    pub fn close_document(&mut self, uri: Uri) {
        if let Some(Document { path: Some(path), owner: Some(DocumentOwner::Project(root)), .. }) =
            self.documents.remove(&uri)
        {
            if !root.is_project() {
                self.projects.remove(&root);
            } else if let Some(project) = self.projects.get_mut(&root) {
                project.discard_text(&path);
            }
            self.reapply_documents();
        }
        if !self.capabilities.pull_diagnostics {
            self.publisher.send_message(ClientMessage::PublishDiagnostics {
                uri,
                diagnostics: Vec::new(),
                version: None,
            });
        }
        self.invalidate_diagnostics(None);
    }

    pub fn change_workspace_folders(&mut self, event: &WorkspaceFoldersChangeEvent) {
        let removed: Vec<_> = event.removed.iter().filter_map(|folder| to_path(&folder.uri)).collect();
        self.workspace_folders.retain(|folder| !removed.contains(folder));
        self.workspace_folders.extend(event.added.iter().filter_map(|folder| to_path(&folder.uri)));
        self.unload_projects();
    }

    /// Reloads `changed_paths` from disk in each project that depends on them.
    pub fn refresh_files(&mut self, changed_paths: &[PathBuf]) {
        if changed_paths.iter().any(|path| path.ends_with(config::FILE_NAME) || path.ends_with(".git")) {
            return self.unload_projects();
        }
        let mut has_changed = false;
        // The editor's text of an open document replaces that on the disk, so saving it changes nothing.
        let is_open = |root: &ProjectRoot, path: &PathBuf| {
            self.documents.values().any(|document| {
                document.path.as_ref() == Some(path)
                    && matches!(&document.owner, Some(DocumentOwner::Project(owner)) if owner == root)
            })
        };
        for (root, project) in &mut self.projects {
            let relevant_paths: Vec<_> = changed_paths
                .iter()
                .filter(|path| !is_open(root, path))
                .filter(|path| {
                    project.depends_on(path) || !project.project_root().is_project() && paths::is_source(path)
                })
                .cloned()
                .collect();
            if !relevant_paths.is_empty() {
                project.refresh(&relevant_paths);
                has_changed = true;
            }
        }
        if has_changed {
            self.reapply_documents();
            self.invalidate_diagnostics(None);
        }
    }

    /// Queues `handler` on the analysis thread, with a snapshot of the document at `uri`. Dropping the future cancels it.
    pub fn start_analysis<T, F>(&mut self, uri: Uri, handler: F) -> Option<impl Future<Output = Result<T>> + use<T, F>>
    where
        T: Send + 'static,
        F: FnOnce(&DocumentSnapshot, CancellationCheck) -> Result<T> + Send + 'static,
    {
        let snapshot = self.take_snapshot(&uri)?;
        Some(self.analyzer.send_request(move |(), is_cancelled| handler(&snapshot.as_snapshot(), is_cancelled)))
    }

    /// Completes with no parsing or solving, if the document's component is large and an earlier solution suffices.
    pub fn complete_from_previous_solution(&self, uri: &Uri, position: Position) -> Option<CompletionResponse> {
        let Document { owner: Some(DocumentOwner::Project(root)), path: Some(path), text, .. } =
            self.documents.get(uri)?
        else {
            return None;
        };
        let current = self.projects.get(root)?;
        let file_id = current.file_id(path)?;
        let is_usable = |workspace: &&Workspace| {
            let is_same_file = |id| id == file_id || Arc::ptr_eq(workspace.file(id), current.file(id));
            workspace.file_ids().eq(current.file_ids())
                && workspace.file_id(path) == Some(file_id)
                && current.file_ids().all(is_same_file)
                && workspace.project().has_solution(file_id)
        };
        let workspace = [current].into_iter().chain(&self.previous_solution).find(is_usable)?;
        let sizes = workspace.project().component_files(file_id).iter().map(|&id| workspace.file(id).text().len());
        let is_other_dirty = self.documents.iter().any(|(other, document)| document.is_dirty && other != uri);
        if is_other_dirty || sizes.sum::<usize>() < MIN_SLOW_COMPONENT_BYTES {
            return None;
        }
        let previous = DocumentSnapshot { workspace, file_id, open_files: &[], capabilities: self.capabilities, uri };
        editing::list_completions_from_previous(&previous, text, position)
    }

    /// Returns a snapshot of an open document, or of a file of a loaded project.
    fn take_snapshot(&mut self, uri: &Uri) -> Option<OwnedSnapshot> {
        self.apply_pending_changes();
        let (workspace, file_id) = match self.documents.get(uri) {
            Some(Document { owner: Some(DocumentOwner::Untitled(workspace, id)), .. }) => (&**workspace, *id),
            Some(Document { owner: Some(DocumentOwner::Project(root)), path: Some(path), .. }) => {
                let project = self.projects.get(root)?;
                (project, project.file_id(path)?)
            }
            _ => {
                let path = to_path(uri)?;
                self.projects.values().find_map(|project| Some((project, project.file_id(&path)?)))?
            }
        };
        workspace.project().keep_solution(file_id);
        let (workspace, open_files) = (workspace.clone(), list_open_files(&self.documents));
        Some(OwnedSnapshot { workspace, file_id, open_files, capabilities: self.capabilities, uri: uri.clone() })
    }

    /// Searches all projects, including those of workspace folders that have no open document.
    pub fn search_symbols(&mut self, query: &str, is_cancelled: CancellationCheck) -> Vec<SymbolInformation> {
        self.apply_pending_changes();
        for root in self.workspace_folders.iter().filter_map(|folder| ProjectRoot::find_enclosing(folder)) {
            self.projects.entry(root.clone()).or_insert_with(|| Workspace::open(root, Options::default()));
        }
        let matches = ghlint_ide::display::search_symbols(self.projects.values(), query, is_cancelled);
        let open_files = &list_open_files(&self.documents);
        let to_symbol = |found: ghlint_ide::display::SymbolMatch| {
            let (workspace, file_id, capabilities) = (found.workspace, found.file, self.capabilities);
            let uri = &to_uri(workspace.file(file_id).path())?;
            let document = DocumentSnapshot { workspace, file_id, open_files, capabilities, uri };
            Some(symbols::to_symbol_information(&document, &found.item))
        };
        matches.into_iter().filter_map(to_symbol).collect()
    }

    /// Drops all projects, since their roots may have changed. They are reloaded on demand.
    fn unload_projects(&mut self) {
        self.projects.clear();
        self.previous_solution = None;
        self.documents.values_mut().for_each(|document| (document.owner, document.is_dirty) = (None, true));
        self.invalidate_diagnostics(None);
    }

    /// Must follow each reload from the disk, which may replace or drop a file whose text equalled its document's.
    fn reapply_documents(&mut self) {
        self.documents
            .values_mut()
            .filter(|document| document.path.is_some())
            .for_each(|document| document.is_dirty = true);
    }

    /// Loads the text of each dirty document into its workspace.
    fn apply_pending_changes(&mut self) {
        let Self { documents, workspace_folders, projects, previous_solution, .. } = self;
        for document in documents.values_mut().filter(|document| document.is_dirty) {
            document.is_dirty = false;
            let text = &document.text;
            let Some(path) = &document.path else {
                let directory = workspace_folders.first().cloned().unwrap_or_else(std::env::temp_dir);
                let (workspace, id) =
                    Workspace::from_snippet(&directory, "untitled", text.as_bytes(), Options::default());
                document.owner = Some(DocumentOwner::Untitled(Box::new(workspace), id));
                continue;
            };
            let find_owner = || {
                let enclosing_folders = workspace_folders.iter().filter(|folder| path.starts_with(folder));
                let innermost_folder = enclosing_folders.max_by_key(|folder| folder.as_os_str().len());
                DocumentOwner::Project(ProjectRoot::for_file(path, innermost_folder.map(PathBuf::as_path)))
            };
            if let DocumentOwner::Project(root) = document.owner.get_or_insert_with(find_owner) {
                let open_project = || Workspace::open(root.clone(), Options::default());
                let project = projects.entry(root.clone()).or_insert_with(open_project);
                let file_id = project.file_id(path);
                // A file that is loaded only through an import is dropped with that import, unless its text is set.
                let is_current = |id| {
                    let file = project.file(id);
                    file.is_rewritable() && file.text() == text && project.list_checked_files().contains(&id)
                };
                if !file_id.is_some_and(is_current) {
                    if file_id.is_some_and(|id| project.project().has_solution(id)) {
                        *previous_solution = Some(project.clone());
                    }
                    project.set_text(path, text.clone());
                }
            }
        }
    }

    /// Marks every open document as stale, since a change can affect files that no import connects with `edited`.
    fn invalidate_diagnostics(&mut self, edited: Option<&Uri>) {
        let others = self.documents.keys().filter(|&uri| Some(uri) != edited);
        if self.capabilities.pull_diagnostics {
            // The client pulls the diagnostics of the edited document without a refresh.
            self.needs_refresh |= self.capabilities.diagnostic_refresh && others.count() > 0;
        } else {
            self.stale_documents = edited.into_iter().chain(others).cloned().collect();
        }
    }

    fn show_new_config_errors(&mut self) {
        let errors = self.projects.values().filter_map(|project| project.config_error());
        let baseline_errors = self.projects.values().filter_map(|project| project.baseline_error());
        let messages: HashSet<_> = (errors
            .map(|error| format!("{}\nghlint uses its default settings.", error.format_summary())))
        .chain(baseline_errors.map(|error| format!("{}\nghlint uses no baseline.", error.format_summary())))
        .collect();
        for message in messages.difference(&self.shown_config_errors) {
            self.publisher.send_message(ClientMessage::ShowError(message.clone()));
        }
        self.shown_config_errors = messages;
    }

    /// Starts watching one project that is not yet watched. Returns false if there is none.
    fn watch_next_project(&mut self) -> bool {
        let is_watched = |root: &ProjectRoot| {
            self.watcher.contains_root(root)
                || self.capabilities.watched_files
                    && self.workspace_folders.iter().any(|folder| root.root().starts_with(folder))
        };
        let Some((root, project)) = self.projects.iter_mut().find(|(root, _)| !is_watched(root)) else { return false };
        if let Err(error) = self.watcher.watch_root(root) {
            eprintln!("ghlint cannot watch {}: {error}", root.root().display());
        }
        // Files may have changed between loading the project and watching it.
        // If nothing did, the loaded version is kept, since it may be solved already.
        let mut rescanned = project.clone();
        rescanned.rescan();
        let format_config = |workspace: &Workspace| format!("{:?}", workspace.config());
        if !rescanned.has_same_files(project) || format_config(&rescanned) != format_config(project) {
            *project = rescanned;
            self.reapply_documents();
            self.invalidate_diagnostics(None);
        }
        true
    }

    /// Starts computing the diagnostics of `uri` on the analysis thread.
    fn start_check(&mut self, uri: Uri) {
        let (snapshot, worker) = (self.take_snapshot(&uri), self.worker.clone());
        self.is_checking = true;
        self.analyzer.send_task(move |()| {
            // The session must learn that the check has ended, even if it panics.
            let check = || snapshot.map(|snapshot| diagnostics::list_diagnostics(&snapshot.as_snapshot()));
            let diagnostics = catch_unwind(AssertUnwindSafe(check)).ok().map(Option::unwrap_or_default);
            worker.send_task(move |session| session.finish_check(uri, diagnostics));
        });
    }

    /// Publishes `diagnostics`, unless the document was closed or anything changed during the check.
    fn finish_check(&mut self, uri: Uri, diagnostics: Option<Vec<Diagnostic>>) {
        self.is_checking = false;
        let document = self.documents.get(&uri).filter(|_| !self.stale_documents.contains(&uri));
        if let Some((document, diagnostics)) = document.zip(diagnostics) {
            let version = Some(document.version);
            self.publisher.send_message(ClientMessage::PublishDiagnostics { uri, diagnostics, version });
        }
    }
}

impl IdleTasks for Session {
    fn run_idle_task(&mut self) -> bool {
        // One check runs at a time, so that a burst of edits is checked once more, and not once for each edit.
        if self.is_checking {
            return false;
        }
        if let Some(uri) = self.stale_documents.pop_front() {
            self.start_check(uri);
            return true;
        }
        if std::mem::take(&mut self.needs_refresh) {
            self.publisher.send_message(ClientMessage::RefreshDiagnostics);
        }
        self.show_new_config_errors();
        self.watch_next_project()
    }
}
