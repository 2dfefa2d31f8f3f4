#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tree = ghlint_parser::parse(text.to_owned());
    let nodes = tree.exprs().iter().map(|expr| expr.span).chain(tree.stmts().iter().map(|stmt| stmt.span));
    let mut spans = nodes.chain(tree.errors().iter().map(|error| error.span));
    assert!(spans.all(|span| text.get(span.range()).is_some()), "a span splits a character");
});
