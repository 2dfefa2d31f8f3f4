//! Calls of builtins. Most results come from the API table; the collection methods also read and write the heap.

use ghlint_parser::{ExprId, ExprKind, Symbol};

use super::calls::Call;
use super::expressions::slice_sequence;
use super::*;
use crate::api::{self, BuiltinFunction, Tags};
use crate::names::{INDEXES, VALUES};
use crate::{Interval, Markers, TypeFlags, names};

const INSERT: Symbol = Symbol::from_name("insert");
const POP: Symbol = Symbol::from_name("pop");
const PULL: Symbol = Symbol::from_name("pull");
const REMOVE: Symbol = Symbol::from_name("remove");
const REPLACE: Symbol = Symbol::from_name("replace");
const INDEX_OF: Symbol = Symbol::from_name("indexOf");
const SLICE: Symbol = Symbol::from_name("slice");
const SPLIT: Symbol = Symbol::from_name("split");
const JOIN: Symbol = Symbol::from_name("join");
const STR: Symbol = Symbol::from_name("str");
const USER_INPUT: Symbol = Symbol::from_name("user_input");

/// Without this argument, `connect_service` uses SSH.
const SERVICE_ARGUMENT_INDEX: usize = 4;
const LENGTH: Type = Type::NUMBER.with_interval(Interval::NON_NEGATIVE);

