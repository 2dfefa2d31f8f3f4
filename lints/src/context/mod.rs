//! The interface that checks use: queries about the file, grouped in submodules, and the reporting methods.

mod calls;
mod equality;
mod evidence;
mod expressions;
mod flows;
mod guards;
mod parents;
mod program;
mod reachability;
mod type_guards;
mod values;

use std::any::type_name_of_val;
use std::cell::{Cell, OnceCell};
use std::hash::{BuildHasher, Hash};

use ghlint_parser::{ExprId, Span, Tree};
use ghlint_semantic::{FileId, Project, SemanticIndex, SemanticModel, Unreachable, spelling};
use rustc_hash::{FxBuildHasher, FxHashSet};

pub(crate) use self::calls::BuiltinCall;
use crate::violation::Violation;

/// A spelling search reads every name in scope, so unlimited searches would take quadratic time.
const MAX_SPELLING_SEARCHES_PER_FILE: u32 = 400;

/// A rule's index in the list of all rules.
pub(crate) type RuleIndex = usize;

/// The file being checked, and the violations reported so far.
pub(crate) struct Context<'a> {
    pub project: &'a Project,
    pub file: FileId,
    pub tree: &'a Tree,
    pub index: &'a SemanticIndex,
    pub model: &'a SemanticModel<'a>,
    /// The reads of undefined or unbound names. It is complete when the `Check::File` callbacks run.
    pub unresolved: Vec<ExprId>,
    /// The variables whose existence the file tests with `hasIndex`.
    pub probed_names: OnceCell<FxHashSet<&'a str>>,
    /// Whether a string of the file contains two backslashes and an n.
    pub has_escape_pattern: OnceCell<bool>,
    /// The unreachable rest of each reachable block.
    pub unreachable: Vec<Unreachable>,
    current_rule: RuleIndex,
    violations: Vec<(RuleIndex, Violation)>,
    seen_keys: FxHashSet<(RuleIndex, u64)>,
    search_count: Cell<u32>,
    is_entry_file: OnceCell<bool>,
    has_top_level_effects: OnceCell<bool>,
}

impl<'a> Context<'a> {
    pub fn new(model: &'a SemanticModel<'a>) -> Self {
        Self {
            project: model.project,
            file: model.file,
            tree: model.tree,
            index: model.index,
            model,
            unresolved: Vec::new(),
            probed_names: OnceCell::new(),
            has_escape_pattern: OnceCell::new(),
            unreachable: model.find_unreachable(),
            current_rule: 0,
            violations: Vec::new(),
            seen_keys: FxHashSet::default(),
            search_count: Cell::new(0),
            is_entry_file: OnceCell::new(),
            has_top_level_effects: OnceCell::new(),
        }
    }

    /// Attributes the following reports to `rule`.
    pub fn set_current_rule(&mut self, rule: RuleIndex) {
        self.current_rule = rule;
    }

    /// Removes and returns the violations reported so far.
    pub fn take_violations(&mut self) -> Vec<(RuleIndex, Violation)> {
        std::mem::take(&mut self.violations)
    }

    /// Reports a violation of the current rule at `span`.
    pub fn report(&mut self, span: Span, message: impl Into<String>) -> &mut Violation {
        &mut self.violations.push_mut((self.current_rule, Violation::new(span, message))).1
    }

    /// Reports a violation at the expression `id`.
    pub fn report_at(&mut self, id: ExprId, message: impl Into<String>) -> &mut Violation {
        self.report(self.tree[id].span, message)
    }

    /// Reports a violation at `span`, with a related location in the same file.
    pub fn report_with_related(
        &mut self,
        span: Span,
        message: impl Into<String>,
        related_span: Span,
        related_message: &str,
    ) -> &mut Violation {
        let file = self.file;
        self.report(span, message).add_related(file, related_span, related_message)
    }

    /// Records `key` for the current rule. Returns `true` the first time that it is recorded in this file.
    pub fn mark_seen(&mut self, key: impl Hash) -> bool {
        self.seen_keys.insert((self.current_rule, hash_key(key)))
    }

    /// Whether [`Self::mark_seen`] has recorded `key` for the current rule.
    pub fn is_seen(&self, key: impl Hash) -> bool {
        self.seen_keys.contains(&(self.current_rule, hash_key(key)))
    }

    /// Counts one search through all names in scope. Returns `false` if the file's budget is exhausted.
    pub fn consume_search_budget(&self) -> bool {
        self.search_count.replace(self.search_count.get() + 1) < MAX_SPELLING_SEARCHES_PER_FILE
    }

    /// Returns the candidate of which `name` is most likely a misspelling.
    pub fn find_best_match<'n>(&self, name: &str, candidates: impl IntoIterator<Item = &'n str>) -> Option<&'n str> {
        self.consume_search_budget().then(|| spelling::find_best_match(name, candidates))?
    }
}

/// Keys of different types, such as a variable and an expression with the same index, are distinct.
fn hash_key(key: impl Hash) -> u64 {
    FxBuildHasher.hash_one((type_name_of_val(&key), &key))
}
