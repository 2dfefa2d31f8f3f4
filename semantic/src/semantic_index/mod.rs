//! The scopes, variables and members that a file defines. They depend only on the file's text.

mod builder;

use std::ops::Index;

use ghlint_parser::{ExprId, FunctionId, Span, StmtId, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// The top level of a file, or the body of one of its functions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);

    #[inline]
    pub fn from_function(function: FunctionId) -> Self {
        Self(function.0 + 1)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn function(self) -> Option<FunctionId> {
        self.0.checked_sub(1).map(FunctionId)
    }
}

#[derive(Debug)]
pub struct Scope {
    pub parent: ScopeId,
    /// The span of the body.
    pub body_span: Span,
    /// The statement that contains the function literal.
    pub defining_statement: StmtId,
    /// The target that the function is assigned to. Only an assigned function sees its parent's variables.
    pub target: Option<ExprId>,
    /// The name of the map that the function is a method of.
    pub owner: Option<Symbol>,
    /// Variables are assigned through computed keys, so any name may exist.
    pub has_dynamic_bindings: bool,
    /// The map of its variables is passed on, stored, or read through computed keys.
    pub has_escaped: bool,
    /// That map is passed on or stored, so other code may assign any name in it.
    pub is_aliased: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct VariableId(pub u32);

#[derive(Debug)]
pub struct Variable {
    pub name: Symbol,
    pub scope: ScopeId,
    /// In source order, and never empty.
    pub definitions: SmallVec<Definition, 1>,
    /// Assigned from another scope, through `globals` or `outer`, so that any call may change it.
    pub has_nonlocal_assignment: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Definition {
    /// The span of the assigned name.
    pub span: Span,
    pub kind: DefinitionKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefinitionKind {
    Value(ExprId),
    /// Greybel's `+=` or another augmented assignment.
    AugmentedAssignment,
    /// The parameter with this index.
    Parameter(u32),
    /// Each element of this sequence.
    Element(ExprId),
    /// The export of the file's import with this index.
    Module(u32),
}

/// A definition of a map's member: an assignment, or a key in a literal.
#[derive(Clone, Copy, Debug)]
pub struct MemberDefinition {
    /// The last name of the map's own path, or for `self` the method's owner.
    pub owner: Option<Symbol>,
    /// The span of the member's name, without quotes.
    pub span: Span,
    pub value: ExprId,
}

#[derive(Debug, Default)]
pub struct SemanticIndex {
    scopes: Vec<Scope>,
    variables: Vec<Variable>,
    by_name: FxHashMap<(ScopeId, Symbol), VariableId>,
    pub(crate) members: FxHashMap<Symbol, SmallVec<MemberDefinition, 1>>,
    /// The names of the maps whose members are assigned through computed keys.
    pub(crate) maps_with_dynamic_keys: FxHashSet<Symbol>,
    /// The known start of each computed name that a global is assigned by. Empty text matches any name.
    pub(crate) dynamic_global_prefixes: Vec<Box<str>>,
    /// The identifiers in code that could not be parsed, which may assign or read any of them.
    pub(crate) unparsed_identifiers: FxHashSet<Symbol>,
    /// `string`, `list` or another prototype escapes, so that any member may be added to it.
    pub(crate) exposes_prototype: bool,
    /// The uses of `params`, in source order.
    pub params_uses: Vec<ExprId>,
    /// The uses of `self` outside any function.
    pub top_level_self_uses: Vec<ExprId>,
    /// The calls for which [`crate::api::find_password_argument`] finds an argument, in source order.
    pub password_calls: Vec<ExprId>,
    /// The calls of a member that is named `launch`.
    pub launch_calls: Vec<ExprId>,
    /// A comment contains an `@`, which may start a tag.
    pub has_tags: bool,
    pub has_deprecations: bool,
}

impl SemanticIndex {
    pub fn variables(&self) -> impl Iterator<Item = (VariableId, &Variable)> {
        (0..).map(VariableId).zip(&self.variables)
    }

    pub fn iter_scope_ids(&self) -> impl Iterator<Item = ScopeId> + use<> {
        (0..self.scopes.len() as u32).map(ScopeId)
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    #[inline]
    pub fn variable(&self, scope: ScopeId, name: Symbol) -> Option<VariableId> {
        self.by_name.get(&(scope, name)).copied()
    }

    pub fn global(&self, name: Symbol) -> Option<&Variable> {
        self.variable(ScopeId::GLOBAL, name).map(|id| &self[id])
    }

    /// The definitions of the member `name` in this file, on any map.
    pub fn member_definitions(&self, name: Symbol) -> &[MemberDefinition] {
        self.members.get(&name).map_or(&[], |definitions| definitions)
    }

    /// Whether `name` occurs in a line that could not be parsed.
    #[inline]
    pub fn appears_in_unparsed_code(&self, name: Symbol) -> bool {
        self.unparsed_identifiers.contains(&name)
    }

    /// The innermost scope that contains `offset`.
    pub fn scope_at(&self, offset: u32) -> ScopeId {
        let mut scope = ScopeId(self.scopes.partition_point(|scope| scope.body_span.start <= offset) as u32 - 1);
        while scope != ScopeId::GLOBAL && self[scope].body_span.end < offset {
            scope = self[scope].parent;
        }
        scope
    }

    /// The function scope that `outer` refers to in `scope`. `None` if it refers to the top level.
    #[inline]
    pub fn outer_scope(&self, scope: ScopeId) -> Option<ScopeId> {
        let Scope { parent, target, .. } = self[scope];
        (parent != ScopeId::GLOBAL && target.is_some()).then_some(parent)
    }

    /// The functions that enclose `scope`, innermost first, including those whose variables it cannot access.
    pub fn enclosing_scopes(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        let parents = std::iter::successors(Some(self[scope].parent), |&scope| Some(self[scope].parent));
        parents.take_while(|&scope| scope != ScopeId::GLOBAL)
    }

    /// Returns the scope that `name` refers to in the scope `within`, if `name` is `globals`, `locals` or `outer`.
    #[inline]
    pub fn resolve_scope_map(&self, name: Symbol, within: ScopeId) -> Option<ScopeId> {
        match name {
            crate::names::GLOBALS => Some(ScopeId::GLOBAL),
            crate::names::LOCALS => Some(within),
            crate::names::OUTER => Some(self.outer_scope(within).unwrap_or(ScopeId::GLOBAL)),
            _ => None,
        }
    }
}

impl Variable {
    /// The span of its first definition.
    pub fn span(&self) -> Span {
        self.definitions[0].span
    }

    pub fn is_parameter(&self) -> bool {
        matches!(self.definitions[0].kind, DefinitionKind::Parameter(_))
    }

    /// The expressions that are assigned to it.
    pub fn values(&self) -> impl Iterator<Item = ExprId> {
        self.definitions.iter().filter_map(|definition| match definition.kind {
            DefinitionKind::Value(value) => Some(value),
            _ => None,
        })
    }

    /// Its value, if it is assigned only once.
    pub fn single_value(&self) -> Option<ExprId> {
        self.values().next().filter(|_| self.definitions.len() == 1)
    }
}

impl Index<ScopeId> for SemanticIndex {
    type Output = Scope;

    #[inline]
    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl Index<VariableId> for SemanticIndex {
    type Output = Variable;

    #[inline]
    fn index(&self, id: VariableId) -> &Variable {
        &self.variables[id.0 as usize]
    }
}
