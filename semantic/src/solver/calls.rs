//! Calls of user-defined functions: arguments flow into parameter cells, and results flow back.

use ghlint_parser::{ExprId, ExprKind, Parameter, StmtId, Symbol};

use smallvec::SmallVec;

use super::*;
use crate::DocComment;
use crate::use_def::ValueKind;
use crate::{Markers, TypeFlags, names, syntax};

/// How many levels of subclasses and instances the `self` of an uncalled method includes.
const MAX_DESCENDANT_DEPTH: usize = 4;

/// One call, as the callee sees it.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub id: ExprId,
    /// The expression before the dot, and the value of `self`.
    pub receiver: Option<(ExprId, Type)>,
    pub arguments: &'a [ExprId],
}

/// What a call supplies for one parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Argument {
    Receiver,
    Positional(ExprId),
    Missing,
}

impl Argument {
    /// The argument for the parameter at `index`, where 0 is the receiver. A first parameter named `self` takes the
    /// receiver of a method call.
    pub(crate) fn bind(parameters: &[Parameter], has_receiver: bool, arguments: &[ExprId], index: usize) -> Self {
        let receiver_count =
            1 + usize::from(has_receiver && parameters.first().is_some_and(|first| first.name == names::SELF));
        match index.checked_sub(receiver_count) {
            None if has_receiver => Self::Receiver,
            None => Self::Missing,
            Some(position) => arguments.get(position).map_or(Self::Missing, |&argument| Self::Positional(argument)),
        }
    }
}

