"""The `[checks] test` command of the manual runs on Greybel's interpreter, in its mock world."""

import json
import re

import pytest

SCRIPT = """import_code("/home/player/lib.src")
names = list_files("/bin")
print(names[position])
"""
LIBRARY = """list_files = function(path)
	names = []
	for file in get_shell.host_computer.File("/bin").get_files
		names.push(path + "/" + file.name)
	end for
	return names
end function
"""
# A prompt that shows the edit format is the implementer's.
MODEL_COMMAND = 'if grep -q "<<<<<<< OLD"; then cat ~/reply; else echo ACCEPTED; fi'


@pytest.fixture
def fix_bug(tmp_path, home, repository, run_command):
    """Commits `script`, and runs the pipeline on its undefined name with a model that writes `replacement`."""

    def fix_bug(script, replacement, status):
        project = tmp_path / "project"
        project.mkdir()
        (project / "main.src").write_text(script)
        (project / "lib.src").write_text(LIBRARY)
        (home / "reply").write_text(f"FILE: main.src\n<<<<<<< OLD\nposition\n=======\n{replacement}\n>>>>>>> NEW\n")
        (home / ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        checks = re.search(r"\[checks\]\ntest = [^`]*", (repository / "docs/pipeline.md").read_text()).group()
        config = home / ".config/ghlint/config.toml"
        config.parent.mkdir(parents=True)
        config.write_text(
            '[models]\nworker = "script"\n'
            f"[endpoints.script]\ncommand = {json.dumps(['sh', '-c', MODEL_COMMAND])}\n"
            + checks.replace("/opt/greybel", str(repository / "docs/examples"))
        )
        run_command("sh", "-c", "git init -q && git add . && git commit -qm start", cwd=project)
        output = run_command("ghlint", "agent", "fix", "--rule", "undefined-name", status=status, cwd=project)
        return output + run_command("sh", "-c", "cat logs/issues/*/build-output.txt", cwd=project)

    return fix_bug


def test_right_fix_makes_the_script_run(fix_bug):
    output = fix_bug(SCRIPT, "0", status=0)
    before, after = output.split("(after the change)")
    assert "main.src:3" in before
    assert "/bin/" in after
    assert "Not verified" not in output


def test_fix_that_still_crashes_at_the_bug_is_rejected(fix_bug):
    assert "still fails at the bug, main.src:3" in fix_bug(SCRIPT, "9999", status=1)


def test_fix_before_another_crash_is_not_verified(fix_bug):
    assert "Not verified: `node " in fix_bug(SCRIPT + "print(names[9999])\n", "0", status=0)
