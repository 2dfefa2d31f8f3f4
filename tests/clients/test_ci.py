"""The CI integrations, under the tools that read them."""

import json
import shutil

import jsonschema
import pytest


def test_actionlint_accepts_our_workflows(run_command, repository):
    run_command("actionlint", *(repository / ".github/workflows").iterdir())
    run_command("shellcheck", *(repository / "agent-bridge/plugins/github").glob("*.sh"))


@pytest.mark.parametrize("flags", [[], ["--action", "owner/ghlint@v0.1.0"], ["--build", "tools/scan.src"]])
def test_actionlint_accepts_the_workflow_for_a_project(run_command, demo, flags):
    run_command("ghlint", "init", "--ci", *flags)
    run_command("actionlint", demo / ".github/workflows/ghlint.yml")


def test_the_action_annotates_summarizes_and_fails(run_command, repository, tmp_path, monkeypatch):
    files = {"GITHUB_STEP_SUMMARY": tmp_path / "summary", "GITHUB_OUTPUT": tmp_path / "output"}
    for name, value in {**files, "RUNNER_TEMP": tmp_path, "PATHS": "tools\nlib", "ARGS": "", "SARIF": "true"}.items():
        monkeypatch.setenv(name, str(value))
    assert "::error " in run_command("bash", repository / "agent-bridge/plugins/github/check.sh", status=1)
    assert "undefined-name" in files["GITHUB_STEP_SUMMARY"].read_text()
    with open(files["GITHUB_OUTPUT"].read_text().strip().removeprefix("sarif-file=")) as sarif:
        assert json.load(sarif)["runs"][0]["results"]


def test_sarif_follows_its_schema(run_command, repository):
    package = repository / "target/clients/node/node_modules/@microsoft/jest-sarif"
    schema = json.loads(max(package.rglob("sarif-2.1.0*.json")).read_text(encoding="utf-8-sig"))
    report, _ = json.JSONDecoder().raw_decode(
        run_command("ghlint", "--format", "sarif", "--preset", "strict", status=1)
    )
    jsonschema.validate(report, schema)
    assert any("fixes" in result for result in report["runs"][0]["results"])


def test_pre_commit_checks_and_fixes(run_command, repository, demo, tmp_path):
    hooks = tmp_path / "hooks"
    hooks.mkdir()
    run_command("pre-commit", "validate-manifest", shutil.copy(repository / ".pre-commit-hooks.yaml", hooks))
    for arguments in ("init -q", "add .", "-c user.name=test -c user.email=test@example.invalid commit -qm hooks"):
        run_command("git", *arguments.split(), cwd=hooks)
    assert "undefined-name" in run_command("pre-commit", "try-repo", hooks, "ghlint-system", "--all-files", status=1)
    assert "files were modified" in run_command(
        "pre-commit", "try-repo", hooks, "ghlint-fix-system", "--all-files", status=1
    )
    assert "join(char(10))" in (demo / "lib/core.src").read_text()
