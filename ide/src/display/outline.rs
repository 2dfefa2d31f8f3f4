//! The definitions of a file, nested as in its source.

use ghlint_parser::{Block, ExprId, ExprKind, Span, StmtKind, Tree, UnaryOp};
use ghlint_semantic::syntax;
use rustc_hash::FxHashSet;

/// JSON parsers limit the nesting depth of a message.
const MAX_DEPTH: usize = 16;

#[derive(Clone, Debug)]
pub struct OutlineItem<'a> {
    /// The source text of the assignment target or key, such as `Logger.write`.
    pub name: &'a str,
    pub kind: OutlineKind,
    pub function_header: Option<&'a str>,
    /// The whole definition.
    pub span: Span,
    /// The last component of the name.
    pub name_span: Span,
    pub children: Vec<OutlineItem<'a>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutlineKind {
    Function,
    Method,
    Map,
    Variable,
    Member,
}

/// Returns every function, and the first assignment of each other name in its scope.
pub fn build_outline(tree: &Tree) -> Vec<OutlineItem<'_>> {
    list_block_items(tree, tree.body(), MAX_DEPTH)
}

impl<'a> OutlineItem<'a> {
    /// Returns the item and its descendants in preorder.
    pub fn flatten(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children.iter().flat_map(Self::flatten)).collect()
    }

    fn new(tree: &'a Tree, target: Span, name_span: Span, span: Span, value: ExprId, max_depth: usize) -> Self {
        let is_member = target != name_span || tree.source()[..target.start as usize].ends_with('"');
        let (kind, function_header, children) = match tree[value].kind {
            ExprKind::Function(function) => (
                if is_member { OutlineKind::Method } else { OutlineKind::Function },
                Some(tree.text(tree[function].header)),
                list_block_items(tree, tree[function].body, max_depth - 1),
            ),
            ExprKind::Map(entries) => (OutlineKind::Map, None, list_map_items(tree, tree.list(entries), max_depth - 1)),
            ExprKind::Unary { op: UnaryOp::New, .. } => (OutlineKind::Map, None, Vec::new()),
            _ => (if is_member { OutlineKind::Member } else { OutlineKind::Variable }, None, Vec::new()),
        };
        Self { name: tree.text(target), kind, function_header, span, name_span, children }
    }
}

fn list_block_items(tree: &Tree, block: Block, max_depth: usize) -> Vec<OutlineItem<'_>> {
    let mut seen_targets = FxHashSet::default();
    let items = syntax::iter_scope_statements(tree, block).take_while(|_| max_depth > 0).filter_map(|stmt| {
        let StmtKind::Assign { target, op: None, value } = stmt.kind else { return None };
        let target_span = tree[target].span;
        let member_span = syntax::as_member_access(tree, target).map(|access| access.span);
        let name_span = member_span.or(syntax::as_name(tree, target).map(|_| target_span))?;
        let is_listed =
            seen_targets.insert(tree.text(target_span)) || matches!(tree[value].kind, ExprKind::Function(_));
        (is_listed && !target_span.range().is_empty())
            .then(|| OutlineItem::new(tree, target_span, name_span, stmt.span, value, max_depth))
    });
    items.collect()
}

fn list_map_items<'a>(tree: &'a Tree, entries: &[ExprId], max_depth: usize) -> Vec<OutlineItem<'a>> {
    let build_item = |&[key, value]: &[ExprId; 2]| {
        let (_, name) = syntax::as_string_key(tree, key)?;
        (max_depth > 0 && !tree.text(name).trim().is_empty())
            .then(|| OutlineItem::new(tree, name, name, tree[key].span.to(tree[value].span), value, max_depth))
    };
    entries.as_chunks().0.iter().filter_map(build_item).collect()
}
