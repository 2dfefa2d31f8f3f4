//! Types for the statement that is being typed, from the solution of an earlier version of its file.

use std::ops::Range;

use ghlint_parser::{ExprKind, Span, Symbol, TokenKind, text};
use ghlint_semantic::api::BuiltinFunction;
use ghlint_semantic::{Callee, Type, TypeFlags, VisibleSymbol};
use ghlint_workspace::{FileId, Workspace};

use super::cursor_context::{CursorContext, find_expression};
use crate::FileAnalysis;

/// A version of a file that differs from the current text only in the statement at the cursor.
pub(super) struct PreviousVersion<'a> {
    pub analysis: FileAnalysis<'a>,
    /// Where that statement starts, or would start, in this version.
    pub offset: u32,
    /// The length of the text with which both versions start.
    common_length: u32,
}

impl<'a> PreviousVersion<'a> {
    /// Returns `None` if `file` of `workspace` also differs from the text of `context` in other statements.
    pub fn align(workspace: &'a Workspace, file: FileId, context: &CursorContext) -> Option<Self> {
        let (old, new) = (workspace.file(file).text(), context.source);
        let start = context.spans.first().unwrap_or(&context.prefix).start.min(context.prefix.start) as usize;
        let end = (text::find_line_end(new, context.prefix.end) as usize).max(start);
        let (head, tail) = (new[..start].trim_end(), new[end..].trim_start());
        let old_statement = old.strip_prefix(head)?.strip_suffix(tail)?;
        if old_statement.trim().lines().count() > new[start..end].lines().count().max(1) {
            return None;
        }
        let equal_bytes = std::iter::zip(old_statement.bytes(), new[head.len()..].bytes());
        let common_length = head.len() + equal_bytes.take_while(|(old, new)| old == new).count();
        let (offset, common_length) = (common_length.min(start) as u32, common_length as u32);
        Some(Self { analysis: FileAnalysis::new(workspace, file), offset, common_length })
    }

    /// Returns the type of an operand such as `a.b(c)[d]`, which consists of `tokens` of `context`.
    ///
    /// The longest start of it that this version has too supplies the solver's type. Each later step is looked up.
    pub fn infer_operand(&self, context: &CursorContext, tokens: Range<usize>) -> Option<Type> {
        let (model, steps) = (&self.analysis.model, split_steps(context, tokens.clone()));
        let solved = steps.iter().enumerate().rev().find_map(|(index, step)| {
            let span = context.spans[tokens.start].to(context.spans[step.end - 1]);
            let id = find_expression(self.analysis.tree, Some(span).filter(|span| span.end <= self.common_length)?)?;
            Some((index, self.call_if_function(model.type_of(id))?))
        });
        let (index, ty) = solved.or_else(|| Some((0, self.infer_root(context, tokens.start)?)))?;
        let ty = steps[index + 1..].iter().try_fold(ty, |ty, step| self.infer_step(context, step.clone(), ty))?;
        let is_exact = solved.is_some() && index + 1 == steps.len();
        (is_exact || ty.flags().is_known() && !ty.is(TypeFlags::NULL)).then_some(ty)
    }

    fn infer_root(&self, context: &CursorContext, token: usize) -> Option<Type> {
        let FileAnalysis { model, tree, project, .. } = &self.analysis;
        if context.kinds[token] == TokenKind::String {
            return Some(Type::from_flags(TypeFlags::STRING));
        }
        let name = context.token_text(token);
        match model.iter_symbols_in_scope(self.offset).find(|symbol| symbol.name() == name)? {
            VisibleSymbol::Builtin(builtin) => get_result_type(builtin),
            // Which of several assignments reaches the cursor depends on the flow.
            VisibleSymbol::Variable { file, variable, .. } => {
                (project.semantic_index(file)[variable].definitions.len() == 1)
                    .then(|| self.call_if_function(model.variable_type(file, variable)))?
            }
            VisibleSymbol::Predefined(_) | VisibleSymbol::Member { .. } => {
                let (kind, scope) = (ExprKind::Name(Symbol::from_name(name)), model.index.scope_at(self.offset));
                let is_in_scope = |span: Span| model.index.scope_at(span.start) == scope;
                let (id, _) = tree.exprs_with_ids().find(|(_, expr)| expr.kind == kind && is_in_scope(expr.span))?;
                Some(model.type_of(id))
            }
        }
    }

    /// Applies `.name` or `[index]`, which consists of `tokens`, to a value of type `receiver`.
    fn infer_step(&self, context: &CursorContext, tokens: Range<usize>, receiver: Type) -> Option<Type> {
        let model = &self.analysis.model;
        let name = match context.kinds[tokens.clone()] {
            [TokenKind::Dot, TokenKind::Name, ..] => context.token_text(tokens.start + 1),
            [TokenKind::OpenBracket, TokenKind::String, TokenKind::CloseBracket, ..] => {
                context.token_text(tokens.start + 1).trim_matches('"')
            }
            ref kinds if kinds.contains(&TokenKind::Colon) => return Some(receiver),
            _ => return receiver.is(TypeFlags::LIST | TypeFlags::NULL).then(|| model.element_type(receiver)),
        };
        let maps = model.list_maps_with_ancestors(receiver);
        let mut types = maps.iter().filter_map(|&map| model.own_member_type(map, Symbol::from_name(name)));
        match types.find(|ty| !ty.is(TypeFlags::NULL)) {
            Some(ty) => self.call_if_function(ty),
            None => match model.list_members(receiver).into_iter().find(|symbol| symbol.name() == name)? {
                VisibleSymbol::Builtin(builtin) => get_result_type(builtin),
                _ => None,
            },
        }
    }

    /// Returns what reading a variable or a member that contains a value of type `ty` yields.
    fn call_if_function(&self, ty: Type) -> Option<Type> {
        let model = &self.analysis.model;
        match model.get_function(ty) {
            Some(Callee::Builtin(builtin)) => get_result_type(builtin.get()),
            Some(Callee::Function(file, function)) => Some(model.return_type(file, function)),
            None => (!model.is_function(ty)).then_some(ty),
        }
    }
}

/// Returns `None` for a result whose members depend on the call.
fn get_result_type(builtin: &BuiltinFunction) -> Option<Type> {
    (!builtin.success.may_be(TypeFlags::MAP)).then(|| Type::from_flags(builtin.success))
}

/// Splits the `tokens` of an operand before each `.` and `[` that is outside brackets.
fn split_steps(context: &CursorContext, tokens: Range<usize>) -> Vec<Range<usize>> {
    let (mut steps, mut start, mut depth) = (Vec::new(), tokens.start, 0);
    for index in tokens.clone() {
        let kind = context.kinds[index];
        if depth == 0 && index > start && matches!(kind, TokenKind::Dot | TokenKind::OpenBracket) {
            steps.push(std::mem::replace(&mut start, index)..index);
        }
        depth += i32::from(kind.closing_delimiter().is_some()) - i32::from(kind.is_closing_delimiter());
    }
    steps.push(start..tokens.end);
    steps
}
