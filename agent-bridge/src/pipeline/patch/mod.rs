//! Edits that a model or an agent proposes, validated and applied in memory.

mod editable_file;
mod text_match;

use std::collections::BTreeMap;

use ghlint_parser::Edit as TextEdit;
use ghlint_parser::text::apply_edits;
use ghlint_workspace::{Span, Workspace, diff_lines, paths};
use schemars::JsonSchema;
use serde::Deserialize;
use similar::DiffTag;

use self::editable_file::{resolve_abbreviated_path, resolve_editable_file};
use crate::bugs::LocatedDiagnostic;
use crate::support::files;
use crate::support::text::to_single_line;

/// A longer path is truncated in an error message.
const MAX_PATH_LENGTH: usize = 200;

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    /// Relative to the project root.
    pub path: String,
    /// Text that occurs exactly once in the file. Empty for a new file.
    pub old: String,
    pub new: String,
}

#[derive(Clone)]
pub(crate) struct FileEdit {
    /// `None` for a new file.
    pub before: Option<String>,
    pub after: String,
}

/// The changed files, keyed by path relative to the project root.
#[derive(Clone, Default)]
pub(crate) struct Patch(pub BTreeMap<String, FileEdit>);

impl Patch {
    /// Returns the fix of `target`, if it has one that applies to an editable file.
    pub fn from_fix(project: &Workspace, target: &LocatedDiagnostic) -> Option<Self> {
        let (name, before) = resolve_editable_file(project, &target.path, false).ok()?;
        let after = apply_text_edits(before.as_ref()?, target.diagnostic.fix.as_ref()?.edits.clone())?;
        Some(Self(BTreeMap::from([(name, FileEdit { before, after })])))
    }

    /// Returns this patch with all of `edits` applied, or the reason why one was rejected. The lines of `targets` decide
    /// between equal matches. `allows_docs` permits Markdown.
    pub fn with_edits(
        &self,
        edits: &[Edit],
        project: &Workspace,
        targets: &[&LocatedDiagnostic],
        allows_docs: bool,
    ) -> Result<Self, String> {
        let mut patch = self.clone();
        for edit in edits {
            patch.apply_edit(edit, project, targets, allows_docs).map_err(|reason| {
                format!("the edit of `{}` was refused: {reason}", to_single_line(&edit.path, MAX_PATH_LENGTH))
            })?;
        }
        patch.0.retain(|_, file_edit| file_edit.before.as_ref() != Some(&file_edit.after));
        Ok(patch)
    }

    fn apply_edit(
        &mut self,
        edit: &Edit,
        project: &Workspace,
        targets: &[&LocatedDiagnostic],
        allows_docs: bool,
    ) -> Result<(), String> {
        let path = edit.path.trim();
        let is_literal = edit.old.trim().is_empty() || self.0.contains_key(path);
        let path = if is_literal { path.to_owned() } else { resolve_abbreviated_path(project, path)? };
        let (name, before) = resolve_editable_file(project, &path, allows_docs)?;
        let old_lines: Vec<_> =
            targets.iter().filter(|target| target.path == name).map(|target| target.line - 1).collect();
        let file_edit =
            self.0.entry(name).or_insert_with(|| FileEdit { after: before.clone().unwrap_or_default(), before });
        let flagged_lines: Vec<_> = old_lines.into_iter().map(|line| file_edit.map_line(line as usize)).collect();
        file_edit.after = text_match::replace_text(&file_edit.after, &edit.old, &edit.new, &flagged_lines)?;
        Ok(())
    }

    /// Combines two patches of the same base. Returns `None` if their changes overlap.
    pub fn merge(&self, other: &Self) -> Option<Self> {
        let mut merged = self.clone();
        for (name, theirs) in &other.0 {
            let ours = merged.0.entry(name.clone()).or_insert_with(|| theirs.clone());
            let mut edits = [ours.list_text_edits(), theirs.list_text_edits()].concat();
            edits.sort_by_key(|edit| edit.span);
            edits.dedup();
            ours.after = apply_text_edits(ours.before.as_deref().unwrap_or_default(), edits)?;
        }
        Some(merged)
    }

