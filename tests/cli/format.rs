//! `ghlint format`: the style, the forms whose whitespace has a meaning, the command, and the properties.

use ghlint_parser::{TokenKind, tokenize};
use ghlint_workspace::{ConfigSource, Error, FormatOutcome, Options, Preset, TargetChoice, Workspace};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::common::{Sandbox, get_repository_root, read_files, run_with_input};
use crate::generate::{generate_mutated_program, generate_valid_program};

const UNFORMATTED: &str = "x=[1,2]\nif x then\nprint( x )\nend if";
const FORMATTED: &str = "x = [1, 2]\nif x then\n    print(x)\nend if\n";

/// Opens `text` with a line width of 40, for the target greybel.
fn open_snippet(text: &str) -> Workspace {
    let directory = get_repository_root().join("fixtures/format");
    let config = ConfigSource::File(directory.join("narrow.toml"));
    let options =
        Options { config, preset: Some(Preset::Strict), target: Some(TargetChoice::Greybel), ..Options::default() };
    Workspace::from_snippet(&directory, "main.src", text.as_bytes(), options).0
}

fn format_text(text: &str) -> Result<String, Error> {
    let workspace = open_snippet(text);
    Ok(match workspace.format_file(workspace.list_checked_files()[0])? {
        FormatOutcome::Changed(change) => change.after.text().to_owned(),
        FormatOutcome::Unchanged | FormatOutcome::Skipped(_) => text.to_owned(),
    })
}

/// Returns the sorted rule names of the diagnostics.
fn list_diagnostic_rules(text: &str) -> Vec<&'static str> {
    let workspace = open_snippet(text);
    let report = workspace.check(workspace.list_checked_files()[0]);
    let mut names: Vec<_> = report.diagnostics.iter().map(|diagnostic| diagnostic.rule.name).collect();
    names.sort_unstable();
    names
}

/// Returns the text of the comments and then of the tokens, without line ends and commas.
fn list_token_texts(text: &str) -> Vec<String> {
    let tokens = tokenize(text);
    let code =
        tokens.kinds.iter().zip(&tokens.spans).filter(|(kind, _)| !matches!(kind, TokenKind::Eol | TokenKind::Comma));
    let code_texts = code.map(|(kind, span)| match kind.is_keyword() {
        true => format!("{kind:?}"),
        false => text[span.range()].to_owned(),
    });
    tokens.comments.iter().map(|span| text[span.range()].to_owned()).chain(code_texts).collect()
}

#[track_caller]
fn assert_invariants(text: &str, formatted: &str) {
    assert_eq!(format_text(formatted).unwrap(), formatted, "a second run changes the result of:\n{text}");
    assert_eq!(list_token_texts(formatted), list_token_texts(text));
    assert_eq!(list_diagnostic_rules(formatted), list_diagnostic_rules(text), "{text}\nbecomes:\n{formatted}");
}

/// A case is a title after `=== `, the input, and the expected text after a `---` line unless it equals the input.
#[test]
fn every_case_has_the_expected_result() {
    let mut failures = Vec::new();
    let cases = std::fs::read_to_string(get_repository_root().join("fixtures/format/cases.txt")).unwrap();
    for case in cases.split("=== ").skip(1) {
        let (title, body) = case.split_once('\n').unwrap();
        let (input, expected) = body.split_once("\n---\n").unwrap_or((body, body));
        match format_text(input) {
            Ok(actual) if actual == expected => assert_invariants(input, expected),
            actual => failures.push(format!("=== {title}\n{}", actual.unwrap_or_else(|error| format!("{error}\n")))),
        }
        let crlf = |text: &str| format!("{}\n", text.trim_end_matches('\n')).replace('\n', "\r\n");
        if failures.is_empty() && !input.contains("/*") {
            assert_eq!(format_text(&crlf(input)).unwrap(), crlf(expected), "{title}");
        }
    }
    assert!(failures.is_empty(), "{}", failures.concat());
}

