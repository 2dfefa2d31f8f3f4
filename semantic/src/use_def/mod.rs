//! The use-def map: the scopes of one file in static single assignment (SSA) form. It depends on the text alone.
//!
//! - A **place** is something whose value the flow tracks: a variable, or a *derived* place such as `self.a`,
//!   `m["k"]` or the result of `f(x)`. A derived place exists only where a condition or an assignment names it.
//! - A **value** is one state of a place: its state on entry, an assignment, a narrowing or a phi.
//! - A **predicate** is what a condition states about one place. It is recorded here and applied by the solver.
//! - The **root** of a value is the value that it narrows. Two reads with one root read the same runtime value.
//! - A **value number** identifies an expression by its structure and by the roots of the variables in it. A derived
//!   place is keyed by value number, so assigning to `x` makes `x.a` a new place with no invalidation step.
//!
//! ```text
//! file = pc.File(path)      v1 = Assignment
//! if not file then exit     v2 = Narrowed(v1, falsy), v3 = Narrowed(v1, truthy)
//! print file.name           v4 = Phi(v2, v3); the solver drops v2, because `exit` does not return
//! ```
//!
//! Each scope is also a list of [`Instruction`]s in execution order, which the solver runs without recursion. An
//! instruction links to its **users**, the instructions that read its result, so a change reaches only those.

mod builder;
mod conditions;
mod expressions;
mod joins;
mod places;

use std::ops::Range;

use ghlint_parser::{BinaryOp, ExprId, ExprKind, StmtId, Symbol, Tree};
use oxc_index::IndexVec;

use crate::linked_lists::{LinkedLists, ListHead};
use crate::{ScopeId, Type, VariableId};

oxc_index::define_index_type! { pub struct ValueId = u32; }
oxc_index::define_index_type! { pub struct BlockId = u32; }
oxc_index::define_index_type! { pub struct PlaceId = u32; }
oxc_index::define_index_type! { pub struct NameId = u32; }
oxc_index::define_index_type! { pub struct LoopId = u32; }

impl ValueId {
    /// The value of an expression that reads no place.
    pub(crate) const NONE: Self = Self::from_raw_unchecked(0);
}

/// The variables that a name may denote, in lookup order. All are `None` for a derived place.
#[derive(Clone, Copy, Debug, Default)]
pub struct Place {
    pub local: Option<VariableId>,
    pub outer: Option<VariableId>,
    pub global: Option<NameId>,
    pub is_variable: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Value {
    pub kind: ValueKind,
    pub place: PlaceId,
    pub root: ValueId,
    /// For a root, the last expression that reads it; [`ExpressionFacts::previous_use`] links the others.
    last_use: u32,
    /// The instructions that read it.
    users: ListHead,
    /// Whether some path in the text reaches the value with no assignment.
    pub may_be_unbound: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// The scope has not assigned the place: a read looks it up in an enclosing scope or on the heap.
    Entry,
    /// Index 0 is the receiver, and the declared parameters follow.
    Parameter(u32),
    /// `source` is `None` for a loop variable, an import and an augmented assignment.
    Assignment {
        target: ExprId,
        source: Option<ExprId>,
        variable: Option<VariableId>,
    },
    Narrowed {
        input: ValueId,
        subject: ExprId,
        predicate: Predicate,
        is_positive: bool,
    },
    Phi {
        block: BlockId,
        first_input: u32,
        input_count: u32,
    },
    LoopPhi {
        loop_id: LoopId,
        entry: ValueId,
        back_edge: ValueId,
    },
}

/// What a condition states about its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Predicate {
    Truthy,
    /// `subject op other`.
    Comparison {
        op: BinaryOp,
        other: ExprId,
    },
    /// `subject.len op other`, or a truth test of the length where `other` is `None`.
    Length {
        op: BinaryOp,
        other: Option<ExprId>,
    },
    /// `call == name`, where `call` has the subject as its only argument and may be `typeof`.
    TypeName {
        call: ExprId,
        name: ExprId,
    },
    Isa(ExprId),
    HasIndex(ExprId),
}

impl Predicate {
    /// The expression besides the subject whose type the predicate depends on.
    fn operand(self) -> Option<ExprId> {
        match self {
            Self::Truthy => None,
            Self::Length { other, .. } => other,
            Self::Comparison { other: operand, .. }
            | Self::TypeName { call: operand, .. }
            | Self::Isa(operand)
            | Self::HasIndex(operand) => Some(operand),
        }
    }
}

