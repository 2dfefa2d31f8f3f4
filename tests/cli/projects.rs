use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Sandbox, as_str, read_files, run_with_input};

const LIBRARY: &str = "greet = function(who)\n\tprint(prefix + who)\nend function\n";
const COMPOUND_ASSIGNMENT: &str = "n = 1\nn += 1\nprint(n)\n";
const UNDEFINED_READ: &str = "print(missing)\n";

/// Each finding as `path:line severity rule`.
fn list_severities(sandbox: &Sandbox) -> Vec<String> {
    let format_diagnostic = |finding: &serde_json::Value| {
        let [path, severity, rule] = ["path", "severity", "rule"].map(|key| as_str(&finding[key]));
        format!("{path}:{} {severity} {rule}", finding["line"])
    };
    sandbox.collect_diagnostics("").iter().map(format_diagnostic).collect()
}

#[track_caller]
fn assert_diagnostics(files: &[(&str, &str)], expected: &[&str]) {
    assert_eq!(list_severities(&Sandbox::from_files(files)), expected);
}

#[test]
fn a_named_file_has_the_same_diagnostics_as_in_a_check_of_its_project() {
    for fixture in ["demo", "siblings"] {
        let sandbox = Sandbox::from_fixture(fixture);
        let sources = read_files(&sandbox.root).into_iter().filter(|(name, _)| name.ends_with(".src"));
        assert_eq!(
            sources.flat_map(|(name, _)| sandbox.collect_diagnostics(&name)).collect::<Vec<_>>(),
            sandbox.collect_diagnostics("")
        );
    }
}

#[test]
fn names_resolve_through_imports_in_both_directions() {
    for import in [
        "import_code(\"/home/me/lib/core.src\")",
        "import_code(\"/lib/core\")",
        "import_code(\"lib/core.src\")",
        "#include \"lib/core\"",
    ] {
        let sandbox = Sandbox::from_files(&[
            ("main.src", &format!("{import}\nprefix = \"> \"\ngreet(1, 2)\n")),
            ("lib/core.src", LIBRARY),
        ]);
        assert_eq!(sandbox.list_diagnostics(""), ["main.src:3 too-many-arguments"], "{import}");
    }
}

#[test]
fn a_module_import_resolves_to_its_exports() {
    let module = "Api = {}\nApi.ping = function\n\treturn 1\nend function\nmodule.exports = Api\n";
    let sandbox =
        Sandbox::from_files(&[("main.src", "#import Net from \"net\"\nprint(Net.ping(1))\n"), ("net.src", module)]);
    assert_eq!(sandbox.list_diagnostics(""), ["main.src:2 too-many-arguments"]);
    sandbox.run("").assert_output(1, &["Target: greybel, because main.src uses `#import`"]);
}

#[test]
fn a_missing_import_makes_undefined_names_notes_until_it_is_mapped() {
    let main = "import_code(\"/opt/x.src\")\nprefix = 1\ngreet(1)\nwave(1)\n";
    let sandbox = Sandbox::from_files(&[("main.src", main), ("lib/core.src", LIBRARY)]);
    assert_eq!(
        list_severities(&sandbox),
        [
            "lib/core.src:2 note undefined-name",
            "main.src:1 warning missing-import",
            "main.src:3 note undefined-name",
            "main.src:4 note undefined-name"
        ]
    );
    sandbox.write("ghlint.toml", "[import-paths]\n\"/opt/x.src\" = \"lib/core.src\"\n");
    assert_eq!(list_severities(&sandbox), ["main.src:4 error undefined-name"]);
}

#[test]
fn standard_input_is_checked_as_a_file_of_the_project() {
    let sandbox = Sandbox::from_files(&[("lib.src", LIBRARY), (".gitignore", "skipped.src"), ("skipped.src", "'")]);
    run_with_input(
        &mut sandbox.build_ghlint_command("- --stdin-filename new.src"),
        "import_code(\"/lib.src\")\ngreet(1, 2)",
    )
    .assert_output(1, &["new.src:2", "too-many-arguments"]);
    assert_eq!(sandbox.run("--format json").parse_json()["files"], 1);
}

