"""Formats, fixes, baselines and `--watch`"""

import subprocess
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from generate import LIBRARY, generate_program, write_tools
from harness import Bench, Row, format_megabytes, format_milliseconds

FORMATS = ["full", "concise", "json", "sarif", "github", "junit", "markdown"]
FINDINGS_PER_FILE = 50


def measure_watch_latency(bench: Bench, directory: Path) -> float:
    """Returns the median seconds from saving a file to the summary of the next check."""
    command = [str(bench.ghlint), "check", "--watch", "--format", "concise"]
    with subprocess.Popen(
        command, cwd=directory, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
    ) as watcher:

        def wait_for_check() -> None:
            if not any(line.startswith("Watching") for line in watcher.stderr or ()):
                raise SystemExit("ghlint check --watch exited unexpectedly")

        try:
            wait_for_check()
            delays = []
            for index in range(bench.runs):
                start = time.perf_counter()
                (directory / "tools/group0/tool0.src").write_text(generate_program(10_000, index))
                wait_for_check()
                delays.append(time.perf_counter() - start)
            return median(delays)
        finally:
            watcher.terminate()


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    violations = "".join(f'print(["row", {index}].join("char(10)"))\n' for index in range(FINDINGS_PER_FILE))
    files = {
        f"tools/tool{index}.src": generate_program(8_000, index) + violations for index in range(bench.scale_size(1000))
    }
    files["lib/core.src"] = LIBRARY
    directory = bench.create_project("violations", files)
    _, findings = bench.count_files_and_findings(directory)
    plain = bench.measure_check(directory, "--statistics").wall
    size = sum(map(len, files.values()))
    yield Row(
        f"plain check (`--statistics`): {findings:,} findings in {format_megabytes(size)}", format_milliseconds(plain)
    )

    def build_ratio_row(flags: str, wall: float) -> Row:
        return Row(
            f"`{flags}`", f"{wall / plain:.1f} times ({format_milliseconds(wall)})", "within 3 times", wall <= 3 * plain
        )

    baseline = bench.temporary_directory / "baseline.json"
    for name in FORMATS:
        yield build_ratio_row(f"--format {name}", bench.measure_check(directory, "--format", name).wall)
    for flag in ("--write-baseline", "--baseline"):
        yield build_ratio_row(flag, bench.measure_check(directory, flag, str(baseline)).wall)
    yield build_ratio_row("--diff", bench.measure_check(directory, "--diff").wall)
    fixing = bench.measure_command(
        [bench.ghlint, "check", "--fix"], directory, prepare=lambda: bench.create_project("violations", files)
    )
    yield build_ratio_row("--fix", fixing.wall)

    yield Row(
        "`--watch` on 100 files: from a save to its report",
        format_milliseconds(measure_watch_latency(bench, write_tools(bench.create_project("watched"), 99))),
    )
