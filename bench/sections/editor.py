"""The editor, beside greybel-languageserver"""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from generate import generate_program, write_tools
from harness import Bench, Command, Row, format_megabytes, format_milliseconds, install_npm_package
from rpc import LanguageClient, Message, measure_median_seconds

# Greybel reports only syntax errors, so the edits add one and remove it.
INVALID_LINE, VALID_LINE = "unfinished = ]", "unfinished = 1"
COMPLETION_PREFIX = "get_shell.host_computer.F"
# Each edit solves the largest file again, so the memory test also stops after a fixed time.
EDIT_COUNT, MAX_EDIT_SECONDS = 10_000, 20
SPEEDUP_GOAL = 30
TIMEOUT_SECONDS = 30


class Editor:
    """A language client with one open file, whose last line it edits."""

    def __init__(self, command: Command, root: Path, path: Path) -> None:
        self.client = LanguageClient(command, root)
        self.uri, self.version = path.as_uri(), 0
        self.prefix = path.read_text(encoding="utf-8-sig").rstrip() + "\n"
        self.line, self.last_line = self.prefix.count("\n"), INVALID_LINE
        capabilities = {
            "workspace": {"configuration": True, "workspaceFolders": True},
            "textDocument": {"diagnostic": {}},
        }
        response = self.client.request(
            "initialize",
            {
                "processId": None,
                "rootUri": root.as_uri(),
                "workspaceFolders": [{"uri": root.as_uri(), "name": root.name}],
                "capabilities": capabilities,
            },
        )
        sync = response["result"]["capabilities"]["textDocumentSync"]
        self.supports_incremental_sync = (sync["change"] if isinstance(sync, dict) else sync) == 2
        self.client.notify("initialized", {})
        document = {
            "uri": self.uri,
            "languageId": "greyscript",
            "version": 0,
            "text": f"{self.prefix}{self.last_line}\n",
        }
        self.client.notify("textDocument/didOpen", {"textDocument": document})
        self.wait_for_diagnostics()

    def close(self) -> None:
        self.client.close()

    def get_position(self, character: int) -> Message:
        return {"line": self.line, "character": character}

    def replace_last_line(self, text: str) -> None:
        ranged = {"range": {"start": self.get_position(0), "end": self.get_position(len(self.last_line))}, "text": text}
        change = ranged if self.supports_incremental_sync else {"text": f"{self.prefix}{text}\n"}
        self.last_line, self.version = text, self.version + 1
        document = {"uri": self.uri, "version": self.version}
        self.client.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [change]})

    def wait_for_diagnostics(self) -> None:
        """Polls, since Greybel returns diagnostics only on request, and possibly for an older version."""
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while time.monotonic() < deadline:
            report = self.client.request("textDocument/diagnostic", {"textDocument": {"uri": self.uri}})["result"]
            errors = [item for item in report.get("items", []) if item.get("severity", 1) == 1]
            if any(item["range"]["start"]["line"] >= self.line for item in errors) == (self.last_line == INVALID_LINE):
                return
        raise SystemExit(f"{self.client.process.args!r} returned no current diagnostics for {self.uri}")

    def toggle_error(self) -> None:
        self.replace_last_line(VALID_LINE if self.last_line == INVALID_LINE else INVALID_LINE)
        self.wait_for_diagnostics()

    def send_request(self, method: str, character: int, **extra_params: object) -> Message:
        params = {"textDocument": {"uri": self.uri}, "position": self.get_position(character)}
        return self.client.request(f"textDocument/{method}", params | extra_params)

    def request_completion(self) -> None:
        self.replace_last_line(COMPLETION_PREFIX + "i" * (self.last_line == COMPLETION_PREFIX))
        result = self.send_request("completion", len(self.last_line))["result"]
        assert any(item["label"] == "File" for item in (result["items"] if isinstance(result, dict) else result))


@dataclass(frozen=True)
class EditorMetrics:
    start: float
    edit: float
    completion: float
    memory: float


