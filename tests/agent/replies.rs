//! The forms in which the implementer may write an edit.

use crate::common::Sandbox;
use crate::fixture::PipelineFixture;
use crate::mock_server::create_text_reply;

const SCRIPT: &str = "show = function(total)\n\tif total then\n\t\tprint(amount) \n\n\tend if\nend function\nshow(1)\n";
const BLOCK: &str = "<<<<<<< OLD\n\t\tprint(amount) \n=======\n\t\tprint(total)\n>>>>>>> NEW";
const HUNK: &str = " \tif total then\n-\t\tprint(amount)\n+\t\tprint(total)\n";

fn create_fixture(script: &str, reply: &str) -> PipelineFixture {
    let files = [("tools/main.src", script), ("tools/other.src", "print(1)\n"), ("lib/other.src", "print(2)\n")];
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&files));
    fixture.server.set_replies("implement", [create_text_reply(reply)]);
    fixture
}

#[test]
fn applies_edit_in_each_common_form() {
    let with_path = |block: &str| format!("FILE: tools/main.src\n{block}");
    let replies = [
        with_path(&BLOCK.replace("OLD", "SEARCH").replace("NEW", "REPLACE")),
        with_path(&BLOCK.replace("<<<<<<< OLD", "<<<<").replace("=======", "====  ").replace(">>>>>>> NEW", ">>>>")),
        with_path(&BLOCK.replace('\t', "    ")),
        with_path(&BLOCK.replace('\t', "")),
        with_path(&BLOCK.replace(") \n", ")\n").replace("total)", "total)\t ")),
        with_path(&BLOCK.replace('\n', "\r\n")),
        with_path(&format!("```greyscript\n{BLOCK}\n```\nThat is all.")),
        with_path("<<<<<<< OLD\n```\nprint(amount)\n```\n=======\n```\nprint(total)\n```\n>>>>>>> NEW"),
        with_path(BLOCK).replace('\n', "\n  "),
        format!("**File:** `main.src`\n{BLOCK}"),
        format!("FILE: /home/player/tools/main.src\n{BLOCK}"),
        format!("FILE: .\\tools\\main.src\n{BLOCK}"),
        format!("FILE: tools/main.src (lines 1 to 7)\n{BLOCK}"),
        format!("tools/main.src\n```\n{BLOCK}\n```"),
        BLOCK.to_owned(),
        format!(
            "diff --git a/tools/main.src b/tools/main.src\n--- a/tools/main.src\n+++ b/tools/main.src\n@@ -9,2 +9,7 @@\n{HUNK}"
        ),
        format!("```diff\n--- main.src\n+++ main.src\n@@\n{HUNK}```"),
        with_path(&format!("```diff\n{HUNK}```")),
    ];
    for reply in replies {
        let fixture = create_fixture(SCRIPT, &reply);
        fixture.fix_first_bug();
        assert_eq!(fixture.read("tools/main.src"), SCRIPT.replace("amount) ", "total)"), "{reply}");
        assert_eq!(fixture.count_model_calls(), 4, "{reply}");
    }
}

#[test]
fn reindents_new_lines_like_the_file() {
    let reply = "<<<<<<< OLD\nif total then\n  print(amount)\nend if\n=======\nif total then\n  if total > 1 then\n    print(total)\n  end if\nend if\n>>>>>>> NEW";
    let fixture = create_fixture(&SCRIPT.replace('\n', "\r\n"), reply);
    fixture.fix_first_bug().assert_output(0, &[]);
    let expected = SCRIPT.replace("print(amount) \n", "if total > 1 then\n\t\t\tprint(total)\n\t\tend if");
    assert_eq!(fixture.read("tools/main.src"), expected.replace('\n', "\r\n"));
}

