"""The VS Code package under code-server and headless Chromium, with no setting and no ghlint on PATH."""

import os
import re
import shutil
import signal
import subprocess
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

TIMEOUT_MILLISECONDS = 180_000


@pytest.fixture
def editor_url(run_command, assets):
    """Starts code-server on a free loopback port, with the package installed."""
    run_command("code-server", "--install-extension", *assets.glob("*.vsix"))
    flags = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
    command = ["code-server", *flags, "--disable-workspace-trust"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            yield next(match[1] for line in server.stdout if (match := re.search(r"listening on (http\S+)", line)))
        finally:
            os.killpg(server.pid, signal.SIGKILL)


@pytest.fixture(autouse=True)
def disable_extension_gallery(monkeypatch):
    monkeypatch.setenv("EXTENSIONS_GALLERY", "{}")


def test_extension_reports_findings_with_its_own_executable(editor_url, demo):
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(TIMEOUT_MILLISECONDS)
        page.route(lambda url: not url.startswith(editor_url), lambda route: route.abort())
        page.goto(f"{editor_url}?{urlencode({'folder': demo})}")
        page.get_by_role("treeitem", name="tools", exact=True).click()
        page.get_by_role("treeitem", name="scan.src").click()
        page.locator(".squiggly-error").first.wait_for(state="attached")
        page.keyboard.press("Control+Shift+M")
        expect(page.locator(".markers-panel")).to_contain_text("`adress` is not defined", timeout=TIMEOUT_MILLISECONDS)
