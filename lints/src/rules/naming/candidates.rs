//! Finds the variable that was meant for a missing name, from its type or its name.

use ghlint_semantic::{DefinitionKind, Variable, VariableId};

use super::unknown_member::find_required_flags;
use crate::rules::prelude::*;

/// A shorter name is the end of too many others.
const MIN_SUFFIX_LENGTH: usize = 3;
const MAX_DEFINITION_COUNT: usize = 16;

/// A variable that has a value at some expression.
pub(super) struct Candidate<'a> {
    pub name: &'a str,
    id: VariableId,
    /// Its types, without those of a failure.
    flags: TypeFlags,
    is_local: bool,
}

impl Candidate<'_> {
    fn is_game_object_of(&self, flags: TypeFlags) -> bool {
        let known = self.flags - TypeFlags::UNKNOWN;
        known.is(TypeFlags::GAME_OBJECT) && known.intersects(flags)
    }
}

/// The variables of the file that are assigned whenever `read` runs, and contain no function.
pub(super) fn list_candidates<'a>(cx: &Context<'a>, read: ExprId) -> Vec<Candidate<'a>> {
    if !cx.consume_search_budget() {
        return Vec::new();
    }
    let scope = cx.scope(read);
    let scopes = [Some(scope), cx.index.outer_scope(scope), Some(ScopeId::GLOBAL)];
    let is_visible = |variable: &Variable| {
        scopes.contains(&Some(variable.scope))
            && scopes.into_iter().flatten().find(|&scope| cx.index.variable(scope, variable.name).is_some())
                == Some(variable.scope)
    };
    let is_assigned = |variable: &Variable| match variable.scope == scope {
        true => is_assigned_on_every_path(cx, variable, read),
        false => variable.span().start < cx.span(read).start,
    };
    let variables = cx.index.variables().filter(|(_, variable)| is_visible(variable) && is_assigned(variable));
    let candidates = variables.map(|(id, variable)| Candidate {
        name: cx.tree.text(variable.span()),
        id,
        flags: cx.model.variable_type(cx.file, id).flags() - TypeFlags::NULL - TypeFlags::ERROR_STRING,
        is_local: variable.scope == scope,
    });
    candidates
        .filter(|candidate| !candidate.flags.intersects(TypeFlags::FUNCTION) && candidate.name != "self")
        .collect()
}

fn is_assigned_on_every_path(cx: &Context, variable: &Variable, read: ExprId) -> bool {
    variable.definitions.iter().take(MAX_DEFINITION_COUNT).any(|definition| match definition.kind {
        DefinitionKind::Parameter(_) => true,
        DefinitionKind::Value(value) => cx.scope(value) == variable.scope && cx.model.dominates(value, read),
        DefinitionKind::Element(sequence) => {
            sequence < read
                && cx.model.find_statement(sequence).is_some_and(|id| cx.tree[id].span.contains(cx.span(read)))
        }
        _ => false,
    })
}

/// The only element of `items`.
fn get_single<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}

/// The only variable at `read` that contains a game object with one of `flags`. A local is preferred.
pub(super) fn find_game_object<'a>(cx: &Context<'a>, read: ExprId, flags: TypeFlags) -> Option<&'a str> {
    select_game_object(&list_candidates(cx, read), flags)
}

fn select_game_object<'a>(candidates: &[Candidate<'a>], flags: TypeFlags) -> Option<&'a str> {
    let objects = || candidates.iter().filter(|candidate| candidate.is_game_object_of(flags));
    let has_local = objects().any(|candidate| candidate.is_local);
    get_single(objects().filter(|candidate| candidate.is_local == has_local)).map(|candidate| candidate.name)
}

/// The variable that `reads`, which are those of one missing name in one scope, were most likely meant to read.
pub(super) fn find_intended_variable<'a>(cx: &Context<'a>, reads: &[ExprId]) -> Option<&'a str> {
    let (&first, name) = (reads.first()?, cx.text(reads[0]));
    let is_call = |&read: &ExprId| {
        cx.is_expression_statement(read)
            || cx.parent_expr(read).is_some_and(|parent| match cx.kind(parent) {
                ExprKind::Unary { .. } => syntax::skip_reference(cx.tree, parent) == read,
                _ => syntax::split_call(cx.tree, parent).0 == read,
            })
    };
    if reads.iter().any(is_call) {
        return None;
    }
    let required = (reads.iter())
        .filter_map(|&read| find_required_flags(cx, read, cx.parent_expr(read)?))
        .fold(TypeFlags::all(), |common, flags| common & flags);
    let mut candidates = list_candidates(cx, first);
    candidates.retain(|candidate| {
        candidate.name != name
            && supports_reads(cx, candidate, required, reads)
            && (!candidate.is_local
                || reads.iter().all(|&read| is_assigned_on_every_path(cx, &cx.index[candidate.id], read)))
    });
    // A variable that is called `computer` was not meant to be a router.
    let named_type = api::find_type(name).map_or(TypeFlags::all(), |ty| ty.flags);
    let find_by_type = || {
        let is_object = !required.intersects(TypeFlags::ANY_STRING | TypeFlags::LIST);
        is_object.then(|| select_game_object(&candidates, required & named_type))?
    };
    let locals = || candidates.iter().filter(|candidate| candidate.is_local);
    let find_by_spelling = || {
        let suggestion = cx.find_best_match(name, locals().map(|candidate| candidate.name));
        suggestion.filter(|suggestion| suggestion.len() > super::name_fixes::MAX_COINCIDENTAL_MATCH_LENGTH)
    };
    let find_by_suffix = || {
        // A common word such as `path` ends many names by chance, unless nothing else reads the variable.
        let is_related = |candidate: &&Candidate| {
            is_suffix(name, candidate.name)
                || is_suffix(candidate.name, name) && cx.model.usage(candidate.id).read_count == 0
        };
        get_single(locals().filter(is_related)).map(|candidate| candidate.name)
    };
    find_by_spelling().or_else(find_by_type).or_else(find_by_suffix)
}

/// Whether the type of `candidate` has one of the `required` flags, and each member that `reads` access.
fn supports_reads(cx: &Context, candidate: &Candidate, required: TypeFlags, reads: &[ExprId]) -> bool {
    let accesses = reads.iter().filter_map(|&read| {
        syntax::as_member_access(cx.tree, cx.parent_expr(read)?).filter(|access| access.object == read)
    });
    let known = candidate.flags - TypeFlags::UNKNOWN;
    let has_members = || {
        let members = std::cell::LazyCell::new(|| cx.model.list_members(cx.model.variable_type(cx.file, candidate.id)));
        accesses.into_iter().all(|access| members.iter().any(|member| member.name() == cx.tree.text(access.span)))
    };
    known.is_empty() || known.intersects(required) && has_members()
}

/// Whether `short` is the end of `long`, as `lib` is of `metaLib`.
fn is_suffix(short: &str, long: &str) -> bool {
    short.len() >= MIN_SUFFIX_LENGTH && long.to_lowercase().ends_with(&short.to_lowercase())
}
