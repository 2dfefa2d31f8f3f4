//! Writes a case to a temporary directory and checks it as a project.

use std::fs;

use ghlint_workspace::{Diagnostic, FileReport, Options, ProjectRoot, Rule, Workspace};
use tempfile::TempDir;

use crate::Failure;
use crate::markdown::Case;
use crate::source::SourceFile;

/// The rules that report an unused value, which is normal on a line that only reveals a type.
const UNUSED_VALUE_RULES: [&str; 3] = ["discarded-result", "no-effect", "unused-variable"];

pub struct CheckedProject<'a> {
    pub case: &'a Case,
    pub workspace: Workspace,
    pub reports: Vec<FileReport>,
    _directory: TempDir,
}

impl<'a> CheckedProject<'a> {
    pub fn new(case: &'a Case) -> Result<Self, Failure> {
        Self::with_contents(case, |file| file.bytes.clone())
    }

    /// Uses the result of `get_content` as the content of each file of `case`.
    pub fn with_contents(case: &'a Case, get_content: impl Fn(&SourceFile) -> Vec<u8>) -> Result<Self, Failure> {
        let directory = tempfile::Builder::new().prefix("ghlint-mdtest").tempdir().unwrap();
        fs::write(directory.path().join("ghlint.toml"), case.config.to_string()).unwrap();
        for file in &case.files {
            let path = directory.path().join(&file.path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, get_content(file)).unwrap();
        }
        let workspace = Workspace::open(ProjectRoot::from_root(directory.path()), Options::default());
        if let Some(error) = workspace.errors().first() {
            return Err(Failure::new(case.line, error.to_string()));
        }
        let reports = workspace.list_checked_files().into_iter().map(|id| workspace.check(id)).collect();
        Ok(Self { case, workspace, reports, _directory: directory })
    }

    /// Skips the diagnostics of [`UNUSED_VALUE_RULES`] on lines that have a `revealed` marker.
    pub fn iter_diagnostics(&self) -> impl Iterator<Item = (&FileReport, &Diagnostic)> {
        let reveals_type =
            |line| self.case.iter_markers().any(|marker| marker.line == line && marker.revealed_type().is_some());
        let all = self
            .reports
            .iter()
            .flat_map(|report| report.diagnostics.iter().map(move |diagnostic| (report, diagnostic)));
        all.filter(move |(report, diagnostic)| {
            !UNUSED_VALUE_RULES.contains(&diagnostic.rule.name)
                || !reveals_type(self.find_markdown_line(report, diagnostic.span.start))
        })
    }

    pub fn iter_rule_diagnostics(&self, rule: &Rule) -> impl Iterator<Item = &Diagnostic> {
        self.iter_diagnostics().map(|(_, diagnostic)| diagnostic).filter(move |diagnostic| diagnostic.rule == rule)
    }

    /// Returns the Markdown line that contains the byte at `offset` in the file of `report`.
    pub fn find_markdown_line(&self, report: &FileReport, offset: u32) -> usize {
        let path = self.workspace.name(report.id);
        let source = self.case.files.iter().find(|file| file.path == path).unwrap();
        source.find_markdown_line(report.file().text(), offset)
    }
}

/// Returns the text of the marker that expects `diagnostic`.
pub fn format_marker(diagnostic: &Diagnostic) -> String {
    format!("{}: [{}]", diagnostic.severity.as_str(), diagnostic.rule.name)
}
