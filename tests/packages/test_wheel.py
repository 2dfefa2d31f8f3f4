"""The wheel and the archive, installed outside the checkout with no ghlint on PATH."""

import json
import os
import shutil
import subprocess
import sys

import pytest


@pytest.fixture
def wheel(assets):
    [path] = assets.glob("*.whl")
    return path


def build_uvx_command(wheel):
    return ["uvx", "--offline", "--python", sys.executable, "--from", wheel, "ghlint"]


def run_installed_hook(demo):
    """Runs the hook as Claude Code does after an edit, and returns its output."""
    [hook] = json.loads((demo / ".claude/settings.json").read_text())["hooks"]["PostToolUse"][0]["hooks"]
    command = [hook["command"], *hook["args"]] if "args" in hook else ["sh", "-c", hook["command"]]
    event = json.dumps({"cwd": str(demo), "tool_input": {"file_path": str(demo / "tools/scan.src")}})
    return subprocess.run(command, input=event, capture_output=True, text=True, timeout=60, check=True).stdout


def test_checksums_cover_every_asset(run_command, assets):
    lines = run_command("sha256sum", "--check", "--strict", "SHA256SUMS", cwd=assets).splitlines()
    assert {line.removesuffix(": OK") for line in lines} == set(os.listdir(assets)) - {"SHA256SUMS"}


def test_archive_contains_a_working_executable(run_command, assets, tmp_path):
    run_command("tar", "-xzf", *assets.glob("ghlint-linux-*.tar.gz"), cwd=tmp_path)
    assert "undefined-name" in run_command(tmp_path / "ghlint", status=1)


def test_python_module_checks_and_installs_a_working_hook(run_command, wheel, demo, tmp_path):
    python = tmp_path / "my environment/bin/python"
    run_command(sys.executable, "-m", "venv", "--without-pip", python.parents[1])
    run_command(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel)
    assert "undefined-name" in run_command(python, "-m", "ghlint", status=1)
    run_command(python, "-m", "ghlint", "agent", "install", "claude")
    assert "undefined-name" in run_installed_hook(demo)


def test_hosts_work_after_the_cache_of_uvx_is_cleared(run_command, wheel, demo, home):
    for host in ("claude", "hermes"):
        run_command(*build_uvx_command(wheel), "agent", "install", host)
    run_command("uv", "cache", "clean")
    assert "undefined-name" in run_installed_hook(demo)
    server = json.loads((demo / ".mcp.json").read_text())["mcpServers"]["ghlint"]["command"]
    assert run_command(server, "--version").startswith("ghlint ")
    assert server in (home / ".hermes/config.yaml").read_text()
    run_command("bash", *home.glob(".hermes/scripts/ghlint-scan-*.sh"))
    assert (demo / "logs/bugs/1.md").exists()


def test_uv_tool_on_path_is_installed_by_name(run_command, wheel, demo, home, monkeypatch):
    run_command("uv", "tool", "install", "--offline", "--python", sys.executable, wheel)
    monkeypatch.setenv("PATH", str(home / ".local/bin"), prepend=os.pathsep)
    run_command("ghlint", "agent", "install", "claude")
    assert json.loads((demo / ".mcp.json").read_text())["mcpServers"]["ghlint"]["command"] == "ghlint"
    assert "undefined-name" in run_installed_hook(demo)


def test_pre_commit_hook_installs_the_wheel(run_command, wheel, assets, demo):
    run_command(*build_uvx_command(wheel), "init", "--pre-commit", "--action", "owner/ghlint@v1.2.3")
    config = demo / ".pre-commit-config.yaml"
    release_url = "https://github.com/owner/ghlint/releases/download/v1.2.3"
    assert release_url in config.read_text()
    config.write_text(config.read_text().replace(release_url, assets.as_uri()))
    assert shutil.which("ghlint") is None
    assert "undefined-name" in run_command("pre-commit", "run", "--all-files", status=1)
