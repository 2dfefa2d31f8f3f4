#![no_main]

mod snippet;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (mut workspace, id) = snippet::open(text);
    let allow_unsafe = text.len() % 3 == 0;
    for change in workspace.fix(&[id], allow_unsafe).changes {
        assert!(change.after.tree().errors().len() <= change.before.tree().errors().len(), "a fix adds a syntax error");
    }
    assert!(workspace.fix(&[id], allow_unsafe).changes.is_empty(), "a second run changes more");
});
