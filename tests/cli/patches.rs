//! `git apply` and `patch` turn the output of `--diff` into the result of `--fix`.

#![cfg(unix)]

use crate::common::{Sandbox, read_files, run_with_input};

#[track_caller]
fn assert_patch_equals_fix(files: &[(&str, Vec<u8>)]) {
    let create_sandbox = || {
        let sandbox = Sandbox::from_files(&[]);
        files.iter().for_each(|(name, bytes)| sandbox.write(name, bytes));
        sandbox
    };
    let fixed = create_sandbox();
    fixed.run("--fix");
    let expected = read_files(&fixed.root);
    assert!(expected.iter().all(|(name, bytes)| !files.contains(&(name, bytes.clone()))), "a file has no fix");
    for (program, arguments) in [("git", &["apply"][..]), ("patch", &["--batch", "--fuzz=0", "-p1", "-i"])] {
        let sandbox = create_sandbox();
        sandbox.write("../fixes.patch", sandbox.build_ghlint_command("--diff").output().unwrap().stdout);
        run_with_input(sandbox.build_command(program).args(arguments).arg("../fixes.patch"), "").assert_output(0, &[]);
        assert_eq!(read_files(&sandbox.root), expected, "{program}");
    }
}

#[test]
fn a_patch_applies_in_every_encoding_and_line_ending() {
    let text = "print('é')\nprint(\"Ċ\")\nprint('b')\n";
    let with_bom = format!("\u{feff}{text}");
    assert_patch_equals_fix(&[
        ("bom.src", with_bom.clone().into()),
        ("bom-in-context.src", format!("\u{feff}print(1)\n{text}").into()),
        ("crlf.src", text.replace('\n', "\r\n").into()),
        ("cr.src", text.replace('\n', "\r").into()),
        ("mixed.src", format!("print(1)\r\nprint(2)\r{text}").into()),
        ("no-final-newline.src", text.trim_end().into()),
        ("utf-16be.src", with_bom.encode_utf16().flat_map(u16::to_be_bytes).collect()),
        ("utf-16le.src", with_bom.encode_utf16().flat_map(u16::to_le_bytes).collect()),
    ]);
}

#[test]
fn a_patch_applies_for_every_file_name() {
    let names = ["my tools/port scan.src", "größe.src", "a\tb.src", "say \"hi\".src", "a\\b.src", "two\nlines.src"];
    assert_patch_equals_fix(&names.map(|name| (name, b"print('a')\n".to_vec())));
}

#[test]
fn a_patch_omits_a_password_unless_it_needs_the_line() {
    let distant = "pwd = \"tr0ub4dor\"\nprint(pwd)\nprint('a')\nprint(1)\nprint(2)\n";
    let output = Sandbox::from_script(distant).run("--diff").assert_output(1, &["+print(\"a\")"]);
    assert!(!output.stdout.contains("tr0ub4dor") && !output.stderr.contains("password"), "{output:?}");
    let changed = "print(get_shell('root', 'tr0ub4dor'))\n";
    Sandbox::from_script(changed).run("--diff").assert_output(1, &["The patch of main.src contains a password"]);
    assert_patch_equals_fix(&[("distant.src", distant.into()), ("changed.src", changed.into())]);
}