#[test]
fn watch_checks_again_after_a_change() {
    let sandbox = Sandbox::from_script("print(first)\n");
    let mut child = sandbox
        .build_ghlint_command("--watch --format concise")
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("`first`"));
    sandbox.write("more/new.src", "print(second)\n");
    assert!(lines.any(|line| line.contains("`second`")));
    child.kill().and(child.wait()).unwrap();
}

#[test]
fn undefined_names_are_errors_however_many_there_are() {
    let script: String = (0..30).map(|index| format!("print(quux{index})\n")).collect();
    let diagnostics = list_severities(&Sandbox::from_script(&script));
    assert_eq!(diagnostics.iter().filter(|finding| finding.ends_with("error undefined-name")).count(), 30);
}

#[test]
fn a_computed_global_affects_only_the_names_that_it_can_define() {
    assert_diagnostics(
        &[("main.src", "globals[\"slot\" + params.len] = 1\nprint(helper)\nprint(slot2)\n")],
        &["main.src:2 error undefined-name", "main.src:3 note undefined-name"],
    );
    assert_diagnostics(
        &[("main.src", "globals[user_input] = 1\nprint(helper)\n")],
        &["main.src:2 note undefined-name"],
    );
}

#[test]
fn a_separate_script_hides_no_name_and_no_member() {
    assert_diagnostics(
        &[("a.src", "target = \"x\"\nprint(target)\n"), ("b.src", "print(target)\n")],
        &["b.src:1 warning undefined-name"],
    );
    let usage = "usage = function\n\texit(\"usage\")\nend function\nif not params then usage\n";
    assert_diagnostics(
        &[("a.src", usage), ("b.src", "if not params then usage\n")],
        &["b.src:1 warning undefined-name"],
    );
    assert_diagnostics(
        &[("a.src", "Dog = {\"bark\": 1}\nprint(Dog.meow)\n"), ("b.src", "cat = {\"meow\": 1}\nprint(cat.meow)\n")],
        &["a.src:2 warning unknown-member"],
    );
}

#[test]
fn a_forgotten_import_is_a_warning() {
    let main = "import_code(\"/home/me/a.src\")\nprint(Alpha.n)\nprint(Beta.n)\n";
    assert_diagnostics(
        &[("a.src", "Alpha = {\"n\": 1}\n"), ("b.src", "Beta = {\"n\": 2}\n"), ("main.src", main)],
        &["main.src:3 warning undefined-name"],
    );
}

#[test]
fn pasted_fragments_get_only_notes() {
    assert_diagnostics(
        &[("core.src", LIBRARY), ("main.src", "prefix = params.join\ngreet(prefix)\n")],
        &["core.src:2 note undefined-name", "main.src:2 note undefined-name"],
    );
    assert_diagnostics(
        &[("a.src", "Dog = {\"bark\": 1}\nprint(Dog.meow)\n"), ("b.src", "Dog.meow = 1\nprint(1)\n")],
        &["b.src:1 note undefined-name"],
    );
}

#[test]
fn an_incomplete_importer_hides_nothing_from_a_complete_one() {
    assert_diagnostics(
        &[
            ("lib.src", "f = function\n\treturn helper(3)\nend function\n"),
            ("main.src", "import_code(\"/h/lib.src\")\nprint(f)\n"),
            ("other.src", "import_code(\"/h/lib.src\")\nimport_code(\"/h/built\")\nprint(f)\n"),
        ],
        &["lib.src:2 warning undefined-name", "other.src:2 note missing-import"],
    );
}

#[test]
fn the_limit_on_suggestions_drops_no_diagnostic() {
    let undefined_reads: String = (0..450).map(|index| format!("print(quux{index})\n")).collect();
    let member_reads: String = (0..450).map(|index| format!("print(config.field{index})\n")).collect();
    let sandbox = Sandbox::from_script(&format!("config = {{\"timeout\": 1}}\n{undefined_reads}{member_reads}"));
    assert_eq!(sandbox.list_diagnostics("--select undefined-name,unknown-member").len(), 900);
}

