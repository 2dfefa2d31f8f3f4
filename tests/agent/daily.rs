//! The daily jobs.

use crate::common::Sandbox;
use crate::fixture::{PipelineFixture, SCRIPT};
use crate::mock_server::create_text_reply;

#[test]
fn runs_daily_jobs_against_updated_remote() {
    let files = [
        ("a.src", "print('a')\n"),
        ("b.src", "print(lonely)\n"),
        ("main.src", SCRIPT),
        ("user.src", "import_code(\"/main.src\")\nshow(1)\n"),
        ("MEMORY.md", "# Mine\r\nKeep this."),
    ];
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&files));
    fixture.configure_models("status = \"local:status\"", "");
    fixture.server.set_replies("status", [create_text_reply("Look at main.src.")]);
    fixture.run("daily scan").assert_output(0, &["3 P0", "New:", "Git: on trunk"]);
    assert_eq!(fixture.server.lock_state().requests, 0);
    fixture.run("daily status").assert_output(0, &["0 open issues", "Look at main.src."]);
    let memory = fixture.read("MEMORY.md");
    assert!(memory.starts_with("# Mine\r\nKeep this.\r\n\r\n<!-- ghlint:begin -->\r\n") && memory.contains("3 P0"));
    fixture.run("daily status");
    assert_eq!(fixture.read("MEMORY.md"), memory);

    fixture.run_shell(&PipelineFixture::build_remote_commit_script("echo 'print 1' > theirs.src"));
    fixture.run("daily fix --push --top 1").assert_output(0, &["Bug 3 is fixed", "Pushed to origin."]);
    let log = fixture.run_shell("git -C ../remote.git log --format=%s");
    assert_eq!(
        log,
        "fix(greyhack): Spell the name right\nfix(greyhack): correct single-quotes in a.src\nchore(greyhack): update the bug reports\nother\nstart"
    );
    assert_eq!(fixture.run_shell("git status --porcelain"), "");
}

#[test]
fn fix_job_runs_without_model_and_skips_user_notes() {
    let fixture =
        PipelineFixture::from_sandbox(Sandbox::from_files(&[("a.src", "print('a')\n"), ("main.src", SCRIPT)]));
    fixture.write_config("", "");
    fixture.write("MEMORY.md", "A private thought.\n");
    fixture.run("daily status").assert_output(0, &[]);
    fixture.run("daily fix").assert_output(0, &["Fixed 1 finding", "stay open", "`amount`"]);
    assert_eq!(fixture.run_shell("git status --porcelain"), "?? MEMORY.md");
}
