//! The guards against failed calls that a file has, wherever they are.

use ghlint_parser::{ExprId, ExprKind, StmtKind, Symbol};
use rustc_hash::FxHashMap;

use super::SemanticModel;
use crate::api::Tags;
use crate::use_def::{Parent, Predicate, ValueId, ValueKind};
use crate::{ScopeId, TypeFlags, syntax};

/// How many earlier reads of a value are searched for a test.
const MAX_READ_COUNT: usize = 256;

/// The failures that some branch of a condition excludes, by what the condition tests.
#[derive(Default)]
pub(super) struct FailureTests {
    by_root: FxHashMap<ValueId, TypeFlags>,
    by_subject: FxHashMap<ExprId, TypeFlags>,
}

/// The same for the globals and members of a whole component, by name.
#[derive(Default)]
pub(crate) struct TestedNames {
    anywhere: FxHashMap<Symbol, TypeFlags>,
    /// Globals that a function tests.
    in_functions: FxHashMap<Symbol, TypeFlags>,
}

impl SemanticModel<'_> {
    /// Whether `predicate` is a way to ask if a call failed, as opposed to a question about its result.
    pub(super) fn is_failure_test(&self, subject: ExprId, predicate: Predicate) -> bool {
        match predicate {
            Predicate::Truthy | Predicate::TypeName { .. } | Predicate::Isa(_) => true,
            Predicate::Comparison { op, other } => {
                let has_text = self.type_of(subject).flags().contains(TypeFlags::NON_EMPTY_STRING);
                let status = if has_text { TypeFlags::empty() } else { TypeFlags::EMPTY_STRING };
                op.is_equality() && self.type_of(other).is(TypeFlags::NULL | TypeFlags::BOOLEAN | status)
            }
            Predicate::Length { .. } | Predicate::HasIndex(_) => false,
        }
    }

    /// Each narrowed value whose condition excludes failures of its subject, with the subject and those failures.
    fn iter_failure_tests(&self) -> impl Iterator<Item = (ValueId, ExprId, TypeFlags)> {
        self.use_def.iter_values().filter_map(|(id, value)| {
            let ValueKind::Narrowed { subject, predicate, .. } = value.kind else { return None };
            let (failures, narrowed) = (self.node(subject).ty.unchecked_failures(), self.value_type(id));
            (!failures.is_empty() && self.is_failure_test(subject, predicate)).then_some(())?;
            let excluded = match self.may_call(subject) {
                true if narrowed.markers().contains(crate::Markers::CHECKED_CALL) => failures,
                true => TypeFlags::empty(),
                // The branch for the failure excludes success instead.
                false if (TypeFlags::NULL | TypeFlags::ERROR_STRING).contains(narrowed.flags()) => TypeFlags::empty(),
                // An error string is truthy, but so is a list or a map with contents.
                false
                    if predicate == Predicate::Truthy
                        && narrowed.flags().intersects(TypeFlags::LIST | TypeFlags::MAP | TypeFlags::UNKNOWN) =>
                {
                    (failures - narrowed.unchecked_failures()) & TypeFlags::NULL
                }
                false => failures - narrowed.unchecked_failures(),
            };
            (!excluded.is_empty()).then_some((id, subject, excluded))
        })
    }

    /// The failures for which the value of `id` is tested anywhere in its scope, also through a variable that it is
    /// assigned to.
    pub fn find_excluded_failures(&self, id: ExprId) -> TypeFlags {
        let tests = self.failure_tests.get_or_init(|| {
            let mut tests = FailureTests::default();
            for (value, subject, excluded) in self.iter_failure_tests() {
                *tests.by_subject.entry(subject).or_insert(excluded) |= excluded;
                *tests.by_root.entry(self.use_def.value(value).root).or_insert(excluded) |= excluded;
            }
            tests
        });
        let target = match self.parent(id) {
            Parent::Stmt(statement) if let StmtKind::Assign { target, .. } = self.tree[statement].kind => Some(target),
            _ => None,
        };
        let roots = [Some(id), target].into_iter().flatten().filter_map(|id| self.use_def.root(id));
        roots.filter_map(|root| tests.by_root.get(&root)).chain(tests.by_subject.get(&id)).copied().collect()
    }

    fn tested_names(&self) -> &TestedNames {
        self.solution.tested_names.get_or_init(|| {
            let mut tested = TestedNames::default();
            for model in self.solution.files.iter().map(|layout| self.for_file(layout.id)) {
                for (value, subject, excluded) in model.iter_failure_tests() {
                    let place = model.use_def.place(value);
                    let is_local = place.local.is_some_and(|local| model.index[local].scope != ScopeId::GLOBAL);
                    let Some(name) = syntax::get_last_name(model.tree, subject).filter(|_| !is_local) else { continue };
                    *tested.anywhere.entry(name).or_insert(excluded) |= excluded;
                    if place.is_variable && place.local.is_none() {
                        *tested.in_functions.entry(name).or_insert(excluded) |= excluded;
                    }
                }
            }
            tested
        })
    }

    /// The failures for which any code of the component tests a global or a member that has the name of `id`.
    pub fn find_tested_failures(&self, id: ExprId) -> TypeFlags {
        let name = syntax::get_last_name(self.tree, id);
        name.and_then(|name| self.tested_names().anywhere.get(&name).copied()).unwrap_or(TypeFlags::empty())
    }

    /// Whether `id` reads a global at the top level, and a function, which may have run before, tests it for `failures`.
    pub fn is_tested_in_other_scope(&self, id: ExprId, failures: TypeFlags) -> bool {
        let local =
            self.use_def.value_id(id).and_then(|value| self.use_def.place(value).local).map(|local| &self.index[local]);
        local.is_some_and(|variable| {
            variable.scope == ScopeId::GLOBAL
                && self.tested_names().in_functions.get(&variable.name).is_some_and(|tested| tested.contains(failures))
        })
    }

    /// Whether an earlier read of the value that `id` reads is passed to a function that tests it, or may.
    pub fn is_tested_by_callee(&self, id: ExprId) -> bool {
        let reads = self.use_def.root(id).into_iter().flat_map(|root| self.use_def.iter_uses(root));
        reads.take(MAX_READ_COUNT).filter(|&read| read < id).any(|read| {
            let argument = match self.parent(read) {
                Parent::Expr(parent) if syntax::skip_reference(self.tree, parent) == read => parent,
                _ => read,
            };
            let is_passed = matches!(self.parent(argument), Parent::Expr(call)
                if matches!(self.tree[call].kind, ExprKind::Call { .. }) && self.builtin_call(call).is_none());
            is_passed && self.is_read_tested(self, read, 0)
        })
    }

    /// The calls of builtins in this file that have one of `tags`, in source order. `tags` are among
    /// [`Tags::CREATES_FILE`] and [`Tags::CONNECTS`].
    pub fn iter_builtin_calls(&self, tags: Tags) -> impl DoubleEndedIterator<Item = ExprId> {
        let has_tag = move |id: ExprId, tags: Tags| match self.tree[id].kind {
            ExprKind::Call { callee, .. } => syntax::get_last_name(self.tree, callee)
                .is_some_and(|name| crate::api::find_by_name(name).iter().any(|builtin| builtin.tags.intersects(tags))),
            _ => false,
        };
        let calls = self.effect_calls.get_or_init(|| {
            self.tree
                .exprs_with_ids()
                .map(|(id, _)| id)
                .filter(|&id| has_tag(id, Tags::CREATES_FILE | Tags::CONNECTS))
                .collect()
        });
        calls.iter().copied().filter(move |&id| has_tag(id, tags))
    }
}