#[test]
fn an_import_that_matches_only_loosely_is_a_note() {
    let main = "import_code(\"/home/me/lbi/util.gs\")\nprint(f)\n";
    assert_diagnostics(&[("lib/Util.src", "f = 1\n"), ("main.src", main)], &["main.src:1 note missing-import"]);
}

#[test]
fn each_of_many_libraries_with_one_name_resolves_beside_its_importer() {
    let sandbox = Sandbox::from_files(&[]);
    for index in 0..2000 {
        sandbox.write(&format!("tool{index}/lib.src"), format!("value{index} = 1\n"));
        sandbox.write(
            &format!("tool{index}/main.src"),
            format!("import_code(\"/home/me/lib.src\")\nprint(value{index})\n"),
        );
    }
    sandbox.write("main.src", "import_code(\"/home/me/lib.src\")\n");
    assert_eq!(list_severities(&sandbox), ["main.src:1 note missing-import"]);
}

#[test]
fn each_program_has_its_own_target() {
    let sandbox = Sandbox::from_files(&[
        ("bundle/main.src", "#include \"count\"\n"),
        ("bundle/count.src", COMPOUND_ASSIGNMENT),
        ("other.src", "print(1)\n"),
        ("tool.src", COMPOUND_ASSIGNMENT),
    ]);
    assert_eq!(sandbox.list_diagnostics(""), ["tool.src:2 compound-assignment"]);
    sandbox
        .run("")
        .assert_output(1, &["Target: game, because", "greybel for 2 files, because bundle/main.src uses `#include`"]);
    sandbox.run("bundle").assert_output(0, &["Target: greybel, because bundle/main.src uses `#include`"]);
    assert_eq!(sandbox.run("--format json").parse_json()["projects"][0]["overrides"][0]["path"], "bundle/count.src");

    sandbox.run("--fix").assert_output(0, &["Fixed 1 finding"]);
    assert_eq!(sandbox.read("bundle/count.src"), COMPOUND_ASSIGNMENT);
}

#[test]
fn a_program_with_no_evidence_follows_the_majority_or_the_bundler_configuration() {
    let tool = ("tool.src", COMPOUND_ASSIGNMENT);
    assert_diagnostics(&[("a.src", "#include \"b\"\n"), ("b.src", "print(1)\n"), tool], &[]);
    assert_diagnostics(&[("greybel.json", "{}"), tool], &[]);
}

#[test]
fn backups_and_excluded_files_do_not_choose_the_target() {
    let (tool, expected) = (("tool.src", COMPOUND_ASSIGNMENT), ["tool.src:2 error compound-assignment"]);
    assert_diagnostics(
        &[tool, ("backups/old.src", "#include \"lib\"\n"), ("backups/lib.src", "print(1)\n")],
        &expected,
    );
    assert_diagnostics(&[tool, ("backups/old.src", "#include \"../tool\"\n")], &expected);
    let sandbox =
        Sandbox::from_files(&[tool, ("ghlint.toml", "exclude = [\"old\"]"), ("old/a.src", "#include \"../tool\"\n")]);
    assert_eq!(sandbox.list_diagnostics("tool.src old/a.src"), ["tool.src:2 compound-assignment"]);
}

#[test]
fn one_relative_import_among_in_game_paths_is_a_diagnostic() {
    let imports = "import_code(\"/home/me/a.src\")\nimport_code(\"/home/me/b.src\")\nimport_code(\"c.src\")\n";
    let main = format!("{imports}{COMPOUND_ASSIGNMENT}");
    let sandbox = Sandbox::from_files(&[
        ("a.src", "print(1)"),
        ("b.src", "print(1)"),
        ("c.src", "print(1)"),
        ("main.src", &main),
    ]);
    assert_eq!(sandbox.list_diagnostics(""), ["main.src:3 relative-import", "main.src:5 compound-assignment"]);
    sandbox.run("").assert_output(1, &["Target: game, because main.src imports by in-game paths"]);
}