def measure_editor(command: Command, root: Path, path: Path, runs: int) -> EditorMetrics:
    starts = []
    for _ in range(runs):
        start = time.perf_counter()
        with closing(Editor(command, root, path)):
            starts.append(time.perf_counter() - start)
    with closing(Editor(command, root, path)) as editor:
        edit, completion = (
            measure_median_seconds(3 * runs, editor.toggle_error),
            measure_median_seconds(3 * runs, editor.request_completion),
        )
        return EditorMetrics(median(starts), edit, completion, editor.client.get_resident_bytes())


def repeat_edits(editor: Editor, max_count: int, max_seconds: float) -> int:
    """Toggles the error until `max_count` edits are made or `max_seconds` have passed. Returns the edit count."""
    deadline, count = time.monotonic() + max_seconds, 0
    while count < max_count and time.monotonic() < deadline:
        editor.toggle_error()
        count += 1
    return count


def count_lines(path: Path) -> int:
    return path.read_bytes().count(b"\n")


def run_benchmarks(bench: Bench) -> Iterator[Row]:
    sizes = {"small.src": generate_program(7_000), "large.src": generate_program(175_000)}
    generated = write_tools(bench.create_project("generated", sizes), 100)
    root = bench.editor_project or generated
    sources = [path for path in root.rglob("*") if path.suffix in (".src", ".gs", ".ms") and path.is_file()]
    size = format_megabytes(sum(path.stat().st_size for path in sources))
    yield Row("project", f"{'given' if bench.editor_project else 'generated'}: {len(sources):,} files, {size}")

    ghlint_command: Command = [bench.ghlint, "lsp"]
    package = install_npm_package("greybel-languageserver", "2.2.3", "greyscript-core@2.6.0")
    greybel_command: Command = [package.parent / ".bin/greybel-languageserver", "--stdio"]
    for lines in (200, 5_000):
        path = min(sources, key=lambda path: abs(count_lines(path) - lines))
        ghlint, greybel = (
            measure_editor(command, root, path, bench.runs) for command in (ghlint_command, greybel_command)
        )
        for title, own, other in [
            ("start to first findings", ghlint.start, greybel.start),
            ("edit to findings", ghlint.edit, greybel.edit),
            ("completion after an edit", ghlint.completion, greybel.completion),
        ]:
            result = f"{other / own:.0f} times faster ({format_milliseconds(own)}, {format_milliseconds(other)})"
            yield Row(
                f"{count_lines(path):,} lines: {title}", result, f"{SPEEDUP_GOAL} times", other >= SPEEDUP_GOAL * own
            )
        share = ghlint.memory / greybel.memory
        result = f"{share:.0%} ({format_megabytes(ghlint.memory)}, {format_megabytes(greybel.memory)})"
        yield Row(f"{count_lines(path):,} lines: memory", result, "at most 25%", share <= 0.25)

    max_edits = bench.scale_size(EDIT_COUNT)
    with closing(Editor(ghlint_command, root, path)) as editor:
        repeat_edits(editor, max_edits // 10 + 1, MAX_EDIT_SECONDS / 10)
        early = editor.client.get_resident_bytes()
        edits = repeat_edits(editor, max_edits, MAX_EDIT_SECONDS)
        late = editor.client.get_resident_bytes()
        yield Row(
            f"memory over {edits:,} more edits",
            f"{format_megabytes(early)} to {format_megabytes(late)}",
            "within 10%",
            late <= 1.1 * early,
        )

    count = bench.scale_size(1000)
    root = write_tools(bench.create_project("large"), count)
    with closing(Editor(ghlint_command, root, root / "tools/group0/tool0.src")) as editor:
        editor.replace_last_line("paint(1)")
        context = {"includeDeclaration": True}
        reference_count = len(editor.send_request("references", 1, context=context)["result"])
        references = measure_median_seconds(bench.runs, lambda: editor.send_request("references", 1, context=context))
        yield Row(f"{reference_count:,} references in {count:,} files", format_milliseconds(references))
        yield Row(
            "renaming them",
            format_milliseconds(
                measure_median_seconds(bench.runs, lambda: editor.send_request("rename", 1, newName="tint"))
            ),
        )
