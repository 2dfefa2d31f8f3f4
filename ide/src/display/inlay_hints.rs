use ghlint_parser::{ExprId, ExprKind, FunctionId, Span};
use ghlint_semantic::{Callee, DefinitionKind, Type, names, syntax};

use crate::FileAnalysis;

#[derive(Clone, Copy, Debug)]
pub struct InlayHintOptions {
    pub variable_types: bool,
    pub parameter_names: bool,
    pub return_types: bool,
}

#[derive(Clone, Debug)]
pub struct InlayHint {
    pub offset: u32,
    pub label: String,
    pub kind: InlayHintKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InlayHintKind {
    Type,
    Parameter,
}

/// Returns the hints in `visible_span`, in source order.
pub fn list_inlay_hints(analysis: &FileAnalysis, visible_span: Span, options: InlayHintOptions) -> Vec<InlayHint> {
    let mut hints = Vec::new();
    if options.variable_types {
        hints.extend(iter_variable_hints(analysis));
    }
    if options.return_types {
        hints.extend(iter_return_hints(analysis, visible_span));
    }
    if options.parameter_names {
        hints.extend(analysis.tree.exprs_with_ids().flat_map(|(call, _)| list_parameter_hints(analysis, call)));
    }
    hints.retain(|hint| visible_span.contains(Span::at(hint.offset)));
    hints.sort_by_key(|hint| hint.offset);
    hints
}

fn build_type_hint(analysis: &FileAnalysis, offset: u32, prefix: &str, ty: Type) -> Option<InlayHint> {
    let label = analysis.model.is_informative(ty).then(|| format!("{prefix}{}", analysis.model.display_type(ty)))?;
    Some(InlayHint { offset, label, kind: InlayHintKind::Type })
}

/// Returns a hint for the first assignment of each variable, unless the syntax of the value shows its type.
fn iter_variable_hints(analysis: &FileAnalysis) -> impl Iterator<Item = InlayHint> {
    analysis.project.semantic_index(analysis.file).variables().filter_map(|(_, variable)| {
        let DefinitionKind::Value(value) = variable.definitions[0].kind else { return None };
        match analysis.tree[value].kind {
            ExprKind::Name(_) | ExprKind::Member { .. } | ExprKind::Call { .. } | ExprKind::Index { .. } => {
                build_type_hint(analysis, variable.span().end, ": ", analysis.model.type_of(value))
            }
            _ => None,
        }
    })
}

fn iter_return_hints(analysis: &FileAnalysis, visible_span: Span) -> impl Iterator<Item = InlayHint> {
    let header_ends = (0..).map(FunctionId).zip(analysis.tree.functions().iter().map(|function| function.header.end));
    header_ends.filter(move |&(_, offset)| visible_span.contains(Span::at(offset))).filter_map(|(id, offset)| {
        build_type_hint(analysis, offset, " -> ", analysis.model.return_type(analysis.file, id))
    })
}

/// Returns a hint for each literal argument of `call`, if it has several arguments.
fn list_parameter_hints(analysis: &FileAnalysis, call: ExprId) -> Vec<InlayHint> {
    let tree = analysis.tree;
    let (callee, arguments) = syntax::split_call(tree, call);
    let parameter_names: Vec<&str> = match analysis.model.callee(call).filter(|_| arguments.len() > 1) {
        None => return Vec::new(),
        Some(Callee::Builtin(builtin)) => builtin.get().parameters.iter().map(|parameter| parameter.name).collect(),
        Some(Callee::Function(file, function)) => {
            let callee_tree = analysis.project.tree(file);
            let is_method = matches!(tree[callee].kind, ExprKind::Member { .. });
            (callee_tree[function].parameters.iter())
                .skip_while(|first| is_method && first.name == names::SELF)
                .map(|parameter| callee_tree.text(parameter.span))
                .collect()
        }
    };
    (arguments.iter().map(|&argument| tree[argument]).zip(parameter_names))
        .filter(|(argument, _)| {
            matches!(argument.kind, ExprKind::Null | ExprKind::Bool(_) | ExprKind::Number | ExprKind::String)
        })
        .map(|(argument, name)| InlayHint {
            offset: argument.span.start,
            label: format!("{name}:"),
            kind: InlayHintKind::Parameter,
        })
        .collect()
}
