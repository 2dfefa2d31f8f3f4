//! The formats that diagnostics are printed in, one file each.

mod concise;
pub mod diff;
mod excerpt;
mod full;
mod github;
mod json;
mod junit;
mod markdown;
mod sarif;
pub mod statistics;
pub mod summary;

use std::path::Path;

pub use ghlint_workspace::pluralize_count;
use ghlint_workspace::{FileReport, Run, Severity, parallel};
use yansi::Color;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Each finding in its source line
    #[default]
    Full,
    /// A line for each finding
    Concise,
    /// One object, with fixes
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// JUnit XML, a test case for each finding
    Junit,
    /// A list by file, for a job summary or a comment
    Markdown,
}

/// Output in the buffers that it was rendered into, which avoids concatenating them.
pub type Chunks = Vec<Vec<u8>>;

impl Format {
    pub fn render_run(self, run: &Run, current_directory: &Path) -> Chunks {
        match self {
            Self::Full => full::render_run(run, current_directory),
            Self::Concise => render_files(run, |report| concise::render_file(report, current_directory)),
            Self::Json => json::render_run(run, current_directory),
            Self::Sarif => sarif::render_run(run, current_directory),
            Self::Github => github::render_run(run, current_directory),
            Self::Junit => junit::render_run(run, current_directory),
            Self::Markdown => markdown::render_run(run, current_directory),
        }
    }

    /// Whether the output is a document that includes its own totals.
    pub fn is_document(self) -> bool {
        !matches!(self, Self::Full | Self::Concise | Self::Github)
    }
}

fn list_reports_with_diagnostics(run: &Run) -> Vec<&FileReport> {
    run.reports.iter().filter(|report| !report.diagnostics.is_empty()).collect()
}

/// Renders the files that have diagnostics, in parallel.
fn render_files<T: Into<Vec<u8>>>(run: &Run, render: impl Fn(&FileReport) -> T + Send + Sync) -> Chunks {
    parallel::map(list_reports_with_diagnostics(run), |report| render(report).into())
}

fn wrap_chunks(header: impl Into<Vec<u8>>, mut chunks: Chunks, footer: &str) -> Chunks {
    chunks.insert(0, header.into());
    chunks.push(footer.into());
    chunks
}

fn get_severity_color(severity: Severity) -> Color {
    match severity {
        Severity::Error => Color::Red,
        Severity::Warning => Color::Yellow,
        Severity::Note => Color::Cyan,
    }
}
