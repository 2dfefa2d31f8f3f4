//! Unified diffs of a fixed file: one to apply, and one to display.

use std::fmt::Write;
use std::sync::Arc;
use std::time::Instant;

use similar::udiff::UnifiedHunkHeader;
use similar::{Algorithm, ChangeTag, DiffOp};

use super::{DIFF_DEADLINE, FileChange};
use crate::{File, Secrets};

const CONTEXT_LINES: usize = 3;

/// A unified diff that `git apply` and `patch -p1` accept.
#[derive(Clone, Debug)]
pub struct Patch {
    pub bytes: Vec<u8>,
    /// Whether a password is on a changed line or next to one, so that the patch has to include it.
    pub contains_secret: bool,
}

impl FileChange {
    /// The diff of the decoded text with passwords redacted, for display. `name` is the path in its header.
    pub fn diff(&self, name: &str) -> String {
        let [before, after] = self.redact_versions();
        let diff = LineDiff::new(before.as_bytes(), after.as_bytes()).render(name, CONTEXT_LINES);
        String::from_utf8_lossy(&diff).into_owned()
    }

    /// The text before and after the change. A password that only one version identifies as such may appear in both.
    fn redact_versions(&self) -> [String; 2] {
        let own_secrets = Secrets::new(vec![Arc::clone(&self.before), Arc::clone(&self.after)]);
        [&self.before, &self.after].map(|file| self.secrets.redact_text(&own_secrets.redact_source(file)).into_owned())
    }

    /// The diff of the stored bytes, in the file's encoding. `name` is the path in its header.
    ///
    /// The context shrinks to as little as one line if that leaves out every password.
    pub fn to_patch(&self, name: &str) -> Patch {
        let (before, after) = (self.before.bytes(), self.after.bytes());
        let diff = LineDiff::new(&before, &after);
        let [old_redacted, new_redacted] = self.redact_versions();
        let old_secret_lines = find_secret_lines(&self.before, &old_redacted);
        let new_secret_lines = find_secret_lines(&self.after, &new_redacted);
        let contains_secret = |context_lines: usize| {
            let overlaps = |secret_lines: &[usize], lines: std::ops::Range<usize>| {
                let index = secret_lines.partition_point(|&line| line < lines.start);
                secret_lines.get(index).is_some_and(|line| lines.contains(line))
            };
            (diff.group_hunks(context_lines).iter().flatten())
                .any(|op| overlaps(&old_secret_lines, op.old_range()) || overlaps(&new_secret_lines, op.new_range()))
        };
        let context_lines = (1..=CONTEXT_LINES).rev().find(|&count| !contains_secret(count));
        Patch { bytes: diff.render(name, context_lines.unwrap_or(1)), contains_secret: context_lines.is_none() }
    }
}

/// The sorted indices of the lines of `file` that differ in `redacted`, counting lines as a patch of its bytes does.
fn find_secret_lines(file: &File, redacted: &str) -> Vec<usize> {
    let (mut line_index, mut secret_lines) = (0, Vec::new());
    for (line, redacted_line) in file.text().split_inclusive('\n').zip(redacted.split_inclusive('\n')) {
        // In UTF-16 other characters contain the byte 0x0A too.
        let line_count = memchr::memchr_iter(b'\n', &file.encoding.encode(line)).count();
        if line != redacted_line {
            secret_lines.extend(line_index..line_index + line_count + usize::from(!line.ends_with('\n')));
        }
        line_index += line_count;
    }
    secret_lines
}

/// A diff of byte strings in which only a line feed ends a line, as for `git apply` and `patch`.
struct LineDiff<'a> {
    old_lines: Vec<&'a [u8]>,
    new_lines: Vec<&'a [u8]>,
    operations: Vec<DiffOp>,
}

impl<'a> LineDiff<'a> {
    fn new(old: &'a [u8], new: &'a [u8]) -> Self {
        let [old_lines, new_lines] = [old, new].map(|text| Vec::from_iter(text.split_inclusive(|&byte| byte == b'\n')));
        let deadline = Some(Instant::now() + DIFF_DEADLINE);
        let operations = similar::capture_diff_slices_deadline(Algorithm::Patience, &old_lines, &new_lines, deadline);
        Self { old_lines, new_lines, operations }
    }

    fn group_hunks(&self, context_lines: usize) -> Vec<Vec<DiffOp>> {
        similar::group_diff_ops(self.operations.clone(), context_lines)
    }

    fn render(&self, name: &str, context_lines: usize) -> Vec<u8> {
        let mut output = Vec::new();
        for hunk in self.group_hunks(context_lines) {
            if output.is_empty() {
                output.extend(format!("--- {}\n+++ {}\n", quote_path("a/", name), quote_path("b/", name)).bytes());
            }
            output.extend(format!("{}\n", UnifiedHunkHeader::new(&hunk)).bytes());
            for change in hunk.iter().flat_map(|op| op.iter_changes(&self.old_lines, &self.new_lines)) {
                output.push(match change.tag() {
                    ChangeTag::Equal => b' ',
                    ChangeTag::Delete => b'-',
                    ChangeTag::Insert => b'+',
                });
                output.extend_from_slice(change.value());
                if !change.value().ends_with(b"\n") {
                    output.extend_from_slice(b"\n\\ No newline at end of file\n");
                }
            }
        }
        output
    }
}

/// Formats a path for a header as git does: a tab ends a path with spaces, and special characters need C quoting.
fn quote_path(prefix: &str, path: &str) -> String {
    let is_special = |character: char| character.is_control() || matches!(character, '"' | '\\');
    if !path.contains(is_special) && !path.ends_with(' ') {
        return format!("{prefix}{path}{}", if path.contains(' ') { "\t" } else { "" });
    }
    let mut quoted = format!("\"{prefix}");
    for character in path.chars() {
        if is_special(character) {
            character.to_string().bytes().for_each(|byte| _ = write!(quoted, "\\{byte:03o}"));
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}