    pub fn paths(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    pub fn render_diff(&self) -> String {
        let diff_file = |(name, FileEdit { before, after }): (&String, &FileEdit)| {
            let old_name = before.as_ref().map_or("/dev/null".to_owned(), |_| format!("a/{name}"));
            let diff = diff_lines(before.as_deref().unwrap_or_default(), after);
            diff.unified_diff().header(&old_name, &format!("b/{name}")).to_string()
        };
        self.0.iter().map(diff_file).collect()
    }

    /// Returns a copy of `project` with this patch applied.
    pub fn apply_to(&self, project: &Workspace) -> Workspace {
        let mut patched = project.clone();
        patched.pin_targets();
        for (name, file_edit) in self.0.iter().filter(|(name, _)| paths::is_source(name.as_ref())) {
            patched.set_text(name.as_ref(), file_edit.after.clone());
        }
        patched
    }

    /// Writes the changed files under the root of `patched`, each in its original encoding.
    pub fn write_files(&self, patched: &Workspace) -> miette::Result<()> {
        self.0.iter().try_for_each(|(name, file_edit)| {
            let path = patched.root().join(name);
            match patched.file_id(&path) {
                Some(id) => files::write_file(&path, patched.file(id).bytes()),
                None => files::rewrite_text(&path, &file_edit.after),
            }
        })
    }
}

impl FileEdit {
    /// Returns the changes as replacements in the old text, without the tokens that they share with it at both ends.
    pub fn list_text_edits(&self) -> Vec<TextEdit> {
        let diff = diff_lines(self.before.as_deref().unwrap_or_default(), &self.after);
        let (mut offset, mut edits) = (0, Vec::new());
        for op in diff.ops() {
            let old: String = op.old_range().filter_map(|index| diff.old_slice(index)).collect();
            let new: String = op.new_range().filter_map(|index| diff.new_slice(index)).collect();
            if op.tag() != DiffTag::Equal {
                let (prefix, suffix) = measure_shared_ends(&old, &new);
                let span = Span::new((offset + prefix) as u32, (offset + old.len() - suffix) as u32);
                edits.push(TextEdit::replace(span, &new[prefix..new.len() - suffix]));
            }
            offset += old.len();
        }
        edits
    }

    /// Returns the 0-based line after the edit that corresponds to `old_line`.
    pub fn map_line(&self, old_line: usize) -> usize {
        let diff = diff_lines(self.before.as_deref().unwrap_or_default(), &self.after);
        let op = diff.ops().iter().find(|op| op.old_range().contains(&old_line));
        op.map_or(old_line, |op| op.new_range().start + old_line - op.old_range().start)
    }
}

/// Returns the lengths in bytes of the common prefix and suffix of `old` and `new`. Neither splits a name.
fn measure_shared_ends(old: &str, new: &str) -> (usize, usize) {
    let [old, new] =
        [old, new].map(|text| Vec::from_iter(text.split_inclusive(|c| !ghlint_parser::is_name_character(c))));
    let prefix_count = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let suffix = old[prefix_count..].iter().rev().zip(new[prefix_count..].iter().rev()).take_while(|(a, b)| a == b);
    (old[..prefix_count].concat().len(), suffix.map(|(word, _)| word.len()).sum())
}

/// Applies `edits`, which are sorted by span, to `text`. Returns `None` if two of them overlap or insert at one offset.
pub(super) fn apply_text_edits(text: &str, edits: Vec<TextEdit>) -> Option<String> {
    let is_ordered =
        edits.array_windows().all(|[first, second]| first.span.end <= second.span.start && first.span != second.span);
    (is_ordered && edits.iter().all(|edit| text.get(edit.span.range()).is_some())).then(|| apply_edits(text, &edits))
}
