//! Diagnostics with source snippets, rendered by ariadne.

use std::ops::Range;
use std::path::Path;

use ariadne::{Config, Label, Report, ReportKind, Source};
use ghlint_workspace::{
    Diagnostic, FileReport, Region, RelatedLocation, Run, escape_control_characters,
    escape_control_characters_multiline, paths,
};
use yansi::Color;

use super::Chunks;
use super::excerpt::{Excerpt, MAX_LINE_LENGTH};

/// A related location that is more lines away becomes a note instead of a label.
const MAX_LABEL_DISTANCE: u32 = 200;

/// The indexes of the rows of a rendered snippet that contain its location and its first source line.
const HEADER_ROW: usize = 1;
const SOURCE_ROW: usize = 3;

pub fn render_run(run: &Run, base_directory: &Path) -> Chunks {
    super::render_files(run, |report| {
        let (path, redacted_text) = (paths::to_relative(report.path(), base_directory), report.redacted_source());
        let (path, text) = (escape_control_characters(&path), escape_control_characters_multiline(&redacted_text));
        let renderer = FileRenderer {
            report,
            base_directory,
            path: &path,
            redacted_text: &redacted_text,
            source: Source::from(&*text),
        };
        let mut output = Vec::new();
        report.diagnostics.iter().for_each(|diagnostic| renderer.write_diagnostic(diagnostic, &mut output));
        output
    })
}

struct FileRenderer<'a> {
    report: &'a FileReport,
    base_directory: &'a Path,
    path: &'a str,
    redacted_text: &'a str,
    source: Source<&'a str>,
}

impl FileRenderer<'_> {
    fn write_diagnostic(&self, diagnostic: &Diagnostic, output: &mut Vec<u8>) {
        let region = self.report.file().region(diagnostic.span);
        if let Some(range) = self.to_char_range(region) {
            let find_label_range = |related: &RelatedLocation| self.find_label_range(related, region);
            return self.write_snippet(diagnostic, &self.source, range, find_label_range, output);
        }
        let line = self.report.file().lines().line_span(region.line - 1);
        let Excerpt { text, range } = Excerpt::new(self.redacted_text, line, diagnostic.span);
        let (excerpt_column, mut snippet) = (range.start + 1, Vec::new());
        self.write_snippet(diagnostic, &Source::from(text.as_str()), range, |_| None, &mut snippet);
        output.extend(self.relocate_snippet(&String::from_utf8_lossy(&snippet), excerpt_column, region).bytes());
    }

    /// Replaces the position in `snippet`, which ariadne counted from the start of an excerpt, with that of `region`.
    /// Its `Source::with_display_line_offset` changes neither the column nor the margin.
    fn relocate_snippet(&self, snippet: &str, excerpt_column: usize, Region { line, column, .. }: Region) -> String {
        let (path, padding) = (self.path, " ".repeat(line.ilog10() as usize));
        let relocate_row = |(index, row): (usize, &str)| match index {
            _ if index == 0 || row == "\n" => row.to_owned(),
            HEADER_ROW => {
                let row = row.replacen(&format!("{path}:1:{excerpt_column}"), &format!("{path}:{line}:{column}"), 1);
                format!("{padding}{row}")
            }
            SOURCE_ROW => row.replacen("1 │", &format!("{line} │"), 1),
            _ => format!("{padding}{row}"),
        };
        snippet.split_inclusive('\n').enumerate().map(relocate_row).collect()
    }

    /// `range` counts characters in `source`. A related location without a label range becomes a note.
    fn write_snippet(
        &self,
        diagnostic: &Diagnostic,
        source: &Source<&str>,
        range: Range<usize>,
        find_label_range: impl Fn(&RelatedLocation) -> Option<Range<usize>>,
        output: &mut Vec<u8>,
    ) {
        let color = super::get_severity_color(diagnostic.severity);
        let title = format!("{}[{}]", diagnostic.severity.as_str(), diagnostic.rule.name);
        let label_text = match &diagnostic.fix {
            Some(fix) if diagnostic.has_safe_fix() => format!("fix: {}", escape_control_characters(&fix.title)),
            Some(fix) => format!("unsafe fix: {}", escape_control_characters(&fix.title)),
            None => diagnostic.rule.summary.trim_end_matches('.').to_owned(),
        };
        let mut labels = vec![(range.clone(), label_text, color)];
        let mut snippet = Report::build(ReportKind::Custom(&title, color), (self.path, range))
            .with_config(Config::new().with_color(yansi::is_enabled()))
            .with_message(escape_control_characters(&diagnostic.message));
        for related in &diagnostic.related {
            let message = escape_control_characters(&related.message).into_owned();
            match find_label_range(related) {
                Some(range) => labels.push((range, message, Color::Blue)),
                None => snippet.add_note(format_args!("{}: {message}", self.format_location(related))),
            }
        }
        labels.sort_by_key(|(range, ..)| range.start);
        let to_label = |(range, text, color)| Label::new((self.path, range)).with_message(text).with_color(color);
        let snippet = snippet.with_labels(labels.into_iter().map(to_label)).finish();
        snippet.write_for_stdout(SourceCache(source), &mut *output).expect("writing to a Vec cannot fail");
        output.push(b'\n');
    }

    /// The part of a region that lies on its first line, counted in characters from the start of the file. `None` if
    /// that line is longer than [`MAX_LINE_LENGTH`].
    fn to_char_range(&self, region: Region) -> Option<Range<usize>> {
        let line = self.source.line(region.line as usize - 1).filter(|line| line.len() <= MAX_LINE_LENGTH)?;
        let start = region.column as usize - 1;
        let end = if region.end_line == region.line {
            region.end_column as usize - 1
        } else {
            self.source.get_line_text(line)?.trim_end().chars().count().max(start)
        };
        Some(line.offset() + start..line.offset() + end)
    }

    fn find_label_range(&self, related: &RelatedLocation, primary: Region) -> Option<Range<usize>> {
        let region = (related.file == self.report.id).then(|| self.report.file().region(related.span))?;
        self.to_char_range(region).filter(|_| region.line.abs_diff(primary.line) <= MAX_LABEL_DISTANCE)
    }

    fn format_location(&self, related: &RelatedLocation) -> String {
        let file = self.report.snapshot.file(related.file);
        let Region { line, column, .. } = file.region(related.span);
        format!("{}:{line}:{column}", escape_control_characters(&paths::to_relative(file.path(), self.base_directory)))
    }
}

/// Returns one source for every path.
struct SourceCache<'source, 'text>(&'source Source<&'text str>);

impl<'a, 'text> ariadne::Cache<&'a str> for SourceCache<'_, 'text> {
    type Storage = &'text str;

    fn fetch(&mut self, _: &&'a str) -> Result<&Source<&'text str>, impl std::fmt::Debug> {
        Ok::<_, ()>(self.0)
    }

    fn display<'b>(&self, path: &'b &'a str) -> Option<impl std::fmt::Display + 'b> {
        Some(path)
    }
}
