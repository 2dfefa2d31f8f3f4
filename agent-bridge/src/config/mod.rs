//! The user configuration. Endpoints, keys, commands, pushing and limits are read only from it, never from a project.

mod endpoint;
mod roles;

use std::collections::BTreeMap;
use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use miette::{Result, miette};
use serde::Deserialize;

pub(crate) use self::endpoint::{Endpoint, EndpointKind};
pub use self::roles::Role;
pub(crate) use self::roles::{Model, ModelRegistry};
use crate::support::files;
use crate::support::http::RetrySettings;
use crate::support::platform::{Platform, UserDirectory, UserEnvironment, get_env_path};
use crate::support::seconds::Seconds;

const CONFIG_DIRECTORY: UserDirectory =
    UserDirectory { variable: ("XDG_CONFIG_HOME", "ghlint"), unix: ".config/ghlint", windows: ("APPDATA", "ghlint") };
const STATE_DIRECTORY: UserDirectory = UserDirectory {
    variable: ("XDG_STATE_HOME", "ghlint"),
    unix: ".local/state/ghlint",
    windows: ("LOCALAPPDATA", "ghlint"),
};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct UserConfig {
    #[serde(skip)]
    pub path: PathBuf,
    models: BTreeMap<String, roles::Alias>,
    endpoints: BTreeMap<String, Endpoint>,
    pub limits: Limits,
    pub retries: RetrySettings,
    pub checks: CheckSettings,
    pub git: GitSettings,
    pub github: GitHubSettings,
    projects: BTreeMap<String, ProjectOverrides>,
}

/// Tables that replace the top-level tables for one project.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProjectOverrides {
    checks: Option<CheckSettings>,
    git: Option<GitSettings>,
    github: Option<GitHubSettings>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Limits {
    pub calls_per_bug: u64,
    pub calls_per_run: u64,
    pub calls_per_day: u64,
    pub tokens_per_bug: u64,
    pub tokens_per_run: u64,
    pub tokens_per_day: u64,
    pub cost_per_bug: f64,
    pub cost_per_run: f64,
    pub cost_per_day: f64,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CheckSettings {
    pub build: Vec<String>,
    pub test: Vec<String>,
    pub timeout: Seconds,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct GitSettings {
    pub push: bool,
    pub commit_artifacts: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct GitHubSettings {
    pub api_url: Option<String>,
    pub repository: Option<String>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            calls_per_bug: 60,
            calls_per_run: 100,
            calls_per_day: 300,
            tokens_per_bug: 500_000,
            tokens_per_run: 1_000_000,
            tokens_per_day: 3_000_000,
            cost_per_bug: 2.0,
            cost_per_run: 3.0,
            cost_per_day: 5.0,
        }
    }
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self { build: Vec::new(), test: Vec::new(), timeout: Seconds(Duration::from_secs(300)) }
    }
}

impl UserConfig {
    /// Loads the configuration and applies the overrides for the project at `root`.
    pub(crate) fn load(root: &Path) -> Result<Self> {
        let explicit_path = get_env_path("GHLINT_USER_CONFIG");
        let path = match &explicit_path {
            Some(path) => path.clone(),
            None => get_user_directory(&CONFIG_DIRECTORY)?.join("config.toml"),
        };
        let text = match files::read_text(&path)? {
            None if explicit_path.is_some() => {
                return Err(miette!("the file in GHLINT_USER_CONFIG does not exist: {}", path.display()));
            }
            text => text.unwrap_or_default(),
        };
        // The `Display` output of the error quotes the line, which may contain a key.
        let mut config: Self = toml::from_str(&text).map_err(|error| {
            let line = text[..error.span().map_or(0, |span| span.start)].matches('\n').count() + 1;
            miette!("{}:{line}: {}", path.display(), error.message())
        })?;
        config.path = path;
        for (directory, overrides) in std::mem::take(&mut config.projects) {
            if config.resolve_path(&directory).canonicalize().ok() == root.canonicalize().ok() {
                config.checks = overrides.checks.unwrap_or(config.checks);
                config.git = overrides.git.unwrap_or(config.git);
                config.github = overrides.github.unwrap_or(config.github);
            }
        }
        config.resolve_endpoints()?;
        Ok(config)
    }

    /// Resolves `path` against the home directory if it starts with `~/`, or else against the configuration's
    /// directory.
    fn resolve_path(&self, path: &str) -> PathBuf {
        match Platform::CURRENT.strip_home_prefix(path).zip(env::home_dir()) {
            Some((rest, home)) => home.join(rest),
            None => self.path.with_file_name("").join(path),
        }
    }
}

/// Returns the directory for per-user state, such as the spending ledger.
pub(crate) fn get_state_directory() -> Result<PathBuf> {
    get_user_directory(&STATE_DIRECTORY)
}

/// Version 0.1.0 used the Unix location on Windows too, so an existing directory there takes precedence.
fn get_user_directory(directory: &UserDirectory) -> Result<PathBuf> {
    let path = UserEnvironment::from_process().locate_directory(directory, Path::is_dir);
    path.ok_or_else(|| miette!("there is no home directory; set HOME or {}", directory.variable.0))
}

/// Returns the trimmed value of the environment variable `name`, unless it is unset or empty.
pub(crate) fn get_env_variable(name: &str) -> Option<String> {
    env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
}
