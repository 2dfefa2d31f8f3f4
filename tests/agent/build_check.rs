//! The build check, which runs before any review.

use crate::common::Sandbox;
use crate::fixture::{PipelineFixture, SCRIPT, create_edit_reply, create_file_edit_reply};

#[test]
fn invalid_patch_is_retried_without_review() {
    let line = "show(amount + total)";
    let cases = [
        (create_edit_reply("total = 1", "total = 2"), "the finding is still reported"),
        (create_edit_reply("amount", "tota"), "new finding"),
        (create_edit_reply("amount", "amount"), "changes nothing"),
        (create_edit_reply(line, ""), "neither delete it nor comment it out"),
        (create_edit_reply(line, &format!("// {line}")), "neither delete it nor comment it out"),
        (create_edit_reply(line, "if false then show(total)"), "constant-condition"),
        (create_edit_reply(SCRIPT.trim_end(), "total = 1\nprint(total + 1)"), "removes the function `show`"),
        (create_edit_reply(line, &format!("{line} // ghlint: ignore undefined-name")), "suppresses findings"),
        (create_edit_reply("show", "view"), "more than once"),
        (create_edit_reply("absent", "total"), "does not contain the old text"),
        (create_file_edit_reply("ghlint.toml", "", "ignore = [\"undefined-name\"]"), "only GreyScript files"),
        (create_file_edit_reply("../outside.src", "", "a"), "not a path inside"),
        (create_file_edit_reply("/tmp/outside.src", "", "a"), "not a path inside"),
        (create_file_edit_reply(".git/hooks/a.src", "", "a"), "outside the project"),
        (create_file_edit_reply("link/a.src", "", "a"), "outside the project"),
        (create_file_edit_reply("bin/main.src", "", "a"), "build artifact"),
        (crate::mock_server::create_text_reply("I fixed it and the build passes."), "no edit in the required form"),
    ];
    for (reply, reason) in cases {
        let sandbox = Sandbox::from_script(SCRIPT);
        std::os::unix::fs::symlink(&sandbox.home, sandbox.root.join("link")).unwrap();
        let fixture = PipelineFixture::from_sandbox(sandbox);
        fixture.server.set_replies("implement", [reply]);
        fixture.fix_first_bug().assert_output(1, &["escalated"]);
        let retry = &fixture.server.get_prompts("implement")[1];
        assert!(retry.contains(reason) && fixture.server.get_prompts("review-a").is_empty(), "{reason}: {retry}");
        fixture.assert_unchanged();
    }
}

#[test]
fn rejects_patch_that_breaks_importer() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&[
        ("main.src", SCRIPT),
        ("user.src", "import_code(\"/main.src\")\nshow(1)\n"),
    ]));
    fixture.server.set_replies(
        "implement",
        [create_edit_reply(SCRIPT.trim_end(), "show = function\n\tprint(1)\nend function\ntotal = 1\nshow")],
    );
    fixture.fix_first_bug().assert_output(1, &["user.src:2: [too-many-arguments]"]);
}

#[test]
fn reports_diagnostics_uncovered_by_syntax_fix() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_script("print(oops ? 1)\r\nprint(2)\r\n"));
    fixture.server.set_replies("implement", [create_edit_reply("oops ? 1)\nprint(2)", "oops + 1)\nprint(2)")]);
    fixture.fix_first_bug().assert_output(0, &[]);
    assert_eq!(fixture.read("main.src"), "print(oops + 1)\r\nprint(2)\r\n");
    fixture.run("bugs list").assert_output(0, &["`oops` is not defined"]);
}

#[test]
fn runs_build_command_before_and_after_patch() {
    let fixture = PipelineFixture::new();
    fixture.write_executable(
        "../bin/build",
        "touch \"$2/out\" junk; if grep -q 99 \"$1\"; then echo 'too big' >&2; exit 3; fi",
    );
    fixture.configure_models("", "[checks]\nbuild = [\"build\", \"{file}\", \"{out}\"]");
    fixture.server.set_replies("implement", [create_edit_reply("amount", "99"), create_edit_reply("99", "total")]);
    fixture.fix_first_bug().assert_output(0, &["5 model calls"]);
    assert!(
        fixture
            .read("logs/issues/1/build-output.txt")
            .contains("$ build ./main.src {out} (after the change)\nexit status 3\ntoo big")
    );
    assert!(fixture.server.get_prompts("implement")[1].contains("too big") && !fixture.has_file("junk"));
}

#[test]
fn missing_or_timed_out_build_fails() {
    let fixture = PipelineFixture::new();
    fixture.configure_models("", "[checks]\nbuild = [\"no-such-builder\"]");
    fixture.fix_first_bug().assert_output(2, &["`no-such-builder` was not found"]);
    assert_eq!(fixture.count_model_calls(), 0);
    fixture.configure_models("", "[checks]\ntest = [\"sleep\", \"600\"]\ntimeout = 0.05");
    fixture.fix_first_bug().assert_output(1, &["timed out after"]);
    fixture.assert_unchanged();
}

#[test]
fn skips_safe_fix_that_breaks_build() {
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_script("print('a')\n"));
    fixture.configure_models("", "[checks]\nbuild = [\"grep\", \"'a'\", \"{file}\"]");
    fixture.fix_first_bug().assert_output(1, &["Skipped main.src"]);
    assert_eq!(fixture.read("main.src"), "print('a')\n");
}

#[test]
fn accepts_comment_that_mentions_ghlint_without_a_directive() {
    let fixture = PipelineFixture::new();
    let reply = create_edit_reply("amount + total)", "total + total) // typo found by ghlint");
    fixture.server.set_replies("implement", [reply]);
    fixture.fix_first_bug().assert_output(0, &["Bug 1 is fixed"]);
}

#[test]
fn command_that_fails_before_and_after_is_reported_as_not_verified() {
    let note = "Not verified: `false` fails both before and after this change.";
    for script in [SCRIPT, "print('a')\n"] {
        let fixture = PipelineFixture::from_sandbox(Sandbox::from_script(script));
        fixture.configure_models("", "[checks]\ntest = [\"false\"]");
        fixture.fix_first_bug().assert_output(0, &[note]);
        assert!(fixture.run_shell("git log -1 --format=%b").starts_with(note));
        let reviews = ["review-a", "review-b"].map(|model| fixture.server.get_prompts(model).concat());
        assert!(reviews.iter().all(|review| review.contains(note) == (script == SCRIPT)));
    }
}

#[test]
fn rejects_patch_if_the_command_still_fails_at_the_bug() {
    for (location, status) in [("$PWD/main.src:6:1", 1), ("[main.src line 6]", 1), ("main.src:2, from main.src:6", 0)] {
        let fixture = PipelineFixture::new();
        fixture.write_executable("../bin/run", &format!("echo \"Runtime error at {location}\"; exit 1"));
        fixture.configure_models("", "[checks]\ntest = [\"run\"]");
        let reply = create_edit_reply("show(amount + total)", "amount = total\nshow(amount + total)");
        fixture.server.set_replies("implement", [reply, crate::mock_server::create_text_reply("NO FIX: unclear")]);
        let expected = if status == 1 { "still fails at the bug, main.src:6" } else { "Not verified" };
        fixture.fix_first_bug().assert_output(status, &[expected]);
    }
}