#[test]
fn chooses_the_flagged_line_among_equal_lines() {
    let script = "first = function(amount)\n\tprint(amount)\nend function\ntotal = 1\nfirst(total)\nprint(amount)\n";
    let fixture = create_fixture(script, BLOCK);
    fixture.fix_first_bug().assert_output(0, &[]);
    assert!(
        fixture
            .read("tools/main.src")
            .ends_with("\tprint(amount)\nend function\ntotal = 1\nfirst(total)\nprint(total)\n")
    );
}

#[test]
fn refuses_ambiguous_path_and_unfinished_block() {
    let cases = [
        (format!("FILE: other.src\n{BLOCK}"), "it may mean lib/other.src or tools/other.src"),
        (BLOCK.replace(">>>>>>> NEW", ""), "missing the line `>>>>>>> NEW`"),
    ];
    for (reply, reason) in cases {
        let fixture = create_fixture(SCRIPT, &reply);
        fixture.fix_first_bug().assert_output(1, &[reason]);
        assert_eq!(fixture.read("tools/main.src"), SCRIPT);
    }
}

#[test]
fn escalates_at_once_if_the_implementer_declines() {
    let fixture = create_fixture(SCRIPT, "NO FIX: only the author knows the amount.");
    fixture.fix_first_bug().assert_output(1, &["escalated", "2 model calls"]);
    assert!(fixture.read("logs/issues/1/escalation.md").contains("only the author knows"));
}

#[test]
fn implementer_gets_the_entries_that_research_names() {
    let files =
        [("main.src", "print(1)\n"), ("lib.src", "pad = function(text)\n\treturn text + \"  \"\nend function\n")];
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&files));
    fixture.write("logs/bugs/1.md", "# List the ports in main.src\n\nUse `get_router`.\n");
    fixture.server.set_replies("research", [create_text_reply("Add a loop.\nLOOKUP: router.used_ports, pad")]);
    fixture.fix_first_bug();
    let (research, implement) =
        (&fixture.server.get_prompts("research")[0], &fixture.server.get_prompts("implement")[0]);
    assert!(research.contains("Members of router: ") && research.contains("get_router(address"), "{research}");
    assert!(implement.contains("router.used_ports() -> ") && implement.contains("return text + "), "{implement}");
}

#[test]
fn lookup_shows_whole_definitions_of_the_bugs_program() {
    let body = "\tprint(text)\n".repeat(60);
    let padding = "print(\"a statement that separates the bug from the function\")\n".repeat(60);
    let main = format!("show = function(text)\n{body}\treturn \"last line\"\nend function\n{padding}show(amount)\n");
    let other = "show = function\n\tcurrent_path = \"unrelated\"\n\treturn current_path\nend function\nshow\n";
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_files(&[("main.src", &main), ("other.src", other)]));
    fixture.server.set_replies("research", [create_text_reply("LOOKUP: show, current_path")]);
    fixture.fix_first_bug();
    let prompt = &fixture.server.get_prompts("implement")[0];
    assert!(prompt.contains("last line") && prompt.contains("Returns the working directory"), "{prompt}");
    assert!(!prompt.contains("\"unrelated\"") && !prompt.contains("aptClient.show"), "{prompt}");
}

#[test]
fn prompts_list_calls_through_tables_and_show_inferred_types() {
    let direct_calls = String::from_iter((1..=6).map(|number| format!("show(get_shell, {number})\n")));
    let script = format!(
        "show = function(shell, count)\n\tprint(shell.host_computer.get_name + count + amount)\nend function\n\
         commands = {{\"run\": @show}}\n{direct_calls}commands.run(get_shell, 7)\n"
    );
    let fixture = PipelineFixture::from_sandbox(Sandbox::from_script(&script));
    fixture.fix_first_bug();
    let prompt = &fixture.server.get_prompts("research")[0];
    let expected =
        ["all known uses of `show`", "main.src:10: show(get_shell, 6)", "main.src:11: commands.run", "- shell: shell"];
    assert_eq!(expected.into_iter().find(|text| !prompt.contains(text)), None, "{prompt}");
}
