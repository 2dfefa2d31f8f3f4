use std::fs;

use crate::common::{Sandbox, run_with_input};

#[track_caller]
fn assert_fixes(flags: &str, before: &str, after: &str) {
    for line_ending in ["\n", "\r\n"] {
        let sandbox = Sandbox::from_script(&before.replace('\n', line_ending));
        sandbox.run(&format!("--fix {flags}"));
        assert_eq!(sandbox.read("main.src"), after.replace('\n', line_ending));
    }
}

#[test]
fn syntax_of_other_languages_is_fixed() {
    assert_fixes("", "n = 0\nif !n && n != 2 then n += 1\n", "n = 0\nif not n and n != 2 then n = n + 1\n");
    assert_fixes("", "# hello\nprint('hi')\nprint(True)\n", "// hello\nprint(\"hi\")\nprint(true)\n");
    assert_fixes("", "print(\" a \".strip.length)\n", "print(\" a \".trim.len)\n");
    assert_fixes("", "print(“hi”)\n", "print(\"hi\")\n");
    assert_fixes(
        "",
        "function show(a)\n\tprint a\nend function\nshow 1\n",
        "show = function(a)\n\tprint a\nend function\nshow 1\n",
    );
}

#[test]
fn fixing_lua_and_python_syntax_deletes_no_code() {
    assert_fixes("", "-- print it\nprint(1)\n", "// print it\nprint(1)\n");
    assert_fixes(
        "",
        "for x in params\n\tif x then print(1) end\n\tprint(2)\nend for\n",
        "for x in params\n\tif x then\n\t\tprint(1)\n\tend if\n\tprint(2)\nend for\n",
    );
    assert_fixes(
        "--unsafe-fixes",
        "def a():\n    return 1\n\ndef b():\n    return 2\n\nprint(a() + b())\n",
        "a = function()\n    return 1\nend function\n\nb = function()\n    return 2\nend function\n\nprint(a() + b())\n",
    );
    assert_fixes("--unsafe-fixes", "console.log({name: 1})\n", "print({\"name\": 1})\n");
}

#[test]
fn no_safe_fix_separates_a_suppression_from_its_code() {
    let suppressed = "if pasted then print 1 // ghlint: ignore undefined-name\n";
    assert_fixes("--preset strict", suppressed, suppressed);
}

#[test]
fn a_one_line_if_with_several_statements_and_end_if_is_one_error() {
    let broken = "f = function(a)\n\tif a then print(1); return a end if\nend function\nf 1\n";
    assert_eq!(Sandbox::from_script(broken).collect_diagnostics("--select syntax").len(), 1);
    assert_fixes("", broken, "f = function(a)\n\tif a then\n\t\tprint(1)\n\t\treturn a\n\tend if\nend function\nf 1\n");
}

#[test]
fn a_one_line_if_becomes_a_block_with_the_file_indentation() {
    let strict = "--preset strict";
    assert_fixes(
        strict,
        "for a in params\n  if a then print 1 else print 2 // why\nend for\n",
        "for a in params\n  if a then\n    print 1\n  else\n    print 2 // why\n  end if\nend for\n",
    );
    assert_fixes("", "if params then exit end if\n", "if params then\n\texit\nend if\n");
}

#[test]
fn an_inserted_concatenation_is_parenthesized_where_required() {
    assert_fixes(
        "--preset strict",
        "print\"\\n\"\nprint(\"a\\nb\")\nprint(\"a\\nb\".len)\n",
        "print char(10)\nprint(\"a\" + char(10) + \"b\")\nprint(\"a\\nb\".len)\n",
    );
    assert_fixes("--preset strict --unsafe-fixes", "print(\"a\\nb\".len)\n", "print((\"a\" + char(10) + \"b\").len)\n");
    let shadowed = "char = 1\nprint(params.join(\"char(10)\") + char)\n";
    assert_fixes("--unsafe-fixes", shadowed, shadowed);
}

#[test]
fn a_negative_index_is_fixed_safely_only_for_the_last_element_of_a_known_sequence() {
    assert_fixes(
        "--preset strict",
        "s = home_dir\nprint s[-1] + s[-3:] + get_custom_object.x[-1]\n",
        "s = home_dir\nprint s[s.len - 1] + s[-3:] + get_custom_object.x[-1]\n",
    );
}

