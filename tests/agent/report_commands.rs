//! `bugs new`, `bugs close` and the filters of `bugs list`.

use crate::common::{Sandbox, read_files, run_with_input};
use crate::fixture::{PipelineFixture, SCRIPT, create_edit_reply};

fn list_ids(sandbox: &Sandbox, flags: &str) -> Vec<u64> {
    let reports = sandbox.run(&format!("bugs list --json {flags}")).assert_output(0, &[]).parse_json();
    reports.as_array().unwrap().iter().map(|report| report["id"].as_u64().unwrap()).collect()
}

#[test]
fn new_report_survives_scan_and_is_fixed_by_pipeline() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_script("print(\"helo\")\n"));
    let title = "Greeting: <b>wrong</b> # 1";
    let mut command = fixture.build_ghlint_command("bugs new --priority p0 --path main.src --line 1 --body -");
    run_with_input(
        command.args([title, "--criterion", "It prints hello"]),
        "Status: FIXED\r\nA letter is missing.\r\n",
    )
    .assert_output(0, &["Created report 1: logs/bugs/1.md"]);
    fixture.run("bugs scan");
    fixture.run("bugs list").assert_output(0, &[&format!("1  P0  OPEN       main.src:1  {title}")]);

    fixture.server.set_replies("implement", [create_edit_reply("helo", "hello")]);
    fixture.fix_first_bug().assert_output(0, &["is fixed"]);
    let prompts = fixture.server.get_prompts("").concat();
    assert!(prompts.contains("A letter is missing.") && prompts.contains("- [ ] It prints hello"));
}

#[test]
fn new_rejects_invalid_title_and_location() {
    let sandbox = Sandbox::from_files(&[("main.src", "print(1)\n"), ("../outside.src", "")]);
    sandbox.run("bugs new Title --path absent.src").assert_output(2, &["absent.src does not exist"]);
    sandbox.run("bugs new Title --path ../outside.src").assert_output(2, &["not a path inside the project"]);
    sandbox.run("bugs new Title --path main.src --line 2").assert_output(2, &["no line 2 in main.src"]);
    run_with_input(sandbox.build_ghlint_command("bugs new").arg(" "), "").assert_output(2, &["the title is empty"]);
    assert!(!sandbox.has_file("logs/bugs"));
}

#[test]
fn closed_report_stays_closed_unless_fixed_finding_remains() {
    let sandbox = Sandbox::from_files(&[("a.src", SCRIPT), ("b.src", SCRIPT)]);
    sandbox.run("bugs scan");
    sandbox.write("logs/bugs/3.md", b"# Caf\xe9\r\n\r\nText");
    let before = read_files(&sandbox.root.join("logs/bugs"));
    sandbox.run("bugs close 1 9").assert_output(2, &["no report 9"]);
    assert!(read_files(&sandbox.root.join("logs/bugs")) == before);

    sandbox.run("bugs close 1 3 --reason intended").assert_output(0, &["Report 1 is now WONTFIX"]);
    sandbox.run("bugs close 1 --reason intended").assert_output(0, &["already WONTFIX"]);
    sandbox.run("bugs close 2 --fixed").assert_output(0, &["now FIXED. The next scan reopens it"]);
    sandbox.run("bugs scan").assert_output(0, &["0 new, 0 fixed, 1 reopened"]);
    assert_eq!(list_ids(&sandbox, "--status wontfix"), [1, 3]);
    assert_eq!(sandbox.read("logs/bugs/1.md").matches("## Notes\n\nClosed as WONTFIX on ").count(), 1);
    let bytes = std::fs::read(sandbox.root.join("logs/bugs/3.md")).unwrap();
    assert!(bytes.contains(&0xe9) && bytes.ends_with(b": intended\r\n"));
    assert!(String::from_utf8_lossy(&bytes).contains("Text\r\n\r\nClosed"));
}

#[test]
fn list_filters_combine() {
    let sandbox = Sandbox::from_files(&[
        ("lib/a.src", "print('a')\n"),
        ("lib/b.src", SCRIPT),
        ("library.src", SCRIPT),
        ("ghlint.toml", ""),
    ]);
    sandbox.run("bugs scan");
    sandbox.run("bugs new Colors --priority P2");
    let cases: [(&str, &[u64]); 9] = [
        ("--priority p1,p2", &[4]),
        ("--rule undefined-name", &[2, 3]),
        ("--rule correctness", &[2, 3]),
        ("--path lib/", &[1, 2]),
        ("--path ./lib/a.src --path library.src", &[1, 3]),
        ("--mechanical", &[1]),
        ("--no-mechanical --path lib", &[2]),
        ("--search COLORS", &[4]),
        ("--all --rule single-quotes --priority P2", &[]),
    ];
    for (flags, expected) in cases {
        assert_eq!(list_ids(&sandbox, flags), expected, "{flags}");
    }
    let in_subdirectory = run_with_input(
        sandbox.build_ghlint_command("bugs list --path b.src").current_dir(sandbox.root.join("lib")),
        "",
    );
    assert_eq!(in_subdirectory.stdout.lines().count(), 1);
    sandbox.run("bugs list --rule absent").assert_output(2, &["no rule or category"]);
}
