//! Code that never runs, in which a bug has no effect.

use std::cmp::Reverse;

use ghlint_parser::{Block, Span};

use crate::context::Context;
use crate::rule::{Category, Rule};
use crate::rules::flow::unreachable_code;
use crate::violation::Violation;

/// The code after a terminator or behind a statically false condition, as sorted spans that do not overlap.
pub(super) struct UnreachableRanges(Vec<Span>);

impl UnreachableRanges {
    pub fn from_context(cx: &Context) -> Self {
        // After error recovery, the block structure is too uncertain.
        if cx.has_syntax_errors() {
            return Self(Vec::new());
        }
        let blocks = cx.unreachable.iter().map(|code| Block { start: code.first.0, end: code.block.end });
        let mut spans: Vec<_> = blocks.map(|block| cx.tree.block_span(block)).collect();
        spans.extend(cx.model.find_statically_false_ranges());
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|inner, outer| outer.contains(*inner));
        Self(spans)
    }

    pub fn contains(&self, span: Span) -> bool {
        let earlier = &self.0[..self.0.partition_point(|range| range.start <= span.start)];
        earlier.last().is_some_and(|range| range.contains(span))
    }

    /// Lowers `violation` to a note if it is in unreachable code and `rule` reports runtime bugs.
    pub fn downgrade_severity(&self, rule: &Rule, violation: &mut Violation) {
        let is_runtime_bug =
            matches!(rule.category, Category::Correctness | Category::Suspicious) && *rule != unreachable_code::RULE;
        violation.downgrade_to_note_if(is_runtime_bug && self.contains(violation.span));
    }
}
