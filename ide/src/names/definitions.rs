//! Where a name is defined, and its type.

use ghlint_parser::{ExprId, Symbol};
use ghlint_semantic::{FileId, Type};

use super::occurrences::{NameClass, Occurrence};
use crate::{FileAnalysis, FileRange};

impl FileAnalysis<'_> {
    /// Returns the first assignment of `occurrence` in each file that assigns it. For a member of a receiver of
    /// unknown type, returns the members of that name on every map.
    pub fn find_definitions(&self, occurrence: &Occurrence) -> Vec<FileRange> {
        match (occurrence.class, occurrence.expr) {
            (NameClass::Variable(file, variable), _) if !self.is_global(occurrence) => {
                vec![FileRange { file, span: self.project.semantic_index(file)[variable].span() }]
            }
            (NameClass::Variable(..) | NameClass::Unresolved, _) => self.find_global_definitions(occurrence.name),
            (NameClass::Member, Some(expr)) => self.find_member_definitions(occurrence.name, expr),
            (NameClass::Member, None) => vec![self.to_file_range(occurrence.span)],
            (NameClass::Builtin(_) | NameClass::Predefined, _) => Vec::new(),
        }
    }

    /// Returns the definitions of the user-defined map that the value of `occurrence` is, or inherits from.
    pub fn find_type_definitions(&self, occurrence: &Occurrence) -> Vec<FileRange> {
        let class_name = self.model.get_class_name(self.infer_type(occurrence));
        class_name.map(|name| self.find_global_definitions(name)).unwrap_or_default()
    }

    pub(super) fn infer_type(&self, occurrence: &Occurrence) -> Type {
        match (occurrence.expr, occurrence.class) {
            (Some(expr), _) => self.model.type_of(expr),
            (None, NameClass::Variable(file, variable)) => self.model.variable_type(file, variable),
            (None, _) => {
                let value = self.find_member_value(self.to_file_range(occurrence.span));
                value.map_or(Type::UNKNOWN, |value| self.model.type_of(value))
            }
        }
    }

    /// Returns the value that is assigned to the member whose name is at `range`.
    pub(super) fn find_member_value(&self, range: FileRange) -> Option<ExprId> {
        let name = Symbol::from_name(self.project.tree(range.file).text(range.span));
        let definitions = self.project.semantic_index(range.file).member_definitions(name);
        definitions.iter().find(|definition| definition.span == range.span).map(|definition| definition.value)
    }

    fn find_member_definitions(&self, name: Symbol, access: ExprId) -> Vec<FileRange> {
        let definitions = self.model.find_definitions(access);
        if !definitions.is_empty() {
            return definitions.into_iter().map(|(file, span)| FileRange { file, span }).collect();
        }
        let find_first = |&file| {
            let span = self.project.semantic_index(file).member_definitions(name).first()?.span;
            Some(FileRange { file, span })
        };
        self.project.name_index().files_defining_member(name).iter().filter_map(find_first).collect()
    }

    /// Returns the definitions of `name` in the program, or else those in files that may be concatenated with it.
    fn find_global_definitions(&self, name: Symbol) -> Vec<FileRange> {
        let defining_files = self.project.name_index().files_defining_global(name);
        let is_in_program = |file: &FileId| self.model.program.contains(*file) && !self.project.is_module(*file);
        let is_imported = defining_files.iter().any(is_in_program);
        let files = defining_files.iter().filter(|file| !is_imported || is_in_program(file));
        let find_first = |&file| Some(FileRange { file, span: self.project.semantic_index(file).global(name)?.span() });
        files.filter_map(find_first).collect()
    }
}
