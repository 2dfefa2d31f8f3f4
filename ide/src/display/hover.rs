use ghlint_workspace::{FileId, Snapshot, Span, format_code_block};

use super::outline::build_outline;
use crate::FileAnalysis;
use crate::names::find_import_at;

/// The most definitions that the hover of an import lists.
const MAX_DEFINITIONS: usize = 20;

#[derive(Clone, Debug)]
pub struct Hover {
    /// The name or import path that is described.
    pub span: Span,
    pub markdown: String,
}

pub fn build_hover(snapshot: &Snapshot, file: FileId, offset: u32) -> Option<Hover> {
    let (span, code, documentation) = match find_import_at(snapshot, file, offset) {
        Some(link) => (link.path_span, summarize_file(snapshot, link.target), String::new()),
        None => {
            let analysis = FileAnalysis::new(snapshot, file);
            let occurrence = analysis.find_occurrence_at(offset)?;
            let description = analysis.describe_symbol(&occurrence);
            (occurrence.span, description.label, description.documentation)
        }
    };
    let markdown = format!("{}\n\n{documentation}", format_code_block("greyscript", &code));
    Some(Hover { span, markdown: markdown.trim_end().to_owned() })
}

fn summarize_file(snapshot: &Snapshot, file: FileId) -> String {
    let items = build_outline(snapshot.file(file).tree());
    let lines = items.iter().take(MAX_DEFINITIONS).map(|item| match item.function_header {
        Some(header) => format!("\n{} = {header}", item.name),
        None => format!("\n{}", item.name),
    });
    format!("// {}{}", snapshot.name(file), lines.collect::<String>())
}
