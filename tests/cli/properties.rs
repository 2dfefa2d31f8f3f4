//! Properties of the analysis and the fix engine. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the defaults.

use ghlint_workspace::{Category, ConfigSource, FileReport, Options, Preset, TargetChoice, Workspace};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Sandbox, get_repository_root, read_files};
use crate::generate::{generate_mutated_program, generate_valid_program};

fn open_snippet(text: &str, preset: Preset) -> Workspace {
    let (config, preset, target) = (ConfigSource::Isolated, Some(preset), Some(TargetChoice::Game));
    let options = Options { config, preset, target, ..Options::default() };
    Workspace::from_snippet(&get_repository_root().join("fixtures/demo"), "main.src", text.as_bytes(), options).0
}

fn check_text(text: &str, preset: Preset) -> FileReport {
    let workspace = open_snippet(text, preset);
    workspace.check(workspace.list_checked_files()[0])
}

fn fix_text(text: &str, preset: Preset, allow_unsafe: bool) -> String {
    let mut workspace = open_snippet(text, preset);
    workspace.fix(&workspace.list_checked_files(), allow_unsafe).reports[0].file().text().to_owned()
}

fn count_syntax_errors(text: &str) -> usize {
    let report = check_text(text, Preset::Recommended);
    report.diagnostics.iter().filter(|diagnostic| diagnostic.rule.category == Category::Syntax).count()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_valid_program_compiles_before_and_after_fixing(text in generate_valid_program()) {
        prop_assert_eq!(count_syntax_errors(&text), 0);
        let fixed = fix_text(&text, Preset::Strict, true);
        prop_assert_eq!(count_syntax_errors(&fixed), 0, "{}", fixed);
        let diagnostics = check_text(&fixed, Preset::Strict).diagnostics;
        prop_assert!(diagnostics.iter().all(|diagnostic| diagnostic.rule.name != "one-line-if"), "{}", fixed);
    }

    #[test]
    fn fixing_adds_no_syntax_error_and_is_idempotent(text in generate_mutated_program()) {
        for (preset, allow_unsafe) in [(Preset::Recommended, false), (Preset::Strict, true)] {
            let fixed = fix_text(&text, preset, allow_unsafe);
            prop_assert!(count_syntax_errors(&fixed) <= count_syntax_errors(&text), "{}", fixed);
            prop_assert_eq!(fix_text(&fixed, preset, allow_unsafe), fixed);
        }
    }

    #[test]
    fn crlf_and_a_byte_order_mark_do_not_change_the_fixes(text in generate_valid_program()) {
        let fixed = fix_text(&format!("\u{feff}{}", text.replace('\n', "\r\n")), Preset::Strict, true);
        prop_assert_eq!(fixed, fix_text(&text, Preset::Strict, true).replace('\n', "\r\n"));
    }

    #[test]
    fn every_span_is_a_valid_range_of_the_text(text in prop_oneof![generate_mutated_program(), "(?s).{0,80}"]) {
        let report = check_text(&text, Preset::Strict);
        for diagnostic in &report.diagnostics {
            let edits = diagnostic.fix.iter().flat_map(|fix| &fix.edits);
            for span in edits.map(|edit| edit.span).chain([diagnostic.span]) {
                prop_assert!(report.file().text().get(span.range()).is_some(), "{:?}", diagnostic);
            }
        }
    }
}

/// `fixtures/crashes` contains the inputs that the fuzzer found.
#[test]
fn fixing_a_fuzzer_regression_converges() {
    for (name, bytes) in read_files(&get_repository_root().join("fixtures/crashes")) {
        for flags in
            ["--target game", "--target greybel", "--target game --unsafe-fixes", "--target greybel --unsafe-fixes"]
        {
            let (sandbox, command) = (Sandbox::from_files(&[]), format!("--fix --preset strict {flags} main.src"));
            sandbox.write("main.src", &bytes);
            assert!(sandbox.run(&command).status < 2, "{name}");
            assert!(!sandbox.run(&command).stderr.contains("Fixed"), "{name} {flags}");
        }
    }
}