#[test]
fn import_options_and_nested_rooted_imports_mean_greybel() {
    let main = format!("import_code(\"/bin/parts.src\") // no-emit\n{COMPOUND_ASSIGNMENT}");
    assert_diagnostics(&[("main.src", &main), ("parts.src", "print(1)\n")], &[]);
    assert_diagnostics(
        &[
            ("src/app.src", "import_code(\"/src/greet.src\")\n"),
            ("src/greet.src", "import_code(\"/src/count.src\")\n"),
            ("src/count.src", COMPOUND_ASSIGNMENT),
        ],
        &[],
    );
}

#[test]
fn tracked_files_are_checked_even_if_gitignore_matches_them() {
    for init_arguments in [&["init"][..], &["init", "--object-format=sha256"], &["init", "--separate-git-dir=../store"]]
    {
        let sandbox =
            Sandbox::from_files(&[(".gitignore", "generated/\n"), ("ghlint.toml", "exclude = [\"old.src\"]")]);
        for name in ["tracked", "untracked", "old", "deleted"] {
            sandbox.write(&format!("generated/{name}.src"), UNDEFINED_READ);
        }
        let add_arguments = ["add", "-f", "generated/tracked.src", "generated/old.src", "generated/deleted.src"];
        for arguments in [init_arguments, &add_arguments] {
            run_with_input(sandbox.build_command("git").args(arguments), "").assert_output(0, &[]);
        }
        std::fs::remove_file(sandbox.root.join("generated/deleted.src")).unwrap();
        let output = run_with_input(sandbox.build_ghlint_command("--format concise").env("PATH", ""), "");
        output.assert_output(1, &["generated/tracked.src:1", "Checked 1 file"]);
    }
}

#[test]
fn a_damaged_git_index_is_ignored() {
    let files = [(".git/index", "DIRC\0\0\0\u{2}damaged"), ("main.src", UNDEFINED_READ)];
    assert_diagnostics(&files, &["main.src:1 error undefined-name"]);
}

#[test]
fn configured_sources_are_checked_even_if_gitignore_matches_them() {
    assert_diagnostics(
        &[
            (".gitignore", "bin/\nscratch/\n"),
            ("ghlint.toml", "sources = [\"bin/\"]"),
            ("bin/tool.src", UNDEFINED_READ),
            ("scratch/draft.src", UNDEFINED_READ),
        ],
        &["bin/tool.src:1 error undefined-name"],
    );
}

#[cfg(unix)]
#[test]
fn a_linked_directory_is_reported_and_is_checked_when_named() {
    let sandbox = Sandbox::from_files(&[("lib/core.src", "print(1)\n"), ("../shared/tool.src", UNDEFINED_READ)]);
    for (destination, link) in [("../shared", "outside"), ("lib", "alias"), (".", "cycle")] {
        std::os::unix::fs::symlink(destination, sandbox.root.join(link)).unwrap();
    }
    let output = sandbox.run("").assert_output(0, &["Did not follow the linked directory outside", "Checked 1 file"]);
    assert_eq!(output.stderr.matches("Did not follow").count(), 1);
    let output = sandbox.run(". outside").assert_output(1, &["outside/tool.src:1"]);
    assert!(!output.stderr.contains("Did not follow"));
}

/// The symbolic link makes both spellings name one file, as a case-insensitive file system does.
#[cfg(target_os = "linux")]
#[test]
fn an_import_in_another_letter_case_loads_the_file_once() {
    let importer = "import_code(\"LIB/core.src\")\nprefix = 1\nshow\n";
    let library = "show = function\n\tprint(prefix)\nend function\n";
    let sandbox = Sandbox::from_files(&[("main.src", importer), ("lib/core.src", library)]);
    std::os::unix::fs::symlink("lib", sandbox.root.join("LIB")).unwrap();
    assert_eq!(sandbox.list_diagnostics("--select undefined-name"), [""; 0]);
}
