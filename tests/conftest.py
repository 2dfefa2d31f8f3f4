"""Each test gets a home directory of its own, and a copy of the demo in a git repository."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).resolve().parents[1]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    directory = tmp_path / "home"
    directory.mkdir()
    for name in list(os.environ):
        if name.startswith(("XDG_", "GHLINT_", "HERMES_", "CLAUDE", "GIT_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(directory))
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")
    monkeypatch.setenv("COLUMNS", "200")
    return directory


@pytest.fixture
def repository():
    return REPOSITORY


@pytest.fixture
def demo(tmp_path):
    directory = shutil.copytree(REPOSITORY / "fixtures/demo", tmp_path / "my tools")
    subprocess.run(["git", "init", "-q"], cwd=directory, check=True)
    subprocess.run(["git", "add", "."], cwd=directory, check=True)
    return directory


@pytest.fixture
def run_command(demo):
    """Runs a program in the demo, and returns its standard output and standard error."""

    def run_command(*command, status=0, cwd=demo):
        result = subprocess.run(command, cwd=cwd, input="", capture_output=True, text=True, timeout=300, check=False)
        assert result.returncode == status, result.stdout + result.stderr
        return result.stdout + result.stderr

    return run_command
