//! Builds a [`SemanticIndex`] in one pass over a file's statements and one over its expressions.

use ghlint_parser::{
    BinaryOp, ExprId, ExprKind, ExprList, Function, FunctionId, ImportKind, Span, StmtId, StmtKind, Symbol, Tree,
    UnaryOp,
};
use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Definition, DefinitionKind, MemberDefinition, Scope, ScopeId, SemanticIndex, Variable, VariableId};
use crate::{api, names, syntax};

struct SemanticIndexBuilder<'a> {
    tree: &'a Tree,
    index: SemanticIndex,
    scope: ScopeId,
    /// The map literals whose keys are already recorded.
    named_maps: FxHashSet<ExprId>,
}

impl SemanticIndex {
    pub(crate) fn from_tree(tree: &Tree) -> Self {
        let mut builder = SemanticIndexBuilder {
            tree,
            index: Self::default(),
            scope: ScopeId::GLOBAL,
            named_maps: FxHashSet::default(),
        };
        // Real scripts define about one variable in four statements.
        builder.index.variables.reserve(tree.stmts().len() / 4);
        builder.index.by_name.reserve(tree.stmts().len() / 4);
        builder.visit_statements();
        builder.visit_expressions();
        builder
            .index
            .unparsed_identifiers
            .extend(tree.comment_import_names().iter().map(|&name| Symbol::from_name(tree.text(name))));
        let mut tagged_comments = tree
            .comments()
            .iter()
            .map(|&comment| tree.text(comment))
            .filter(|comment| comment.contains('@'))
            .peekable();
        builder.index.has_tags = tagged_comments.peek().is_some();
        builder.index.has_deprecations = tagged_comments.any(|comment| comment.contains("@deprecated"));
        builder.index
    }
}

impl Scope {
    fn new(parent: ScopeId, body_span: Span, defining_statement: StmtId) -> Self {
        Self {
            parent,
            body_span,
            defining_statement,
            target: None,
            owner: None,
            has_dynamic_bindings: false,
            has_escaped: false,
            is_aliased: false,
        }
    }
}

