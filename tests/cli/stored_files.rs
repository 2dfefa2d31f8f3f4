//! Files that a released version wrote still open, and still match their findings.

use serde_json::Value;

use crate::common::{Sandbox, as_str, get_repository_root, read_files};

const DIAGNOSTIC_COUNT: usize = 9;

fn open_stored_project() -> Sandbox {
    let sandbox = Sandbox::from_fixture("stored/v1/project");
    sandbox.copy_fixture("stored/v1/user", "../.config/ghlint");
    sandbox
}

#[test]
fn the_project_configuration_keeps_its_effect() {
    let findings = open_stored_project().collect_diagnostics("");
    let lines: Vec<_> = findings
        .iter()
        .map(|finding| ["path", "severity", "rule"].map(|key| as_str(&finding[key])).join(" "))
        .collect();
    assert_eq!(
        lines,
        [
            "bin/tool.src error single-quotes",
            "lib/core.src note unused-parameter",
            "main.src error undefined-name",
            "tools/login.src error hardcoded-password",
            "tools/login.src warning get-shell-arguments",
            "tools/ports.src warning duplicate-key",
            "tools/ports.src warning one-line-if",
            "tools/ports.src note negative-index",
            "tools/ports.src note negative-index",
        ]
    );
}

#[test]
fn the_baseline_matches_every_diagnostic_and_no_new_one() {
    let sandbox = open_stored_project();
    assert_eq!(sandbox.list_diagnostics("--baseline baseline.json"), Vec::<String>::new());
    sandbox.write("main.src", format!("print(added)\n{}", sandbox.read("main.src")));
    assert_eq!(sandbox.list_diagnostics("--baseline baseline.json"), ["main.src:1 undefined-name"]);
}

#[test]
fn a_new_baseline_equals_the_stored_one() {
    let sandbox = open_stored_project();
    sandbox.run("--write-baseline new.json").assert_output(0, &[]);
    assert_eq!(sandbox.read("new.json"), sandbox.read("baseline.json"));
}

#[test]
fn a_scan_matches_each_bug_report_to_its_diagnostic() {
    let list_reports = |sandbox: &Sandbox| -> Vec<[Value; 3]> {
        let reports = sandbox.run("bugs list --all --json").assert_output(0, &[]).parse_json();
        reports
            .as_array()
            .unwrap()
            .iter()
            .map(|report| ["id", "rule", "status"].map(|key| report[key].clone()))
            .collect()
    };
    for command in ["bugs scan", "bugs scan --quick"] {
        let sandbox = open_stored_project();
        let stored_reports = list_reports(&sandbox);
        assert_eq!(stored_reports.iter().filter(|[.., status]| status == "OPEN").count(), DIAGNOSTIC_COUNT);
        sandbox.run(command).assert_output(0, &["0 new, 0 fixed, 0 reopened"]);
        assert_eq!(list_reports(&sandbox), stored_reports);
    }
}

#[test]
fn a_bug_report_follows_a_renamed_file() {
    let sandbox = open_stored_project();
    std::fs::rename(sandbox.root.join("main.src"), sandbox.root.join("renamed.src")).unwrap();
    sandbox.run("bugs scan").assert_output(0, &["0 new, 0 fixed"]);
    assert!(sandbox.read("logs/bugs/3.md").contains("\npath: renamed.src\n"));
}

#[test]
fn a_new_bug_report_has_the_stored_front_matter() {
    let read_front_matter = |sandbox: &Sandbox| -> Vec<String> {
        let report = sandbox.read("logs/bugs/3.md");
        let lines = report.lines().skip(1).take_while(|line| *line != "---");
        lines
            .filter(|line| !line.starts_with("first_seen: ") && !line.starts_with("message: "))
            .map(Into::into)
            .collect()
    };
    let sandbox = open_stored_project();
    let stored = read_front_matter(&sandbox);
    std::fs::remove_dir_all(sandbox.root.join("logs")).unwrap();
    sandbox.run("bugs scan").assert_output(0, &[]);
    assert_eq!(read_front_matter(&sandbox), stored);
}

#[cfg(unix)]
mod pipeline {
    use super::*;
    use crate::common::run_with_input;

    /// The command of the endpoint `script` in the stored user configuration.
    const MODEL_SCRIPT: &str = r#"cat >/dev/null
case $1 in
implement) printf 'SUMMARY: Correct the name.\n\nFILE: main.src\n<<<<<<< OLD\ntotl\n=======\ntotal\n>>>>>>> NEW\n' ;;
review) echo ACCEPTED ;;
*) echo 'The name is misspelled.' ;;
esac"#;

    fn run_shell(sandbox: &Sandbox, script: &str) -> String {
        let output = run_with_input(sandbox.build_command("sh").args(["-c", script]), "");
        output.assert_output(0, &[]).stdout.trim_end().to_owned()
    }

    fn open_stored_repository() -> Sandbox {
        let sandbox = open_stored_project();
        sandbox.write_executable("../bin/model", MODEL_SCRIPT);
        sandbox.write("../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
        run_shell(&sandbox, "git init -q && git add -A && git commit -qm start");
        sandbox
    }

    fn set_limit_to_two(sandbox: &Sandbox, key: &str) {
        let config = sandbox.read("../.config/ghlint/config.toml");
        let line = config.lines().find(|line| line.starts_with(key)).unwrap();
        sandbox.write("../.config/ghlint/config.toml", config.replace(line, &format!("{key} = 2")));
    }

    /// Stored replies are reused only while the prompt is unchanged, so the number of new calls is not asserted.
    #[test]
    fn an_interrupted_run_completes_and_keeps_its_artifacts() {
        let sandbox = open_stored_repository();
        let read_state = || serde_json::from_str::<Value>(&sandbox.read("logs/issues/3/state.json")).unwrap();
        let stored_calls = read_state()["calls"].as_array().unwrap().clone();
        sandbox.run("agent fix --bug 3").assert_output(0, &[]);
        assert!(run_shell(&sandbox, "git log -1 --format=%s").starts_with("fix(toolkit): "));
        assert!(sandbox.read("logs/bugs/3.md").contains("\nstatus: FIXED\n"));
        assert_eq!(read_state()["is_finished"], true);
        assert!(read_state()["calls"].as_array().unwrap().starts_with(&stored_calls));
        for (name, _) in read_files(&get_repository_root().join("fixtures/stored/v1/project/logs/issues")) {
            assert!(sandbox.has_file(&format!("logs/issues/{name}")), "{name} was deleted");
        }
    }

    #[test]
    fn the_calls_of_an_interrupted_run_count_against_the_limit_per_bug() {
        let sandbox = open_stored_repository();
        set_limit_to_two(&sandbox, "calls-per-bug");
        let output = sandbox.run("agent fix --bug 3");
        assert!((output.stdout + &output.stderr).contains("calls-per-bug = 2"));
        assert!(!sandbox.has_file("../.local/state/ghlint/spending"), "a model was called");
    }

    #[test]
    fn the_ledger_counts_against_the_limit_per_day() {
        let sandbox = open_stored_repository();
        let ledger = sandbox.read("../.config/ghlint/ledger.jsonl");
        let ledger_path = format!("../.local/state/ghlint/spending/{}.jsonl", run_shell(&sandbox, "date +%F"));
        sandbox.write(&ledger_path, &ledger);
        set_limit_to_two(&sandbox, "calls-per-day");
        sandbox.run("agent fix --bug 3").assert_output(1, &["calls-per-day = 2", "2529"]);
        assert_eq!(sandbox.read(&ledger_path), ledger, "a model was called");
    }
}