#[test]
fn unsafe_fixes_need_a_flag() {
    let before = "total = 1\nprint(totl)\n";
    assert_fixes("", before, before);
    assert_fixes("--unsafe-fixes", before, "total = 1\nprint(total)\n");
}

#[test]
fn min_severity_limits_the_fixes() {
    let before = "unused = 1\nprint('a')\n";
    assert_fixes("--unsafe-fixes --min-severity warning", before, "unused = 1\nprint(\"a\")\n");
    assert_fixes("--unsafe-fixes", before, "print(\"a\")\n");
}

#[test]
fn the_diff_flag_modifies_no_file() {
    let sandbox = Sandbox::from_script("print('a')\n");
    sandbox.run("--diff").assert_output(1, &["--- a/main.src", "+print(\"a\")"]);
    assert_eq!(sandbox.read("main.src"), "print('a')\n");
}

#[test]
fn standard_input_is_fixed_as_a_filter() {
    assert_eq!(
        run_with_input(&mut Sandbox::from_files(&[]).build_ghlint_command("--fix -"), "print('a')\n")
            .assert_output(0, &[])
            .stdout,
        "print(\"a\")\n"
    );
}

#[test]
fn encodings_are_kept_and_invalid_text_is_never_rewritten() {
    let encode_utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sandbox = Sandbox::from_files(&[("bom.src", "\u{feff}print('é')")]);
    sandbox.write("wide.src", encode_utf16("print('é')"));
    sandbox.write("latin.src", b"print('\xe9')");
    sandbox.run("--fix").assert_output(1, &["invalid-encoding"]);
    assert_eq!(sandbox.read("bom.src"), "\u{feff}print(\"é\")");
    assert_eq!(fs::read(sandbox.root.join("wide.src")).unwrap(), encode_utf16("print(\"é\")"));
    assert_eq!(fs::read(sandbox.root.join("latin.src")).unwrap(), b"print('\xe9')");
}

#[test]
fn build_artifacts_are_reported_but_fixed_only_when_named() {
    let sandbox = Sandbox::from_files(&[("bin/old.src", "print('a')\n")]);
    sandbox.run("--fix").assert_output(1, &["single-quotes", "Left 1 file unfixed"]);
    sandbox.run("--fix bin/old.src").assert_output(0, &["Fixed 1"]);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_are_preserved_and_a_read_only_file_is_an_error() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let sandbox =
        Sandbox::from_files(&[("real.txt", "print('a')"), ("locked.src", "print('a')"), ("tool.src", "print('a')")]);
    let get_path = |name| sandbox.root.join(name);
    symlink("real.txt", get_path("link.src")).unwrap();
    fs::hard_link(get_path("tool.src"), get_path("hard-link.txt")).unwrap();
    fs::set_permissions(get_path("tool.src"), PermissionsExt::from_mode(0o750)).unwrap();
    fs::set_permissions(get_path("locked.src"), PermissionsExt::from_mode(0o444)).unwrap();
    sandbox.run("--fix").assert_output(2, &["locked.src", "read-only"]);
    assert!(get_path("link.src").is_symlink());
    assert_eq!(get_path("tool.src").metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(
        ["real.txt", "hard-link.txt", "locked.src"].map(|name| sandbox.read(name)),
        ["print(\"a\")", "print(\"a\")", "print('a')"]
    );
}

#[cfg(unix)]
#[test]
fn a_write_that_exceeds_the_file_size_limit_loses_no_data() {
    let text = "print('a')\n".repeat(2000);
    let sandbox = Sandbox::from_script(&text);
    let script = "trap '' XFSZ; ulimit -f 4; exec \"$0\" --fix --statistics";
    run_with_input(sandbox.build_command("sh").args(["-c", script, crate::common::GHLINT]), "")
        .assert_output(2, &["cannot write main.src"]);
    assert_eq!(crate::common::read_files(&sandbox.root), [("main.src".to_owned(), text.into_bytes())]);
}

#[test]
fn a_file_that_was_modified_concurrently_is_not_overwritten() {
    let sandbox = Sandbox::from_script("print('a')");
    let mut workspace =
        ghlint_workspace::Workspace::open(ghlint_workspace::ProjectRoot::from_root(&sandbox.root), Default::default());
    let fixed = workspace.fix(&workspace.list_checked_files(), false);
    sandbox.write("main.src", "print('b')");
    assert!(fixed.changes[0].write().unwrap_err().to_string().contains("changed while"));
    assert_eq!(sandbox.read("main.src"), "print('b')");
}