impl SemanticIndexBuilder<'_> {
    fn visit_statements(&mut self) {
        let tree = self.tree;
        self.index.scopes.push(Scope::new(ScopeId::GLOBAL, Span::new(0, tree.source().len() as u32), StmtId(0)));
        let mut functions = (0..).map(FunctionId).zip(tree.functions()).peekable();
        for (id, stmt) in tree.stmts_with_ids() {
            while self.scope.function().is_some_and(|function| tree[function].body.end <= id.0) {
                self.scope = self.index[self.scope].parent;
            }
            self.visit_statement(stmt.kind);
            let parent = self.scope;
            while let Some((function_id, function)) = functions.next_if(|(_, next)| next.body.start <= id.0 + 1) {
                self.enter_function(function_id, function, parent, id);
            }
        }
    }

    fn visit_statement(&mut self, kind: StmtKind) {
        let tree = self.tree;
        match kind {
            StmtKind::Assign { target, op, value } => {
                let kind =
                    if op.is_some() { DefinitionKind::AugmentedAssignment } else { DefinitionKind::Value(value) };
                self.visit_assignment(syntax::skip_reference(tree, target), value, kind);
            }
            StmtKind::For { variable, sequence, .. } => {
                self.add_name_definition(variable, DefinitionKind::Element(sequence))
            }
            StmtKind::Import(import) => {
                if let ImportKind::Module { name } = tree[import].kind {
                    self.add_name_definition(name, DefinitionKind::Module(import.0));
                }
            }
            _ => {}
        }
    }

    fn enter_function(&mut self, id: FunctionId, function: &Function, parent: ScopeId, defining_statement: StmtId) {
        let tree = self.tree;
        let first = tree.block(function.body).next().map_or(function.span.end, |first| tree[first].span.start);
        let after_header = Span::new(function.header.end, first.max(function.header.end));
        let line_end = tree.text(after_header).bytes().position(|byte| matches!(byte, b'\n' | b';'));
        let start = after_header.start + line_end.unwrap_or(0) as u32;
        let mut scope = Scope::new(parent, Span::new(start, function.span.end), defining_statement);
        if let StmtKind::Assign { target, value, .. } = tree[defining_statement].kind
            && tree[value].kind == ExprKind::Function(id)
        {
            scope.target = Some(target);
            scope.owner = syntax::as_member_access(tree, target).and_then(|access| self.get_owner(access.object));
        }
        scope.has_dynamic_bindings = !function.parameters_known;
        self.index.scopes.push(scope);
        self.scope = ScopeId::from_function(id);
        for (index, parameter) in (0..).zip(&function.parameters) {
            self.add_definition(self.scope, parameter.name, parameter.span, DefinitionKind::Parameter(index));
        }
    }

    fn visit_assignment(&mut self, target: ExprId, value: ExprId, kind: DefinitionKind) {
        let tree = self.tree;
        match (tree[target].kind, syntax::as_member_access(tree, target)) {
            (ExprKind::Name(name), _) => self.add_definition(self.scope, name, tree[target].span, kind),
            (_, Some(access)) => match self.as_scope_map(access.object) {
                Some(scope) => self.add_definition(scope, access.name, access.span, kind),
                None => self.add_member(self.get_owner(access.object), access.name, access.span, value),
            },
            (ExprKind::Index { object, index }, None) => match self.as_scope_map(object) {
                Some(scope) => self.add_dynamic_binding(scope, get_literal_prefix(tree, index)),
                None => self.index.maps_with_dynamic_keys.extend(self.get_owner(object)),
            },
            _ => {}
        }
        if let Some(name) = syntax::get_last_name(tree, target) {
            self.visit_named_value(name, value);
        }
    }

    fn add_dynamic_binding(&mut self, scope: ScopeId, prefix: &str) {
        self.index.scopes[scope.0 as usize].has_dynamic_bindings = true;
        if scope == ScopeId::GLOBAL {
            self.index.dynamic_global_prefixes.push(prefix.into());
        }
    }

    /// Records the keys of `value`, if it is a map that is assigned to `name`.
    fn visit_named_value(&mut self, name: Symbol, value: ExprId) {
        let parent = syntax::as_unary_operand(self.tree, value, UnaryOp::New);
        if let ExprKind::Map(entries) = self.tree[parent.unwrap_or(value)].kind {
            self.named_maps.insert(parent.unwrap_or(value));
            self.visit_map_entries(Some(name), entries);
        }
    }

    fn visit_map_entries(&mut self, owner: Option<Symbol>, entries: ExprList) {
        for &[key, value] in self.tree.list(entries).as_chunks().0 {
            if let Some((name, span)) = syntax::as_string_key(self.tree, key) {
                self.add_member(owner, name, span, value);
                self.visit_named_value(name, value);
            } else {
                self.index.maps_with_dynamic_keys.extend(owner);
            }
        }
    }

    fn visit_expressions(&mut self) {
        let tree = self.tree;
        let mut error_span = Span::default();
        // Parents come first in this order, so a nested literal is recorded under its key's name.
        for (index, expr) in tree.exprs().iter().enumerate().rev() {
            let id = ExprId(index as u32);
            match expr.kind {
                ExprKind::Map(entries) if !self.named_maps.contains(&id) => self.visit_map_entries(None, entries),
                ExprKind::Call { callee, .. }
                    if matches!(tree[callee].kind, ExprKind::Member { name: names::LAUNCH, .. }) =>
                {
                    self.index.launch_calls.push(id)
                }
                ExprKind::Call { .. } if api::find_password_argument(tree, id).is_some() => {
                    self.index.password_calls.push(id)
                }
                ExprKind::Name(names::PARAMS) => self.index.params_uses.push(id),
                ExprKind::Name(names::SELF) if self.index.scope_at(expr.span.start) == ScopeId::GLOBAL => {
                    self.index.top_level_self_uses.push(id);
                }
                ExprKind::Name(name @ (names::GLOBALS | names::LOCALS | names::OUTER)) => {
                    self.visit_scope_map_use(name, id);
                }
                ExprKind::Name(name @ (names::STRING | names::LIST | names::MAP | names::NUMBER)) => {
                    self.visit_prototype_use(name, id);
                }
                // An import that cannot be resolved may define anything.
                ExprKind::Name(names::IMPORT_CODE) => self.add_dynamic_binding(ScopeId::GLOBAL, ""),
                // Error recovery can nest these, and the outermost contains all the identifiers.
                ExprKind::Error if !error_span.contains(expr.span) => {
                    error_span = expr.span;
                    self.index
                        .unparsed_identifiers
                        .extend(syntax::split_identifiers(self.tree.text(expr.span)).map(Symbol::from_name));
                }
                _ => {}
            }
        }
        self.index.params_uses.reverse();
        self.index.password_calls.reverse();
    }

    /// The member, the subscript or the `isa` test whose map is the name `id`.
    fn find_direct_use(&self, id: ExprId) -> Option<ExprKind> {
        // Only the nodes of a subscript lie between a name and its parent.
        const MAX_SUBSCRIPT_NODES: usize = 64;
        let following = self.tree.exprs()[id.0 as usize + 1..].iter().take(MAX_SUBSCRIPT_NODES);
        following.map(|expr| expr.kind).find(|kind| match *kind {
            ExprKind::Member { object, .. } | ExprKind::Index { object, .. } => object == id,
            ExprKind::Binary { op: BinaryOp::Isa, right, .. } => right == id,
            _ => false,
        })
    }

    fn visit_scope_map_use(&mut self, name: Symbol, id: ExprId) {
        let direct_use = self.find_direct_use(id);
        let accesses_one_member = matches!(direct_use, Some(ExprKind::Member { name, .. }) if name != names::VALUES && name != names::INDEXES);
        if !accesses_one_member
            && let Some(scope) = self.index.resolve_scope_map(name, self.index.scope_at(self.tree[id].span.start))
        {
            let scope = &mut self.index.scopes[scope.0 as usize];
            scope.has_escaped = true;
            scope.is_aliased |= direct_use.is_none();
        }
    }

    fn visit_prototype_use(&mut self, name: Symbol, id: ExprId) {
        let scopes = [self.index.scope_at(self.tree[id].span.start), ScopeId::GLOBAL];
        self.index.exposes_prototype |= scopes.iter().all(|&scope| self.index.variable(scope, name).is_none())
            && self.find_direct_use(id).is_none();
    }

    fn as_scope_map(&self, object: ExprId) -> Option<ScopeId> {
        self.index.resolve_scope_map(syntax::as_name(self.tree, object)?, self.scope)
    }

    fn get_owner(&self, object: ExprId) -> Option<Symbol> {
        match syntax::get_last_name(self.tree, object)? {
            names::SELF => self.index[self.scope].owner.or(Some(names::SELF)),
            name => Some(name),
        }
    }

    fn add_member(&mut self, owner: Option<Symbol>, name: Symbol, span: Span, value: ExprId) {
        self.index.members.entry(name).or_default().push(MemberDefinition { owner, span, value });
    }

    fn add_name_definition(&mut self, target: ExprId, kind: DefinitionKind) {
        if let Some(name) = syntax::as_name(self.tree, target) {
            self.add_definition(self.scope, name, self.tree[target].span, kind);
        }
    }

    fn add_definition(&mut self, scope: ScopeId, name: Symbol, span: Span, kind: DefinitionKind) {
        let SemanticIndex { by_name, variables, .. } = &mut self.index;
        let id = *by_name.entry((scope, name)).or_insert_with(|| {
            variables.push(Variable { name, scope, definitions: SmallVec::new(), has_nonlocal_assignment: false });
            VariableId(variables.len() as u32 - 1)
        });
        let variable = &mut variables[id.0 as usize];
        variable.definitions.push(Definition { span, kind });
        variable.has_nonlocal_assignment |= scope != self.scope;
    }
}

/// The string literal that starts the concatenation `key`, or empty text.
fn get_literal_prefix(tree: &Tree, key: ExprId) -> &str {
    let mut operand = tree.skip_parentheses(key);
    while let ExprKind::Binary { op: BinaryOp::Add, left, .. } = tree[operand].kind {
        operand = tree.skip_parentheses(left);
    }
    tree.string_literal(operand).unwrap_or_default()
}
