//! A project's configuration merged with the caller's options.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use ghlint_lints::Settings;
use ignore::gitignore::Gitignore;
use rustc_hash::FxHashSet;

use super::rule_selection::resolve_rule_settings;
use super::{Config, ConfigSource, Options, Pattern, SelectorName, find_config_file};
use crate::{Baseline, Error};

/// Directories that often contain outdated copies of the sources.
const ARTIFACT_DIRECTORIES: [&str; 3] = ["bin", "build", "backups"];

#[derive(Debug)]
pub(crate) struct ResolvedSettings {
    pub config: Config,
    pub config_path: Option<PathBuf>,
    /// Why the configuration could not be read, in which case `config` has the defaults.
    pub error: Option<Error>,
    root: PathBuf,
    rule_settings: Settings,
    exclude: Gitignore,
    sources: Gitignore,
    per_file_ignores: Vec<(Gitignore, Vec<SelectorName>)>,
    baseline_ids: OnceLock<Result<FxHashSet<u64>, Error>>,
}

impl ResolvedSettings {
    pub fn load(root: &Path, options: &Options) -> Self {
        let config_path = match &options.config {
            ConfigSource::Project => find_config_file(root),
            ConfigSource::File(path) => Some(path.clone()),
            ConfigSource::Isolated => None,
        };
        let read_settings = |path: &Path| {
            let settings = Self::new(root, Config::read(path)?, options);
            settings.compile_patterns().map_err(|error| Error::from_config_message(path, error.to_string()))
        };
        let build_defaults = || Self::new(root, Config::default(), options);
        match config_path.as_deref().map(read_settings) {
            None => build_defaults(),
            Some(Ok(settings)) => Self { config_path, ..settings },
            Some(Err(error)) => Self { config_path, error: Some(error), ..build_defaults() },
        }
    }

    /// The rule levels for the file at `path`, after `per-file-ignores`.
    pub fn get_rule_settings(&self, path: &Path) -> Cow<'_, Settings> {
        let mut settings = Cow::Borrowed(&self.rule_settings);
        for (_, ignored) in self.per_file_ignores.iter().filter(|(pattern, _)| self.is_match(pattern, path, false)) {
            ignored.iter().flat_map(|name| name.0.rules()).for_each(|rule| settings.to_mut().disable(rule));
        }
        settings
    }

    /// The absolute path of the file that the `baseline` key names.
    pub fn get_baseline_path(&self) -> Option<PathBuf> {
        self.config.baseline.as_ref().map(|path| self.root.join(path.as_path()))
    }

    /// The fingerprint IDs in the configured baseline, which is read on the first call. Empty without the key.
    pub fn load_baseline_ids(&self) -> Result<&FxHashSet<u64>, &Error> {
        let read_ids = || match self.get_baseline_path() {
            None => Ok(FxHashSet::default()),
            Some(path) if path.is_file() => Ok(Baseline::read(&path)?.iter_ids().collect()),
            Some(path) => Err(Error::MissingBaseline { path }),
        };
        self.baseline_ids.get_or_init(read_ids).as_ref()
    }

    pub fn is_excluded(&self, path: &Path, is_directory: bool) -> bool {
        self.is_match(&self.exclude, path, is_directory)
    }

    pub fn is_configured_source(&self, path: &Path) -> bool {
        self.is_match(&self.sources, path, false)
    }

    pub fn is_build_artifact(&self, path: &Path) -> bool {
        self.find_artifact_directory(path).is_some()
    }

    /// The innermost of [`ARTIFACT_DIRECTORIES`] that contains `path`, unless `sources` lists the file.
    pub fn find_artifact_directory<'a>(&self, path: &'a Path) -> Option<&'a Path> {
        let has_artifact_name = |directory: &&Path| {
            let name = directory.file_name().unwrap_or_default();
            ARTIFACT_DIRECTORIES.iter().any(|known| name.eq_ignore_ascii_case(known))
        };
        let is_below_root = |directory: &&Path| directory.as_os_str().len() > self.root.as_os_str().len();
        let directory = path.ancestors().skip(1).take_while(is_below_root).find(has_artifact_name)?;
        (directory.starts_with(&self.root) && !self.is_configured_source(path)).then_some(directory)
    }

    fn new(root: &Path, config: Config, options: &Options) -> Self {
        Self {
            rule_settings: resolve_rule_settings(&config, options),
            config,
            config_path: None,
            error: None,
            root: root.to_owned(),
            exclude: Gitignore::empty(),
            sources: Gitignore::empty(),
            per_file_ignores: Vec::new(),
            baseline_ids: OnceLock::new(),
        }
    }

    fn compile_patterns(mut self) -> Result<Self, ignore::Error> {
        self.exclude = Pattern::build_matcher(&self.config.exclude)?;
        self.sources = Pattern::build_matcher(&self.config.sources)?;
        for (pattern, ignored) in &self.config.per_file_ignores {
            self.per_file_ignores.push((Pattern::build_matcher([pattern])?, ignored.clone()));
        }
        Ok(self)
    }

    fn is_match(&self, patterns: &Gitignore, path: &Path, is_directory: bool) -> bool {
        let is_match = |relative| patterns.matched_path_or_any_parents(relative, is_directory).is_ignore();
        !patterns.is_empty() && path.strip_prefix(&self.root).is_ok_and(is_match)
    }
}
