//! A bug report. Its file is the only record; ghlint updates front matter values and preserves all other bytes.

use std::fmt::Display;

use ghlint_parser::text::detect_line_ending;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;
use strum::IntoEnumIterator;

use super::status::Status;
use crate::support::front_matter::{MarkdownFile, find_labelled_value};
use crate::support::text_buffer::TextBuffer;
use crate::support::{json_file, text};

pub(crate) const REPORTS_DIRECTORY: &str = "logs/bugs";

/// The number of body lines that are searched for a label such as `**Status:**`.
const MAX_HEADER_LINES: usize = 20;

#[derive(Clone)]
pub(crate) struct Report {
    pub id: u32,
    pub file_name: String,
    file: MarkdownFile,
    pub is_changed: bool,
}

/// The summary of a report.
#[derive(Serialize, JsonSchema)]
pub(crate) struct ReportSummary {
    id: u32,
    status: Status,
    priority: String,
    title: String,
    rule: Option<String>,
    path: Option<String>,
    line: Option<u32>,
    /// Whether its finding has a safe fix.
    mechanical: bool,
}

impl Report {
    pub fn parse(id: u32, file_name: String, buffer: TextBuffer) -> Self {
        Self { id, file_name, file: MarkdownFile::parse(buffer), is_changed: false }
    }

    pub fn new(id: u32, priority: &str, body: &str) -> Self {
        let (format, today) = (json_file::FORMAT_VERSION, text::format_today());
        let text = format!(
            "---\nformat: {format}\nid: {id}\nstatus: OPEN\npriority: {priority}\nfirst_seen: {today}\n---\n\n{body}"
        );
        Self { is_changed: true, ..Self::parse(id, format!("{id}.md"), TextBuffer::decode(text.into_bytes())) }
    }

    pub fn text(&self) -> &str {
        self.file.buffer().text()
    }

    pub fn bytes(&self) -> &[u8] {
        self.file.buffer().bytes()
    }

    /// The report's path relative to the project root.
    pub fn relative_path(&self) -> String {
        format!("{}/{}", REPORTS_DIRECTORY, self.file_name)
    }

    pub fn body(&self) -> &str {
        self.file.body().trim()
    }

    pub fn get_field(&self, key: &str) -> Option<String> {
        self.file.get_value(key).map(str::to_owned)
    }

    pub fn get_number(&self, key: &str) -> Option<u32> {
        self.file.get_number(key)
    }

    /// Sets the front matter's `key` to `value`, which is quoted only if YAML requires it.
    pub fn set_field(&mut self, key: &str, value: impl Display) {
        let value = value.to_string();
        let is_plain =
            !value.starts_with('-') && value.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        if is_plain { self.set_scalar(key, value.clone(), &value) } else { self.set_quoted_field(key, value) }
    }

    /// Sets the front matter's `key` to the string `value`, which YAML might otherwise read as a number.
    pub fn set_quoted_field(&mut self, key: &str, value: impl Display) {
        let value = value.to_string();
        // A JSON string is a valid YAML scalar.
        let scalar = json!(value).to_string();
        self.set_scalar(key, value, &scalar);
    }

    fn set_scalar(&mut self, key: &str, value: String, scalar: &str) {
        if self.file.get_value(key).unwrap_or_default() != value {
            self.file.set_value(key, value, scalar);
            self.is_changed = true;
        }
    }

    /// Appends `note` to the file as a paragraph.
    pub fn append_note(&mut self, note: &str) {
        let (mut buffer, newline) = (self.file.buffer().clone(), detect_line_ending(self.text()));
        let blank_line = newline.repeat(2);
        let separator =
            ["", newline, &blank_line].into_iter().find(|end| format!("{}{end}", self.text()).ends_with(&blank_line));
        buffer.replace_range(
            self.text().len()..self.text().len(),
            &format!("{}{note}{newline}", separator.unwrap_or_default()),
        );
        (self.file, self.is_changed) = (MarkdownFile::parse(buffer), true);
    }

    /// Stores `title` in the front matter if escaping made the heading differ from it.
    pub fn set_title(&mut self, title: &str) {
        if self.title() != title {
            self.set_field("title", title);
        }
    }

    /// Returns the front matter's `key`, or else the value of a line such as `**Status:** FIXED` in the body.
    fn get_field_or_label(&self, key: &str) -> Option<&str> {
        self.file.get_value(key).or_else(|| find_labelled_value(self.body().lines().take(MAX_HEADER_LINES), key))
    }

    /// Describes each value that could not be read, and how it is treated.
    pub fn collect_warnings(&self) -> Vec<String> {
        let syntax_error = self.file.syntax_error().map(|error| {
            format!(
                "the front matter is invalid YAML ({}), so only its valid lines are read",
                text::to_single_line(error, 200)
            )
        });
        let unknown_status = self.get_field_or_label("status").filter(|value| Status::parse(value).is_none());
        let unknown_status = unknown_status.map(|value| {
            let expected = Vec::from_iter(Status::iter().map(Status::as_str)).join(", ");
            format!(
                "unknown status `{}` is treated as OPEN; expected one of {expected}",
                text::to_single_line(value, 80)
            )
        });
        syntax_error.into_iter().chain(unknown_status).collect()
    }

    pub fn status(&self) -> Status {
        self.get_field_or_label("status").and_then(Status::parse).unwrap_or(Status::Open)
    }

    pub fn set_status(&mut self, status: Status) {
        if self.status() != status {
            self.set_field("status", status.as_str());
            self.set_field("status_since", text::format_today());
        }
    }

    pub fn priority(&self) -> &'static str {
        let mut words = self.get_field_or_label("priority").unwrap_or_default().split(|c: char| !c.is_alphanumeric());
        let parse = |word: &str| ["P0", "P1", "P2"].into_iter().find(|name| name.eq_ignore_ascii_case(word));
        words.find_map(parse).unwrap_or("P1")
    }

    pub fn has_safe_fix(&self) -> bool {
        self.get_field("mechanical").is_some_and(|value| value == "true")
    }

    pub fn title(&self) -> String {
        let heading = || self.body().lines().next().unwrap_or_default().trim_start_matches('#').to_owned();
        text::to_single_line(&self.get_field("title").unwrap_or_else(heading), 300)
    }

    pub fn to_summary(&self) -> ReportSummary {
        ReportSummary {
            id: self.id,
            status: self.status(),
            priority: self.priority().to_owned(),
            title: self.title(),
            rule: self.get_field("rule"),
            path: self.get_field("path"),
            line: self.get_number("line"),
            mechanical: self.has_safe_fix(),
        }
    }

    pub fn format_row(&self) -> String {
        let ReportSummary { id, status, priority, title, path, line, mechanical, .. } = self.to_summary();
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        let location = path.map(|path| format!("{}{line}  ", text::to_single_line(&path, 200))).unwrap_or_default();
        format!(
            "{id:>4}  {priority}  {:9}  {location}{title}{}",
            status.as_str(),
            if mechanical { " [mechanical]" } else { "" }
        )
    }
}
