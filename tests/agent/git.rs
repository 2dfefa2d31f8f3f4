//! Git safety: the user's changes are never lost or included in a fix.

use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use crate::common::Sandbox;
use crate::fixture::{PipelineFixture, SCRIPT};
use crate::mock_server::{Reply, create_text_reply};

/// Makes reviewer A run `script` in the user's worktree before it accepts.
fn run_during_review(fixture: &PipelineFixture, script: &str) {
    let mut command = fixture.build_command("sh");
    command.args(["-c", script]);
    let command = Mutex::<Command>::new(command);
    let action = Arc::new(move || assert!(command.lock().unwrap().status().unwrap().success()));
    fixture.server.set_replies("review-a", [Reply::After(action, Box::new(create_text_reply("ACCEPTED")))]);
}

/// Starts a run, and returns once it is blocked on its request to `model`.
fn spawn_blocked_run(fixture: &PipelineFixture, model: &str) -> Child {
    let default_reply = fixture.server.lock_state().scripts[model][0].clone();
    fixture.server.set_replies(model, [Reply::Hang, default_reply]);
    let child =
        fixture.build_ghlint_command("agent fix --bug 1").stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    while fixture.server.get_prompts(model).is_empty() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    child
}

#[test]
fn preserves_staged_and_untracked_changes() {
    let fixture = PipelineFixture::new();
    fixture.run_shell(
        "echo 'print 1' > staged.src && git add staged.src && echo 'print 2' >> staged.src && echo note > loose.txt",
    );
    fixture.fix_first_bug().assert_output(0, &[]);
    assert_eq!(fixture.run_shell("git status --porcelain -- . ':!logs'"), "AM staged.src\n?? loose.txt");
    assert_eq!(fixture.run_shell("git show --name-only --format="), "logs/bugs/1.md\nmain.src");
}

#[test]
fn skips_file_with_uncommitted_changes() {
    let fixture = PipelineFixture::new();
    fixture.write("main.src", format!("{SCRIPT}// mine\n"));
    fixture.fix_first_bug().assert_output(1, &["uncommitted changes"]);
    assert_eq!(fixture.count_model_calls(), 0);

    fixture.write("main.src", SCRIPT);
    run_during_review(&fixture, "echo '// mine' >> main.src");
    fixture.fix_first_bug().assert_output(1, &["uncommitted changes", "accepted patch"]);
    assert_eq!(fixture.read("main.src"), format!("{SCRIPT}// mine\n"));
    fixture.write("main.src", SCRIPT);
    fixture.fix_first_bug().assert_output(0, &[]);
    assert_eq!(fixture.count_model_calls(), 4);
}

#[test]
fn commits_on_top_of_concurrent_commit() {
    let fixture = PipelineFixture::new();
    run_during_review(&fixture, "echo 'print 1' > new.src && git add new.src && git commit -qm mine");
    fixture.fix_first_bug().assert_output(0, &[]);
    assert_eq!(fixture.run_shell("git log --format=%s"), "fix(greyhack): Spell the name right\nmine\nstart");
}

#[test]
fn rejects_missing_repository_merge_and_detached_head() {
    Sandbox::from_script(SCRIPT).run("agent fix --bug 1").assert_output(2, &["not in a usable git repository"]);
    let fixture = PipelineFixture::new();
    fixture.run_shell("git rev-parse HEAD > .git/MERGE_HEAD");
    fixture.fix_first_bug().assert_output(2, &["merge is unfinished"]);
    fixture.run_shell("rm .git/MERGE_HEAD && git switch -q --detach");
    fixture.fix_first_bug().assert_output(2, &["detached"]);
}

#[test]
fn failing_or_modifying_git_hook_aborts_commit() {
    for (hook, message) in
        [("echo no; exit 1", "refused the commit"), ("echo '// x' >> main.src; git add main.src", "altered the patch")]
    {
        let fixture = PipelineFixture::new();
        fixture.write_executable(".git/hooks/pre-commit", hook);
        fixture.fix_first_bug().assert_output(1, &[message]);
        fixture.assert_unchanged();
    }
}

