//! Checks that comments, whitespace and line endings do not change the diagnostics of a case.

use ghlint_parser::{ExprKind, Tree};

use crate::Failure;
use crate::project::{CheckedProject, format_marker};
use crate::source::SourceFile;

/// The rules that are about a file's comments, line endings, encoding or size.
const FORMATTING_RULES: [&str; 5] =
    ["code-in-comment", "file-too-large", "invalid-encoding", "not-greyscript", "size-limit"];

/// Returns a line with the same meaning as its argument, which is a line without its line ending.
type LineTransform = fn(&str) -> String;

/// The comment contains code, to expose a search of the text, and is long, to expose a distance in bytes.
const TRANSFORMS: [(&str, LineTransform); 3] = [
    ("adding comments", |line| format!("{line} //{}", " if x then touch(x).len".repeat(40))),
    ("adding whitespace", |line| {
        format!("{}{line} \t", &line[..line.len() - line.trim_start_matches([' ', '\t']).len()])
    }),
    ("converting to CRLF", |line| format!("{line}\r")),
];

pub fn check_formatting_invariance(project: &CheckedProject) -> Vec<Failure> {
    if project.iter_diagnostics().any(|(_, diagnostic)| FORMATTING_RULES.contains(&diagnostic.rule.name)) {
        return Vec::new();
    }
    let original = list_diagnostics(project);
    let mut failures = Vec::new();
    for (name, transform) in TRANSFORMS {
        let get_content = |file: &SourceFile| match project.workspace.find_file_by_name(&file.path) {
            Some(id) => transform_lines(project.workspace.file(id).tree(), transform).into_bytes(),
            None => file.bytes.clone(),
        };
        let transformed = list_diagnostics(&CheckedProject::with_contents(project.case, get_content).unwrap());
        for (verb, diagnostics, others) in [("removes", &original, &transformed), ("adds", &transformed, &original)] {
            let count_in = |list: &[(usize, String)], finding| list.iter().filter(|other| *other == finding).count();
            let changed =
                diagnostics.iter().filter(|&finding| count_in(diagnostics, finding) > count_in(others, finding));
            failures.extend(changed.map(|(line, marker)| Failure::new(*line, format!("{name} {verb} `{marker}`"))));
        }
    }
    match (project.case.files.iter().any(|file| file.is_formatting_sensitive), failures.is_empty()) {
        (false, _) => failures,
        (true, false) => Vec::new(),
        (true, true) => vec![Failure::new(project.case.line, "remove `formatting-sensitive`, which no longer applies")],
    }
}

/// Returns the Markdown line and the marker text of each finding, except those of [`FORMATTING_RULES`].
fn list_diagnostics(project: &CheckedProject) -> Vec<(usize, String)> {
    project
        .iter_diagnostics()
        .filter(|(_, diagnostic)| !FORMATTING_RULES.contains(&diagnostic.rule.name))
        .map(|(report, diagnostic)| {
            (project.find_markdown_line(report, diagnostic.span.start), format_marker(diagnostic))
        })
        .collect()
}

/// Applies `transform` to each line of `tree`. Text at the end of a string or a comment would change that token, so
/// for a line that ends in one, only the change to its indentation or line ending is kept.
fn transform_lines(tree: &Tree, transform: LineTransform) -> String {
    let strings =
        tree.exprs().iter().filter(|expression| matches!(expression.kind, ExprKind::String | ExprKind::Error));
    let strings: Vec<_> = strings.map(|expression| expression.span).collect();
    let (mut text, mut start) = (String::new(), 0);
    for full_line in tree.source().split_inclusive('\n') {
        let line = full_line.trim_end_matches(['\r', '\n']);
        let end = start + line.len() as u32;
        let ends_in_token = strings.iter().any(|string| string.start < end && end < string.end)
            || tree.comments().iter().any(|comment| comment.start < end && end <= comment.end);
        let transformed = transform(line);
        let is_kept = !ends_in_token || transformed.trim() == line.trim();
        text += if is_kept { &transformed } else { line };
        text += if full_line.ends_with('\n') { "\n" } else { "" };
        start += full_line.len() as u32;
    }
    text
}
