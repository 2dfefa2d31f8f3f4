//! `ghlint.toml`, and the options that override it.

pub mod agent;
mod format;
mod options;
mod read;
mod rule_selection;
mod settings;
mod values;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::format::{FormatConfig, IndentStyle};
pub use self::options::{ConfigSource, Options};
pub use self::read::parse_toml;
pub(crate) use self::settings::ResolvedSettings;
pub use self::values::{FailOn, Pattern, Preset, ProjectPath, RuleLevel, SelectorName, TargetChoice, parse_selector};

pub const FILE_NAME: &str = "ghlint.toml";

pub(crate) fn find_config_file(directory: &Path) -> Option<PathBuf> {
    Some(directory.join(FILE_NAME)).filter(|path| path.is_file())
}

/// The configuration of a GreyScript project for ghlint.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(title = "ghlint.toml")]
pub struct Config {
    /// The set of rules to start from.
    pub preset: Preset,
    /// The compiler that the project is written for.
    pub target: TargetChoice,
    /// The minimum severity that makes `ghlint check` exit with status 1.
    pub fail_on: FailOn,
    /// A file written by `--write-baseline`. Its findings are not reported.
    pub baseline: Option<ProjectPath>,
    /// Run only these rules and categories.
    pub select: Vec<SelectorName>,
    /// Rules and categories to turn off.
    pub ignore: Vec<SelectorName>,
    /// Files and directories to skip, as `.gitignore` patterns.
    pub exclude: Vec<Pattern>,
    /// Files that are sources although they are git-ignored or in `bin`, `build` or `backups`, as `.gitignore` patterns.
    pub sources: Vec<Pattern>,
    /// Names that are defined outside the project.
    pub globals: Vec<String>,
    /// A level for single rules or whole categories.
    pub rules: BTreeMap<SelectorName, RuleLevel>,
    /// Rules and categories to turn off in the files that match a `.gitignore` pattern.
    pub per_file_ignores: BTreeMap<Pattern, Vec<SelectorName>>,
    /// Directories or files in the game, each mapped to its path under the project's root.
    pub import_paths: BTreeMap<String, ProjectPath>,
    pub format: FormatConfig,
    pub agent: agent::AgentConfig,
}

impl Config {
    /// The JSON schema of `ghlint.toml`.
    pub fn json_schema() -> String {
        let schema = schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<Self>();
        format!("{:#}\n", schema.as_value())
    }
}