#[test]
fn a_long_chain_and_deep_nesting_do_not_overflow_the_stack() {
    let chain = format!("x={}1\n", "1+".repeat(100_000));
    let nested = format!("x={}1{}\n", "f(1,a or b and c==d+".repeat(190), ")".repeat(190));
    for text in [chain, nested] {
        let sandbox = Sandbox::from_files(&[("main.src", &text)]);
        sandbox.run("format").assert_output(0, &["1 file reformatted."]);
        assert_eq!(list_token_texts(&sandbox.read("main.src")), list_token_texts(&text));
        sandbox.run("format --check").assert_output(0, &[]);
    }
}

#[test]
fn check_and_diff_change_no_file() {
    let sandbox = Sandbox::from_files(&[("a.src", UNFORMATTED), ("b.gs", FORMATTED)]);
    let output =
        sandbox.run("format --check").assert_output(1, &["1 file would be reformatted, 1 file already formatted."]);
    assert_eq!(output.stdout, "Would reformat a.src\n");
    sandbox.run("format --diff").assert_output(1, &["--- a/a.src", "-x=[1,2]\n", "+x = [1, 2]\n"]);
    assert_eq!(sandbox.read("a.src"), UNFORMATTED);
    sandbox.run("format").assert_output(0, &["1 file reformatted, 1 file already formatted."]);
    assert_eq!(sandbox.read("a.src"), FORMATTED);
    assert_eq!(sandbox.run("format --diff").assert_output(0, &["2 files already formatted."]).stdout, "");
}

#[test]
fn standard_input_is_printed_and_no_file_is_written() {
    let sandbox = Sandbox::from_files(&[("ghlint.toml", "[format]\nindent-width = 2\n"), ("a.src", "old=1")]);
    let run = |arguments, input| run_with_input(&mut sandbox.build_ghlint_command(arguments), input);
    assert_eq!(run("format --isolated -", UNFORMATTED).assert_output(0, &[]).stdout, FORMATTED);
    assert_eq!(run("format --stdin-filename a.src", UNFORMATTED).stdout, FORMATTED.replace("    ", "  "));
    assert_eq!(run("format -", "x=(1").assert_output(2, &["syntax error"]).stdout, "x=(1");
    run("format --check -", UNFORMATTED).assert_output(1, &["Would reformat -"]);
    run("format - a.src", UNFORMATTED).assert_output(2, &["takes no other path"]);
    assert_eq!(sandbox.read("a.src"), "old=1");
}

#[test]
fn a_syntax_error_refuses_only_its_own_file() {
    let files = [("a.src", "x=1\nif x then\n"), ("b.src", UNFORMATTED), ("c.src", "x=1\nif x then x=2 return\n")];
    let sandbox = Sandbox::from_files(&files);
    sandbox.run("format").assert_output(2, &["cannot format a.src:2:1: syntax error", "cannot format c.src:2:"]);
    assert_eq!(["a.src", "b.src", "c.src"].map(|name| sandbox.read(name)), [files[0].1, FORMATTED, files[2].1]);
}

#[test]
fn greybel_syntax_is_formatted_only_for_greybel() {
    let sandbox = Sandbox::from_files(&[("a.src", "x=1\nx+=1\n")]);
    sandbox.run("format --target game").assert_output(2, &["a.src:2:2: syntax error"]);
    sandbox.run("format --target greybel").assert_output(0, &[]);
    assert_eq!(sandbox.read("a.src"), "x = 1\nx += 1\n");
}

#[test]
fn the_encoding_and_the_line_ending_are_kept() {
    let encoders: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| text.replace('\n', "\r").into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encoders {
        let sandbox = Sandbox::from_files(&[]);
        sandbox.write("a.src", encode(UNFORMATTED));
        sandbox.run("format").assert_output(0, &["1 file reformatted."]);
        assert!(read_files(&sandbox.root).contains(&("a.src".to_owned(), encode(FORMATTED))));
    }
    let sandbox = Sandbox::from_files(&[]);
    sandbox.write("a.src", b"x=\"caf\xe9\"\n");
    sandbox.run("format").assert_output(2, &["a.src:1:7: the text is not valid UTF-8"]);
}

