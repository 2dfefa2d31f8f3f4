use std::collections::BTreeSet;

use ghlint_parser::{ExprId, ExprKind, Span, Symbol, TokenKind, keywords, text};
use ghlint_semantic::api::{self, Tags};
use ghlint_semantic::{Target, Type, TypeFlags, VisibleSymbol, names, syntax};
use ghlint_workspace::{FileId, Workspace, paths};

use super::cursor_context::{CursorContext, CursorLocation, query_expression};
use super::previous_version::PreviousVersion;
use crate::FileAnalysis;
use crate::names::is_identifier;

/// A longer list is filtered by the prefix before the cursor, truncated, and marked incomplete.
const MAX_COMPLETIONS: usize = 1000;

/// The label and body of each snippet.
const BLOCK_SNIPPETS: [(&str, &str); 5] = [
    ("if … end if", "if ${1:condition} then\n\t$0\nend if"),
    ("if … else … end if", "if ${1:condition} then\n\t$2\nelse\n\t$0\nend if"),
    ("for … end for", "for ${1:item} in ${2:items}\n\t$0\nend for"),
    ("while … end while", "while ${1:condition}\n\t$0\nend while"),
    ("function … end function", "function($1)\n\t$0\nend function"),
];
const DOC_TAGS: [&str; 6] = ["param", "return", "description", "example", "deprecated", "define"];

#[derive(Clone, Debug)]
pub struct CompletionList {
    /// Most relevant first.
    pub items: Vec<Completion>,
    /// Whether a longer prefix may produce items that this list lacks.
    pub is_incomplete: bool,
}

#[derive(Clone, Debug)]
pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A function's signature or header.
    pub detail: Option<String>,
    /// Markdown.
    pub documentation: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Keyword,
    Variable,
    Function,
    Field,
    Method,
    TypeName,
    /// The label replaces `replaced_span`.
    Path {
        replaced_span: Span,
    },
    /// `body` has TextMate placeholders.
    Snippet {
        body: &'static str,
    },
}

impl Completion {
    fn new(label: &str, kind: CompletionKind) -> Self {
        Self { label: label.to_owned(), kind, detail: None, documentation: None }
    }
}

/// What the cursor's position calls for.
#[derive(Clone, Copy)]
enum CompletionTarget {
    Keywords(&'static [&'static str]),
    ImportPaths,
    LibraryPaths,
    TypeNames,
    /// For `receiver["` if `is_key`, and otherwise for `receiver.`.
    Members {
        is_key: bool,
    },
    Names,
}

pub fn list_completions(workspace: &Workspace, file: FileId, cursor: u32, include_snippets: bool) -> CompletionList {
    let context = CursorContext::new(workspace.file(file).text(), cursor);
    let items = match classify_cursor(&context) {
        CompletionTarget::Keywords(labels) => list_keywords(labels.iter().copied()),
        CompletionTarget::ImportPaths => list_import_paths(workspace, file, context.prefix),
        CompletionTarget::LibraryPaths => list_library_paths(&context),
        CompletionTarget::TypeNames => list_type_names(workspace),
        CompletionTarget::Members { is_key } => {
            let query = |analysis: &FileAnalysis, receiver: ExprId| {
                let (name, offset) = (syntax::as_name(analysis.tree, receiver), analysis.tree[receiver].span.start);
                Some(list_members(analysis, analysis.model.type_of(receiver), name, offset, is_key))
            };
            let span = context.find_operand_span(context.kinds.len() - 1);
            span.and_then(|span| query_expression(workspace, file, span, query)).unwrap_or_default()
        }
        CompletionTarget::Names => {
            list_names_and_keywords(&FileAnalysis::new(workspace, file), cursor, include_snippets)
        }
    };
    limit_completions(items, &context)
}

/// Completes at `cursor` of `text` from the solution of `previous`, whose `file` is an earlier version of `text`.
///
/// Returns `None` if more than the statement at `cursor` has changed, or if that solution has no type for the receiver.
pub fn list_completions_from_previous(
    previous: &Workspace,
    file: FileId,
    text: &str,
    cursor: u32,
    include_snippets: bool,
) -> Option<CompletionList> {
    let context = CursorContext::new(text, cursor);
    let version = PreviousVersion::align(previous, file, &context)?;
    let items = match classify_cursor(&context) {
        CompletionTarget::Keywords(labels) => list_keywords(labels.iter().copied()),
        CompletionTarget::ImportPaths | CompletionTarget::LibraryPaths | CompletionTarget::TypeNames => return None,
        CompletionTarget::Members { is_key } => {
            let end = context.kinds.len() - 1;
            let start = context.find_operand_start(end)?;
            let name = (start + 1 == end).then(|| Symbol::from_name(context.token_text(start)));
            list_members(&version.analysis, version.infer_operand(&context, start..end)?, name, version.offset, is_key)
        }
        CompletionTarget::Names => list_names_and_keywords(&version.analysis, version.offset, include_snippets),
    };
    let list = limit_completions(items, &context);
    // The client asks again at the next keystroke, and by then a newer solution may exist.
    Some(CompletionList { is_incomplete: list.is_incomplete || previous.file(file).text() != text, ..list })
}

