//! `bugs scan` and the format of reports.

use crate::common::{Sandbox, read_files};
use crate::fixture::{PipelineFixture, SCRIPT};

#[test]
fn report_id_is_stable_across_moves_fixes_and_regressions() {
    let fixture = PipelineFixture::new();
    fixture.run("bugs scan").assert_output(0, &["1 new", "1 P0"]);
    fixture
        .run("bugs show 1")
        .assert_output(0, &["rule: undefined-name", "line: 5", "mechanical: false", "## Acceptance criteria"]);
    fixture.write("main.src", format!("\n\n{}", SCRIPT.replace("+ total", "* total")));
    fixture.run("bugs scan").assert_output(0, &["0 new, 0 fixed"]);
    fixture.run_shell("git mv main.src moved.src");
    fixture.run("bugs scan --quick").assert_output(0, &["0 new, 0 fixed"]);
    fixture.run("bugs list").assert_output(0, &["1  P0  OPEN       moved.src:7"]);
    let broken = fixture.read("moved.src");
    fixture.write("moved.src", broken.replace("amount", "total"));
    fixture.run("bugs scan").assert_output(0, &["1 fixed"]);
    fixture.write("moved.src", &broken);
    fixture.run("bugs scan").assert_output(0, &["0 new, 0 fixed, 1 reopened"]);
    fixture.write("moved.src", format!("{} // ghlint: ignore undefined-name", broken.trim_end()));
    fixture.run("bugs scan");
    assert_eq!((fixture.get_status(1).as_str(), fixture.server.lock_state().requests), ("WONTFIX", 0));
}

#[test]
fn unchecked_report_is_not_marked_fixed() {
    let fixture = PipelineFixture::new();
    fixture.run("bugs scan");
    fixture.run("bugs scan --ignore undefined-name").assert_output(0, &["0 fixed"]);
    fixture.write("main.src", SCRIPT.replace("amount + total)", "amount + ? total"));
    fixture.run("bugs scan").assert_output(0, &["0 fixed"]);
    fixture.write("ghlint.toml", "exclude = [\"main.src\"]");
    fixture.run("bugs scan").assert_output(0, &["0 fixed"]);
}

#[test]
fn preserves_user_edits_and_never_reuses_ids() {
    let old = "# The scan hangs\r\n\r\n**Priority:** P0\r\n**Status:** OPEN\r\n";
    let sandbox =
        Sandbox::from_files(&[("main.src", SCRIPT), ("bin/main.src", SCRIPT), ("logs/bugs/BUG-007-hang.md", old)]);
    sandbox.run("bugs scan").assert_output(0, &["1 new"]);
    sandbox.write(
        "logs/bugs/8.md",
        sandbox.read("logs/bugs/8.md").replace("- [ ]", "- [x]").replace("P0", "P2\nowner: me") + "My note.\n",
    );
    sandbox.write("main.src", format!("\n{SCRIPT}"));
    sandbox.run("bugs scan");
    sandbox.run("bugs show 8").assert_output(0, &["line: 6", "- [x]", "priority: P2\nowner: me", "My note."]);
    sandbox.run("bugs list").assert_output(0, &["7  P0  OPEN       The scan hangs"]);
    assert_eq!(sandbox.read("logs/bugs/BUG-007-hang.md"), old);
    std::fs::remove_file(sandbox.root.join("logs/bugs/8.md")).unwrap();
    sandbox.run("bugs scan --quick");
    assert_eq!(sandbox.run("bugs list --json").parse_json()[1]["id"], 9);
    sandbox.write("logs/bugs/10.md", "---\nformat: 99\n---\n");
    sandbox.run("bugs scan").assert_output(2, &["format 99", "update ghlint"]);
}

