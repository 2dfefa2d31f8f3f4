//! Model endpoints: a server URL or an agent command, with its API key.

use std::time::Duration;

use miette::{Result, bail, miette};
use reqwest::Url;
use serde::Deserialize;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::{UserConfig, get_env_variable};
use crate::support::files;
use crate::support::seconds::Seconds;

/// The API dialect of an endpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum EndpointKind {
    Openrouter,
    Ollama,
    LlamaCpp,
    Claude,
    Hermes,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Endpoint {
    #[serde(skip)]
    pub name: String,
    /// `None` for a plain OpenAI-compatible server, or a command that prints its reply.
    pub kind: Option<EndpointKind>,
    url: Option<String>,
    pub command: Vec<String>,
    pub key_env: Option<String>,
    pub key_file: Option<String>,
    timeout: Option<Seconds>,
}

pub(crate) struct ApiKey {
    pub value: String,
    /// The variable or file that supplied `value`, for error messages.
    pub origin: String,
}

impl EndpointKind {
    fn default_url(self) -> Option<&'static str> {
        match self {
            Self::Openrouter => Some("https://openrouter.ai/api/v1"),
            Self::Ollama => Some("http://localhost:11434/v1"),
            Self::LlamaCpp => Some("http://127.0.0.1:8080/v1"),
            Self::Claude | Self::Hermes => None,
        }
    }

    fn default_command(self) -> &'static [&'static str] {
        match self {
            // Without `--safe-mode`, Claude Code sends the user's `CLAUDE.md` and runs the user's hooks.
            Self::Claude => &[
                "claude",
                "-p",
                "--safe-mode",
                "--no-session-persistence",
                "--output-format",
                "json",
                "--tools",
                "",
                "--strict-mcp-config",
                "--max-turns",
                "1",
                "--model",
                "{model}",
            ],
            // `hermes -z` disregards `--ignore-rules`, and sends the user's `SOUL.md` and memory. Hermes requires a
            // toolset, and `todo` has no side effects.
            Self::Hermes => &[
                "hermes",
                "chat",
                "--quiet",
                "--ignore-rules",
                "--source",
                "tool",
                "-t",
                "todo",
                "-m",
                "{model}",
                "-q",
                "{prompt}",
            ],
            _ => &[],
        }
    }
}

impl Endpoint {
    /// The base URL without a trailing slash, or `None` for a command endpoint.
    pub(crate) fn url(&self) -> Option<&str> {
        self.url.as_deref().map(|url| url.trim_end_matches('/'))
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.timeout.map_or(Duration::from_secs(600), |seconds| seconds.0)
    }

    /// Reads the key from `key_env`, or else from `key_file`. Returns `None` if neither is configured.
    pub(crate) fn load_key(&self) -> Result<Option<ApiKey>> {
        if let Some((name, value)) = self.key_env.as_ref().and_then(|name| Some((name, get_env_variable(name)?))) {
            return Ok(Some(ApiKey { value, origin: format!("the variable {name}") }));
        }
        match (&self.key_file, &self.key_env) {
            (Some(path), _) => self.read_key_file(path).map(Some),
            (None, Some(name)) => Err(miette!(
                "there is no key for `{0}`: set {name}, or `key-file` under [endpoints.{0}] in your configuration",
                self.name
            )),
            (None, None) => Ok(None),
        }
    }

    /// Reads the file `path`, which contains either the bare key or `NAME=key` lines.
    fn read_key_file(&self, path: &str) -> Result<ApiKey> {
        let text = files::read_text(path.as_ref())?.ok_or_else(|| miette!("the key file {path} does not exist"))?;
        let parse_assignment = |line: &str| {
            let (name, value) = line.trim().trim_start_matches("export ").split_once('=')?;
            (Some(name.trim()) == self.key_env.as_deref()).then(|| value.trim().trim_matches(['"', '\'']).to_owned())
        };
        let value = text.lines().find_map(parse_assignment).unwrap_or_else(|| text.trim().to_owned());
        if value.is_empty() || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
            bail!("the key file {path} contains no key for `{}`; expected only the key, or NAME=key lines", self.name);
        }
        Ok(ApiKey { value, origin: format!("the file {path}") })
    }
}

impl UserConfig {
    pub(super) fn resolve_endpoints(&mut self) -> Result<()> {
        let mut endpoints = std::mem::take(&mut self.endpoints);
        for kind in EndpointKind::iter() {
            endpoints.entry(<&str>::from(kind).to_owned()).or_default().kind.get_or_insert(kind);
        }
        for (name, endpoint) in &mut endpoints {
            endpoint.name.clone_from(name);
            if let (Some(kind), None, []) = (endpoint.kind, &endpoint.url, endpoint.command.as_slice()) {
                endpoint.url = kind.default_url().map(str::to_owned);
                endpoint.command = kind.default_command().iter().map(|&word| word.to_owned()).collect();
            }
            if endpoint.kind == Some(EndpointKind::Openrouter) && endpoint.key_file.is_none() || name == "openrouter" {
                endpoint.key_env.get_or_insert_with(|| "OPENROUTER_API_KEY".to_owned());
            }
            endpoint.key_file = endpoint.key_file.as_deref().map(|path| self.resolve_path(path).display().to_string());
            if let Some(program) =
                endpoint.command.first_mut().filter(|program| program.contains(std::path::is_separator))
            {
                *program = self.resolve_path(program).display().to_string();
            }
            let location = format!("{}: [endpoints.{name}]", self.path.display());
            match endpoint.url() {
                url if url.is_some() != endpoint.command.is_empty() => {
                    return Err(miette!("{location} needs either `url` or `command`"));
                }
                Some(url) if !Url::parse(url).is_ok_and(|url| matches!(url.scheme(), "http" | "https")) => {
                    bail!("{location} needs a `url` that starts with http:// or https://");
                }
                _ => {}
            }
        }
        self.endpoints = endpoints;
        Ok(())
    }

    /// Returns every key in this configuration or the environment, for redaction.
    pub(crate) fn collect_keys(&self) -> Vec<String> {
        let file_keys =
            self.endpoints.values().filter_map(|endpoint| endpoint.read_key_file(endpoint.key_file.as_ref()?).ok());
        let configured_names = self.endpoints.values().filter_map(|endpoint| endpoint.key_env.as_deref());
        let default_names = ["GH_TOKEN", "GITHUB_TOKEN", "GH_ENTERPRISE_TOKEN", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"];
        file_keys
            .map(|key| key.value)
            .chain(configured_names.chain(default_names).filter_map(get_env_variable))
            .collect()
    }

    /// Returns the names of the environment variables that a build command must not inherit.
    pub(crate) fn list_key_variables(&self) -> Vec<String> {
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let is_key = |name: &String| {
            self.endpoints.values().any(|endpoint| endpoint.key_env.as_ref() == Some(name))
                || ["_KEY", "_TOKEN", "_SECRET", "_PASSWORD"].iter().any(|suffix| name.ends_with(suffix))
        };
        names.filter(is_key).collect()
    }
}
