//! Queries about the file as a whole and its role in the project.

use ghlint_parser::{StmtId, StmtKind, Symbol};
use ghlint_semantic::Callee;

use super::Context;

impl Context<'_> {
    /// Whether the parser had to recover from an error, not counting syntax that greybel accepts.
    pub fn has_syntax_errors(&self) -> bool {
        self.tree.errors().iter().any(|error| !error.is_greybel)
    }

    /// Whether any file of the project, imported or not, assigns a global called `name`.
    pub fn is_project_global(&self, name: Symbol) -> bool {
        !self.project.name_index().files_defining_global(name).is_empty()
    }

    /// Whether the project has more than one definition of a global or a member called `name`.
    pub fn has_several_definitions(&self, name: Symbol) -> bool {
        let (project, name_index) = (self.project, self.project.name_index());
        let members = name_index.files_defining_member(name).iter();
        let members = members.map(|&file| project.semantic_index(file).member_definitions(name).len());
        let globals = self.model.program.files().iter().filter_map(|&file| project.semantic_index(file).global(name));
        members.chain(globals.map(|global| global.definitions.len())).take(2).sum::<usize>() > 1
    }

    /// Whether every global that the file can read is known.
    pub fn is_program_complete(&self) -> bool {
        !self.model.program.is_incomplete && !self.model.program.has_dynamic_globals
    }

    /// Whether the file is evidently run directly, and is neither imported nor pasted into another file.
    pub fn is_entry_file(&self) -> bool {
        *self.is_entry_file.get_or_init(|| {
            let has_imports = self.model.program.files().len() > 1;
            let is_only_file = self.project.files().nth(1).is_none();
            let reads_params = || self.index.params_uses.iter().any(|&id| self.is_params(id));
            self.project.importers(self.file).is_empty()
                && (has_imports || is_only_file && self.has_top_level_effects() || reads_params())
        })
    }

    /// Whether the file belongs to a complete program that is run directly, so that all its callers are known.
    pub fn is_entry_program(&self) -> bool {
        self.is_program_complete() && (self.is_entry_file() || !self.project.importers(self.file).is_empty())
    }

    /// Whether the file defines functions and has only assignments at its top level.
    pub fn is_library(&self) -> bool {
        !self.tree.functions().is_empty() && !self.has_top_level_effects()
    }

    fn has_top_level_effects(&self) -> bool {
        let has_effect = |id: StmtId| match self.tree[id].kind {
            StmtKind::Assign { value, .. } => matches!(self.model.callee(value), Some(Callee::Function(..))),
            _ => true,
        };
        *self.has_top_level_effects.get_or_init(|| self.tree.block(self.tree.body()).any(has_effect))
    }
}
