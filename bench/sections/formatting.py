"""Formatting"""

import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from harness import RUFF, Bench, Command, Row, format_megabytes, install_python_program, measure_process
from sections.throughput import create_source_project

SPEED_GOAL = 2
SOURCE_SUFFIXES = (".src", ".gs", ".ms", ".py")
# The path in ghlint's message about a file that it refuses or skips.
UNFORMATTED_PATH = re.compile(r"(?:cannot format|Skipped) (.+?\.(?:src|gs|ms))(?::| and \d)", re.IGNORECASE)


def remove_unformatted_files(command: Command, directory: Path) -> None:
    """Deletes the files that `command` refuses or skips, so that the measured bytes are all formatted."""
    while names := UNFORMATTED_PATH.findall(
        subprocess.run(command, check=False, cwd=directory, capture_output=True, text=True).stderr
    ):
        for name in names:
            (directory / name).unlink()


def copy_standard_library(directory: Path) -> Path:
    """Copies Python's standard library without its tests, some of which have syntax errors on purpose."""
    ignored = shutil.ignore_patterns("test", "tests", "site-packages", "__pycache__", "lib-dynload", "config-*")
    return shutil.copytree(sysconfig.get_path("stdlib"), directory, ignore=ignored)


def count_source_bytes(directory: Path) -> int:
    paths = (path for path in directory.rglob("*") if path.suffix.lower() in SOURCE_SUFFIXES)
    return sum(path.stat().st_size for path in paths if path.is_file())


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    directory = create_source_project(bench)
    command: Command = [bench.ghlint, "format", "--check"]
    remove_unformatted_files(command, directory)
    size = count_source_bytes(directory)

    library = copy_standard_library(bench.create_project("python") / "library")
    python_size = count_source_bytes(library)
    ruff = install_python_program(RUFF, "ruff")
    ruff_command: Command = [ruff, "format", "--check", "--isolated", "--no-cache", "--config", "exclude = []"]

    ruff_cost, cost = bench.measure_interleaved(
        partial(measure_process, ruff_command, library), partial(measure_process, command, directory)
    )
    ruff_rate, rate = python_size / ruff_cost.cpu, size / cost.cpu
    origin = "given" if bench.source else "generated"
    yield Row(
        f"`ruff format --check` of {format_megabytes(python_size)} of Python",
        f"{format_megabytes(ruff_rate)} per CPU-second",
    )
    yield Row(
        f"`ghlint format --check` of {format_megabytes(size)}, {origin}", f"{format_megabytes(rate)} per CPU-second"
    )
    yield Row("against ruff", f"{rate / ruff_rate:.2f} times", f"{SPEED_GOAL} times", rate >= SPEED_GOAL * ruff_rate)
    yield Row("peak memory", format_megabytes(cost.memory))