#[test]
fn quick_scan_matches_full_scan() {
    let files = [
        ("lib.src", "f = function(a)\nend function\n"),
        ("user.src", "import_code(\"/lib.src\")\nf(1)\n"),
        ("apart.src", "print(later)\n"),
    ];
    let (quick, full) = (Sandbox::from_files(&files), Sandbox::from_files(&files));
    for (text, scanned) in [
        (files[0].1, "3 files"),
        (files[0].1, "0 files"),
        ("f = function\nend function\n", "2 files"),
        ("f = 1\nlater = 1\n", "3 files"),
    ] {
        [&quick, &full].iter().for_each(|sandbox| sandbox.write("lib.src", text));
        quick.run("bugs scan --quick").assert_output(0, &[scanned]);
        full.run("bugs scan");
        assert!(read_files(&quick.root.join("logs/bugs")) == read_files(&full.root.join("logs/bugs")));
    }
}

fn read_bytes(sandbox: &Sandbox, name: &str) -> Vec<u8> {
    std::fs::read(sandbox.root.join(name)).unwrap()
}

#[test]
fn scan_preserves_bytes_outside_updated_values() {
    let encoders: [fn(&str) -> Vec<u8>; 4] = [
        |text| [text.as_bytes(), b"Caf\xe9 \x93notes\x94\n"].concat(),
        |text| text.chars().map(|character| u8::try_from(character).unwrap()).collect(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encoders {
        let sandbox = Sandbox::from_script(SCRIPT);
        sandbox.run("bugs scan");
        let report = sandbox.read("logs/bugs/1.md").replace("line: 5", "owner: René\nline: 5  # née 4");
        sandbox.write("logs/bugs/1.md", encode(&report));
        sandbox.write("main.src", format!("{}{SCRIPT}", "\n".repeat(10)));
        sandbox.run("bugs scan").assert_output(0, &["0 new, 0 fixed"]);
        assert_eq!(read_bytes(&sandbox, "logs/bugs/1.md"), encode(&report.replace("line: 5", "line: 15")));
        sandbox.run("bugs show 1").assert_output(0, &["René"]);
    }
}

#[test]
fn commits_and_daily_jobs_preserve_windows_1252_notes() {
    let notes = b"Caf\xe9 \x93notes\x94\n";
    let sandbox = Sandbox::from_script(SCRIPT);
    sandbox.write("MEMORY.md", notes);
    let fixture = PipelineFixture::from_sandbox(sandbox);
    fixture.run("daily status").assert_output(0, &[]);
    fixture.write("logs/bugs/1.md", [read_bytes(&fixture, "logs/bugs/1.md"), notes.to_vec()].concat());
    fixture.run("daily fix").assert_output(0, &["Bug 1 is fixed"]);
    assert!(read_bytes(&fixture, "logs/bugs/1.md").ends_with(notes));
    assert!(read_bytes(&fixture, "MEMORY.md").starts_with(notes));
    assert_eq!(fixture.run_shell("git status --porcelain"), "");
}

#[test]
fn parses_status_and_warns_about_unknown_status() {
    for (text, expected_status, expected_warning) in [
        ("---\nstatus: WONTFIX # was open\n---\n# Title", "WONTFIX", ""),
        ("---\n# A comment\nStatus: \"Won't fix\"\n---\n# Title", "WONTFIX", ""),
        ("---\r\nstatus: closed\r\n---\r\n# Title", "WONTFIX", ""),
        ("---\nstatus: >-\n  fixed\n---\n# Title", "FIXED", ""),
        ("---\nreview:\n  status: FIXED\nnote: |\n  status: FIXED\n---\n# Title", "OPEN", ""),
        ("---\nstatus: not fixed\n---\n# Title", "OPEN", "logs/bugs/1.md: unknown status `not fixed`"),
        ("---\nstatus: [FIXED, OPEN]\n---\n# Title", "OPEN", "unknown status `[FIXED, OPEN]`"),
        ("---\nowner: [me\nstatus: FIXED\n---\n# Title", "FIXED", "logs/bugs/1.md: the front matter is invalid YAML"),
        ("---\n---\n# Title\n\nStatus bar is not fixed", "OPEN", ""),
        ("# Title\n\n```\nstatus: fixed\n```", "OPEN", ""),
        ("# Title\n\n**Status:** ✅ FIXED (was open)", "FIXED", ""),
        ("# Title\n\n| Status | Escalated |", "ESCALATED", ""),
    ] {
        let sandbox = Sandbox::from_files(&[("main.src", "print(1)\n"), ("logs/bugs/1.md", text)]);
        let output = sandbox.run("bugs list --all --json").assert_output(0, &[expected_warning]);
        assert_eq!(output.parse_json()[0]["status"], expected_status, "{text}");
        assert_eq!(output.parse_json()[0]["title"], "Title", "{text}");
        assert_eq!(output.stderr.is_empty(), expected_warning.is_empty(), "{text}: {}", output.stderr);
    }
}

#[test]
fn replaces_value_in_any_yaml_style() {
    for line in
        ["line:", "line: # unknown", "line: '9' # quoted", "line: |\n  9", "line:\n  - 9", "line:\n- 9", "Line : 9"]
    {
        let sandbox = Sandbox::from_script(SCRIPT);
        sandbox.run("bugs scan");
        sandbox.write("logs/bugs/1.md", sandbox.read("logs/bugs/1.md").replace("line: 5", line));
        sandbox.run("bugs scan").assert_output(0, &["0 new, 0 fixed"]);
        let output = sandbox.run("bugs list --json");
        assert_eq!((&output.parse_json()[0]["line"], output.stderr.as_str()), (&5.into(), ""), "{line}");
        assert!(sandbox.read("logs/bugs/1.md").contains("\nmechanical: false\n"), "{line}");
    }
}

#[test]
fn special_characters_round_trip_through_front_matter() {
    let paths = ["- a: #b.src", "null.src", "q\"'\\é\u{1b}\u{85}\u{2028}😀.src", "[x] & *y.src"];
    let sandbox = Sandbox::from_files(&paths.map(|path| (path, SCRIPT)));
    sandbox.run("bugs scan").assert_output(0, &["4 new"]);
    let reports = read_files(&sandbox.root.join("logs/bugs"));
    assert_eq!(sandbox.run("bugs scan").assert_output(0, &["0 new, 0 fixed"]).stderr, "");
    assert!(reports == read_files(&sandbox.root.join("logs/bugs")));
}

#[test]
fn source_text_cannot_close_a_code_span() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&[(
        "a`<b>.src",
        "print({\"`<img>`\": 1, \"`<img>`\": 2})\n",
    )]));
    fixture.run("daily status").assert_output(0, &[]);
    let report = fixture.read("logs/bugs/1.md");
    let heading = report.lines().find(|line| line.starts_with("# ")).unwrap();
    let title = heading.strip_prefix("# `` ").and_then(|rest| rest.strip_suffix(" ``")).expect(heading);
    assert!(title.contains("`<img>`") && !title.contains("``"), "{heading}");
    assert_eq!(fixture.run("bugs list --json").parse_json()[0]["title"], title);
    assert!(fixture.read("MEMORY.md").contains("- `` a`<b>.src ``: 1 P0 or P1 bug"));
    fixture.run("bugs sync").assert_output(0, &[]);
    assert!(fixture.server.lock_state().issues[0]["body"].as_str().unwrap().starts_with("In `` a`<b>.src ``, line 1."));
}

#[test]
fn invalid_front_matter_loses_no_field() {
    for line in ["line: \"9", "line:9", "...\nline: 9"] {
        let sandbox = Sandbox::from_script(SCRIPT);
        sandbox.run("bugs scan");
        let report = sandbox.read("logs/bugs/1.md").replace("line: 5", &format!("{line}\nowner: me"));
        sandbox.write("logs/bugs/1.md", report.replace("status: OPEN", "status: WONTFIX"));
        sandbox.run("bugs scan").assert_output(0, &["0 new", "1.md: the front matter is invalid YAML"]);
        let updated = sandbox.read("logs/bugs/1.md");
        assert!(updated.contains("\nline: 5\n") && updated.contains("\nowner: me\n"), "{updated}");
        sandbox.run("bugs scan");
        assert_eq!(sandbox.read("logs/bugs/1.md"), updated);
        assert_eq!(sandbox.run("bugs list --all --json").parse_json()[0]["status"], "WONTFIX");
    }
}
