//! Infers each program's target from its directives and import paths.

use std::cmp::{Ordering, Reverse};
use std::path::Path;
use std::sync::Arc;

use disjoint::DisjointSet;
use ghlint_parser::{Import, ImportKind};
use ghlint_semantic::{ImportResolution, Target};

use super::{TargetDecision, Targets};
use crate::config::ResolvedSettings;
use crate::imports::ImportGraph;
use crate::source::FileOrigin;
use crate::{File, paths};

/// Files are identified by their index in `graph`.
pub(super) struct TargetInference<'a> {
    root: &'a Path,
    graph: &'a ImportGraph,
    /// Whether each file is neither excluded nor a build artifact.
    is_source: Vec<bool>,
}

impl<'a> TargetInference<'a> {
    pub fn new(root: &'a Path, settings: &ResolvedSettings, graph: &'a ImportGraph) -> Self {
        let is_source =
            |file: &Arc<File>| !settings.is_excluded(file.path(), false) && !settings.is_build_artifact(file.path());
        Self { root, graph, is_source: graph.files.iter().map(is_source).collect() }
    }

    pub fn infer_targets(&self) -> Targets {
        let programs = self.group_programs();
        let decided: Vec<_> = programs.iter().filter_map(|files| Some((files, self.infer_target(files)?))).collect();
        let is_counted = |&file: &usize| {
            self.is_source[file]
                && self.graph.files[file].is_analyzed()
                && self.graph.files[file].origin != FileOrigin::Imported
        };
        let iter_decided = |target| {
            decided.iter().filter(move |(files, decision)| decision.target == target && files.iter().any(is_counted))
        };
        let greybel_count =
            iter_decided(Target::Greybel).flat_map(|(files, _)| *files).copied().filter(is_counted).count();
        let total_count = (0..self.graph.files.len()).filter(is_counted).count();
        let target = if 2 * greybel_count > total_count { Target::Greybel } else { Target::Game };
        let default = match iter_decided(target).min_by_key(|(files, _)| Reverse(files.len())) {
            Some((_, decision)) => decision.clone(),
            None if decided.is_empty() => TargetDecision::new(target, "nothing here needs greybel"),
            None => TargetDecision::new(target, "no other file needs greybel"),
        };
        let exceptions = decided.iter().filter(|(_, decision)| decision.target != target);
        let overrides =
            exceptions.flat_map(|(files, decision)| files.iter().map(|&file| (self.get_name(file), decision.clone())));
        Targets { default, overrides: overrides.collect() }
    }

    /// The connected components of the graph. An import does not join a source to a build artifact that imports it.
    fn group_programs(&self) -> Vec<Vec<usize>> {
        let file_count = self.graph.files.len();
        let mut components = DisjointSet::with_len(file_count);
        for importer in 0..file_count {
            let imports = self.iter_imports(importer).filter(|(import, _)| import.kind != ImportKind::CodeInComment);
            for imported in imports.filter_map(|(_, resolution)| get_file_index(resolution)) {
                if self.is_source[importer] || !self.is_source[imported] {
                    components.join(importer, imported);
                }
            }
        }
        components.sets()
    }

    /// `None` if the program has no evidence. A build artifact is evidence only in a program that has no source.
    fn infer_target(&self, program: &[usize]) -> Option<TargetDecision> {
        let has_source = program.iter().any(|&file| self.is_source[file]);
        let files: Vec<_> = program.iter().copied().filter(|&file| self.is_source[file] || !has_source).collect();
        let directive = files.iter().find_map(|&file| {
            let text = self.graph.files[file].tree().text(self.graph.files[file].greybel_directive?);
            let word = text.split([' ', '\t', '"']).next()?;
            Some(TargetDecision::new(Target::Greybel, format!("{} uses `{word}`", self.get_name(file))))
        });
        directive.or_else(|| self.infer_from_import_paths(&files))
    }

    fn infer_from_import_paths(&self, files: &[usize]) -> Option<TargetDecision> {
        // Each list has the importer of each import.
        let (mut relative, mut rooted, mut in_game) = (Vec::new(), Vec::new(), Vec::new());
        let mut pasted_files = Vec::new();
        for &importer in files {
            for (import, resolution) in
                self.iter_imports(importer).filter(|(import, _)| import.kind == ImportKind::Code)
            {
                let path = self.graph.files[importer].tree().text(import.path);
                match (path.strip_prefix('/'), get_file_index(resolution)) {
                    // A bare name that leads nowhere is as likely an in-game path with a missing `/`.
                    (None, None) if !path.starts_with('.') => {}
                    (None, _) => relative.push(importer),
                    (Some(from_root), Some(imported)) if from_root == self.get_name(imported) => {
                        rooted.push(importer);
                        pasted_files.push(imported);
                    }
                    (Some(_), _) => in_game.push(importer),
                }
            }
        }
        // The game does not follow nested imports. Without nesting, the root may mirror the game's file system.
        let nested_importer = pasted_files.into_iter().find(|file| rooted.binary_search(file).is_ok());
        if nested_importer.is_none() {
            in_game.append(&mut rooted);
        }
        let (target, importer, evidence) = match ((relative.len() + rooted.len()).cmp(&in_game.len()), nested_importer)
        {
            (Ordering::Equal, _) => return None,
            (Ordering::Less, _) => (Target::Game, in_game[0], "imports by in-game paths"),
            (_, Some(importer)) => (Target::Greybel, importer, "has a nested import by a path from the project's root"),
            (_, None) => (Target::Greybel, relative[0], "imports a file by a relative path"),
        };
        Some(TargetDecision::new(target, format!("{} {evidence}", self.get_name(importer))))
    }

    fn iter_imports(&self, file: usize) -> impl Iterator<Item = (&'a Import, &'a ImportResolution)> {
        self.graph.files[file].tree().imports().iter().zip(&self.graph.resolutions[file])
    }

    fn get_name(&self, file: usize) -> String {
        paths::to_relative(self.graph.files[file].path(), self.root)
    }
}

fn get_file_index(resolution: &ImportResolution) -> Option<usize> {
    resolution.file().map(|file| file.0 as usize)
}
