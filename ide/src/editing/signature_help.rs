use ghlint_parser::{ExprKind, TokenKind};
use ghlint_workspace::{FileId, Workspace};

use super::cursor_context::{CursorContext, CursorLocation, query_expression};
use crate::names::Signature;

/// The most tokens that the callee of a call without parentheses may have.
const MAX_CALLEE_TOKENS: usize = 64;

#[derive(Clone, Debug)]
pub struct SignatureHelp {
    pub signature: Signature,
    /// The index of the parameter at the cursor. It may exceed the parameter count.
    pub active_parameter: usize,
}

/// Returns the signature of the innermost call that is open at `cursor`.
pub fn build_signature_help(workspace: &Workspace, file: FileId, cursor: u32) -> Option<SignatureHelp> {
    let context = CursorContext::new(workspace.file(file).text(), cursor);
    let (callee_end, first_argument) =
        find_open_call(&context).filter(|_| context.location != CursorLocation::Comment)?;
    let callee_span = context.find_operand_span(callee_end)?;
    let (signature, is_method_call) = query_expression(workspace, file, callee_span, |analysis, callee| {
        let function = analysis.resolve_any_function(&analysis.classify_expr(callee)?)?;
        Some((analysis.build_signature(function), matches!(analysis.tree[callee].kind, ExprKind::Member { .. })))
    })?;
    let mut depth = 0;
    let commas = context.kinds[first_argument..].iter().filter(|&&kind| {
        depth += i32::from(kind.closing_delimiter().is_some()) - i32::from(kind.is_closing_delimiter());
        depth == 0 && kind == TokenKind::Comma
    });
    let has_receiver = is_method_call && signature.parameters.first().is_some_and(|first| first == "self");
    Some(SignatureHelp { active_parameter: commas.count() + usize::from(has_receiver), signature })
}

/// Returns the token indices at which the callee of the innermost open call ends and its arguments start.
fn find_open_call(context: &CursorContext) -> Option<(usize, usize)> {
    let innermost = context.find_open_bracket(context.kinds.len());
    let mut open_brackets = std::iter::successors(innermost, |&inner| context.find_open_bracket(inner));
    let is_call = |&index: &usize| {
        context.kinds[index].closing_delimiter() == Some(TokenKind::CloseParen)
            && index > 0
            && context.kinds[index - 1] == TokenKind::Name
    };
    match open_brackets.find(is_call) {
        Some(parenthesis) => Some((parenthesis, parenthesis + 1)),
        None => find_command_callee_end(context).map(|end| (end, end)),
    }
}

/// Returns the token index after the callee, if the statement is a name or a member, whitespace, and no operator.
fn find_command_callee_end(context: &CursorContext) -> Option<usize> {
    let is_callee_end = |&end: &usize| {
        let next_start = context.spans.get(end).map_or(context.prefix.start, |span| span.start);
        context.kinds[end - 1] == TokenKind::Name
            && context.spans[end - 1].end < next_start
            && context.find_operand_start(end) == Some(0)
    };
    let end = (1..=context.kinds.len().min(MAX_CALLEE_TOKENS)).find(is_callee_end)?;
    let starts_argument = |kind: &TokenKind| {
        *kind == TokenKind::LeadingMinus
            || !kind.is_operator() && !matches!(kind, TokenKind::Assign | TokenKind::CompoundAssign | TokenKind::Dot)
    };
    context.kinds.get(end).is_none_or(starts_argument).then_some(end)
}