/// The value of a phi on the edge `first_edge` of its block and on each later edge, up to the next input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PhiInput {
    pub first_edge: u32,
    pub value: ValueId,
}

/// How control enters a basic block. A block's predecessors have lower ids; back edges are in [`Loop`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum BasicBlock {
    Start,
    Unreachable,
    Branch { predecessor: BlockId, condition: ExprId, is_positive: bool },
    Join { edges: Range<u32> },
}

#[derive(Clone, Debug)]
pub(crate) struct Loop {
    pub statement: StmtId,
    pub header: BlockId,
    /// The index of the instruction that starts an iteration.
    pub first_instruction: u32,
    /// Sorted by place.
    pub phis: Range<ValueId>,
    /// The block that joins the end of the body and each `continue`.
    pub latch: BlockId,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    /// Infers an expression whose operands are inferred. A name or a member that contains a function is called.
    Evaluate(ExprId),
    /// The same without the call, for a callee and for the operand of `@`.
    Load(ExprId),
    Define(ValueId),
    Enter(BlockId),
    /// Runs an assignment or an import, or binds the variable of a `for` loop.
    Execute(StmtId),
    /// Runs a `return`, or text that was not parsed and may be one.
    Return(StmtId),
    StartLoop,
    EndLoop(LoopId),
    EndFunction,
}

/// What directly contains an expression.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Parent {
    Expr(ExprId),
    Stmt(StmtId),
    /// The expression is the default of a parameter.
    #[default]
    None,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ExpressionFacts {
    pub value: ValueId,
    pub block: BlockId,
    pub value_number: u32,
    pub parent: Parent,
    previous_use: u32,
    /// The index of the instruction that infers it, or [`NO_INSTRUCTION`].
    pub instruction: u32,
    /// The instructions that read its type, other than that of a parent expression.
    users: ListHead,
    pub is_target: bool,
}

/// How its own file reads a variable.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub read_count: u32,
    /// The reads of its name in its own scope, and those of them that some path reaches with no assignment.
    pub own_read_count: u32,
    pub unbound_read_count: u32,
    /// Its scope reads the name before any assignment, and so gets an outer variable or nothing.
    pub is_read_before_assignment: bool,
    /// One read gets it on some paths, and on others a variable of the same name in an outer scope.
    pub may_read_outer: bool,
    /// A nested function reads or assigns it.
    pub is_captured: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ScopeCode {
    pub instructions: Range<u32>,
    pub values: Range<ValueId>,
    /// The value of the receiver. Those of the declared parameters are in `UseDefMap::parameters` after it.
    pub first_parameter: u32,
    /// The block that reaches the end of the body.
    pub end_block: BlockId,
}

#[derive(Debug, Default)]
pub struct UseDefMap {
    pub(crate) expressions: Vec<ExpressionFacts>,
    pub(crate) values: IndexVec<ValueId, Value>,
    pub(crate) places: IndexVec<PlaceId, Place>,
    pub(crate) names: IndexVec<NameId, Symbol>,
    pub(crate) blocks: IndexVec<BlockId, BasicBlock>,
    /// The index of the first instruction of each block.
    block_starts: IndexVec<BlockId, u32>,
    users: LinkedLists<u32>,
    pub(crate) loops: IndexVec<LoopId, Loop>,
    pub(crate) instructions: Vec<Instruction>,
    /// The expressions whose type no flow changes. They have no instruction.
    pub(crate) constants: Vec<(ExprId, Type)>,
    pub(crate) block_by_statement: Vec<BlockId>,
    pub(crate) usages: Vec<Usage>,
    scopes: Vec<ScopeCode>,
    parameters: Vec<ValueId>,
    phi_inputs: Vec<PhiInput>,
    edges: Vec<BlockId>,
}

const NO_USE: u32 = u32::MAX;
const NO_INSTRUCTION: u32 = u32::MAX;

impl UseDefMap {
    #[inline]
    pub(crate) fn facts(&self, id: ExprId) -> &ExpressionFacts {
        &self.expressions[id.0 as usize]
    }

    pub(crate) fn scope_code(&self, scope: ScopeId) -> &ScopeCode {
        &self.scopes[scope.index()]
    }

    /// The phi of `place` at the start of the loop `id`.
    pub(crate) fn find_loop_phi(&self, id: LoopId, place: PlaceId) -> Option<ValueId> {
        let Range { start, end } = self.loops[id].phis;
        let phis = &self.values.raw[start.index()..end.index()];
        phis.binary_search_by_key(&place, |phi| phi.place).ok().map(|offset| start + offset)
    }

