//! The pipeline under git configuration, submodules and hooks that read the terminal.

use crate::common::{CommandOutput, GHLINT, run_with_input};
use crate::fixture::PipelineFixture;

/// Fixes bug 1 on a new pseudoterminal, whose input is `input`.
fn fix_on_terminal(fixture: &PipelineFixture, input: &str) -> CommandOutput {
    let script = "import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))";
    run_with_input(fixture.build_command("python3").args(["-c", script, GHLINT, "agent", "fix", "--bug", "1"]), input)
}

#[test]
fn commit_hook_reads_terminal() {
    let fixture = PipelineFixture::new();
    fixture.write_executable(".git/hooks/pre-commit", "read answer < /dev/tty && [ \"$answer\" = yes ]");
    fix_on_terminal(&fixture, "yes\n").assert_output(0, &["is fixed"]);
}

#[test]
fn background_hook_that_reads_terminal_is_terminated() {
    let fixture = PipelineFixture::new();
    fixture.write_executable(".git/hooks/post-merge", "read answer < /dev/tty");
    fix_on_terminal(&fixture, "").assert_output(0, &["tried to read the terminal", "is fixed"]);
    assert_eq!(fixture.get_status(1), "FIXED");
}

#[test]
fn build_command_sees_nested_submodules() {
    let fixture = PipelineFixture::new();
    fixture.run_shell(
        "git config --global protocol.file.allow always && git config --global submodule.recurse true && \
         git init -q ../inner && (cd ../inner && echo 1 > data && git add . && git commit -qm inner) && \
         git init -q ../outer && (cd ../outer && git submodule -q add ~/inner inner && git commit -qm outer) && \
         git submodule -q add ~/outer 'my lib' && git submodule -q update --init --recursive && git commit -qm add && \
         rm -rf ../inner ../outer",
    );
    let config = fixture.read(".git/config");
    fixture.configure_models("", "[checks]\nbuild = [\"sh\", \"-c\", \"cat 'my lib/inner/data' >> ~/seen\"]");
    fixture.fix_first_bug().assert_output(0, &["is fixed"]);
    assert_eq!(fixture.read("../seen"), "1\n1\n", "expected the file before and after the patch");
    assert_eq!(fixture.read(".git/config"), config);
    assert_eq!(fixture.run_shell("git status --porcelain -- . ':!logs'; git worktree list | wc -l").trim(), "1");
}

#[test]
fn commits_with_autocrlf_and_safecrlf() {
    let fixture = PipelineFixture::new();
    fixture.run_shell(
        "git config core.autocrlf true && git config core.safecrlf true && rm main.src && git checkout -q .",
    );
    fixture.run("agent fix --bug 1 --push").assert_output(0, &["is fixed", "Pushed to origin."]);
    assert!(fixture.read("main.src").ends_with("show(total + total)\r\n"));
    assert_eq!(fixture.run_shell("git status --porcelain --untracked-files=no"), "");
}

#[test]
fn signature_and_grep_settings_have_no_effect() {
    let fixture = PipelineFixture::new();
    fixture.run_shell(
        "git config merge.verifySignatures true && git config grep.patternType fixed && git config log.showSignature true",
    );
    fixture.run("bugs scan");
    fixture.run("bugs sync");
    fixture.fix_first_bug().assert_output(0, &["is fixed"]);
    // The file differs from the remote's, so only the trailer shows that the fix is pushed.
    fixture.run_shell("git push -q && echo '// later' >> main.src");
    fixture.run("bugs sync").assert_output(0, &["Closed issue #1"]);
}
