//! Decides which instructions of a scope run: all of them in its first evaluation, and later only the dirty ones.

use ghlint_parser::ExprId;
use memchr::{memchr, memrchr};

use super::*;
use crate::use_def::{BlockId, Instruction, ValueId, ValueKind};

/// A callee that is deeper than this is queued instead of evaluated at its first call.
const MAX_EVALUATION_DEPTH: u32 = 32;
/// Searching or setting this many flags costs as much as one instruction.
const FLAGS_PER_BUDGET_UNIT: usize = 64;

impl Solver<'_> {
    /// Evaluates `scope` at its first call or import, so that the caller sees its result at once.
    #[inline]
    pub(super) fn evaluate_if_new(&mut self, id: SolverScopeId) {
        let scope = &mut self.solution.scopes[id];
        if scope.evaluation_count > 0 {
        } else if self.frame.depth < MAX_EVALUATION_DEPTH {
            self.evaluate_scope(id);
        } else {
            self.worklist.push(id, scope);
        }
    }

    pub(super) fn evaluate_scope(&mut self, id: SolverScopeId) {
        let scope = &mut self.solution.scopes[id];
        let mut frame = Frame::new(self.project, &self.files[scope.file_index as usize], scope.scope);
        frame.depth = self.frame.depth + 1;
        if scope.evaluation_count > 0 {
            frame.first_new_instruction = frame.end;
        }
        scope.is_queued = false;
        scope.evaluation_count += 1;
        let caller = (std::mem::replace(&mut self.frame, frame), self.source_cell);

        let (instructions, offset) = (frame.use_def.instructions.as_slice(), frame.file.first_instruction);
        let mut run_count = 0;
        while self.frame.instruction < frame.end {
            let index = self.frame.instruction;
            if std::mem::take(&mut self.dirty[index as usize]) == 0 {
                self.skip_clean_instructions();
                continue;
            }
            self.run_instruction(instructions[(index - offset) as usize]);
            self.frame.instruction += 1;
            run_count += 1;
        }
        self.spend_budget(run_count);
        (self.frame, self.source_cell) = caller;
    }

    fn skip_clean_instructions(&mut self) {
        let (start, end) = (self.frame.instruction as usize, self.frame.end as usize);
        let next = memchr(1, &self.dirty[start..end]).map_or(end, |offset| start + offset);
        if next < end
            && let Some(offset) = memrchr(1, &self.side_effects[start..next])
        {
            self.frame.last_side_effect = (start + offset) as u32;
        }
        self.frame.instruction = next as u32;
        self.spend_budget((next - start) / FLAGS_PER_BUDGET_UNIT);
    }

    /// Continues with the instruction at `index` in the current file, which starts an iteration of a loop.
    pub(super) fn repeat_loop(&mut self, index: u32) {
        let frame = &mut self.frame;
        frame.first_new_instruction = frame.first_new_instruction.max(frame.instruction + 1);
        let (end, start_loop) = (frame.instruction, frame.file.first_instruction + index - 1);
        (frame.instruction, frame.last_side_effect, frame.is_control_flow_dirty) = (start_loop, start_loop, false);
        self.spend_budget(1 + (end - start_loop) as usize / FLAGS_PER_BUDGET_UNIT);
    }

    pub(super) fn spend_budget(&mut self, cost: usize) {
        self.remaining_budget = self.remaining_budget.saturating_sub(cost);
    }

    /// Whether the running instruction has run before. Otherwise all later ones are still dirty.
    #[inline]
    pub(super) fn is_repeated(&self) -> bool {
        self.frame.instruction < self.frame.first_new_instruction
    }

    /// The block of the running instruction.
    pub(super) fn find_current_block(&self) -> BlockId {
        self.frame.use_def.find_block(self.frame.instruction - self.frame.file.first_instruction)
    }

    /// Makes the instruction `distance` after the running one dirty, if the scope has one.
    #[inline]
    pub(super) fn invalidate_instruction(&mut self, distance: u32) {
        let index = self.frame.instruction + distance;
        if index < self.frame.end {
            self.dirty[index as usize] = 1;
        }
    }

    pub(super) fn invalidate_value_users(&mut self, value: ValueId) {
        let Frame { use_def, file, .. } = self.frame;
        use_def.iter_value_users(value).for_each(|user| self.dirty[(file.first_instruction + user) as usize] = 1);
    }

    pub(super) fn invalidate_expression_users(&mut self, id: ExprId) {
        let Frame { use_def, file, .. } = self.frame;
        use_def.iter_expression_users(id).for_each(|user| self.dirty[(file.first_instruction + user) as usize] = 1);
    }

    /// Makes each later instruction dirty whose result depends on which blocks are reachable.
    pub(super) fn invalidate_control_flow(&mut self) {
        if !self.is_repeated() || std::mem::replace(&mut self.frame.is_control_flow_dirty, true) {
            return;
        }
        let Frame { use_def, file, instruction, first_new_instruction, .. } = self.frame;
        for index in instruction + 1..first_new_instruction {
            self.dirty[index as usize] |=
                u8::from(match use_def.instructions[(index - file.first_instruction) as usize] {
                    Instruction::Define(value) => matches!(use_def.values[value].kind, ValueKind::Phi { .. }),
                    Instruction::Enter(_)
                    | Instruction::Return(_)
                    | Instruction::EndLoop(_)
                    | Instruction::EndFunction => true,
                    Instruction::Evaluate(_)
                    | Instruction::Load(_)
                    | Instruction::Execute(_)
                    | Instruction::StartLoop => false,
                });
        }
        self.spend_budget((first_new_instruction - instruction) as usize / 4);
    }

    /// Records that the running instruction may change any place that other code can reach.
    #[inline]
    pub(super) fn record_side_effect(&mut self) {
        let index = self.frame.instruction;
        self.frame.last_side_effect = index;
        if std::mem::replace(&mut self.side_effects[index as usize], 1) == 0 && self.is_repeated() {
            self.invalidate_until_side_effect();
        }
    }

    /// The reads up to the next side effect have assumed that their places were unchanged.
    fn invalidate_until_side_effect(&mut self) {
        let (start, end) = (self.frame.instruction as usize + 1, self.frame.end as usize);
        let end = memchr(1, &self.side_effects[start..end]).map_or(end, |offset| start + offset + 1);
        self.dirty[start..end].fill(1);
        self.spend_budget((end - start) / FLAGS_PER_BUDGET_UNIT);
    }

    /// Whether no side effect lies between the definition of a value and the running instruction.
    #[inline]
    pub(super) fn is_current(&self, state: ValueState) -> bool {
        state.defined_at > self.frame.last_side_effect
    }
}
