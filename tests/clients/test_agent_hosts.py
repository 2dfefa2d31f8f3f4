"""Claude Code and Hermes accept what ghlint installs. Only their validation and listing commands run."""

from test_mcp import CALLS


def test_claude_code_accepts_the_plugin_and_the_marketplace(run_command, repository):
    run_command("claude", "plugin", "validate", "--strict", repository)
    # A broken `.lsp.json` passes too, and only this line is then missing.
    assert "lspServers:" in run_command(
        "claude", "plugin", "validate", "--strict", repository / "agent-bridge/plugins/claude"
    )


def test_claude_code_accepts_the_plugin_that_the_binary_writes(run_command, tmp_path):
    run_command("ghlint", "agent", "install", "claude", "--plugin", tmp_path / "plugin")
    manifests = list((tmp_path / "plugin").rglob(".claude-plugin"))
    assert manifests
    for manifest in manifests:
        run_command("claude", "plugin", "validate", "--strict", manifest.parent)


def test_hermes_lists_the_skill_the_tools_and_the_jobs(run_command):
    for _ in range(2):
        run_command("ghlint", "agent", "install", "hermes")
        run_command("ghlint", "daily", "install", "hermes", "--write")
    assert "greyscript" in run_command("hermes", "skills", "list")
    tools = run_command("hermes", "mcp", "test", "ghlint")
    assert all(name in tools for name in CALLS)
    jobs = run_command("hermes", "cron", "list")
    assert [jobs.count(time) for time in ("0 6 * * *", "0 9 * * *", "0 18 * * *")] == [1, 1, 1]