fn classify_cursor(context: &CursorContext) -> CompletionTarget {
    use CursorLocation::{Comment, Directive, String};
    use TokenKind::{End, EndFor, EndFunction, EndIf, EndWhile};
    let (prefix, last) = (&context.source[context.prefix.range()], context.kinds.len().wrapping_sub(1));
    let before_prefix = &context.source[..context.prefix.start as usize];
    let is_typeof_comparison =
        || context.find_operand_start(last).is_some_and(|start| context.token_text(start) == "typeof");
    let is_library_call = |opener: usize| opener > 0 && context.token_text(opener - 1) == "include_lib";
    match (context.location, &context.kinds[..]) {
        (Comment, _) if before_prefix.ends_with('@') => CompletionTarget::Keywords(&DOC_TAGS),
        (Directive, _) => CompletionTarget::ImportPaths,
        (String, [.., TokenKind::Name, TokenKind::OpenParen]) if context.token_text(last - 1) == "import_code" => {
            CompletionTarget::ImportPaths
        }
        (String, _) if context.find_open_bracket(context.kinds.len()).is_some_and(is_library_call) => {
            CompletionTarget::LibraryPaths
        }
        (String, [.., TokenKind::Equal | TokenKind::NotEqual]) if is_typeof_comparison() => CompletionTarget::TypeNames,
        (String, [.., TokenKind::OpenBracket]) => CompletionTarget::Members { is_key: true },
        (Comment | String, _) => CompletionTarget::Keywords(&[]),
        (_, [.., TokenKind::Dot]) => CompletionTarget::Members { is_key: false },
        _ if prefix.starts_with(|first: char| first.is_ascii_digit())
            || prefix.is_empty() && before_prefix.ends_with(['"', '/', '.']) =>
        {
            CompletionTarget::Keywords(&[])
        }
        // A complete keyword and the word before it are one token.
        (_, [.., End | EndIf | EndFor | EndWhile | EndFunction]) => {
            CompletionTarget::Keywords(&["if", "for", "while", "function"])
        }
        _ => CompletionTarget::Names,
    }
}

fn limit_completions(mut items: Vec<Completion>, context: &CursorContext) -> CompletionList {
    let prefix = &context.source[context.prefix.range()];
    let is_incomplete = items.len() > MAX_COMPLETIONS;
    if is_incomplete {
        items.retain(|item| item.label.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix)));
        items.truncate(MAX_COMPLETIONS);
    }
    CompletionList { items, is_incomplete }
}

fn list_keywords<'a>(labels: impl IntoIterator<Item = &'a str>) -> Vec<Completion> {
    labels.into_iter().map(|label| Completion::new(label, CompletionKind::Keyword)).collect()
}

/// Returns the members of a receiver of type `ty` at `offset`, the author's first. `name` is its name, if it is one.
fn list_members(analysis: &FileAnalysis, ty: Type, name: Option<Symbol>, offset: u32, is_key: bool) -> Vec<Completion> {
    let model = &analysis.model;
    let mut symbols = match name {
        Some(names::GLOBALS | names::LOCALS | names::OUTER) => {
            let offset = if name == Some(names::GLOBALS) { 0 } else { offset };
            let visible = model.list_visible_symbols(offset).into_iter();
            visible.filter(|symbol| matches!(symbol, VisibleSymbol::Variable { .. })).collect()
        }
        _ => model.list_members(ty),
    };
    if model.is_unknown(ty) && symbols.is_empty() {
        let user_members = model.list_program_members().map(|(_, member)| member);
        symbols = user_members.chain(api::iter_methods(TypeFlags::all()).map(VisibleSymbol::Builtin)).collect();
        symbols.sort_by_key(VisibleSymbol::name);
        symbols.dedup_by_key(|symbol| symbol.name());
        symbols.sort_by_key(|symbol| matches!(symbol, VisibleSymbol::Builtin(_)));
    }
    // After a trailing dot, an assignment on the next line is parsed as the definition of a member.
    symbols.retain(|symbol| {
        !matches!(*symbol, VisibleSymbol::Member { file, span, .. }
            if file == analysis.file && text::find_indentation(analysis.tree.source(), span.start).is_some())
    });
    symbols.retain(
        |symbol| if is_key { !matches!(symbol, VisibleSymbol::Builtin(_)) } else { is_identifier(symbol.name()) },
    );
    symbols.into_iter().map(|symbol| build_symbol_completion(analysis, symbol)).collect()
}

