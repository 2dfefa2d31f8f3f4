#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let tokens = ghlint_parser::tokenize(text);
    for spans in [tokens.spans, tokens.comments] {
        assert!(spans.iter().all(|span| text.get(span.range()).is_some()), "a span splits a character");
        assert!(spans.is_sorted_by(|a, b| a.end <= b.start), "tokens overlap");
    }
});
