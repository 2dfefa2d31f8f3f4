//! The value types of `ghlint.toml`. Each is validated during deserialization, so that an error has its span.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::path::{Component, Path, PathBuf};

use ghlint_lints::{Selector, Severity};
use ghlint_semantic::spelling;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Preset {
    /// Only what is really wrong.
    #[default]
    Recommended,
    /// Also the style rules, as warnings.
    Strict,
}

impl From<Preset> for ghlint_lints::Preset {
    fn from(preset: Preset) -> Self {
        match preset {
            Preset::Recommended => Self::Recommended,
            Preset::Strict => Self::Strict,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum TargetChoice {
    /// greybel for each program that uses it, else the game.
    #[default]
    Auto,
    /// The compiler in the game.
    Game,
    /// The greybel-js bundler.
    Greybel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[cfg_attr(feature = "clap", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum FailOn {
    Error,
    #[default]
    Warning,
    Note,
    Never,
}

impl FailOn {
    pub fn is_reached_by(self, severity: Severity) -> bool {
        match self {
            Self::Error => severity >= Severity::Error,
            Self::Warning => severity >= Severity::Warning,
            Self::Note => true,
            Self::Never => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum RuleLevel {
    Off,
    /// On, with the rule's own severity.
    On,
    Note,
    Warning,
    Error,
}

/// Parses `name` as a rule or a category. The error message suggests the closest known name.
pub fn parse_selector(name: &str) -> Result<Selector, String> {
    let name = name.trim();
    Selector::from_name(name).ok_or_else(|| {
        match spelling::find_best_match(name, Selector::all().map(Selector::name)) {
            Some(suggestion) => format!("there is no rule or category `{name}`; did you mean `{suggestion}`?"),
            None => format!("there is no rule or category `{name}`; `ghlint rules` lists them"),
        }
    })
}

/// A rule or a category. Categories sort first, so that a rule's own level overrides its category's.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct SelectorName(pub Selector);

impl TryFrom<String> for SelectorName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        parse_selector(&name).map(Self)
    }
}

impl Eq for SelectorName {}

impl Ord for SelectorName {
    fn cmp(&self, other: &Self) -> Ordering {
        let get_sort_key = |Self(selector): &Self| (matches!(selector, Selector::Rule(_)), selector.name());
        get_sort_key(self).cmp(&get_sort_key(other))
    }
}

impl PartialOrd for SelectorName {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl JsonSchema for SelectorName {
    fn schema_name() -> Cow<'static, str> {
        "RuleOrCategory".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Selector::all().map(Selector::name).collect::<Vec<_>>()})
    }
}

/// A pattern as in `.gitignore`, relative to the project's root.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl Pattern {
    pub(super) fn build_matcher<'a>(patterns: impl IntoIterator<Item = &'a Self>) -> Result<Gitignore, ignore::Error> {
        let mut builder = GitignoreBuilder::new(".");
        for Self(pattern) in patterns {
            builder.add_line(None, pattern)?;
        }
        builder.build()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pattern = text.replace('\\', "/");
        let pattern = pattern.strip_prefix("./").map_or_else(|| pattern.clone(), |rest| format!("/{rest}"));
        if pattern.split('/').any(|component| component == "..") {
            return Err(format_outside_root_error(&text));
        }
        GitignoreBuilder::new(".")
            .allow_unclosed_class(false)
            .add_line(None, &pattern)
            .map_err(|error| error.to_string())?;
        Ok(Self(pattern))
    }
}

/// A path under the project's root, relative to it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct ProjectPath(PathBuf);

impl ProjectPath {
    pub fn as_path(&self) -> &Path {
        &self.0
    }
}

impl TryFrom<String> for ProjectPath {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let path = path_clean::clean(text.replace('\\', "/"));
        let is_under_root =
            path.components().all(|component| matches!(component, Component::Normal(_) | Component::CurDir));
        if is_under_root { Ok(Self(path)) } else { Err(format_outside_root_error(&text)) }
    }
}

fn format_outside_root_error(text: &str) -> String {
    format!("`{text}` is not under the project's root; write a relative path without `..`")
}
