//! Renames a variable or a member, or explains why that could change the program's behaviour.

mod conflicts;
mod members;

use ghlint_parser::{Edit, FunctionId, Span, Symbol, is_name_character, keywords};
use ghlint_semantic::{FileId, TypeFlags, api, names};

use self::conflicts::FileRename;
use self::members::MemberRename;
use super::occurrences::{NameClass, Occurrence};
use super::references::SearchTarget;
use crate::{CancellationCheck, FileAnalysis, FileRange};

/// Members that the language itself assigns or reads.
const RESERVED_MEMBERS: [&str; 5] = ["__isa", "classID", "key", "value", "exports"];

impl FileAnalysis<'_> {
    /// Returns the reason as an error if `occurrence` cannot be renamed to any name.
    pub fn prepare_rename(&self, occurrence: &Occurrence) -> Result<(), String> {
        let name = self.tree.text(occurrence.span);
        let reason = match occurrence.class {
            NameClass::Member if is_builtin_member(name) => "is also a builtin member",
            NameClass::Builtin(_) => "is a builtin",
            class if class != NameClass::Member && names::PREDEFINED.contains(&name) => "is part of the language",
            NameClass::Variable(..) => return Ok(()),
            NameClass::Member if !self.find_definitions(occurrence).is_empty() => return Ok(()),
            _ => "is not defined in this file or in one that an import connects with it",
        };
        Err(format!("`{name}` {reason}"))
    }

    /// Returns, for each file, the edits that replace the references of `occurrence` with `new_name`.
    pub fn rename_symbol(
        &self,
        occurrence: &Occurrence,
        new_name: &str,
        is_cancelled: CancellationCheck,
    ) -> Result<Vec<(FileId, Vec<Edit>)>, String> {
        let (old_name, is_member) = (self.tree.text(occurrence.span), occurrence.class == NameClass::Member);
        self.prepare_rename(occurrence)?;
        validate_new_name(new_name, is_member)?;
        if old_name == new_name {
            return Ok(Vec::new());
        }
        let target = SearchTarget::new(self, occurrence);
        let found = self.search_programs(&target, occurrence, is_cancelled);
        if (is_member || self.is_global(occurrence))
            && let Some(read) =
                self.find_unconnected_references(occurrence, &found.searched_files, is_cancelled).first()
        {
            let reason = format!("`{old_name}` is also read in a file that no import connects with its definition");
            return Err(self.format_conflict(read.range, &reason));
        }
        let group = target.as_member_group();
        let member_rename = group.map(|group| MemberRename { group, files: &found.searched_files, old_name, new_name });
        if let Some((range, reason)) = member_rename.and_then(|rename| rename.find_conflict(self)) {
            return Err(self.format_conflict(range, &reason));
        }
        let component = self.project.component_files(self.file);
        let mut ranges: Vec<_> = found.references.iter().map(|reference| reference.range).collect();
        let function = self.get_defining_function(occurrence);
        for &file in found.searched_files.iter().take_while(|_| !is_cancelled()) {
            let text = self.snapshot.file(file).text();
            let list_spans = |ranges: &[FileRange]| {
                ranges.iter().filter(|range| range.file == file).map(|range| range.span).collect()
            };
            let rename = FileRename {
                old_name,
                new_name,
                is_member,
                scope_span: function.map_or(Span::new(0, text.len() as u32), |function| self.tree[function].span),
                renamed_spans: list_spans(&ranges),
                unrelated_spans: group.map(|group| list_spans(&group.unrelated)).unwrap_or_default(),
                has_known_receivers: component.binary_search(&file).is_ok(),
            };
            if (text.contains(old_name) || text.contains(new_name))
                && let Some((span, reason)) = self.with_file(file, |analysis| rename.find_conflict(analysis))
            {
                return Err(self.format_conflict(FileRange { file, span }, &reason));
            }
        }
        ranges.extend(function.and_then(|function| self.find_parameter_tag(function, old_name)));
        ranges.sort_unstable();
        let to_edits = |ranges: &[FileRange]| {
            (ranges[0].file, ranges.iter().map(|range| Edit::replace(range.span, new_name)).collect())
        };
        Ok(ranges.chunk_by(|left, right| left.file == right.file).map(to_edits).collect())
    }

    fn format_conflict(&self, range: FileRange, reason: &str) -> String {
        let line = self.snapshot.file(range.file).lines().line_at(range.span.start) + 1;
        format!("{}:{line}: {reason}", self.snapshot.name(range.file))
    }

    fn get_defining_function(&self, occurrence: &Occurrence) -> Option<FunctionId> {
        let NameClass::Variable(file, variable) = occurrence.class else { return None };
        self.project.semantic_index(file)[variable].scope.function()
    }

    /// Returns the range of `name` in the `@param` tag above `function`.
    fn find_parameter_tag(&self, function: FunctionId, name: &str) -> Option<FileRange> {
        let source = self.tree.source();
        let comment = self.find_doc_comment(self.to_file_range(self.tree[function].header));
        let type_text = comment.parameter_type(name)?;
        let type_end = type_text.as_ptr().addr() - source.as_ptr().addr() + type_text.len();
        let start = type_end + source[type_end..].find(name)?;
        Some(self.to_file_range(Span::new(start as u32, (start + name.len()) as u32)))
    }
}

fn is_builtin_member(name: &str) -> bool {
    RESERVED_MEMBERS.contains(&name) || api::has_method(TypeFlags::all(), Symbol::from_name(name))
}

/// Whether `text` has the form of a name and is not a keyword.
pub(crate) fn is_identifier(text: &str) -> bool {
    text.starts_with(|first: char| !first.is_ascii_digit())
        && text.chars().all(is_name_character)
        && !keywords().any(|keyword| keyword == text)
}

fn validate_new_name(name: &str, is_member: bool) -> Result<(), String> {
    let reason = if keywords().any(|keyword| keyword == name) {
        "is a keyword"
    } else if !is_identifier(name) {
        "is not a name: use letters, digits and `_`, and do not start with a digit"
    } else if is_member && is_builtin_member(name) {
        "is a builtin member"
    } else if !is_member && names::PREDEFINED.contains(&name) {
        "is part of the language"
    } else {
        return Ok(());
    };
    Err(format!("`{name}` {reason}"))
}
