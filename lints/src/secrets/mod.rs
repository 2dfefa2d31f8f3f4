//! Finds passwords in source code: here those that `hardcoded-password` reports, in [`scanner`] all those to redact.

mod patterns;
mod scanner;
mod tokens;
mod value_graph;

use ghlint_parser::{ExprId, Span, Symbol, Tree};
use ghlint_semantic::api::{self, BuiltinFunction};
use ghlint_semantic::{FileId, Project, ScopeId, SemanticIndex, syntax};

pub(crate) use self::patterns::is_password_name;
use self::patterns::is_placeholder;
pub use self::scanner::find_secret_literals;
pub use self::tokens::SecretLiteral;

const PASSWORD_KEYS: [Symbol; 5] = [
    Symbol::from_name("password"),
    Symbol::from_name("Password"),
    Symbol::from_name("passwd"),
    Symbol::from_name("pass"),
    Symbol::from_name("pw"),
];

/// Returns the string literals of `file` that `hardcoded-password` reports.
pub fn find_reported_secrets(project: &Project, file: FileId) -> Vec<SecretLiteral> {
    let tree = project.tree(file);
    let spans = find_secrets(tree, project.semantic_index(file)).into_iter().map(|secret| tree[secret.literal].span);
    spans.map(|span| SecretLiteral { content: Span::new(span.start + 1, span.end - 1), span }).collect()
}

pub(crate) struct Secret {
    pub literal: ExprId,
    /// The builtin that it is passed to.
    pub used_by: Option<&'static BuiltinFunction>,
}

/// Returns the passwords in `tree`. A literal may be listed twice; its use as an argument then comes first.
pub(crate) fn find_secrets(tree: &Tree, index: &SemanticIndex) -> Vec<Secret> {
    let mut secrets = Vec::new();
    let mut visited_variables = rustc_hash::FxHashSet::default();
    for &call in &index.password_calls {
        if let Some((builtin, argument)) = api::find_password_argument(tree, call) {
            let scopes = [index.scope_at(tree[call].span.start), ScopeId::GLOBAL];
            let find_variable = |name| scopes.into_iter().find_map(|scope| index.variable(scope, name));
            let variable =
                syntax::as_name(tree, argument).and_then(find_variable).filter(|&id| visited_variables.insert(id));
            let values = variable.into_iter().flat_map(|id| index[id].values()).chain([argument]);
            let literals = values.filter(|&id| tree.string_literal(id).is_some_and(|text| !is_placeholder(text)));
            secrets.extend(literals.map(|literal| Secret { literal, used_by: Some(builtin) }));
        }
    }
    let variables = index.variables().map(|(_, variable)| variable);
    let variables = variables.filter(|variable| is_password_name(tree.text(variable.span())));
    let members = PASSWORD_KEYS.into_iter().flat_map(|key| index.member_definitions(key)).map(|member| member.value);
    let is_plausible_password =
        |text: &str| !is_placeholder(text) && !text.contains([' ', '/', '<']) && !text.ends_with(':') && text.len() > 2;
    let values = variables.flat_map(|variable| variable.values()).chain(members);
    secrets.extend(
        values
            .filter(|&id| tree.string_literal(id).is_some_and(is_plausible_password))
            .map(|literal| Secret { literal, used_by: None }),
    );
    secrets
}
