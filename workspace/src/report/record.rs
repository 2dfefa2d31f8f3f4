//! Diagnostics in the form of the JSON report.

use std::path::Path;

use ghlint_lints::{Applicability, Diagnostic};
use ghlint_parser::Span;
use serde::Serialize;

use crate::{File, FileReport, PositionEncoding, paths};

#[derive(Clone, Debug, Serialize)]
pub struct DiagnosticRecord {
    pub rule: &'static str,
    pub category: &'static str,
    pub severity: &'static str,
    pub priority: &'static str,
    pub message: String,
    pub path: String,
    #[serde(flatten)]
    pub region: Region,
    pub fix: Option<FixRecord>,
    /// Other locations that explain the diagnostic.
    pub related: Vec<RelatedRecord>,
}

/// Lines and columns count from 1, columns in characters. The end is exclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Region {
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
}

#[derive(Clone, Debug, Serialize)]
pub struct FixRecord {
    /// `safe` or `unsafe`.
    pub safety: &'static str,
    pub title: String,
    pub edits: Vec<EditRecord>,
}

#[derive(Clone, Debug, Serialize)]
pub struct EditRecord {
    #[serde(flatten)]
    pub region: Region,
    pub text: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct RelatedRecord {
    pub message: String,
    pub path: String,
    #[serde(flatten)]
    pub region: Region,
}

impl File {
    pub fn region(&self, span: Span) -> Region {
        let [start, end] = [span.start, span.end].map(|offset| self.lines().position(offset, PositionEncoding::Chars));
        Region { line: start.line + 1, column: start.column + 1, end_line: end.line + 1, end_column: end.column + 1 }
    }
}

impl FileReport {
    /// The diagnostics, in order, with paths relative to the directory `base`.
    pub fn records<'a>(&'a self, base: &'a Path) -> impl Iterator<Item = DiagnosticRecord> + 'a {
        let path = if self.diagnostics.is_empty() { String::new() } else { paths::to_relative(self.path(), base) };
        self.diagnostics.iter().map(move |diagnostic| self.build_record(diagnostic, path.clone(), base))
    }

    fn build_record(&self, diagnostic: &Diagnostic, path: String, base: &Path) -> DiagnosticRecord {
        let file = self.file();
        let fix = diagnostic.fix.as_ref().map(|fix| FixRecord {
            safety: if fix.applicability == Applicability::Safe { "safe" } else { "unsafe" },
            title: fix.title.clone(),
            edits: fix
                .edits
                .iter()
                .map(|edit| EditRecord { region: file.region(edit.span), text: edit.text.clone() })
                .collect(),
        });
        let related = diagnostic.related.iter().map(|related| {
            let file = self.snapshot.file(related.file);
            let path = if related.file == self.id { path.clone() } else { paths::to_relative(file.path(), base) };
            RelatedRecord { message: related.message.clone(), path, region: file.region(related.span) }
        });
        DiagnosticRecord {
            rule: diagnostic.rule.name,
            category: diagnostic.rule.category.as_str(),
            severity: diagnostic.severity.as_str(),
            priority: diagnostic.severity.priority(),
            message: diagnostic.message.clone(),
            region: file.region(diagnostic.span),
            fix,
            related: related.collect(),
            path,
        }
    }
}