impl Solver<'_> {
    /// Calls what `callee` contains, which is of type `stored`, and returns the result of the call `id`.
    pub(super) fn call(&mut self, id: ExprId, callee: ExprId, stored: Type, arguments: &[ExprId]) -> Type {
        let call = Call { id, receiver: self.find_receiver(callee), arguments };
        let flags = stored.flags();
        // A value that is no function is its own result, and fails on any argument.
        let mut result = if arguments.is_empty() { stored.filter(!TypeFlags::FUNCTION) } else { Type::NEVER };
        let mut is_untracked = flags.contains(TypeFlags::UNKNOWN);
        let mut may_return = !flags.is(TypeFlags::FUNCTION);
        let mut callees = stored.filter(TypeFlags::FUNCTION).references;
        for function in self.solution.references.iter(callees) {
            let returned = match function {
                Reference::Builtin(builtin) => self.call_builtin(builtin.get(), call),
                Reference::Function(scope) => self.call_function(scope, call),
                Reference::Object { .. } => continue,
                Reference::Unknown => {
                    is_untracked = true;
                    continue;
                }
            };
            may_return |= returned.is_some();
            result = self.join(result, returned.unwrap_or(Type::NEVER));
        }
        if is_untracked {
            self.record_side_effect();
            arguments.iter().for_each(|&argument| self.escape(self.type_of(argument)));
            result = result.join_primitive(Type::UNKNOWN);
            callees = self.solution.references.union(callees, ReferenceSet::UNKNOWN);
        }
        self.set_diverges(id, !may_return && !is_untracked);
        self.node_mut(id).callees = callees;
        result
    }

    fn find_receiver(&mut self, callee: ExprId) -> Option<(ExprId, Type)> {
        let Frame { tree, use_def, local_scope, .. } = self.frame;
        let (ExprKind::Member { object, .. } | ExprKind::Index { object, .. }) = tree[callee].kind else { return None };
        if syntax::as_name(tree, object) == Some(names::SUPER) && local_scope != ScopeId::GLOBAL {
            // The call is no user of `self`, so it runs in every evaluation of the scope.
            self.invalidate_instruction(0);
            return Some((object, self.value_state(use_def.parameter_value(local_scope, 0)).ty));
        }
        Some((object, self.type_of(object).filter(!TypeFlags::NULL)))
    }

    /// Returns `None` if the function never returns.
    fn call_function(&mut self, id: SolverScopeId, call: Call) -> Option<Type> {
        let scope = &self.solution.scopes[id];
        let tree = self.project.tree(self.files[scope.file_index as usize].id);
        let parameters = &tree[scope.scope.function()?].parameters;
        let bind = |index| Argument::bind(parameters, call.receiver.is_some(), call.arguments, index);
        self.spend_budget(1);
        for index in 0..=parameters.len() {
            let (ty, writer) = self.infer_argument(id, call, bind(index), index);
            // A failure that is passed is reported at the call.
            self.store_in_cell(
                self.solution.scopes[id].parameter(index),
                ty.without_markers(Markers::UNCHECKED_NULL),
                writer,
            );
        }
        self.evaluate_if_new(id);
        self.record_side_effect();

        let mut result = self.read_cell(self.solution.scopes[id].result());
        for index in self.solution.scopes[id].iter_returned_parameters() {
            let returned = self.read_cell(self.solution.scopes[id].returned_parameter(index));
            let passed = match self.infer_argument(id, call, bind(index), index).0 {
                ty if ty.markers().contains(Markers::UNBOUND) => returned,
                ty if ty.flags().contains(TypeFlags::UNKNOWN) && returned.flags().is_known() => returned,
                // After a type test, the unknown type also stands for the tested one.
                ty if !returned.flags().is_known()
                    && !returned.flags().contains(ty.flags())
                    && !returned.is_never() =>
                {
                    ty.filter(returned.flags()).join_primitive(Type::UNKNOWN)
                }
                ty => ty.filter(returned.flags()),
            };
            result = self.join(result, passed);
        }
        self.solution.scopes[id].may_return.then_some(result)
    }

    /// The type of an argument. A missing argument that has a default is [`Type::UNBOUND`].
    fn infer_argument(
        &mut self,
        callee: SolverScopeId,
        call: Call,
        argument: Argument,
        index: usize,
    ) -> (Type, Writer) {
        match (argument, call.receiver) {
            (Argument::Positional(id), _) => (self.type_of(id), Writer::Value(id)),
            (Argument::Receiver, Some((id, ty))) => (self.select_receivers(callee, ty), Writer::Value(id)),
            _ if index == 0 => (Type::UNKNOWN, Writer::MissingArgument(call.id)),
            _ => {
                let scope = &self.solution.scopes[callee];
                let tree = self.project.tree(self.files[scope.file_index as usize].id);
                let default = scope.scope.function().and_then(|function| tree[function].parameters[index - 1].default);
                (if default.is_some() { Type::UNBOUND } else { Type::NULL }, Writer::MissingArgument(call.id))
            }
        }
    }

    /// The part of `receiver` on which a lookup may find `method`: its owners and their descendants.
    fn select_receivers(&mut self, method: SolverScopeId, receiver: Type) -> Type {
        let owners = self.solution.cells[self.solution.scopes[method].owners()].ty;
        let mut flags = if owners.is_never() { TypeFlags::all() } else { TypeFlags::UNKNOWN };
        for owner in self.solution.iter_objects(owners) {
            flags |= owner.and_then(ObjectId::prototype_flags).unwrap_or(TypeFlags::MAP);
        }
        let receiver = receiver.filter(flags).without_failures();
        if receiver.references.as_single().is_some() || !receiver.is(TypeFlags::MAP) || owners.is_never() {
            return receiver;
        }
        let Some(Reference::Object { id: owner, .. }) = owners.references.as_single() else { return receiver };
        let mut selected = SmallVec::<ReferenceSet, 16>::new();
        for map in self.solution.iter_objects(receiver) {
            let Some(map) = map else { return receiver };
            if owner.prototype_flags().is_some() || self.solution.may_inherit_from(map, owner) {
                selected.push(Reference::Object { id: map, is_list: false }.into());
            }
        }
        if selected.is_empty() {
            return receiver;
        }
        Type::from_references(TypeFlags::MAP, self.solution.references.intern(&selected))
    }

    /// The type of the current function's parameter at `index`, where 0 is the receiver.
    pub(super) fn load_parameter(&mut self, index: usize) -> Type {
        let Frame { tree, scope, local_scope, .. } = self.frame;
        let mut ty = self.read_cell(self.solution.scopes[scope].parameter(index));
        let parameter = local_scope.function().zip(index.checked_sub(1)).map(|(id, index)| &tree[id].parameters[index]);
        if let Some(default) = parameter.and_then(|parameter| parameter.default) {
            ty = self.join(ty, self.type_of(default).without_failures().widen());
        }
        let is_receiver = parameter.is_none_or(|parameter| index == 1 && parameter.name == names::SELF);
        if self.solution.scopes[scope].has_unknown_callers {
            let assumed = if is_receiver { self.infer_possible_receivers() } else { Type::UNKNOWN };
            ty = self.join(ty, assumed);
        }
        let ty = self.fill_placeholder(ty);
        match parameter.filter(|_| ty.flags() - TypeFlags::NULL == TypeFlags::UNKNOWN && self.frame.index.has_tags) {
            Some(parameter) => {
                let statement = self.frame.index[local_scope].defining_statement;
                let documented =
                    self.infer_documented_type(statement, |doc| doc.parameter_type(tree.text(parameter.span)));
                self.join(ty, documented)
            }
            None => ty,
        }
    }

    /// The values that `self` may have when unknown code calls the current function.
    fn infer_possible_receivers(&mut self) -> Type {
        let owners = self.read_cell(self.solution.scopes[self.frame.scope].owners());
        let mut receivers = owners.filter(!TypeFlags::MAP);
        let mut level = owners.filter(TypeFlags::MAP);
        for _ in 0..MAX_DESCENDANT_DEPTH {
            let (mut next_level, mut maps) = (Type::NEVER, SmallVec::<ReferenceSet, 16>::new());
            for map in self.solution.iter_objects(level) {
                match map.map(|map| (map, map.prototype_flags())) {
                    None => receivers = receivers.join_primitive(Type::UNKNOWN),
                    Some((_, Some(flags))) => {
                        let instances = Type::from_flags(flags - TypeFlags::ERROR_STRING - TypeFlags::GAME_OBJECT);
                        receivers = self.join(receivers, instances);
                    }
                    Some((id, None)) => {
                        let children = self.read_cell(self.solution.objects[id].children());
                        next_level = self.join(next_level, children);
                        maps.push(Reference::Object { id, is_list: false }.into());
                    }
                }
            }
            if !maps.is_empty() {
                let maps = Type::from_references(TypeFlags::MAP, self.solution.references.intern(&maps));
                receivers = self.join(receivers, maps);
            }
            level = next_level;
        }
        receivers
    }

    /// The type that the comment above `statement` states. Comments go stale, so the value may still be anything.
    pub(super) fn infer_documented_type(
        &mut self,
        statement: StmtId,
        select_type: impl for<'t> FnOnce(&DocComment<'t>) -> Option<&'t str>,
    ) -> Type {
        let Frame { tree, index, file, .. } = self.frame;
        let comment = index.has_tags.then(|| DocComment::find_above(tree, tree[statement].span.start));
        let Some(text) = comment.as_ref().and_then(select_type) else { return Type::UNKNOWN };
        let flags = DocComment::parse_type(text) | TypeFlags::UNKNOWN;
        let name = Symbol::from_name(text);
        let class_file = file.program.intersect_files(self.project.name_index().files_defining_global(name)).next();
        let class = class_file.filter(|_| flags == TypeFlags::UNKNOWN).and_then(|class_file| {
            let variable = self.project.semantic_index(class_file).variable(ScopeId::GLOBAL, name)?;
            Some(self.solution.get_global_cell(class_file, variable))
        });
        match class {
            Some(cell) => self.read_cell(cell).filter(TypeFlags::MAP).join_primitive(Type::UNKNOWN),
            None if let Some(element) = DocComment::parse_element_type(text) => {
                let list = self.get_documented_list(statement, element);
                self.join(Type::from_flags(flags - TypeFlags::LIST), list)
            }
            None => Type::from_flags(flags),
        }
    }

    /// The list for `list<element>` in the comment above `statement`.
    fn get_documented_list(&mut self, statement: StmtId, element: TypeFlags) -> Type {
        let key = (self.frame.file.id, statement, element);
        let list = self.documented_lists.get(&key).copied().unwrap_or_else(|| self.allocate_object(None, true));
        self.documented_lists.insert(key, list);
        self.solution.objects[list].is_resized = true;
        self.write_cell(self.solution.objects[list].elements(), Type::from_flags(element | TypeFlags::UNKNOWN));
        self.solution.object_type(list)
    }

    pub(super) fn execute_return(&mut self, value: ExprId) {
        let Frame { tree, use_def, scope, local_scope, index, .. } = self.frame;
        let mut ty = self.type_of(value);
        let read = syntax::skip_reference(tree, tree.skip_parentheses(value));
        let root = use_def.root(read).filter(|_| self.node(read).callees == ReferenceSet::EMPTY);
        if let Some(ValueKind::Parameter(position @ ..u32::BITS)) = root.map(|root| use_def.values[root].kind)
            && !root
                .and_then(|root| use_def.place(root).local)
                .is_some_and(|local| index[local].has_nonlocal_assignment)
        {
            self.write_cell(self.solution.scopes[scope].returned_parameter(position as usize), ty);
            let current = &mut self.solution.scopes[scope];
            if current.returned_parameters & 1 << position == 0 {
                current.returned_parameters |= 1 << position;
                self.notify_readers(self.solution.scopes[scope].result());
            }
            return self.record_return(Type::NEVER, None);
        }
        if ty == Type::UNKNOWN && local_scope != ScopeId::GLOBAL {
            ty = self.infer_documented_type(index[local_scope].defining_statement, |comment| comment.return_type());
        }
        self.record_return(ty, Some(Writer::Value(value)));
    }

    pub(super) fn record_return(&mut self, ty: Type, writer: Option<Writer>) {
        let scope = &mut self.solution.scopes[self.frame.scope];
        let cell = scope.result();
        if !std::mem::replace(&mut scope.may_return, true) {
            self.notify_readers(cell);
        }
        match writer {
            Some(writer) => self.store_in_cell(cell, ty, writer),
            None => _ = self.write_cell(cell, ty),
        }
    }

    /// Records that the functions in `method` are members of `owner`.
    pub(super) fn register_method(&mut self, method: Type, owner: Type) {
        for function in self.solution.references.iter(method.references) {
            if let Reference::Function(scope) = function {
                self.write_cell(
                    self.solution.scopes[scope].owners(),
                    owner.filter(TypeFlags::ANY_MAP | TypeFlags::UNKNOWN),
                );
            }
        }
    }

    /// Lets code that the solver does not track call the function `id`.
    pub(super) fn open_function(&mut self, id: SolverScopeId) {
        let scope = &mut self.solution.scopes[id];
        if !std::mem::replace(&mut scope.has_unknown_callers, true) {
            (0..scope.parameter_count).for_each(|index| self.notify_readers(self.solution.scopes[id].parameter(index)));
        }
    }

    pub(super) fn escape_function(&mut self, id: SolverScopeId) {
        self.open_function(id);
        self.escape_cell(self.solution.scopes[id].result());
    }
}
