//! Quick fixes, suppression comments and rewrites.

use ghlint_lints::{suppress_in_file, suppress_on_line};
use ghlint_parser::{IfForm, OneLineIfExpander, StmtKind, Tree};
use ghlint_workspace::{Category, Diagnostic, Edit, File, FileId, Severity, Span, Workspace};

/// Limits the menu when a whole file is selected.
const MAX_DIAGNOSTICS: usize = 50;

#[derive(Clone, Debug)]
pub struct CodeAction<'a> {
    pub title: String,
    pub edits: Vec<Edit>,
    /// The diagnostic that the action resolves.
    pub diagnostic: Option<&'a Diagnostic>,
    /// For a fix, whether it is safe. `None` for other actions.
    pub is_safe: Option<bool>,
}

/// Returns the fixes, and then the suppressions, of the `diagnostics` of `file` that touch `selection`.
pub fn list_quick_fixes<'a>(file: &File, diagnostics: &'a [Diagnostic], selection: Span) -> Vec<CodeAction<'a>> {
    let selected = diagnostics.iter().filter(|diagnostic| touches(diagnostic.span, selection)).take(MAX_DIAGNOSTICS);
    let fixes = selected.clone().filter_map(build_fix_action);
    fixes.chain(selected.flat_map(|diagnostic| list_suppressions(file, diagnostic))).collect()
}

/// Returns the result of applying safe fixes to `file` until none is left, as edits of whole lines.
pub fn build_fix_all_edits(workspace: &Workspace, file: FileId) -> Option<Vec<Edit>> {
    let mut result = workspace.config_error().is_none().then(|| workspace.clone().fix(&[file], false))?;
    Some(result.changes.pop()?.edits())
}

/// Rewrites the first one-line `if` that touches `selection` as a block.
pub fn expand_one_line_if(tree: &Tree, selection: Span) -> Option<CodeAction<'static>> {
    let (id, _) = tree.stmts_with_ids().find(|(_, stmt)| {
        matches!(stmt.kind, StmtKind::If { form: IfForm::OneLine, .. })
            && touches(stmt.span, selection)
            && !tree.is_recovered(stmt.span.start)
    })?;
    let (title, edits) = ("Turn this `if` into a block".to_owned(), OneLineIfExpander::new(tree).build_edits(id));
    (!edits.is_empty()).then_some(CodeAction { title, edits, diagnostic: None, is_safe: None })
}

fn touches(left: Span, right: Span) -> bool {
    left.start <= right.end && right.start <= left.end
}

fn build_fix_action(diagnostic: &Diagnostic) -> Option<CodeAction<'_>> {
    let (fix, is_safe) = (diagnostic.fix.as_ref()?, diagnostic.has_safe_fix());
    let title = format!("{}: {}", if is_safe { "Fix" } else { "Unsafe fix" }, fix.title);
    Some(CodeAction { title, edits: fix.edits.clone(), diagnostic: Some(diagnostic), is_safe: Some(is_safe) })
}

/// Returns none for a syntax error, since suppressing it would not make the file compile.
fn list_suppressions<'a>(file: &File, diagnostic: &'a Diagnostic) -> Vec<CodeAction<'a>> {
    let (tree, rule) = (file.tree(), diagnostic.rule);
    if rule.category == Category::Syntax && diagnostic.severity == Severity::Error || !file.is_analyzed() {
        return Vec::new();
    }
    let build_action = |extent: &str, edit| CodeAction {
        title: format!("Suppress {} {extent}", rule.name),
        edits: vec![edit],
        diagnostic: Some(diagnostic),
        is_safe: None,
    };
    vec![
        build_action("on this line", suppress_on_line(tree, diagnostic.span.start, rule)),
        build_action("in this file", suppress_in_file(tree, rule)),
    ]
}
