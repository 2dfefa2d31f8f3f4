"""`ghlint mcp` under the official SDK's client, which also checks each result against its tool's schema."""

import asyncio

import pytest
from mcp import ClientSession, StdioServerParameters
from mcp.client.stdio import stdio_client

TYPO = {"path": "tools/scan.src", "old": "adress", "new": "address"}

# For each tool: arguments, and a text that the result contains.
CALLS = {
    "check": ({"paths": ["tools/scan.src"]}, "undefined-name"),
    "fix": ({"code": "if 1 != 2 then\nprint(1)\nendif\n"}, "end if"),
    "explain": ({"rule": "undefined-name"}, "correctness"),
    "api_lookup": ({"name": "computer.File"}, "null"),
    "api_search": ({"query": "read the text of a file"}, "get_content"),
    "outline": ({"path": "lib/core.src"}, "base_name"),
    "symbol": ({"name": "fail"}, "tools/note.src"),
    "rename": ({"name": "info", "new_name": "tell"}, "+tell = function"),
    "list_bugs": ({}, "P0"),
    "show_bug": ({"id": 1}, "quoted-char-call"),
    "verify": ({"edits": [TYPO]}, '"passed":true'),
}

INVALID_CALLS = [
    ("check", {"paths": "tools"}, "paths"),
    ("check", {"paths": ["missing.src"]}, "missing.src"),
    ("check", {"paths": ["../outside.src"]}, "outside the project"),
    ("check", {"paths": ["link.src"]}, "outside the project"),
    ("check", {"offset": 999}, "offset"),
    ("fix", {"code": "x = 1", "write": True}, "`write`"),
    ("fix", {"paths": ["link.src"], "write": True}, "outside the project"),
    ("explain", {"rule": "undefined-nam"}, "did you mean `undefined-name`"),
    ("api_lookup", {"name": "get_shel"}, "get_shell"),
    ("api_search", {"query": " "}, "query"),
    ("outline", {"path": "tools"}, "directory"),
    ("symbol", {"path": "lib/core.src", "line": 0, "column": 1}, "lines 1 to"),
    ("rename", {"name": "info", "new_name": "fail"}, "fail"),
    ("list_bugs", {"status": "nonsense"}, "status"),
    ("show_bug", {"id": 999}, "999"),
    ("verify", {"edits": [{**TYPO, "old": "no such text"}]}, "tools/scan.src"),
]


@pytest.fixture
def run_session(demo):
    def run_session(scenario):
        async def connect_and_run():
            server = StdioServerParameters(command="ghlint", args=["mcp"], cwd=demo)
            async with stdio_client(server) as streams, ClientSession(*streams) as session:
                await session.initialize()
                return await scenario(session)

        return asyncio.run(asyncio.wait_for(connect_and_run(), 60))

    return run_session


def read_sources(directory):
    return {path: path.read_bytes() for path in directory.rglob("*.src")}


def test_every_tool_is_listed_and_responds_without_writing(run_session, run_command, demo):
    run_command("ghlint", "bugs", "scan")
    before = read_sources(demo)

    async def scenario(session):
        tools = (await session.list_tools()).tools
        assert {tool.name for tool in tools} == set(CALLS)
        assert all(tool.description and tool.output_schema for tool in tools)
        for name, (arguments, expected) in CALLS.items():
            result = await session.call_tool(name, arguments)
            assert not result.is_error and result.structured_content, (name, result)
            assert expected in result.content[0].text, name

    run_session(scenario)
    assert read_sources(demo) == before


def test_bad_arguments_are_rejected_with_their_cause(run_session, demo):
    (demo.parent / "outside.src").write_text("endif\n")
    (demo / "link.src").symlink_to("../outside.src")

    async def scenario(session):
        for name, arguments, expected in INVALID_CALLS:
            result = await session.call_tool(name, arguments)
            assert result.is_error and expected in result.content[0].text, (name, arguments, result)
        project_result = await session.call_tool("check", {})
        assert "link.src" not in project_result.content[0].text

    run_session(scenario)
    assert {name for name, *_ in INVALID_CALLS} == set(CALLS)


def test_a_fix_is_written_on_request(run_session, demo):
    async def scenario(session):
        assert (await session.call_tool("fix", {"write": True})).structured_content["written"]
        assert (await session.call_tool("check", {})).structured_content["safely_fixable"] == 0

    run_session(scenario)
    assert "join(char(10))" in (demo / "lib/core.src").read_text()


def test_findings_are_paginated_by_descending_severity(run_session):
    code = "".join(f'print(["row", {index}].join("char(10)"))\n' for index in range(30)) + "endif\n"

    async def scenario(session):
        first = (await session.call_tool("check", {"code": code})).structured_content["findings"]
        rest = await session.call_tool("check", {"code": code, "offset": first["next_offset"]})
        return first["items"], rest.structured_content["findings"]["items"]

    first, rest = run_session(scenario)
    assert first[0]["severity"] == "error"
    assert sorted(item["line"] for item in first + rest) == list(range(1, 32))


def test_the_language_guide_is_a_resource(run_session):
    async def scenario(session):
        (guide,) = (await session.list_resources()).resources
        return (await session.read_resource(guide.uri)).contents[0].text

    assert "end if" in run_session(scenario)
