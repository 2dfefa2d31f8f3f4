"""Growth with size"""

import shutil
from collections.abc import Callable, Iterator

from generate import IMPORT, LIBRARY, generate_program, write_tools
from harness import MB, Bench, Row, format_megabytes, format_milliseconds

Files = dict[str, str]


def generate_huge_file(size: int) -> Files:
    return {"huge.src": generate_program(size, header=LIBRARY)}


def generate_huge_line(findings: int) -> Files:
    return {"line.src": "; ".join(f'print(["row", {index}].join("char(10)"))' for index in range(findings))}


def generate_tiny_files(count: int) -> Files:
    return {f"group{index // 100}/tiny{index}.src": f'print("{index}")\n' for index in range(count)}


def generate_importers(count: int) -> Files:
    library = generate_program(200 * count, header=LIBRARY)
    return {"lib/core.src": library} | {f"tool{index}.src": f'{IMPORT}report("{index}")\n' for index in range(count)}


def generate_import_cycle(count: int) -> Files:
    text = '#include "part{next}.src"\nshow{index} = function()\n    show{next}\nend function\n'
    return {f"part{index}.src": text.format(index=index, next=(index + 1) % count) for index in range(count)}


def generate_many_globals(count: int) -> Files:
    step = "value{next} = value{index} + 1\nif value{next} > time then print(value{index})\n"
    return {"globals.src": "value0 = rnd\n" + "".join(step.format(index=i, next=i + 1) for i in range(count))}


def generate_deep_loops(depth: int) -> Files:
    opening = "".join(f"for index{level} in range(1)\ntotal = total + index{level}\n" for level in range(depth))
    return {"loops.src": ("total = 0\n" + opening + "end for\n" * depth + "print(total)\n") * 20}


WORKLOADS: list[tuple[str, int, Callable[[int], Files]]] = [
    ("one file of {:,} bytes", 3 * MB, generate_huge_file),
    ("one line with {:,} findings", 20_000, generate_huge_line),
    ("{:,} tiny files", 10_000, generate_tiny_files),
    ("{:,} importers of one library", 500, generate_importers),
    ("an import cycle of {:,} files", 500, generate_import_cycle),
    ("{:,} globals", 10_000, generate_many_globals),
    ("loops nested {:,} deep", 50, generate_deep_loops),
]


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    count = bench.scale_size(1000)
    small = bench.measure_check(write_tools(bench.create_project("small"), count), "--format", "concise")
    large = bench.measure_check(write_tools(bench.create_project("large"), 10 * count), "--format", "concise")
    small_size, large_size = format_megabytes(count * 10_000), format_megabytes(count * 100_000)
    growth = (
        f"{large.wall / small.wall:.1f} times ({format_milliseconds(large.wall)}, {format_milliseconds(small.wall)})"
    )
    yield Row(f"{large_size} against {small_size}", growth, "at most 11 times", large.wall <= 11 * small.wall)
    yield Row(f"peak memory for {small_size}", format_megabytes(small.memory), "under 150 MB", small.memory < 150 * MB)
    yield Row(f"peak memory for {large_size}", format_megabytes(large.memory), "under 1 GB", large.memory < 1000 * MB)

    # Linear work doubles with its input, and quadratic work grows fourfold.
    for title, full_size, generate_files in WORKLOADS:
        size = bench.scale_size(full_size)
        costs = []
        for part in (size // 2, size):
            directory = bench.create_project("workload", generate_files(part))
            costs.append(bench.measure_check(directory))
            shutil.rmtree(directory)
        half, whole = costs
        result = f"{format_milliseconds(whole.wall)}, {format_megabytes(whole.memory)}; {whole.wall / half.wall:.1f} times half the size"
        yield Row(title.format(size), result, "under 3 times", whole.wall < 3 * half.wall)