#[test]
fn data_files_build_artifacts_and_excluded_files_are_left() {
    let words: String = (0..40).map(|index| format!("  word{index}\n")).collect();
    let files = [("words.src", words.as_str()), ("build/a.src", UNFORMATTED), ("old/a.src", UNFORMATTED)];
    let sandbox = Sandbox::from_files(&files);
    sandbox.write("ghlint.toml", "exclude = [\"old/\"]\n");
    sandbox.run("format").assert_output(0, &["Skipped words.src: data", "Skipped build/a.src: in a bin"]);
    sandbox.run("format --force-exclude words.src old/a.src").assert_output(0, &["Skipped words.src: data"]);
    assert!(files.iter().all(|(name, text)| sandbox.read(name) == *text));
    sandbox.run("format build/a.src old/a.src").assert_output(0, &["2 files reformatted."]);
}

#[test]
fn a_file_that_would_exceed_the_size_limit_is_left() {
    let (near_limit, over_limit) = ("x=1\n".repeat(30_000), "x=1\n".repeat(50_000));
    let sandbox = Sandbox::from_files(&[("near.src", &near_limit), ("over.src", &over_limit)]);
    sandbox.run("format").assert_output(0, &["Skipped near.src", "limit of 160000 characters", "1 file reformatted."]);
    assert!(sandbox.read("near.src") == near_limit);
}

#[test]
fn invalid_options_are_named_and_nothing_is_formatted() {
    let sandbox = Sandbox::from_files(&[("a.src", UNFORMATTED)]);
    for (line, message) in [
        ("line-width = 0", "`line-width` must be from 40 to 1000, not 0"),
        ("indent-width = -1", "`indent-width` must be from 2 to 8, not -1"),
        ("indent-style = \"tabs\"", "`tab`"),
    ] {
        sandbox.write("ghlint.toml", format!("[format]\n{line}\n"));
        sandbox.run("format").assert_output(2, &[message]);
    }
    assert_eq!(sandbox.read("a.src"), UNFORMATTED);
}

#[test]
fn format_comments_are_known_directives() {
    assert_eq!(list_diagnostic_rules("// ghlint: format off\n// ghlint: Format ON\n"), [""; 0]);
    assert_eq!(list_diagnostic_rules("// ghlint: format of\n"), ["unknown-suppression"]);
}

/// Replaces the whitespace of `text` at random, with line breaks and comments wherever a statement may continue.
fn scramble_layout(text: &str, seed: u64) -> String {
    const LINE_ENDS: [&str; 6] = ["\n", "\n\n\n", " // note\n", "\n  // note\n\n", " // ghlint: ignore style\n", ";"];
    let (tokens, mut random) = (tokenize(text), fastrand::Rng::with_seed(seed));
    let (mut result, mut copied) = (String::new(), 0);
    for (&kind, span) in tokens.kinds.iter().zip(&tokens.spans) {
        if kind.continues_line() && random.u8(..8) == 0 {
            result += &text[copied..span.end as usize];
            result += LINE_ENDS[random.usize(..LINE_ENDS.len() - 1)];
            copied = span.end as usize;
        } else if kind == TokenKind::Eol && random.bool() && !text[copied..span.start as usize].contains("//") {
            result += &text[copied..span.start as usize];
            result += LINE_ENDS[random.usize(..LINE_ENDS.len())];
            copied = span.end as usize;
        }
    }
    result + &text[copied..]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn formatting_a_valid_program_converges_and_keeps_the_diagnostics(text in generate_valid_program()) {
        assert_invariants(&text, &format_text(&text).unwrap());
    }

    #[test]
    fn any_layout_is_refused_for_its_syntax_or_converges(
        text in prop_oneof![generate_valid_program(), generate_mutated_program()],
        seed: u64,
    ) {
        let text = scramble_layout(&text, seed);
        match format_text(&text) {
            Ok(formatted) => {
                prop_assert_eq!(&format_text(&formatted).unwrap(), &formatted, "{}", text);
                prop_assert_eq!(list_token_texts(&formatted), list_token_texts(&text));
            }
            Err(error) => prop_assert!(error.to_string().contains("syntax error"), "{}\n{}", error, text),
        }
    }
}
