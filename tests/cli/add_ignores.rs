use crate::common::Sandbox;

#[test]
fn adds_one_comment_for_each_line_and_converges() {
    let sandbox = Sandbox::from_script("\u{feff}if params then\r\n\tunused = first + second // sum\r\nend if\r\n");
    sandbox.run("--add-ignores").assert_output(0, &["Suppressed 3 findings in 1 file", "no findings"]);
    let expected = "\u{feff}if params then\r\n\t// ghlint: ignore undefined-name, unused-variable\r\n\
                    \tunused = first + second // sum\r\nend if\r\n";
    assert_eq!(sandbox.read("main.src"), expected);
    sandbox.run("--add-ignores").assert_output(0, &["no findings"]);
    assert_eq!(sandbox.read("main.src"), expected);
}

#[test]
fn respects_min_severity_and_diff() {
    let source = "unused = 1\nprint(first)\n";
    let sandbox = Sandbox::from_script(source);
    sandbox.run("--add-ignores --diff").assert_output(1, &["+// ghlint: ignore unused-variable", "Would suppress 2"]);
    assert_eq!(sandbox.read("main.src"), source);
    sandbox.run("--add-ignores --min-severity warning").assert_output(0, &[]);
    assert_eq!(sandbox.read("main.src"), "unused = 1\n// ghlint: ignore undefined-name\nprint(first)\n");
}

#[test]
fn leaves_syntax_errors_strings_and_build_artifacts_unchanged() {
    let files = [
        ("syntax.src", "print('a')\n"),
        ("string.src", "print(\"a\nb\" + first)\n"),
        ("build/out.src", "print(second)\n"),
    ];
    let sandbox = Sandbox::from_files(&files);
    sandbox.run("--add-ignores --target greybel").assert_output(1, &["single-quotes", "`first`", "`second`"]);
    files.iter().for_each(|(name, expected)| assert_eq!(sandbox.read(name), *expected));
}
