//! Writes the `@param` and `@return` tags of a function from its inferred types.

use ghlint_parser::text::{detect_line_ending, find_indentation};
use ghlint_parser::{Edit, FunctionId, Span, Symbol};
use ghlint_semantic::{DocComment, ScopeId, Type, TypeFlags, api, names, syntax};

use super::CodeAction;
use crate::FileAnalysis;

/// Returns the action for the function whose header contains `cursor`, unless its comment has such tags already.
pub fn build_doc_stub(analysis: &FileAnalysis, cursor: u32) -> Option<CodeAction<'static>> {
    let (tree, model) = (analysis.tree, &analysis.model);
    let index = tree.functions().partition_point(|function| function.header.end < cursor);
    let (id, function) = (FunctionId(index as u32), tree.functions().get(index)?);
    let start = tree[model.index[ScopeId::from_function(id)].defining_statement].span.start;
    let comment = DocComment::find_above(tree, start);
    let has_tags = comment.return_type().is_some() || comment.iter_parameter_names().next().is_some();
    if !Span::new(start, function.header.end).contains(Span::at(cursor)) || has_tags || !function.parameters_known {
        return None;
    }
    let parameters = function.parameters.iter().enumerate().filter(|(_, parameter)| parameter.name != names::SELF);
    let parameter_tags = parameters.map(|(index, parameter)| {
        format!(
            "@param {{{}}} {}",
            format_annotation(analysis, model.parameter_type(id, index)),
            tree.text(parameter.span)
        )
    });
    let return_tag = format!("@return {{{}}}", format_annotation(analysis, model.return_type(analysis.file, id)));
    let (indentation, line_ending) =
        (tree.text(find_indentation(tree.source(), start)?), detect_line_ending(tree.source()));
    let text: String =
        parameter_tags.chain([return_tag]).map(|tag| format!("// {tag}{line_ending}{indentation}")).collect();
    let title = "Add a doc comment with the inferred types".to_owned();
    Some(CodeAction { title, edits: vec![Edit::insert(start, text)], diagnostic: None, is_safe: None })
}

/// Formats `ty` with only the names that a doc comment may use.
fn format_annotation(analysis: &FileAnalysis, ty: Type) -> String {
    if !ty.flags().is_known() {
        return "any".to_owned();
    }
    let is_type = |name| {
        api::find_type(name).is_some()
            || !analysis.project.name_index().files_defining_global(Symbol::from_name(name)).is_empty()
    };
    let displayed = analysis.model.display_type(ty);
    let has_valid_names = syntax::split_identifiers(&displayed).all(is_type);
    let flags = ty.flags().widen_literals() - TypeFlags::ERROR_STRING;
    if has_valid_names && !displayed.contains("error string") { displayed } else { flags.to_string() }
        .replace(" | ", "|")
}
