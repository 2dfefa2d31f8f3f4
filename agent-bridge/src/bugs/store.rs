//! Loads and saves the directory of reports.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use ghlint_workspace::parallel;
use miette::{Result, miette};
use serde::{Deserialize, Serialize};

use super::{REPORTS_DIRECTORY, Report};
use crate::support::{console, files, json_file};

const COUNTER_FILE_NAME: &str = "numbers.json";

#[derive(Clone)]
pub(crate) struct ReportStore {
    directory: PathBuf,
    pub reports: BTreeMap<u32, Report>,
    /// Stored separately from the reports, so that the id of a deleted report is never reused.
    counter: IdCounter,
    saved_counter: IdCounter,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct IdCounter {
    highest: u32,
}

impl ReportStore {
    /// Loads each Markdown file that has an id in its front matter or its file name.
    pub fn load(root: &Path) -> Result<Self> {
        let directory = files::resolve_inside(root, REPORTS_DIRECTORY)?;
        let entries = fs::read_dir(&directory).into_iter().flatten().flatten();
        // Symbolic links are skipped: one could put a file from outside the project into a prompt.
        let regular_files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
        let mut names: Vec<_> = regular_files
            .filter_map(|entry| entry.file_name().into_string().ok())
            .filter(|name| name.to_lowercase().ends_with(".md"))
            .collect();
        names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
        let read = |name: String| {
            Ok(Report::parse(0, name.clone(), files::read_buffer(&directory.join(name))?.unwrap_or_default()))
        };
        let mut reports = BTreeMap::new();
        for mut report in parallel::map(names, read).into_iter().collect::<Result<Vec<_>>>()? {
            json_file::check_format(&directory.join(&report.file_name), report.get_number("format").unwrap_or(0))?;
            let id_in_name =
                report.file_name.split(|c: char| !c.is_ascii_digit()).find_map(|digits| digits.parse().ok());
            match report
                .get_number("id")
                .into_iter()
                .chain(id_in_name)
                .find(|id| *id < u32::MAX / 2 && !reports.contains_key(id))
            {
                Some(id) => {
                    for warning in report.collect_warnings() {
                        console::warn_once(format!("{}: {warning}", report.relative_path()));
                    }
                    report.id = id;
                    reports.insert(id, report);
                }
                None if report.file_name.eq_ignore_ascii_case("readme.md") => {}
                None => console::print_note(format!(
                    "{} is skipped: it needs a unique number in its file name or in `id`.",
                    report.relative_path()
                )),
            }
        }
        let saved_counter: IdCounter = json_file::read_json(&directory.join(COUNTER_FILE_NAME))?.unwrap_or_default();
        let highest = reports.keys().copied().fold(saved_counter.highest, u32::max);
        Ok(Self { directory, reports, counter: IdCounter { highest }, saved_counter })
    }

    pub fn get_report(&self, id: u32) -> Result<&Report> {
        self.reports.get(&id).ok_or_else(|| {
            miette!(help = "`ghlint bugs list` shows the reports", "there is no report {id} in {REPORTS_DIRECTORY}")
        })
    }

    pub fn add_report(&mut self, priority: &str, body: &str) -> &mut Report {
        self.counter.highest += 1;
        while self.directory.join(format!("{}.md", self.counter.highest)).symlink_metadata().is_ok() {
            self.counter.highest += 1;
        }
        let id = self.counter.highest;
        self.reports.entry(id).or_insert(Report::new(id, priority, body))
    }

    /// Returns the reports that satisfy `predicate`, sorted by priority and then by id.
    pub fn list_by_priority(&self, predicate: impl Fn(&Report) -> bool) -> Vec<&Report> {
        let mut reports: Vec<_> = self.reports.values().filter(|report| predicate(report)).collect();
        reports.sort_by_cached_key(|report| report.priority());
        reports
    }

    /// Formats the counts of open and escalated reports, as in "2 P0, 5 P1, 0 P2".
    pub fn format_counts(&self) -> String {
        let pending = self.list_by_priority(|report| report.status().is_pending());
        ["P0", "P1", "P2"]
            .map(|priority| {
                format!("{} {priority}", pending.iter().filter(|report| report.priority() == priority).count())
            })
            .join(", ")
    }

    pub fn save(&mut self) -> Result<()> {
        if self.counter != self.saved_counter {
            json_file::write_json(&self.directory.join(COUNTER_FILE_NAME), &self.counter)?;
            self.saved_counter = self.counter;
        }
        let directory = &self.directory;
        let write = |report: &mut Report| {
            files::write_file(&directory.join(&report.file_name), report.bytes()).map(|()| report.is_changed = false)
        };
        parallel::map(self.reports.values_mut().filter(|report| report.is_changed).collect(), write)
            .into_iter()
            .collect()
    }
}