impl Solver<'_> {
    /// Returns `None` if the builtin never returns.
    pub(super) fn call_builtin(&mut self, builtin: &'static BuiltinFunction, call: Call) -> Option<Type> {
        if builtin.success.is_empty() {
            return None;
        }
        let takes_receiver = builtin.tags.contains(Tags::FUNCTION_FORM) || matches!(builtin.symbol, SLICE | STR);
        let (receiver, arguments) = match (call.receiver, call.arguments) {
            (_, [first, rest @ ..]) if takes_receiver => (self.type_of(*first), rest),
            (Some((_, receiver)), arguments) if !builtin.is_global() => (receiver, arguments),
            (_, arguments) => (Type::UNKNOWN, arguments),
        };
        if builtin.tags.contains(Tags::MUTATES) {
            self.record_side_effect();
            self.mutate_collection(builtin.symbol, receiver, arguments);
        }
        // The launched program may change the custom object.
        if builtin.symbol == names::LAUNCH {
            self.escape(self.solution.object_type(ObjectId::CUSTOM_OBJECT));
            self.record_side_effect();
        }
        let cannot_fail = builtin.tags.contains(Tags::ARGS_ONLY) && call.arguments.is_empty();
        let mut failure = Type::from_flags(if cannot_fail { TypeFlags::empty() } else { builtin.failure });
        if failure.flags().contains(TypeFlags::NULL) {
            failure = failure.with_markers(Markers::UNCHECKED_NULL);
        }
        Some(self.infer_success(builtin, call.id, receiver, arguments).join_primitive(failure))
    }

    fn mutate_collection(&mut self, method: Symbol, receiver: Type, arguments: &[ExprId]) {
        if matches!(method, names::PUSH | INSERT | POP | PULL | REMOVE) {
            self.mark_resized(receiver);
        }
        let ((names::PUSH, &[value, ..]) | (INSERT | REPLACE, &[_, value, ..])) = (method, arguments) else { return };
        let (ty, writer) = (self.type_of(value), Writer::Value(value));
        self.store_element(receiver.filter(!TypeFlags::MAP), Type::NUMBER, ty, writer);
        // On a map, `push` adds a key with the value 1.
        let (key, ty) = if method == names::PUSH { (ty, Type::from_number(1.0)) } else { (Type::STRING, ty) };
        self.store_element(receiver.filter(TypeFlags::MAP), key, ty, writer);
    }

    fn infer_success(&mut self, builtin: &BuiltinFunction, id: ExprId, receiver: Type, arguments: &[ExprId]) -> Type {
        let flags = receiver.flags();
        let only_if = |required: TypeFlags, ty: Type| if flags.intersects(required) { ty } else { Type::NEVER };
        let unknown = only_if(TypeFlags::UNKNOWN | TypeFlags::GAME_OBJECT, Type::UNKNOWN);
        let (lists, maps) = (receiver.filter(TypeFlags::LIST), receiver.filter(TypeFlags::MAP));
        let characters = only_if(TypeFlags::ANY_STRING, Type::STRING.with_taint_of(receiver));
        match builtin.symbol {
            names::LEN => LENGTH,
            POP | PULL => {
                let (elements, keys) = (self.load_elements(lists), only_if(TypeFlags::MAP, self.load_keys(maps)));
                self.join(elements, keys).join_primitive(unknown)
            }
            VALUES => {
                let values = self.load_elements(maps).join_primitive(characters).join_primitive(unknown);
                let created = if flags.is(TypeFlags::LIST) { Type::NEVER } else { self.create_list(id, values) };
                self.join(lists, created)
            }
            INDEXES | INDEX_OF => {
                let keys = only_if(TypeFlags::MAP, self.load_keys(maps));
                let keys = keys
                    .join_primitive(only_if(TypeFlags::LIST | TypeFlags::ANY_STRING, LENGTH))
                    .join_primitive(unknown);
                if builtin.symbol == INDEXES { self.create_list(id, keys) } else { keys }
            }
            INSERT => lists
                .with_interval(Interval::NON_NEGATIVE)
                .filter(TypeFlags::LIST)
                .join_primitive(characters)
                .join_primitive(unknown),
            REMOVE => {
                let status = only_if(TypeFlags::MAP, Type::from_flags(TypeFlags::BOOLEAN));
                status
                    .join_primitive(only_if(TypeFlags::LIST, Type::NULL))
                    .join_primitive(characters)
                    .join_primitive(unknown)
            }
            SLICE => slice_sequence(receiver),
            _ if builtin.tags.contains(Tags::RETURNS_RECEIVER) => {
                let collections = receiver.filter(TypeFlags::LIST | TypeFlags::MAP | TypeFlags::UNKNOWN);
                let result = Type::from_references(collections.flags(), collections.references);
                if builtin.is_global() { result.join_primitive(characters) } else { result }
            }
            JOIN => Type::STRING.with_taint_of(self.load_elements(lists)),
            SPLIT => {
                let parts = self.create_list(id, Type::STRING.with_taint_of(receiver));
                parts.with_interval(Interval::new(1.0, f64::INFINITY)).with_taint_of(receiver)
            }
            USER_INPUT => {
                let is_masked = arguments.get(1).is_some_and(|&flag| self.type_of(flag).is(TypeFlags::ONE));
                Type::STRING.with_markers(if is_masked { Markers::TAINT } else { Markers::USER_INPUT })
            }
            names::GET_CUSTOM_OBJECT => self.solution.object_type(ObjectId::CUSTOM_OBJECT),
            names::INCLUDE_LIB => Type::from_flags(
                arguments.first().and_then(|&path| self.find_library(path)).unwrap_or(TypeFlags::UNKNOWN),
            ),
            names::CONNECT_SERVICE if arguments.len() <= SERVICE_ARGUMENT_INDEX => Type::from_flags(TypeFlags::SHELL),
            name if let Some(index) = names::PROTOTYPES.iter().position(|&(prototype, _)| prototype == name) => {
                self.solution.object_type(ObjectId::from_prototype_index(index))
            }
            _ if builtin.success.contains(TypeFlags::LIST) => {
                let list = self.create_list(id, Type::from_flags(builtin.element_flags));
                self.join(list, Type::from_flags(builtin.success - TypeFlags::LIST))
            }
            // Like the end of a function with no `return`.
            _ if builtin.success == TypeFlags::NULL => Type::UNCHECKED_NULL,
            STR => Type::STRING.with_taint_of(receiver),
            _ if builtin.owner == "string" => Type::from_flags(builtin.success).with_taint_of(receiver),
            _ => Type::from_flags(builtin.success),
        }
    }

    /// The library that a path ends in, such as `current_path + "/crypto.so"`.
    fn find_library(&self, path: ExprId) -> Option<TypeFlags> {
        let Frame { tree, use_def, .. } = self.frame;
        let path = use_def.resolve_alias(tree, path);
        let suffix = if let ExprKind::Binary { right, .. } = tree[path].kind { right } else { path };
        api::find_library_type(tree.string_literal(suffix)?)
    }
}
