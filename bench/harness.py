"""Builds ghlint, installs the tools that it is compared with, and measures processes.

A section is a module in `sections/`. Its docstring is its title, and its `run_benchmarks(bench)` yields rows.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS_DIRECTORY = ROOT / "target" / "bench-peers"
MB = 1_000_000
RUFF = "ruff==0.17.9"
TY = "ty==1.6.0"

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    metric: str
    result: str
    goal: str = ""
    meets_goal: bool | None = None


@dataclass(frozen=True)
class Cost:
    """Wall-clock seconds, CPU seconds of all threads in user and system mode, and peak resident bytes."""

    wall: float
    cpu: float
    memory: float


@dataclass(frozen=True)
class Bench:
    ghlint: Path
    profile: str
    temporary_directory: Path
    source: Path | None
    editor_project: Path | None
    runs: int
    scale: float

    def scale_size(self, full_size: int) -> int:
        return max(2, round(full_size * self.scale))

    def create_project(self, name: str, files: Mapping[str, str] | None = None) -> Path:
        """Writes `files` to the project `name` in the temporary directory, and returns its root."""
        directory = self.temporary_directory / name
        for path, text in {"ghlint.toml": "", **(files or {})}.items():
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            (directory / path).write_text(text)
        return directory

    def measure_command(
        self,
        command: Command,
        cwd: Path,
        *,
        env: Mapping[str, str] | None = None,
        runs: int | None = None,
        prepare: Callable[[], object] = lambda: None,
    ) -> Cost:
        """Returns the median cost of `command`, after one warm-up run. `prepare` precedes each run."""
        costs = []
        for _ in range((runs or self.runs) + 1):
            prepare()
            costs.append(measure_process(command, cwd, env))
        return compute_median_cost(costs[1:])

    def measure_interleaved(self, *jobs: Callable[[], Cost]) -> list[Cost]:
        """Returns the median cost of each of `jobs`. They alternate, so that background load affects all equally."""
        rounds = [[job() for job in jobs] for _ in range(3 * self.runs + 1)]
        return [compute_median_cost(costs) for costs in zip(*rounds[1:], strict=True)]

    def measure_check(self, directory: Path, *flags: str, env: Mapping[str, str] | None = None) -> Cost:
        return self.measure_command([self.ghlint, "check", *flags], directory, env=env)

    def count_files_and_findings(self, directory: Path) -> tuple[int, int]:
        """Returns the number of checked files and the number of findings in `directory`."""
        report = json.loads(capture_stdout([self.ghlint, "check", "--format", "json", "--fail-on", "never"], directory))
        return report["files"], len(report["findings"])


def compute_median_cost(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.wall for cost in costs),
        statistics.median(cost.cpu for cost in costs),
        statistics.median(cost.memory for cost in costs),
    )


def measure_process(command: Command, cwd: Path, env: Mapping[str, str] | None = None) -> Cost:
    """Exit status 1 means findings. A higher status or a signal aborts the benchmark."""
    with tempfile.TemporaryFile() as errors:
        environment = {**os.environ, **(env or {})}
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=cwd, env=environment, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in (0, 1):
            errors.seek(0)
            sys.exit(f"{command[0]} exited with status {process.returncode}:\n{errors.read().decode(errors='replace')}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))


def capture_stdout(command: Command, cwd: Path = ROOT) -> str:
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


def build_executable(profile: str, *target: str) -> Path:
    """Builds one executable of the root package."""
    command = ["cargo", "build", "--locked", "-p", "ghlint", "--profile", profile, *target]
    messages = capture_stdout([*command, "--message-format", "json-render-diagnostics"]).splitlines()
    return Path([path for message in messages if (path := json.loads(message).get("executable"))][-1])


def install_python_program(requirement: str, program: str) -> Path:
    """Installs a pinned Python package, once, and returns the path of one of its programs."""
    directory = PEERS_DIRECTORY / requirement
    if not (directory / "bin" / program).exists():
        capture_stdout(
            [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check", "-t", directory, requirement]
        )
    return directory / "bin" / program


def install_npm_package(name: str, version: str, *pins: str) -> Path:
    """Installs an npm package and the versions in `pins`, once, and returns its directory."""
    prefix = PEERS_DIRECTORY / f"{name}@{version}"
    package = prefix / "node_modules" / name
    if not package.exists():
        capture_stdout(
            ["npm", "install", "--silent", "--ignore-scripts", "--prefix", prefix, f"{name}@{version}", *pins]
        )
    return package


def build_ruff_command(*paths: str | Path) -> Command:
    """Returns the command for ruff's default check, with no cache and no configuration."""
    return [
        install_python_program(RUFF, "ruff"),
        "check",
        "--isolated",
        "--no-cache",
        "--output-format",
        "concise",
        *paths,
    ]


def format_milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.1f} ms"


def format_megabytes(size: float) -> str:
    return f"{size / MB:,.1f} MB"
