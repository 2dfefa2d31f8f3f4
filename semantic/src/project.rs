use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ghlint_parser::{ExprId, ExprKind, ImportKind, StmtKind, Symbol, Tree, UnaryOp};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::cache::Cache;
use crate::components::Components;
use crate::program::find_reachable_files;
use crate::use_def::UseDefMap;
use crate::{ImportResolution, NameIndex, Program, SemanticIndex, SemanticModel, syntax};

/// A file's index in its project.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub u32);

/// The compiler that a program is written for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Game,
    Greybel,
}

/// A parsed and indexed file. It depends only on its text, so it stays valid when other files change.
#[derive(Debug)]
pub struct ParsedFile {
    pub tree: Tree,
    index: SemanticIndex,
    use_def: Cache<UseDefMap>,
    /// Computed on first use, since few rules need it.
    mentioned_names: OnceLock<FxHashSet<Symbol>>,
    string_values: OnceLock<FxHashSet<Symbol>>,
}

impl ParsedFile {
    #[inline]
    pub fn semantic_index(&self) -> &SemanticIndex {
        &self.index
    }

    pub fn new(source: String) -> Self {
        Self::from_tree(ghlint_parser::parse(source))
    }

    pub fn from_tree(tree: Tree) -> Self {
        Self {
            index: SemanticIndex::from_tree(&tree),
            tree,
            use_def: Cache::default(),
            mentioned_names: OnceLock::new(),
            string_values: OnceLock::new(),
        }
    }
}

/// Files that may share names, and the imports between them. It is cheap to rebuild after an edit.
pub struct Project {
    parsed_files: Vec<Arc<ParsedFile>>,
    import_resolutions: Vec<Vec<ImportResolution>>,
    importers: Vec<Vec<FileId>>,
    modules: FxHashSet<FileId>,
    targets: Vec<Target>,
    extra_globals: FxHashSet<Symbol>,
    format_path: Option<Box<dyn Fn(FileId, FileId) -> String + Send + Sync>>,
    file_names: OnceLock<Vec<String>>,
    name_index: OnceLock<NameIndex>,
    components: OnceLock<Components>,
    /// Keyed by their entry files, so that all libraries of the same programs share one.
    programs: Mutex<FxHashMap<Vec<FileId>, Arc<Program>>>,
}

impl Project {
    /// `import_resolutions` has, for each parsed file, one entry per import. `targets` has one entry per parsed file.
    pub fn new(
        parsed_files: Vec<Arc<ParsedFile>>,
        import_resolutions: Vec<Vec<ImportResolution>>,
        targets: Vec<Target>,
        extra_globals: &[String],
    ) -> Self {
        let mut importers = vec![Vec::new(); parsed_files.len()];
        let mut modules = FxHashSet::default();
        for ((importer, import_resolutions), parsed_file) in
            (0..).map(FileId).zip(&import_resolutions).zip(&parsed_files)
        {
            for (resolution, import) in import_resolutions.iter().zip(parsed_file.tree.imports()) {
                let Some(imported) = resolution.file() else { continue };
                importers[imported.0 as usize].push(importer);
                if matches!(import.kind, ImportKind::Module { .. }) {
                    modules.insert(imported);
                }
            }
        }
        let extra_globals = extra_globals.iter().map(|name| Symbol::from_name(name)).collect();
        Self {
            parsed_files,
            import_resolutions,
            importers,
            modules,
            targets,
            extra_globals,
            format_path: None,
            file_names: OnceLock::new(),
            name_index: OnceLock::new(),
            components: OnceLock::new(),
            programs: Mutex::default(),
        }
    }

    /// Supplies the function that [`Self::format_relative_path`] calls.
    pub fn with_relative_paths(self, format_path: impl Fn(FileId, FileId) -> String + Send + Sync + 'static) -> Self {
        Self { format_path: Some(Box::new(format_path)), ..self }
    }

    /// The path of `file`, relative to the directory of `importer`.
    pub fn format_relative_path(&self, file: FileId, importer: FileId) -> Option<String> {
        self.format_path.as_ref().map(|format_path| format_path(file, importer))
    }

