//! Assigns models to roles.

use std::collections::BTreeMap;
use std::fmt;

use miette::{Report, Result, bail, miette};
use serde::{Deserialize, Serialize};
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::{Endpoint, UserConfig};

/// The default alias for every role except the supervisor and the critic.
const WORKER: &str = "worker";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, EnumIter, IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Role {
    Research,
    Implement,
    Critic,
    ReviewA,
    ReviewB,
    Supervisor,
    Plan,
    Status,
}

impl Role {
    /// The roles that the pipeline requires.
    pub(crate) const REQUIRED: [Self; 4] = [Self::Research, Self::Implement, Self::ReviewA, Self::ReviewB];

    pub(crate) fn as_str(self) -> &'static str {
        self.into()
    }
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "a model is \"ENDPOINT:ID\", an alias, or a table with `model` and any of \
    `fallback`, `context`, `max-tokens`, `input-price` and `output-price`"
)]
pub(super) enum Alias {
    Short(String),
    Full(ModelOptions),
}

#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct ModelOptions {
    model: String,
    #[serde(default)]
    fallback: Vec<String>,
    pub context: Option<u64>,
    pub max_tokens: Option<u64>,
    /// Dollars per million tokens, used if the server reports no cost.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
}

#[derive(Clone)]
pub(crate) struct Model {
    /// The last alias in the chain that resolved to this model, for error messages.
    pub alias: Option<String>,
    pub endpoint: Endpoint,
    pub id: String,
    pub options: ModelOptions,
}

impl Model {
    pub(crate) fn name(&self) -> String {
        if self.id.is_empty() { self.endpoint.name.clone() } else { format!("{}:{}", self.endpoint.name, self.id) }
    }
}

impl fmt::Display for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.alias {
            Some(alias) => write!(f, "{}, alias `{alias}`", self.name()),
            None => f.write_str(&self.name()),
        }
    }
}

/// The primary model and the fallbacks of each configured role.
pub(crate) struct ModelRegistry(BTreeMap<Role, Vec<Model>>);

impl ModelRegistry {
    /// `flags` override `project`, which overrides `config`. `project` may name only aliases that `config` defines.
    pub(crate) fn new(
        config: &UserConfig,
        project: &BTreeMap<String, String>,
        flags: &[(Role, String)],
    ) -> Result<Self> {
        for (role, alias) in project {
            if role != WORKER && !Role::iter().any(|known| known.as_str() == role) {
                bail!(
                    "ghlint.toml: [agent.models] has no role `{role}`; the roles are {WORKER}, {}",
                    format_role_names()
                );
            }
            if !config.models.is_empty() && !config.models.contains_key(alias) {
                bail!(
                    help = format!(
                        "a project chooses models by alias; define it under [models] in {}",
                        config.path.display()
                    ),
                    "ghlint.toml assigns `{role}` the alias `{alias}`, which your configuration does not define"
                );
            }
        }
        let configured = |name: &str| {
            let alias = project.get(name).map_or(name, String::as_str);
            config.models.get_key_value(alias).map(|(alias, _)| alias)
        };
        let mut registry = BTreeMap::new();
        for role in Role::iter() {
            let flag = flags.iter().find(|(flag_role, _)| *flag_role == role).map(|(_, name)| name);
            let worker = configured(WORKER).filter(|_| !matches!(role, Role::Supervisor | Role::Critic));
            if let Some(name) = flag.or(configured(role.as_str())).or(worker) {
                registry.insert(role, config.resolve_alias(name, &[])?);
            }
        }
        Ok(Self(registry))
    }

    pub(crate) fn get_models(&self, role: Role) -> &[Model] {
        self.0.get(&role).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn has_model(&self, role: Role) -> bool {
        self.0.contains_key(&role)
    }
}

impl UserConfig {
    fn resolve_alias(&self, name: &str, path: &[&str]) -> Result<Vec<Model>> {
        let Some(alias) = self.models.get(name) else { return Ok(vec![self.parse_model(name, path.last().copied())?]) };
        let extended_path = [path, &[name]].concat();
        if path.contains(&name) {
            bail!("{}: the aliases form a cycle: {}", self.path.display(), extended_path.join(" -> "));
        }
        let options = match alias {
            Alias::Short(target) => return self.resolve_alias(target, &extended_path),
            Alias::Full(options) => options,
        };
        let mut models = self.resolve_alias(&options.model, &extended_path)?;
        let first = &mut models[0].options;
        first.context = options.context.or(first.context);
        first.max_tokens = options.max_tokens.or(first.max_tokens);
        first.input_price = options.input_price.or(first.input_price);
        first.output_price = options.output_price.or(first.output_price);
        for fallback in &options.fallback {
            models.extend(self.resolve_alias(fallback, &extended_path)?);
        }
        Ok(models)
    }

    fn parse_model(&self, name: &str, alias: Option<&str>) -> Result<Model> {
        let (endpoint, id) = name.split_once(':').unwrap_or((name, ""));
        let Some(endpoint) = self.endpoints.get(endpoint).filter(|endpoint| !id.is_empty() || endpoint.url().is_none())
        else {
            let endpoints = self.endpoints.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
            bail!(
                help = format!("write it as in \"openrouter:VENDOR/MODEL\"; the endpoints are {endpoints}"),
                "the model `{name}` is neither an alias of {} nor ENDPOINT:ID",
                self.path.display()
            );
        };
        let (alias, endpoint) = (alias.map(str::to_owned), endpoint.clone());
        Ok(Model { alias, endpoint, id: id.to_owned(), options: ModelOptions::default() })
    }

    pub(crate) fn build_missing_model_error(&self, role: Role) -> Report {
        miette!(help = self.format_model_setup_help(), "no model is set for the role `{}`", role.as_str())
    }

    pub(crate) fn format_model_setup_help(&self) -> String {
        format!(
            "add these lines to {}, with a model of your choice:\n\n[models]\n\
             worker = \"openrouter:VENDOR/MODEL\"  # or \"ollama:MODEL\"\n\nthen run `ghlint agent doctor`",
            self.path.display()
        )
    }
}

fn format_role_names() -> String {
    Vec::from_iter(Role::iter().map(Role::as_str)).join(", ")
}
