//! A list of known diagnostics, so that only new ones are reported.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::source::encoding;
use crate::{Error, FileReport, parallel, write_atomically};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Baseline {
    version: u32,
    findings: Vec<BaselineEntry>,
}

/// Only the fingerprint is compared; the other fields are for reviewers of the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct BaselineEntry {
    path: String,
    rule: String,
    fingerprint: String,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

impl Baseline {
    pub fn from_reports(reports: &[FileReport]) -> Self {
        let entries = |report: &FileReport| -> Vec<_> {
            let path = report.snapshot.name(report.id);
            (report.diagnostics.iter().zip(report.fingerprints()))
                .map(|(diagnostic, id)| BaselineEntry {
                    path: path.clone(),
                    rule: diagnostic.rule.name.to_owned(),
                    fingerprint: id.to_string(),
                })
                .collect()
        };
        let mut findings: Vec<_> = parallel::map(reports.iter().collect(), entries).into_iter().flatten().collect();
        findings.sort_unstable();
        Self { version: VERSION, findings }
    }

    /// Copies the entries of `previous` for the files that still exist and that `reports` does not cover.
    pub fn keep_unchecked(&mut self, previous: Self, reports: &[FileReport]) {
        let checked: FxHashSet<_> = reports.iter().map(|report| report.snapshot.name(report.id)).collect();
        let roots: FxHashSet<_> = reports.iter().map(|report| report.snapshot.root()).collect();
        let is_unchecked =
            |path: &String| !checked.contains(path) && roots.iter().any(|root| root.join(path).is_file());
        self.findings.extend(previous.findings.into_iter().filter(|entry| is_unchecked(&entry.path)));
        self.findings.sort_unstable();
    }

    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = encoding::decode(&std::fs::read(path).map_err(|cause| Error::from_read(path, cause))?).text;
        let invalid = |reason: String| Error::Baseline { path: path.to_owned(), reason };
        let Header { version } = serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))?;
        if version != VERSION {
            return Err(invalid(format!("it has format version {version}, not {VERSION}")));
        }
        serde_json::from_str(&text).map_err(|error| invalid(error.to_string()))
    }

    /// Reads the baseline at `path` that is about to be replaced. Returns `None` if writing there loses nothing, and an
    /// error if `path` is any other file.
    pub fn read_for_update(path: &Path) -> Result<Option<Self>, Error> {
        let refuse = || Error::BaselineOverwrite { path: path.to_owned() };
        match path.metadata() {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(None),
            Ok(metadata) if !metadata.is_file() => Err(refuse()),
            // As `mktemp` and `touch` create it.
            Ok(metadata) if metadata.len() == 0 && !crate::paths::is_source(path) => Ok(None),
            _ => match Self::read(path) {
                Err(Error::Baseline { .. }) => Err(refuse()),
                result => result.map(Some),
            },
        }
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let json = serde_json::to_string_pretty(self).map_err(|error| Error::from_write(path, error.into()))?;
        write_atomically(path, (json + "\n").as_bytes())
    }

    /// The number of recorded diagnostics.
    pub fn entry_count(&self) -> usize {
        self.findings.len()
    }

    pub(crate) fn iter_ids(&self) -> impl Iterator<Item = u64> {
        self.findings.iter().filter_map(|entry| u64::from_str_radix(&entry.fingerprint, 16).ok())
    }

    /// Removes the recorded diagnostics from `reports`, and returns their count.
    pub fn remove_known(&self, reports: &mut [FileReport]) -> usize {
        // Two projects of one run can have equal fingerprints, so each entry matches one diagnostic.
        let mut remaining = FxHashMap::<u64, usize>::default();
        for id in self.iter_ids() {
            *remaining.entry(id).or_default() += 1;
        }
        let fingerprints = parallel::map(reports.iter().collect(), FileReport::fingerprints);
        let mut removed = 0;
        for (report, fingerprints) in reports.iter_mut().zip(fingerprints) {
            let mut ids = fingerprints.iter().map(|fingerprint| fingerprint.id);
            report.diagnostics.retain(|_| {
                let entries = ids.next().and_then(|id| remaining.get_mut(&id)).filter(|entries| **entries > 0);
                entries.map(|entries| (*entries, removed) = (*entries - 1, removed + 1)).is_none()
            });
        }
        removed
    }
}

impl FileReport {
    /// Removes the diagnostics that the project's configured baseline records, and returns their count. Removes none
    /// if there is a [`baseline_error`](crate::Snapshot::baseline_error).
    pub fn apply_configured_baseline(&mut self) -> usize {
        let Some(known_ids) = self.snapshot.settings.load_baseline_ids().ok().filter(|ids| !ids.is_empty()) else {
            return 0;
        };
        let mut is_known = self.fingerprints().into_iter().map(|fingerprint| known_ids.contains(&fingerprint.id));
        self.diagnostics.extract_if(.., |_| is_known.next() == Some(true)).count()
    }
}