    /// The name of the file whose stem is most likely the misspelled `stem`.
    pub fn find_similar_file_name(&self, stem: &str) -> Option<&str> {
        const MAX_FILE_COUNT: usize = 2000;
        let list_names =
            || self.files().take(MAX_FILE_COUNT).filter_map(|file| self.format_relative_path(file, file)).collect();
        let names = self.file_names.get_or_init(list_names).iter();
        let mut stems = names.filter_map(|name| Some((name.rsplit_once('.')?.0, name.as_str())));
        let best = crate::spelling::find_best_match(stem, stems.clone().map(|(stem, _)| stem))?;
        stems.find(|&(stem, _)| stem == best).map(|(_, name)| name)
    }

    /// The model of `file`. The first call for a component of the import graph solves all its files.
    pub fn analyze(&self, file: FileId) -> SemanticModel<'_> {
        SemanticModel::new(self, self.components().solve(self, file), file)
    }

    /// Frees what [`Self::analyze`] has cached for the batch of `file`.
    pub fn drop_analysis(&self, file: FileId) {
        self.components().drop_solution(file);
        self.batch_files(file).iter().for_each(|member| self.parsed_files[member.0 as usize].use_def.clear());
    }

    /// Makes later calls of [`Self::analyze`] share one solution, even if `file` has no imports and no importers.
    pub fn keep_solution(&self, file: FileId) {
        self.components().keep_solution(file);
    }

    /// Whether [`Self::analyze`] would return without solving.
    pub fn has_solution(&self, file: FileId) -> bool {
        self.components().has_solution(file)
    }

    fn components(&self) -> &Components {
        self.components.get_or_init(|| Components::from_project(self))
    }

    /// The files that imports connect with `file` in either direction, sorted. An edit may change the types in all.
    pub fn component_files(&self, file: FileId) -> &[FileId] {
        self.components().files(file)
    }

    /// The sorted files that share a solution with `file`. They are its whole component, unless that is huge.
    pub fn batch_files(&self, file: FileId) -> &[FileId] {
        &self.components().batch(file).own_files
    }

    /// The files whose use-def maps [`Self::analyze`] would build and cache before it solves the batch of `file`.
    pub fn list_unindexed_files(&self, file: FileId) -> Vec<FileId> {
        let files = &self.components().batch(file).solved_files;
        if files.len() == 1 || self.has_solution(file) {
            return Vec::new();
        }
        files.iter().copied().filter(|member| !self.parsed_files[member.0 as usize].use_def.is_ready()).collect()
    }

    /// Builds and caches the use-def map of `file`. Unlike solving, this can run for many files in parallel.
    pub fn index_file(&self, file: FileId) {
        self.use_def_map(file, true);
    }

    /// The use-def map of `file`. If `should_cache`, it is kept for as long as the file's text is unchanged.
    pub(crate) fn use_def_map(&self, file: FileId, should_cache: bool) -> Arc<UseDefMap> {
        let parsed = &self.parsed_files[file.0 as usize];
        let build = || UseDefMap::build(&parsed.tree, &parsed.index);
        if should_cache { parsed.use_def.get_or_init(build) } else { Arc::new(build()) }
    }

    pub fn target(&self, file: FileId) -> Target {
        self.targets[file.0 as usize]
    }

    pub fn files(&self) -> impl Iterator<Item = FileId> + use<> {
        (0..self.parsed_files.len() as u32).map(FileId)
    }

    #[inline]
    pub fn tree(&self, file: FileId) -> &Tree {
        &self.parsed_files[file.0 as usize].tree
    }

    #[inline]
    pub fn semantic_index(&self, file: FileId) -> &SemanticIndex {
        &self.parsed_files[file.0 as usize].index
    }

    pub fn import_resolutions(&self, file: FileId) -> &[ImportResolution] {
        &self.import_resolutions[file.0 as usize]
    }

    pub fn importers(&self, file: FileId) -> &[FileId] {
        &self.importers[file.0 as usize]
    }

    /// Whether greybel's `#import` runs the file, in a scope of its own.
    pub fn is_module(&self, file: FileId) -> bool {
        self.modules.contains(&file)
    }

    pub fn name_index(&self) -> &NameIndex {
        self.name_index.get_or_init(|| NameIndex::from_project(self))
    }

    /// Returns `file` and all files that it imports, directly or indirectly, sorted.
    pub fn find_import_closure(&self, file: FileId) -> Vec<FileId> {
        find_reachable_files(&[file], |file| self.import_resolutions(file).iter().filter_map(ImportResolution::file))
    }

    /// Returns `file` and all files that import it, directly or indirectly, sorted.
    pub fn find_importer_closure(&self, file: FileId) -> Vec<FileId> {
        find_reachable_files(&[file], |file| self.importers(file).iter().copied())
    }

    pub fn program(&self, file: FileId) -> Arc<Program> {
        let importers = self.find_importer_closure(file);
        let roots: Vec<FileId> = importers.iter().copied().filter(|&file| self.importers(file).is_empty()).collect();
        // An import cycle may have no entry file.
        let roots = if roots.is_empty() { importers } else { roots };
        let mut programs = self.programs.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(programs.entry(roots).or_insert_with_key(|roots| Arc::new(Program::from_roots(self, roots))))
    }

    /// The program of each entry file that `file` is part of. [`Self::program`] is their union.
    pub fn list_entry_programs(&self, file: FileId) -> Vec<Arc<Program>> {
        self.program(file).entry_files().iter().map(|&entry| self.program(entry)).collect()
    }

    /// Whether the top level of `file` has a call statement or a loop, as opposed to only definitions.
    pub fn has_top_level_effects(&self, file: FileId) -> bool {
        let tree = self.tree(file);
        syntax::iter_scope_statements(tree, tree.body())
            .any(|stmt| matches!(stmt.kind, StmtKind::Expr(_) | StmtKind::While { .. } | StmtKind::For { .. }))
    }

    /// Whether `file` assigns a function or a map to the global `name`: what pasted files provide to each other.
    pub fn defines_function_or_map(&self, file: FileId, name: Symbol) -> bool {
        let tree = self.tree(file);
        let mut values = self.semantic_index(file).global(name).into_iter().flat_map(|global| global.values());
        values.any(|value| {
            matches!(
                tree[value].kind,
                ExprKind::Function(_)
                    | ExprKind::Map(_)
                    | ExprKind::Unary { op: UnaryOp::New | UnaryOp::Reference, .. }
            )
        })
    }

    /// Whether `name` occurs anywhere in `file`, as a variable or as a member.
    pub fn mentions_name(&self, file: FileId, name: Symbol) -> bool {
        let ParsedFile { tree, mentioned_names, index, .. } = &*self.parsed_files[file.0 as usize];
        let get_name = |expr: &ghlint_parser::Expr| match expr.kind {
            ExprKind::Name(name) | ExprKind::Member { name, .. } => Some(name),
            _ => None,
        };
        mentioned_names.get_or_init(|| tree.exprs().iter().filter_map(get_name).collect()).contains(&name)
            || index.appears_in_unparsed_code(name)
    }

    /// Whether `file` has the string literal `name` other than as a subscript, so that it may become a computed key.
    pub fn has_string_value(&self, file: FileId, name: Symbol) -> bool {
        let ParsedFile { tree, string_values, index, .. } = &*self.parsed_files[file.0 as usize];
        let collect_values = || {
            let is_subscript = |id: ExprId| {
                let next = tree.exprs().get(id.0 as usize + 1);
                next.is_some_and(|next| matches!(next.kind, ExprKind::Index { index, .. } if index == id))
            };
            let literals = tree.exprs_where(|_, kind| *kind == ExprKind::String).filter(|&id| !is_subscript(id));
            literals.filter_map(|id| tree.string_literal(id)).map(Symbol::from_name).collect()
        };
        string_values.get_or_init(collect_values).contains(&name) || index.appears_in_unparsed_code(name)
    }

    pub fn is_extra_global(&self, name: Symbol) -> bool {
        self.extra_globals.contains(&name)
    }
}
