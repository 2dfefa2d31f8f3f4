"""Throughput"""

import shutil
import statistics
import sysconfig
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from generate import write_tools
from harness import (
    ROOT,
    TY,
    Bench,
    Cost,
    Row,
    build_executable,
    build_ruff_command,
    capture_stdout,
    format_megabytes,
    format_milliseconds,
    install_npm_package,
    install_python_program,
    measure_process,
)

STAGE_ROUNDS = 5
# ty needs too long for repeated runs on the whole standard library.
TY_PACKAGES = ("asyncio", "email", "http", "logging", "multiprocessing")


def copy_sources(source: Path, directory: Path) -> Path:
    """Copies only the GreyScript, so that no ignore file or setting hides a part of it from one of the tools."""
    for path in source.rglob("*"):
        if path.suffix.lower() in (".src", ".gs", ".ms") and path.is_file():
            copy = directory / path.relative_to(source)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            # Each project of a collection stays a project.
            for parent in path.relative_to(source).parents:
                if any((source / parent / marker).exists() for marker in (".git", "ghlint.toml")):
                    (directory / parent / "ghlint.toml").touch()
    return directory


def create_source_project(bench: Bench) -> Path:
    """Returns a project with a copy of `bench.source`, or with generated source if that is `None`."""
    directory = bench.create_project("source")
    if bench.source:
        copy_sources(bench.source, directory)
    else:
        write_tools(directory, bench.scale_size(1000))
    return directory


def prepare_ruff_job() -> tuple[Callable[[], Cost], int]:
    """Returns a job that checks Python's standard library, and the number of bytes that it reads."""
    library = Path(sysconfig.get_path("stdlib"))
    command = [*build_ruff_command("."), "--no-respect-gitignore"]
    size = sum(Path(path).stat().st_size for path in capture_stdout([*command, "--show-files"], library).splitlines())
    return partial(measure_process, command, library), size


def prepare_ty_job(directory: Path) -> tuple[Callable[[], Cost], int]:
    """Returns a job that checks a copy of `TY_PACKAGES` in `directory`, and the number of bytes in that copy."""
    for package in TY_PACKAGES:
        shutil.copytree(Path(sysconfig.get_path("stdlib")) / package, directory / f"copied_{package}")
    size = sum(path.stat().st_size for path in directory.rglob("*.py"))
    command: list[str | Path] = [install_python_program(TY, "ty"), "check", "--output-format", "concise"]
    return partial(measure_process, command, directory), size


def measure_stage_seconds(bench: Bench, stage: str, listing: Path) -> float:
    """Returns the CPU seconds of one round of `stage`, excluding startup and reading the files in `listing`."""
    stages = build_executable(bench.profile, "--example", "stages")
    busy, idle = (
        bench.measure_command([stages, stage, str(rounds), listing], ROOT).cpu for rounds in (STAGE_ROUNDS, 0)
    )
    return max(busy - idle, 1e-6) / STAGE_ROUNDS


def measure_greyscript_core_seconds(bench: Bench, listing: Path) -> float:
    command: list[str | Path] = [
        "node",
        ROOT / "bench/greyscript-core.cjs",
        install_npm_package("greyscript-core", "2.6.0"),
    ]
    return statistics.median(float(capture_stdout([*command, listing])) for _ in range(bench.runs))


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    directory = create_source_project(bench)
    files = [path for path in directory.rglob("*") if path.is_file() and path.name != "ghlint.toml"]
    size = sum(path.stat().st_size for path in files)
    listing = bench.temporary_directory / "files.txt"
    listing.write_text("".join(f"{path}\n" for path in files))
    checked, findings = bench.count_files_and_findings(directory)
    if checked != len(files) or not files:
        raise SystemExit(f"ghlint checked {checked} of {len(files)} files, so its rate cannot be compared")
    yield Row(
        "source",
        f"{'given' if bench.source else 'generated'}: {checked:,} files, {format_megabytes(size)}, {findings:,} findings",
    )

    run_ruff, python_size = prepare_ruff_job()
    check = partial(measure_process, [bench.ghlint, "check", "--format", "concise"], directory)
    run_ty, ty_size = prepare_ty_job(bench.temporary_directory / "python")
    ruff_cost, ty_cost, cost = bench.measure_interleaved(run_ruff, run_ty, check)
    ruff, ty = python_size / ruff_cost.cpu, ty_size / ty_cost.cpu
    core = size / measure_greyscript_core_seconds(bench, listing)
    lexing = size / measure_stage_seconds(bench, "lex", listing)
    parsing = size / measure_stage_seconds(bench, "parse", listing)
    whole = size / cost.cpu
    yield Row(
        f"ruff, whole check of {format_megabytes(python_size)} of Python", f"{format_megabytes(ruff)} per CPU-second"
    )
    yield Row(f"ty, whole check of {format_megabytes(ty_size)} of Python", f"{format_megabytes(ty)} per CPU-second")
    yield Row("greyscript-core, lexing and parsing", f"{format_megabytes(core)} per CPU-second")
    yield Row("ghlint, lexing", f"{format_megabytes(lexing)} per CPU-second")
    yield Row("ghlint, lexing and parsing", f"{format_megabytes(parsing)} per CPU-second")
    yield Row("ghlint, whole check", f"{format_megabytes(whole)} per CPU-second")
    yield Row("lexing and parsing against ruff", f"{parsing / ruff:.2f} times", "4 times", parsing >= 4 * ruff)
    yield Row("whole check against ruff", f"{whole / ruff:.2f} times", "2 times", whole >= 2 * ruff)
    yield Row("whole check against ty", f"{whole / ty:.1f} times")
    yield Row("whole check against greyscript-core", f"{whole / core:.1f} times", "over 10 times", whole > 10 * core)
    yield Row("peak memory", format_megabytes(cost.memory))

    one, two = (
        job.wall for job in bench.measure_interleaved(*(partial(check, {"RAYON_NUM_THREADS": n}) for n in "12"))
    )
    yield Row(
        "two threads against one",
        f"{one / two:.2f} times ({format_milliseconds(two)}, {format_milliseconds(one)})",
        "1.8 times",
        one >= 1.8 * two,
    )