#[test]
fn lock_blocks_second_run_and_interrupted_run_resumes() {
    for (signal, model) in [("INT", "implement"), ("KILL", "research"), ("KILL", "implement"), ("KILL", "review-b")] {
        let fixture = PipelineFixture::new();
        let mut first = spawn_blocked_run(&fixture, model);
        fixture.fix_first_bug().assert_output(2, &["another run", &format!("process {}", first.id())]);
        fixture.run_shell(&format!("kill -{signal} {}", first.id()));
        assert!(!first.wait().unwrap().success());
        assert_eq!(fixture.read("main.src"), SCRIPT);
        fixture.fix_first_bug().assert_output(0, &[]);
        assert_eq!(fixture.server.get_prompts("research").len(), if model == "research" { 2 } else { 1 });
        assert_eq!(
            (
                fixture.run_shell("git rev-list --count HEAD").as_str(),
                fixture.run_shell("git worktree list").lines().count()
            ),
            ("2", 1)
        );
    }
}

#[test]
fn kill_after_commit_causes_no_duplicate_commit() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_script("print(\"helo\")\n"));
    fixture.write("logs/bugs/1.md", "# Misspelt\n\nSee main.src.\n");
    fixture.server.set_replies("implement", [crate::fixture::create_edit_reply("helo", "hello")]);
    fixture.write_executable(
        ".git/hooks/post-merge",
        "kill -KILL $(sed 's/.*process \\([0-9]*\\).*/\\1/' .git/ghlint/lock-holder)",
    );
    assert_eq!(fixture.fix_first_bug().status, -1);
    fixture.fix_first_bug().assert_output(0, &["is fixed"]);
    assert_eq!(
        (
            fixture.count_model_calls(),
            fixture.run_shell("git rev-list --count HEAD").as_str(),
            fixture.get_status(1).as_str()
        ),
        (4, "2", "FIXED")
    );
}

#[test]
fn push_rebases_onto_updated_remote() {
    let fixture = PipelineFixture::new();
    fixture.run_shell(&PipelineFixture::build_remote_commit_script("echo 'print 1' > theirs.src"));
    fixture.write("wip.src", "print 3");
    fixture.write_executable(
        ".git/hooks/pre-push",
        &format!(
            "rm \"$0\"; unset GIT_DIR; {}",
            PipelineFixture::build_remote_commit_script("echo 'print 2' > later.src")
        ),
    );
    fixture.run("agent fix --bug 1 --push").assert_output(0, &["Pushed to origin."]);
    assert_eq!(
        fixture.run_shell("git -C ../remote.git log --format=%s"),
        "fix(greyhack): Spell the name right\nother\nother\nstart"
    );
    assert!(
        fixture.has_file("theirs.src")
            && fixture.has_file("wip.src")
            && fixture.read("logs/issues/1/finalization.md").contains("Pushed")
    );
}

#[test]
fn skips_push_on_conflict_regression_or_user_commits() {
    let cases = [
        (PipelineFixture::build_remote_commit_script("echo 'print 1' > main.src"), "conflict"),
        (
            PipelineFixture::build_remote_commit_script(
                "printf 'import_code(\"/main.src\")\\nprint extra\\n' > user.src",
            ),
            "fail on top of",
        ),
        ("git commit -q --allow-empty -m mine".to_owned(), "unpushed commits of yours"),
    ];
    for (script, reason) in cases {
        let fixture = PipelineFixture::from_sandbox(Sandbox::from_script(&format!("extra = 1\n{SCRIPT}")));
        fixture.server.set_replies("implement", [crate::fixture::create_edit_reply("extra = 1", "amount = 1")]);
        fixture.configure_models("", "[git]\npush = true");
        fixture.run("bugs scan --select undefined-name");
        fixture.run_shell(&script);
        fixture.fix_first_bug().assert_output(1, &["is fixed", "commits stay local", reason]);
        assert!(
            !fixture.run_shell("git -C ../remote.git log --format=%s").contains("fix(")
                && fixture.run_shell("git log -1 --format=%s").starts_with("fix(")
        );
    }
}
