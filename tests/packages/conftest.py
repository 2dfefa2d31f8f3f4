import os
import shutil

import pytest


@pytest.fixture
def assets(repository):
    """The directory of release assets that `.ci/steps/packages` built."""
    return repository / "target/packages/assets"


@pytest.fixture(autouse=True)
def remove_ghlint_from_path(monkeypatch):
    directories = [directory for directory in os.get_exec_path() if not shutil.which("ghlint", path=directory)]
    monkeypatch.setenv("PATH", os.pathsep.join(directories))
