#![no_main]

mod snippet;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (workspace, id) = snippet::open(text);
    let (report, text) = (workspace.check(id), workspace.file(id).text());
    for diagnostic in &report.diagnostics {
        let mut spans = diagnostic.fix.iter().flat_map(|fix| &fix.edits).map(|edit| edit.span).chain([diagnostic.span]);
        assert!(spans.all(|span| text.get(span.range()).is_some()), "{} splits a character", diagnostic.rule.name);
    }
    assert_eq!(report.fingerprints().len(), report.diagnostics.len());
    let analysis = ghlint_ide::FileAnalysis::new(&workspace, id);
    for name in analysis.list_occurrences().iter().take(8) {
        analysis.describe_symbol(name);
        let _ = analysis.rename_symbol(name, "renamed", &|| false);
    }
    ghlint_ide::display::build_outline(workspace.file(id).tree());
});
