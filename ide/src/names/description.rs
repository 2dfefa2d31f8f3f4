//! The type or signature of a name, and its documentation.

use ghlint_parser::{ExprKind, FunctionId, Parameter};
use ghlint_semantic::api::{ApiParameter, BuiltinFunction};
use ghlint_semantic::{Callee, DocComment, FileId, Project, ScopeId, names};

use super::occurrences::{NameClass, Occurrence};
use crate::{FileAnalysis, FileRange};

#[derive(Clone, Debug)]
pub struct SymbolDescription {
    /// One line of code: `name: type`, or a function's signature.
    pub label: String,
    /// Markdown for a builtin, and otherwise the doc comment. It may be empty.
    pub documentation: String,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub name: String,
    /// Each is `name: type = default`, without the parts that are unknown.
    pub parameters: Vec<String>,
    pub return_type: Option<String>,
    pub documentation: String,
}

impl Signature {
    /// Returns `name(parameter, parameter) -> type`.
    pub fn format_label(&self) -> String {
        let return_type = self.return_type.as_ref().map(|ty| format!(" -> {ty}")).unwrap_or_default();
        format!("{}({}){return_type}", self.name, self.parameters.join(", "))
    }

    fn from_builtin(builtin: &BuiltinFunction) -> Self {
        let failure = builtin.describe_failure().map(|failure| format!("Can fail with {failure}."));
        let notes: Vec<_> = failure.into_iter().chain(builtin.remarks().map(str::to_owned)).collect();
        Self {
            name: builtin.qualified_name(),
            parameters: builtin.parameters.iter().map(ApiParameter::label).collect(),
            return_type: Some(builtin.success_text.replace('|', " | ")),
            documentation: format!("{}\n\n{}", builtin.description, notes.join(" ")).trim_end().to_owned(),
        }
    }
}

impl<'a> FileAnalysis<'a> {
    pub fn describe_symbol(&self, occurrence: &Occurrence) -> SymbolDescription {
        if let Some(function) = self.resolve_any_function(occurrence) {
            let signature = self.build_signature(function);
            return SymbolDescription { label: signature.format_label(), documentation: signature.documentation };
        }
        let ty = self.model.display_type(self.infer_type(occurrence));
        let documentation = match self.find_definitions(occurrence).as_slice() {
            &[definition] => self.find_doc_comment(definition).text(),
            _ => String::new(),
        };
        SymbolDescription { label: format!("{}: {ty}", self.tree.text(occurrence.span)), documentation }
    }

    /// Returns the function that `occurrence` refers to.
    pub(crate) fn resolve_function(&self, occurrence: &Occurrence) -> Option<Callee> {
        if let NameClass::Builtin(builtin) = occurrence.class {
            return Some(Callee::Builtin(builtin.id));
        }
        (occurrence.expr.and_then(|expr| self.model.callee(expr)))
            .or_else(|| self.model.get_function(self.infer_type(occurrence)))
            .or_else(|| self.resolve_single_definition(occurrence))
    }

    /// Like [`Self::resolve_function`], and for a method with overrides its nearest definition.
    pub(crate) fn resolve_any_function(&self, occurrence: &Occurrence) -> Option<Callee> {
        self.resolve_function(occurrence).or_else(|| {
            let definitions = self.find_definitions(occurrence);
            let functions: Option<Vec<_>> =
                definitions.into_iter().map(|definition| self.resolve_definition(occurrence, definition)).collect();
            functions?.first().copied()
        })
    }

    pub(crate) fn build_signature(&self, function: Callee) -> Signature {
        match function {
            Callee::Builtin(builtin) => Signature::from_builtin(builtin.get()),
            Callee::Function(file, function) => self.build_user_signature(file, function),
        }
    }

    /// Returns the comment above the line that contains `definition`.
    pub(super) fn find_doc_comment(&self, definition: FileRange) -> DocComment<'a> {
        let file = self.snapshot.file(definition.file);
        let line = file.lines().line_span(file.lines().line_at(definition.span.start));
        let code = file.tree().text(line).trim_start();
        DocComment::find_above(file.tree(), line.end - code.len() as u32)
    }

    /// Resolves an `occurrence` of unknown type whose only definition is a function literal.
    fn resolve_single_definition(&self, occurrence: &Occurrence) -> Option<Callee> {
        let &[definition] = self.find_definitions(occurrence).as_slice() else { return None };
        self.resolve_definition(occurrence, definition)
    }

    /// The function literal that `definition` of `occurrence` assigns.
    fn resolve_definition(&self, occurrence: &Occurrence, definition: FileRange) -> Option<Callee> {
        let value = match occurrence.class {
            NameClass::Member => self.find_member_value(definition)?,
            NameClass::Unresolved => {
                self.project.semantic_index(definition.file).global(occurrence.name)?.single_value()?
            }
            _ => return None,
        };
        match self.project.tree(definition.file)[value].kind {
            ExprKind::Function(function) => Some(Callee::Function(definition.file, function)),
            _ => None,
        }
    }

    fn build_user_signature(&self, file: FileId, function: FunctionId) -> Signature {
        let tree = self.project.tree(file);
        let comment = self.find_doc_comment(FileRange { file, span: tree[function].header });
        let model = self.model.for_file(file);
        let format_parameter = |(index, parameter): (usize, &Parameter)| {
            let (name, inferred_type) = (tree.text(parameter.span), model.parameter_type(function, index));
            // A default other than null shows the type already.
            let needs_type = parameter.name != names::SELF
                && parameter.default.is_none_or(|value| tree[value].kind == ExprKind::Null)
                && model.is_informative(inferred_type);
            let ty = (comment.parameter_type(name).map(str::to_owned))
                .or_else(|| needs_type.then(|| model.display_type(inferred_type)));
            let ty = ty.map(|ty| format!(": {ty}")).unwrap_or_default();
            let default = parameter.default.map(|value| format!(" = {}", tree.text(tree[value].span)));
            format!("{name}{ty}{}", default.unwrap_or_default())
        };
        let inferred_type = Some(self.model.return_type(file, function)).filter(|&ty| !self.model.is_unknown(ty));
        Signature {
            name: get_function_name(self.project, file, function).to_owned(),
            parameters: tree[function].parameters.iter().enumerate().map(format_parameter).collect(),
            return_type: comment
                .return_type()
                .map(str::to_owned)
                .or_else(|| Some(self.model.display_type(inferred_type?))),
            documentation: comment.text(),
        }
    }
}

/// Returns the source text of the target that `function` is assigned to, or `"function"` if it has none.
pub(super) fn get_function_name(project: &Project, file: FileId, function: FunctionId) -> &str {
    let (tree, scope) = (project.tree(file), &project.semantic_index(file)[ScopeId::from_function(function)]);
    scope.target.map_or("function", |target| tree.text(tree[target].span))
}
