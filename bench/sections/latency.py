"""One 10 KB file, as a whole process"""

import sysconfig
from collections.abc import Iterator
from pathlib import Path

from generate import LIBRARY, generate_program, write_tools
from harness import Bench, Row, build_ruff_command, format_milliseconds

SIZE = 10_000


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    runs = bench.runs * 10
    directory = bench.create_project("alone", {"tool.src": generate_program(SIZE, header=LIBRARY)})
    standalone = bench.measure_command(
        [bench.ghlint, "check", "--format", "concise", "tool.src"], directory, runs=runs
    ).wall
    yield Row("alone", format_milliseconds(standalone), "under 5 ms", standalone < 0.005)

    module = min(Path(sysconfig.get_path("stdlib")).glob("*.py"), key=lambda path: abs(path.stat().st_size - SIZE))
    directory = bench.create_project("python", {module.name: module.read_text()})
    ruff = bench.measure_command(build_ruff_command(module.name), directory, runs=runs).wall
    yield Row(
        f"ruff on `{module.name}`, of the same size",
        format_milliseconds(ruff),
        "ghlint is no slower",
        standalone <= ruff,
    )

    directory = write_tools(bench.create_project("project"), 99, SIZE)
    in_project = bench.measure_command(
        [bench.ghlint, "check", "--format", "concise", "tools/group0/tool0.src"], directory, runs=runs
    ).wall
    yield Row("in a project of 100 files", format_milliseconds(in_project), "under 20 ms", in_project < 0.02)
