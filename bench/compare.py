#!/usr/bin/env python3
"""Runs two ghlint binaries on a directory of projects, and prints the difference in findings by rule.

Findings are compared by rule, severity, location, fix and fingerprint. Messages and fix titles are compared only
with --messages. The exit status is 0 if the findings are equal, 1 if they differ, and 2 if ghlint failed.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

PRESETS = ["recommended", "strict"]
REGION_KEYS = ["line", "column", "end_line", "end_column"]
MAX_SOURCE_WIDTH = 160


class CheckError(Exception):
    """A ghlint process printed no report."""


@dataclass(frozen=True, order=True)
class Finding:
    """`path` is relative to the directory of projects. `region` has the values of `REGION_KEYS`."""

    path: str
    region: tuple[int, ...]
    rule: str
    severity: str
    fix: str
    fingerprint: str
    message: str
    fix_title: str


@dataclass(frozen=True)
class Difference:
    """`old` is `None` for an added finding, and `new` for a removed one. `kinds` are the columns that count it."""

    old: Finding | None
    new: Finding | None
    kinds: list[str]

    @property
    def finding(self) -> Finding:
        finding = self.new or self.old
        assert finding
        return finding


def run_check(binary: Path, project: Path, flags: list[str]) -> Any:  # noqa: ANN401
    command = [str(binary), "check", "--fail-on", "never", *flags]
    result = subprocess.run(command, cwd=project, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode != 0:
        stderr = result.stderr.decode(errors="replace")
        raise CheckError(f"{binary} exited with status {result.returncode} in {project}:\n{stderr}")
    return json.loads(result.stdout)


def format_fix(fix: dict[str, Any] | None) -> str:
    if fix is None:
        return "none"
    edits = ("{line}:{column}-{end_line}:{end_column} {text!r}".format_map(edit) for edit in fix["edits"])
    return f"{fix['safety']} {', '.join(edits)}"


def collect_findings(binary: Path, project: Path, flags: list[str]) -> list[Finding]:
    """Fingerprints are only in the SARIF report, whose results have the order of the JSON report's findings."""
    records = run_check(binary, project, [*flags, "--format", "json"])["findings"]
    results = run_check(binary, project, [*flags, "--format", "sarif"])["runs"][0]["results"]
    return [
        Finding(
            path=f"{project.name}/{record['path']}",
            region=tuple(record[key] for key in REGION_KEYS),
            rule=record["rule"],
            severity=record["severity"],
            fix=format_fix(record["fix"]),
            fingerprint=result["partialFingerprints"]["ghlint/v1"],
            message=record["message"],
            fix_title=record["fix"]["title"] if record["fix"] else "",
        )
        for record, result in zip(records, results, strict=True)
    ]


def diff_findings(old: list[Finding], new: list[Finding], fields: list[str]) -> Iterator[Difference]:
    """Pairs the findings that have the same rule, path and line, and compares the `fields` of each pair."""
    old_keys, new_keys = (
        {(finding.rule, finding.path, *(getattr(finding, field) for field in fields)): finding for finding in findings}
        for findings in (old, new)
    )
    groups: defaultdict[tuple[str, str, int], tuple[list[Finding], list[Finding]]] = defaultdict(lambda: ([], []))
    for side, (own, other) in enumerate([(old_keys, new_keys), (new_keys, old_keys)]):
        for finding in sorted(own[key] for key in own.keys() - other.keys()):
            groups[finding.rule, finding.path, finding.region[0]][side].append(finding)
    for _, (removed, added) in sorted(groups.items()):
        for before, after in zip_longest(removed, added):
            if before and after:
                kinds = [field for field in fields if getattr(before, field) != getattr(after, field)]
            else:
                kinds = ["removed" if before else "added"]
            yield Difference(before, after, kinds)


def print_table(differences: list[Difference], fields: list[str]) -> None:
    columns = ["added", "removed", *fields]
    counts = Counter((difference.finding.rule, kind) for difference in differences for kind in difference.kinds)
    print(f"\n| rule | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    for rule in sorted({rule for rule, _ in counts}):
        print(f"| {rule} | {' | '.join(str(counts[rule, column] or '') for column in columns)} |")


@cache
def read_lines(path: Path) -> list[str]:
    data = path.read_bytes()
    encoding = "utf-16" if data.startswith((b"\xff\xfe", b"\xfe\xff")) else "utf-8-sig"
    return re.split(r"\r\n|\r|\n", data.decode(encoding, errors="replace"))


def print_difference(difference: Difference, directory: Path) -> None:
    finding = difference.finding
    line, column = finding.region[:2]
    marker = "~" if difference.old and difference.new else "+" if difference.new else "-"
    source = "".join(read_lines(directory / finding.path)[line - 1 : line]).strip()[:MAX_SOURCE_WIDTH]
    output = [f"{marker} {finding.path}:{line}:{column}: {finding.severity}[{finding.rule}] {finding.message}"]
    output.append(f"    | {source}")
    if difference.old and difference.new:
        for field in difference.kinds:
            output.append(f"    {field}: {getattr(difference.old, field)} -> {getattr(difference.new, field)}")
    for text in output:
        print("".join(character if character.isprintable() else " " for character in text))


def parse_binary(text: str) -> Path:
    if not (path := shutil.which(text)):
        raise argparse.ArgumentTypeError(f"{text} is not an executable file")
    return Path(path).resolve()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=parse_binary, help="the ghlint binary before the change")
    parser.add_argument("new", type=parse_binary, help="the ghlint binary after the change")
    parser.add_argument("directory", type=Path, help="a directory with one subdirectory for each project")
    parser.add_argument("--preset", choices=PRESETS, help="compare under one preset (default: both)")
    parser.add_argument("--select", metavar="RULES", help="run only these rules and categories")
    parser.add_argument("--list", action="store_true", help="list each changed finding with its source line")
    parser.add_argument("--messages", action="store_true", help="also compare messages and fix titles")
    arguments = parser.parse_args()
    arguments.projects = sorted(path for path in arguments.directory.glob("[!.]*") if path.is_dir())
    if not arguments.projects:
        parser.error(f"{arguments.directory} has no subdirectory to check as a project")
    return arguments


def compare_preset(arguments: argparse.Namespace, preset: str) -> bool:
    """Prints the differences under `preset`, and returns whether there are any."""
    flags = ["--preset", preset, *(["--select", arguments.select] if arguments.select else [])]
    fields = ["severity", "region", "fix", "fingerprint", *(["message", "fix_title"] if arguments.messages else [])]
    old, new = (
        [finding for project in arguments.projects for finding in collect_findings(binary, project, flags)]
        for binary in (arguments.old, arguments.new)
    )
    differences = list(diff_findings(old, new, fields))
    print(f"## {preset}: {len(old)} findings before, {len(new)} after, {len(differences)} differences")
    if differences:
        print_table(differences, fields)
        print()
    if arguments.list:
        for difference in differences:
            print_difference(difference, arguments.directory)
    return bool(differences)


def main() -> int:
    arguments = parse_arguments()
    try:
        changed = [compare_preset(arguments, preset) for preset in PRESETS if arguments.preset in (None, preset)]
    except CheckError as error:
        print(error, file=sys.stderr)
        return 2
    return int(any(changed))


if __name__ == "__main__":
    sys.exit(main())
