use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

use super::ProjectPath;

/// Settings of the fix pipeline. Endpoints, keys, commands and spending limits are in the user's own configuration.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct AgentConfig {
    /// For a role, an alias that the user's configuration defines.
    pub models: BTreeMap<String, String>,
    /// The word in parentheses in commit messages. Default: `greyhack`.
    pub commit_scope: Option<String>,
    /// The Markdown files and directories that research and planning read, in place of the defaults.
    pub documents: Option<Vec<ProjectPath>>,
}
