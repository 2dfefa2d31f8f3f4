use crate::common::{Sandbox, read_files};

#[test]
fn a_missing_path_is_reported_and_the_other_paths_are_checked() {
    Sandbox::from_script("print('a')")
        .run("mian.src main.src")
        .assert_output(2, &["mian.src does not exist", "did you mean main.src", "single-quotes"]);
}

#[test]
fn unknown_rules_and_keys_get_a_suggestion() {
    let sandbox = Sandbox::from_script("print(1)");
    sandbox.run("--select undefined-nme").assert_output(2, &["did you mean `undefined-name`"]);
    sandbox.write("ghlint.toml", "exclde = []");
    sandbox.run("").assert_output(2, &["unknown key `exclde`", "did you mean `exclude`"]);
    sandbox.write("ghlint.toml", "[import-paths]\n\"/lib\" = \"../outside\"");
    sandbox.run("").assert_output(2, &["not under the project's root"]);
}

#[test]
fn an_empty_project_gets_a_warning() {
    Sandbox::from_files(&[]).run("").assert_output(0, &["Found no GreyScript file"]);
}

#[test]
fn encodings_and_whitespace_do_not_change_the_diagnostics() {
    let expected = Sandbox::from_fixture("demo").list_diagnostics("--preset strict");
    let encoders: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.replace("    ", "\t").into(),
        |text| text.trim_end().into(),
    ];
    for encode in encoders {
        let sandbox = Sandbox::from_fixture("demo");
        read_files(&sandbox.root)
            .iter()
            .for_each(|(name, bytes)| sandbox.write(name, encode(str::from_utf8(bytes).unwrap())));
        assert_eq!(sandbox.list_diagnostics("--preset strict"), expected);
    }
    assert_eq!(Sandbox::from_files(&[("A.SRC", "print('a')")]).list_diagnostics(""), ["A.SRC:1 single-quotes"]);
}

#[test]
fn non_ascii_keys_stay_distinct_in_a_windows_1252_file() {
    let sandbox = Sandbox::from_files(&[]);
    sandbox.write("main.src", b"print({\"\xe9\": 1, \"\xe8\": 2})\nprint({\"\xe9\": 1, \"\xe9\": 2})\n");
    assert_eq!(sandbox.list_diagnostics(""), ["main.src:1 invalid-encoding", "main.src:2 duplicate-key"]);
}

#[test]
fn fingerprints_treat_invalid_bytes_as_replacement_characters() {
    let sandbox = Sandbox::from_script("print(\"caf\u{fffd}\" + missing)\n");
    sandbox.run("--write-baseline known.json");
    sandbox.write("main.src", b"print(\"caf\xe9\" + missing)\n");
    assert_eq!(sandbox.list_diagnostics("--baseline known.json"), ["main.src:1 invalid-encoding"]);
}
