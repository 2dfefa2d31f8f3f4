"""The hook, the MCP server and bug reports"""

import json
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from generate import IMPORT, generate_program, write_tools
from harness import Bench, Row, format_megabytes, format_milliseconds
from rpc import Client, measure_median_seconds

UNDEFINED_NAME = "print(misspelled_name)\n"
EDITED_PATH = "tools/group0/tool0.src"
LIBRARY_PATH = "lib/core.src"


def measure_hook(bench: Bench, directory: Path, path: Path, runs: int) -> float:
    """Returns the median seconds that the hook takes to report an error appended to `path`."""
    previous_text = path.read_text()
    path.write_text(previous_text + UNDEFINED_NAME)
    event = json.dumps(
        {
            "cwd": str(directory),
            "tool_input": {"file_path": str(path)},
            "tool_response": {"originalFile": previous_text},
        }
    )

    def run_hook() -> None:
        result = subprocess.run([bench.ghlint, "hook"], input=event, capture_output=True, text=True, check=True)
        assert "misspelled_name" in result.stdout

    seconds = measure_median_seconds(runs, run_hook)
    path.write_text(previous_text)
    return seconds


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    runs = bench.runs * 10
    directory = write_tools(bench.create_project("project"), 99)
    for label, path in [("a script", EDITED_PATH), ("the library that all import", LIBRARY_PATH)]:
        seconds = measure_hook(bench, directory, directory / path, runs)
        yield Row(
            f"hook after an edit of {label}, in a project of 100 files",
            format_milliseconds(seconds),
            "under 20 ms",
            seconds < 0.02,
        )

    with closing(Client([bench.ghlint, "mcp"], directory)) as client:
        client_info = {"name": "bench", "version": "1"}
        client.request("initialize", {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client_info})
        client.notify("notifications/initialized", {})

        def call_check_tool() -> None:
            arguments = {"paths": [EDITED_PATH], "code": generate_program(2_000, header=IMPORT) + UNDEFINED_NAME}
            assert "misspelled_name" in str(client.request("tools/call", {"name": "check", "arguments": arguments}))

        seconds = measure_median_seconds(runs, call_check_tool)
        yield Row(
            "MCP `check` of 2 KB of code, in that project", format_milliseconds(seconds), "under 5 ms", seconds < 0.005
        )

    count = bench.scale_size(1000)
    directory = write_tools(bench.create_project("reports"), count)
    for edited_path in directory.rglob("tool*.src"):
        edited_path.write_text(edited_path.read_text() + UNDEFINED_NAME)
    scan = [str(bench.ghlint), "bugs", "scan"]
    first = bench.measure_command(
        scan, directory, prepare=lambda: shutil.rmtree(directory / "logs", ignore_errors=True)
    ).wall
    reports = len(list(directory.glob("logs/bugs/*.md")))
    yield Row(
        f"`bugs scan` of {format_megabytes(count * 10_000)} into {reports:,} reports",
        format_milliseconds(first),
        "under 2 s",
        first < 2,
    )
    yield Row("`bugs scan` again", format_milliseconds(bench.measure_command(scan, directory).wall))
    yield Row("`bugs scan --quick`", format_milliseconds(bench.measure_command([*scan, "--quick"], directory).wall))