fn list_names_and_keywords(analysis: &FileAnalysis, cursor: u32, include_snippets: bool) -> Vec<Completion> {
    // The function forms of methods, such as `split(text, ",")`, are many and rarely used.
    let is_function_form = |symbol: &VisibleSymbol| matches!(symbol, VisibleSymbol::Builtin(builtin) if builtin.tags.contains(Tags::FUNCTION_FORM) && builtin.name != "len");
    let symbols = analysis.model.list_visible_symbols(cursor).into_iter().filter(|symbol| !is_function_form(symbol));
    let snippets = BLOCK_SNIPPETS.iter().filter(|_| include_snippets);
    (symbols.map(|symbol| build_symbol_completion(analysis, symbol)))
        .chain(list_keywords(keywords().filter(|keyword| *keyword != "repeat")))
        .chain(snippets.map(|&(label, body)| Completion::new(label, CompletionKind::Snippet { body })))
        .collect()
}

fn build_symbol_completion(analysis: &FileAnalysis, symbol: VisibleSymbol) -> Completion {
    let name = symbol.name();
    let (file, value, value_kind, function_kind) = match symbol {
        VisibleSymbol::Predefined(_) => return Completion::new(name, CompletionKind::Variable),
        VisibleSymbol::Builtin(builtin) => {
            let kind = if builtin.is_global() { CompletionKind::Function } else { CompletionKind::Method };
            let (detail, documentation) = (Some(builtin.signature()), Some(builtin.description));
            return Completion { detail, documentation, ..Completion::new(name, kind) };
        }
        VisibleSymbol::Member { file, value, .. } => (file, Some(value), CompletionKind::Field, CompletionKind::Method),
        VisibleSymbol::Variable { file, variable, .. } => {
            let value = analysis.project.semantic_index(file)[variable].values().next();
            (file, value, CompletionKind::Variable, CompletionKind::Function)
        }
    };
    let tree = analysis.project.tree(file);
    match value.map(|value| tree[value].kind) {
        Some(ExprKind::Function(function)) => Completion {
            detail: Some(tree.text(tree[function].header).to_owned()),
            ..Completion::new(name, function_kind)
        },
        _ => Completion::new(name, value_kind),
    }
}

/// Returns the strings that `typeof` can return: builtin types and each `classID` in the project.
fn list_type_names(workspace: &Workspace) -> Vec<Completion> {
    let project = workspace.project();
    let class_ids = project.name_index().files_defining_member(names::CLASS_ID).iter().flat_map(|&file| {
        let definitions = project.semantic_index(file).member_definitions(names::CLASS_ID);
        definitions.iter().filter_map(move |definition| project.tree(file).string_literal(definition.value))
    });
    let type_names: BTreeSet<_> = api::TYPES.iter().map(|ty| ty.type_of).chain(class_ids).collect();
    type_names.into_iter().map(|name| Completion::new(name, CompletionKind::TypeName)).collect()
}

/// Returns the game's libraries, in the directory that the string starts with. For the whole argument that is `/lib`.
fn list_library_paths(context: &CursorContext) -> Vec<Completion> {
    let prefix = &context.source[context.prefix.range()];
    let directory = match prefix.rfind('/') {
        None | Some(0) if context.kinds.last() != Some(&TokenKind::Plus) => "/lib",
        slash => &prefix[..slash.unwrap_or(0)],
    };
    let build_completion = |type_name: &str, library: &str| Completion {
        detail: Some(type_name.to_owned()),
        ..Completion::new(&format!("{directory}/{library}"), CompletionKind::Path { replaced_span: context.prefix })
    };
    api::TYPES.iter().flat_map(|ty| ty.libraries.iter().map(|library| build_completion(ty.name, library))).collect()
}

/// Returns the path of each other source file: relative to `file` for greybel, and for the game under the directory
/// that `prefix_span` contains or that the configuration maps.
fn list_import_paths(workspace: &Workspace, file: FileId, prefix_span: Span) -> Vec<Completion> {
    let source = workspace.file(file).text();
    let prefix = &source[prefix_span.range()];
    let is_directive = !source[..prefix_span.start as usize].ends_with("(\"");
    let is_relative = is_directive || workspace.target(file).target == Target::Greybel && !prefix.starts_with('/');
    let directory = workspace.file(file).path().parent().unwrap_or(workspace.root());
    let build_game_path = |id| {
        let name = workspace.name(id);
        let mapped_path = workspace.config().import_paths.iter().find_map(|(game_directory, local_directory)| {
            let rest = workspace.file(id).path().strip_prefix(workspace.root().join(local_directory.as_path())).ok()?;
            Some(format!("{}/{}", game_directory.trim_end_matches('/'), paths::to_relative(rest, "".as_ref())))
        });
        let prefix_directory = &prefix[..prefix.rfind('/').map_or(0, |slash| slash + 1)];
        let mut splits = prefix_directory.match_indices('/').map(|(slash, _)| prefix_directory.split_at(slash + 1));
        let game_root = splits.find(|(_, rest)| name.starts_with(rest)).map_or("/", |(game_root, _)| game_root);
        mapped_path.unwrap_or_else(|| format!("{game_root}{name}"))
    };
    let build_completion = |id| {
        let path =
            if is_relative { paths::to_relative(workspace.file(id).path(), directory) } else { build_game_path(id) };
        Completion::new(&path, CompletionKind::Path { replaced_span: prefix_span })
    };
    workspace.sources().into_iter().filter(|&id| id != file).map(build_completion).collect()
}
