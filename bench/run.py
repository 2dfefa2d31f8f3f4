#!/usr/bin/env python3
"""Measures ghlint and comparable tools, and prints the results as Markdown tables."""

import argparse
import importlib
import multiprocessing
import os
import pkgutil
import platform
import tempfile
from pathlib import Path

from harness import Bench, Row, build_executable

SECTIONS = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent / "sections")])]


def parse_directory(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a directory")
    return Path(text).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; default: all")
    parser.add_argument(
        "--source", type=parse_directory, help="GreyScript to measure throughput on; default: generated"
    )
    parser.add_argument(
        "--editor-project", type=parse_directory, help="a project to open in the editor; default: generated"
    )
    parser.add_argument("--profile", default="dist", help="the cargo profile to build (default: %(default)s)")
    parser.add_argument("--runs", type=int, default=7, help="runs of each command (default: %(default)s)")
    parser.add_argument("--scale", type=float, default=1, help="a factor for all generated sizes, for a quick trial")
    parser.add_argument("--goals", action="store_true", help="show the goal of each metric, and whether it is met")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    if args.runs < 1 or args.scale <= 0:
        parser.error("--runs and --scale must be positive")
    return args


def print_row(row: Row, show_goal: bool) -> None:
    result = row.result
    if show_goal and row.goal:
        result += f"; goal: {row.goal}, {'met' if row.meets_goal else '**missed**'}"
    print(f"| {row.metric} | {result} |", flush=True)


def run_section(name: str, ghlint: Path, args: argparse.Namespace) -> None:
    section = importlib.import_module(f"sections.{name}")
    print(f"\n### {section.__doc__}\n\n| Metric | Result |\n| --- | --- |", flush=True)
    with tempfile.TemporaryDirectory(prefix="ghlint-bench-") as temporary_directory:
        bench = Bench(
            ghlint, args.profile, Path(temporary_directory), args.source, args.editor_project, args.runs, args.scale
        )
        for row in section.run_benchmarks(bench):
            print_row(row, args.goals)


def main() -> None:
    args = parse_arguments()
    ghlint = build_executable(args.profile, "--bin", "ghlint")
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; profile {args.profile}; ", end="")
    print(f"median of {args.runs} runs; scale {args.scale:g}", flush=True)
    for name in args.sections or SECTIONS:
        # A child's peak memory includes its parent's, so each section runs in a new process.
        process = multiprocessing.Process(target=run_section, args=(name, ghlint, args))
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(1)


if __name__ == "__main__":
    main()
