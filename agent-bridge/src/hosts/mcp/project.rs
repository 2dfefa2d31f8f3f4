//! The project that the server serves, which bounds the paths that tools may access.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ghlint_workspace::{FileId, Options, ProjectRoot, Request, Workspace, paths};
use miette::{Result, bail, miette};

use crate::project::require_valid_config;
use crate::support::files;

/// The display name of code that has no file.
const SNIPPET_NAME: &str = "snippet";

pub struct Project {
    /// The base of relative paths.
    pub(super) directory: PathBuf,
    /// `None` in the home directory or the file system root, unless `--root` names it.
    root: Option<PathBuf>,
    options: Options,
    /// The workspaces of the project and of nested projects, cached between calls.
    workspaces: HashMap<ProjectRoot, Workspace>,
}

impl Project {
    /// Serves the project that contains `directory`, in which the server was started.
    pub fn from_current_directory(directory: PathBuf, options: Options) -> Self {
        let root = ProjectRoot::find_enclosing(&directory).map(|scope| scope.root().to_owned());
        Self { directory, root, options, workspaces: HashMap::new() }
    }

    /// Serves the project that contains `directory`, the value of `--root`.
    pub fn from_explicit_root(directory: &Path, options: Options) -> Result<Self> {
        if !directory.is_dir() {
            bail!("{} is not a directory", directory.display());
        }
        let root = Some(ProjectRoot::for_directory(directory, None).root().to_owned());
        Ok(Self { directory: directory.to_owned(), root, options, workspaces: HashMap::new() })
    }

    pub(super) fn root(&self) -> Result<&Path> {
        self.root.as_deref().ok_or_else(|| {
            let help = "start `ghlint mcp` in a project or with `--root DIRECTORY`; `check` still takes `code`";
            miette!(help = help, "{} is not a project", self.directory.display())
        })
    }

    /// Resolves `argument` to a directory or to a GreyScript file, which need not exist. It must be under the root.
    pub(super) fn resolve_path(&self, argument: &str) -> Result<PathBuf> {
        let root = self.root()?;
        let mut path = paths::to_absolute(Path::new(argument), &self.directory);
        let mut relative_path = paths::to_relative(&path, root);
        // The client may refer to the root through a symbolic link.
        if !path.starts_with(root)
            && let (Ok(canonical_path), Ok(canonical_root)) = (path.canonicalize(), root.canonicalize())
        {
            relative_path = paths::to_relative(&canonical_path, &canonical_root);
        }
        path = files::resolve_inside(root, &relative_path)
            .map_err(|_| miette!("`{argument}` is outside the project, whose root is {}", root.display()))?;
        let is_source = paths::is_source(&path) && (path.is_file() || !path.exists());
        if !is_source && !path.is_dir() {
            bail!("`{argument}` is neither a directory nor a GreyScript file (.src, .gs, .ms)");
        }
        Ok(path)
    }

    /// Builds the `ghlint check` request for the paths in `argument`.
    pub(super) fn build_request(&self, argument: &[String]) -> Result<Request> {
        let default_paths = [".".to_owned()];
        let argument = if argument.is_empty() { &default_paths } else { argument };
        Ok(Request {
            current_directory: self.directory.clone(),
            paths: argument.iter().map(|path| self.resolve_path(path)).collect::<Result<_>>()?,
            options: self.options.clone(),
            ..Request::default()
        })
    }

    /// Returns a copy of the project's workspace, updated from the disk.
    pub(super) fn load_workspace(&mut self) -> Result<Workspace> {
        self.refresh_workspace(ProjectRoot::from_root(self.root()?))
    }

    /// Returns the workspace and the id of the file at the path `argument`.
    pub(super) fn load_file(&mut self, argument: &str) -> Result<(Workspace, FileId)> {
        let (mut workspace, path) = self.load_enclosing_workspace(argument)?;
        let id = workspace.include(&path)?;
        Ok((workspace, id))
    }

    /// Loads `code` as the text of the file at the path `argument`, or as a standalone snippet if that is `None`.
    pub(super) fn load_code(&mut self, code: &str, argument: Option<&str>) -> Result<(Workspace, FileId)> {
        let Some(argument) = argument else {
            let (workspace, id) =
                Workspace::from_snippet(&self.directory, SNIPPET_NAME, code.as_bytes(), self.options.clone());
            return Ok((require_valid_config(workspace)?, id));
        };
        let (mut workspace, path) = self.load_enclosing_workspace(argument)?;
        let id = workspace.set_text(&path, code.to_owned());
        Ok((workspace, id))
    }

    fn load_enclosing_workspace(&mut self, argument: &str) -> Result<(Workspace, PathBuf)> {
        let path = self.resolve_path(argument)?;
        if path.is_dir() {
            bail!("`{argument}` is a directory; expected a file");
        }
        Ok((self.refresh_workspace(ProjectRoot::for_file(&path, self.root.as_deref()))?, path))
    }

    fn refresh_workspace(&mut self, scope: ProjectRoot) -> Result<Workspace> {
        let entry = self.workspaces.entry(scope.clone()).and_modify(Workspace::rescan);
        require_valid_config(entry.or_insert_with(|| Workspace::open(scope, self.options.clone())).clone())
    }
}
