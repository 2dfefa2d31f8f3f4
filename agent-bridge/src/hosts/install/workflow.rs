//! The GitHub Actions workflow that checks a user's project.

use std::str::FromStr;

use miette::{Result, bail};

/// The workflow's path relative to the repository root.
pub const WORKFLOW_PATH: &str = ".github/workflows/ghlint.yml";

/// A README badge for the workflow's status. GitHub resolves the relative URL in any repository.
pub const BADGE: &str = "[![ghlint](../../actions/workflows/ghlint.yml/badge.svg)](../../actions/workflows/ghlint.yml)";

const WORKFLOW: &str = include_str!("../../../plugins/github/workflow.yml");
const ACTION_FROM_VARIABLE: &str = include_str!("../../../plugins/github/action-from-variable.yml");
const GREYBEL_JOB: &str = include_str!("../../../plugins/github/greybel-job.yml");

/// A reference to ghlint's published action: `OWNER/REPO@REF`.
#[derive(Clone, Debug)]
pub struct ActionReference(String);

impl ActionReference {
    /// Returns the action of this release, or `None` if the release workflow did not build this binary.
    pub fn from_build_environment() -> Option<Self> {
        option_env!("GHLINT_ACTION")?.parse().ok()
    }

    /// Returns the URL of the release's pip requirements file, or `None` if the reference is not a release tag.
    pub fn format_requirements_url(&self) -> Option<String> {
        let (repository, tag) = self.0.split_once('@')?;
        let is_number = |part: &&str| part.starts_with(|c: char| c.is_ascii_digit());
        let is_release = tag.strip_prefix('v')?.splitn(3, '.').filter(is_number).count() == 3;
        is_release.then(|| format!("https://github.com/{repository}/releases/download/{tag}/requirements.txt"))
    }
}

impl FromStr for ActionReference {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_name =
            |part: &str| !part.is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
        let is_well_formed = text.split_once('@').is_some_and(|(repository, reference)| {
            repository.split_once('/').is_some_and(|(owner, name)| is_name(owner) && is_name(name))
                && reference.split('/').all(is_name)
        });
        if is_well_formed { Ok(Self(text.to_owned())) } else { Err("expected OWNER/REPO@REF") }
    }
}

/// Renders the workflow for the project in `directory`, with a `greybel build` of each script in `entries`.
///
/// Paths are relative to the repository root. If `action` is `None`, repository variables name the action.
pub fn render_workflow(directory: &str, action: Option<&ActionReference>, entries: &[String]) -> Result<String> {
    let action = match action {
        Some(ActionReference(reference)) => format!("      - uses: {reference}\n        with:"),
        None => ACTION_FROM_VARIABLE.trim_end().to_owned(),
    };
    let mut text = WORKFLOW.replace("@ACTION@", &action).replace("@PATHS@", &quote_path(directory)?);
    if !entries.is_empty() {
        let entries = entries.iter().map(|entry| quote_path(entry)).collect::<Result<Vec<_>>>()?;
        text += &GREYBEL_JOB.replace("@ENTRIES@", &format!("[{}]", entries.join(", ")));
    }
    Ok(text)
}

/// Quotes `path` as a YAML string. Fails if it contains `${{`, which GitHub evaluates even inside quotes.
fn quote_path(path: &str) -> Result<String> {
    if path.contains("${{") {
        bail!("a workflow cannot name the path {path:?}, since GitHub would read it as an expression");
    }
    Ok(serde_json::Value::from(path).to_string())
}
