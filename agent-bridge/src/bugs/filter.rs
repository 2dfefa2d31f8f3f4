//! Selects reports for `ghlint bugs list` and `ghlint agent fix`.

use std::path::{Path, PathBuf};

use ghlint_workspace::{Rule, Selector, paths};
use miette::{IntoDiagnostic, Result, miette};

use super::{Report, Status};

/// A report must satisfy every field. A list matches if any element does, or if it is empty.
#[derive(Default)]
pub struct ReportFilter {
    pub statuses: Vec<Status>,
    pub priorities: Vec<String>,
    pub rules: Vec<Selector>,
    /// Files and directories, relative to the project root.
    pub paths: Vec<PathBuf>,
    pub mechanical: Option<bool>,
    /// A case-insensitive substring of the title or the body.
    pub search_text: Option<String>,
}

impl ReportFilter {
    /// Selects the reports of `rules` in `paths`, which are relative to the current directory and need not exist.
    /// Fails if one of `paths` is outside the project at `root`.
    pub fn from_rules_and_paths(root: &Path, rules: Vec<Selector>, paths: &[PathBuf]) -> Result<Self> {
        let current_directory = std::env::current_dir().into_diagnostic()?;
        let to_relative = |path: &PathBuf| {
            let absolute = paths::to_absolute(path, &current_directory);
            let resolve_links =
                || Some(absolute.canonicalize().ok()?.strip_prefix(root.canonicalize().ok()?).ok()?.into());
            (absolute.strip_prefix(root).ok().map(Path::to_owned).or_else(resolve_links))
                .ok_or_else(|| miette!("`--path {}` is outside the project", path.display()))
        };
        Ok(Self { rules, paths: paths.iter().map(to_relative).collect::<Result<_>>()?, ..Self::default() })
    }

    /// Selects the reports in the file at `path`, which is relative to the project root.
    pub(crate) fn from_path(path: String) -> Self {
        Self { paths: vec![path.into()], ..Self::default() }
    }

    pub(crate) fn matches_rule(&self, rule: &Rule) -> bool {
        matches_any(&self.rules, |selector| selector.matches(rule))
    }

    pub(crate) fn matches_report(&self, report: &Report) -> bool {
        let (rule, path) = (report.get_field("rule").and_then(|name| Rule::from_name(&name)), report.get_field("path"));
        let contains_text = |expected: &String| {
            [report.title().as_str(), report.body()]
                .iter()
                .any(|text| text.to_lowercase().contains(&expected.to_lowercase()))
        };
        matches_any(&self.statuses, |&status| status == report.status())
            && matches_any(&self.priorities, |priority| priority.eq_ignore_ascii_case(report.priority()))
            && rule.map_or(self.rules.is_empty(), |rule| self.matches_rule(rule))
            && matches_any(&self.paths, |prefix| path.as_ref().is_some_and(|path| Path::new(path).starts_with(prefix)))
            && self.mechanical.is_none_or(|expected| expected == report.has_safe_fix())
            && self.search_text.as_ref().is_none_or(contains_text)
    }
}

fn matches_any<T>(values: &[T], predicate: impl Fn(&T) -> bool) -> bool {
    values.is_empty() || values.iter().any(predicate)
}