    /// The block that contains the instruction at `index`.
    pub(crate) fn find_block(&self, index: u32) -> BlockId {
        BlockId::new(self.block_starts.raw.partition_point(|&start| start <= index) - 1)
    }

    /// The indexes of the instructions that read `value`.
    #[inline]
    pub(crate) fn iter_value_users(&self, value: ValueId) -> impl Iterator<Item = u32> {
        self.users.iter(self.values[value].users)
    }

    /// The indexes of the instructions that read the type of `id`.
    #[inline]
    pub(crate) fn iter_expression_users(&self, id: ExprId) -> impl Iterator<Item = u32> {
        let facts = self.facts(id);
        let parent = if let Parent::Expr(parent) = facts.parent { Some(self.facts(parent).instruction) } else { None };
        parent.filter(|&user| user != NO_INSTRUCTION).into_iter().chain(self.users.iter(facts.users))
    }

    #[inline]
    pub(crate) fn edges(&self, edges: &Range<u32>) -> &[BlockId] {
        &self.edges[edges.start as usize..edges.end as usize]
    }

    /// The value that `id` reads, or that it defines as the target of a plain assignment.
    #[inline]
    pub fn value_id(&self, id: ExprId) -> Option<ValueId> {
        Some(self.facts(id).value).filter(|&value| value != ValueId::NONE)
    }

    #[inline]
    pub fn value(&self, id: ValueId) -> &Value {
        &self.values[id]
    }

    pub fn iter_values(&self) -> impl Iterator<Item = (ValueId, &Value)> {
        self.values.iter_enumerated().skip(1)
    }

    /// The root of the value that `id` reads.
    #[inline]
    pub fn root(&self, id: ExprId) -> Option<ValueId> {
        self.value_id(id).map(|value| self.values[value].root)
    }

    #[inline]
    pub fn place(&self, value: ValueId) -> &Place {
        &self.places[self.values[value].place]
    }

    /// The value of a parameter on entry to `scope`. `index` 0 is the receiver.
    pub fn parameter_value(&self, scope: ScopeId, index: usize) -> ValueId {
        self.parameters[self.scope_code(scope).first_parameter as usize + index]
    }

    /// The expressions that read `root`, last first.
    pub fn iter_uses(&self, root: ValueId) -> impl Iterator<Item = ExprId> {
        let to_id = |raw: u32| (raw != NO_USE).then_some(ExprId(raw));
        std::iter::successors(to_id(self.values[root].last_use), move |&id| to_id(self.facts(id).previous_use))
    }

    /// Each input of a phi with the predecessors that supply it. Other values have none.
    #[inline]
    pub fn iter_phi_inputs(&self, phi: ValueId) -> impl Iterator<Item = (ValueId, &[BlockId])> {
        let (inputs, edges) = match self.values[phi].kind {
            ValueKind::Phi { block, first_input, input_count }
                if let BasicBlock::Join { edges } = &self.blocks[block] =>
            {
                (&self.phi_inputs[first_input as usize..][..input_count as usize], self.edges(edges))
            }
            _ => (&[][..], &[][..]),
        };
        inputs.iter().enumerate().map(move |(index, input)| {
            let end = inputs.get(index + 1).map_or(edges.len(), |next| next.first_edge as usize);
            (input.value, &edges[input.first_edge as usize..end])
        })
    }

    /// The expression that was assigned to the variable that `id` reads, if one assignment reaches the read.
    pub fn find_assigned_source(&self, id: ExprId) -> Option<ExprId> {
        match self.values[self.root(id)?].kind {
            ValueKind::Assignment { target, source, .. } if target != id => source,
            _ => None,
        }
    }

    /// Follows parentheses and single assignments from `id` to the expression that computes its value.
    pub fn resolve_alias(&self, tree: &Tree, id: ExprId) -> ExprId {
        const MAX_ALIAS_DEPTH: usize = 8;
        let follow = |&id: &ExprId| {
            let source = self.find_assigned_source(id).filter(|_| matches!(tree[id].kind, ExprKind::Name(_)))?;
            Some(tree.skip_parentheses(source))
        };
        std::iter::successors(Some(tree.skip_parentheses(id)), follow).take(MAX_ALIAS_DEPTH).last().unwrap_or(id)
    }
}
