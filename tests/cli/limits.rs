//! Extreme inputs. These tests check the results; the benchmark measures the time.

use crate::common::{Sandbox, as_str};

#[test]
fn long_chains_and_long_lines_are_analyzed() {
    for suffix in [" + \"a\"", " or params", ".len.abs", " - 1"] {
        let sandbox =
            Sandbox::from_script(&format!("x = get_custom_object.x{}\nprint(x)\nprint(oops)\n", suffix.repeat(15_000)));
        assert!(sandbox.list_diagnostics("").contains(&"main.src:3 undefined-name".to_owned()), "{suffix}");
    }
}

#[test]
fn nesting_is_analyzed_up_to_the_limit_and_reported_beyond_it() {
    for (open, close) in
        [("if params then\n", "end if\n"), ("for a in params\n", "end for\n"), ("_f = function\n", "end function\n")]
    {
        let check_nested = |depth: usize| {
            Sandbox::from_script(&format!("{}print(oops)\n{}", open.repeat(depth), close.repeat(depth)))
                .list_diagnostics("")
        };
        assert_eq!(check_nested(190), ["main.src:191 undefined-name"]);
        assert_eq!(check_nested(5000), ["main.src:201 nesting-too-deep"]);
    }
    for open in ["(", "[", "{1:", "-(", "f(", "not ("] {
        assert_eq!(
            Sandbox::from_script(&format!("x = {}", open.repeat(50_000))).list_diagnostics("--select syntax").len(),
            1,
            "{open}"
        );
    }
}

#[test]
fn an_import_cycle_is_reported_in_each_file() {
    let files: Vec<_> = (0..50)
        .map(|index| (format!("f{index}.src"), format!("#include \"f{}\"\nv{index} = 1\n", (index + 1) % 50)))
        .collect();
    let sandbox = Sandbox::from_files(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    assert_eq!(sandbox.list_diagnostics("").iter().filter(|finding| finding.ends_with("import-cycle")).count(), 50);
}

#[test]
fn a_huge_component_is_inferred_in_batches_and_its_library_says_so() {
    let library = "get_home = function\n\treturn get_shell.host_computer\nend function\n\
        greet = function\n\tprint(tool_name.upper + settings.suffix)\nend function\nsettings = {}\n";
    let sandbox = Sandbox::from_files(&[
        ("ghlint.toml", "select = [\"unknown-member\", \"undefined-name\", \"inference-limit\"]\n"),
        ("lib.src", library),
    ]);
    let padding = format!("// {}\n", "x".repeat(100_000));
    for index in 10..100 {
        let code = if index == 99 { "tool_name = \"last\"\nsettings.suffix = \"!\"\ngreet\n" } else { "" };
        let invalid_line = if index % 40 == 10 { "print(get_home.launch)\n" } else { "" };
        sandbox.write(&format!("tool{index}.src"), format!("import_code(\"/lib.src\")\n{invalid_line}{code}{padding}"));
    }
    let diagnostics = sandbox.collect_diagnostics("");
    let found: Vec<_> = diagnostics.iter().map(|found| (as_str(&found["path"]), as_str(&found["rule"]))).collect();
    let expected = ["tool10.src", "tool50.src", "tool90.src"].map(|path| (path, "unknown-member"));
    assert_eq!(found, [&[("lib.src", "inference-limit")], &expected[..]].concat());
}
