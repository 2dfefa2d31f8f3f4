use crate::common::Sandbox;

const SCRIPT_WITH_TYPO: &str = "total = 1\nprint(total + totl)\n";

#[test]
fn fail_on_sets_the_exit_status() {
    let sandbox = Sandbox::from_script("print({1: 1, 1: 2})\n");
    assert_eq!(
        ["", "--fail-on error", "--fail-on note", "--fail-on never"].map(|flags| sandbox.run(flags).status),
        [1, 0, 1, 0]
    );
}

#[test]
fn the_configuration_sets_levels_ignores_and_globals() {
    let config = "globals = [\"Core\"]\nexclude = [\"old\"]\n[rules]\nundefined-name = \"note\"\n[per-file-ignores]\n\"tests/*\" = [\"correctness\"]\n";
    let sandbox = Sandbox::from_files(&[
        ("ghlint.toml", config),
        ("a.src", "print(Core)\nprint(Cor)\n"),
        ("tests/b.src", SCRIPT_WITH_TYPO),
        ("old/c.src", "'"),
    ]);
    assert_eq!(sandbox.list_diagnostics(""), ["a.src:2 undefined-name"]);
    sandbox.run("").assert_output(0, &["1 note"]);
    assert!(sandbox.list_diagnostics("--isolated").len() > 3);
    assert!(
        sandbox.list_diagnostics("--ignore undefined-name").is_empty()
            && sandbox.list_diagnostics("--select syntax").is_empty()
    );
}

#[test]
fn comments_suppress_and_an_unused_one_is_reported() {
    let lines = [
        "print(aaa) // ghlint: ignore undefined-name",
        "// ghlint: ignore undefined-name, no-effect",
        "print(bbb)",
        "print(ccc) // @ignore unresolved-reference",
        "print(ddd)",
    ];
    assert_eq!(
        Sandbox::from_script(&lines.join("\n")).list_diagnostics(""),
        ["main.src:2 unused-suppression", "main.src:5 undefined-name"]
    );
    assert!(
        Sandbox::from_script(&format!("// ghlint: ignore-file undefined-name\n{SCRIPT_WITH_TYPO}"))
            .list_diagnostics("")
            .is_empty()
    );
}

#[test]
fn a_baseline_written_from_some_files_keeps_the_others() {
    let sandbox = Sandbox::from_files(&[("a.src", "print(totl)\n"), ("b.src", "print(1)\n")]);
    sandbox.run("--write-baseline known.json");
    sandbox.run("b.src --write-baseline known.json");
    sandbox.run("--baseline known.json").assert_output(0, &["hides 1 finding"]);
}

#[test]
fn a_baseline_is_independent_of_line_numbers() {
    let sandbox = Sandbox::from_script(SCRIPT_WITH_TYPO);
    sandbox.run("--write-baseline known.json").assert_output(0, &["Recorded 1 finding"]);
    sandbox.write("main.src", format!("print(other)\n\n{SCRIPT_WITH_TYPO}"));
    assert_eq!(sandbox.list_diagnostics("--baseline known.json"), ["main.src:1 undefined-name"]);
    sandbox.run("--baseline main.src").assert_output(2, &["not a baseline"]);
}

#[test]
fn init_writes_a_valid_configuration_and_keeps_an_existing_one() {
    let sandbox = Sandbox::from_script("print(1)\n");
    sandbox
        .run("init --ci --action owner/ghlint@v1 --build main.src")
        .assert_output(0, &["Wrote ghlint.toml", "badge"]);
    sandbox.run("").assert_output(0, &["no findings"]);
    assert!(sandbox.read(".github/workflows/ghlint.yml").contains("uses: owner/ghlint@v1"));
    sandbox.write("ghlint.toml", "# mine\n");
    sandbox.run("init").assert_output(0, &["Kept"]);
    assert_eq!(sandbox.read("ghlint.toml"), "# mine\n");
}
