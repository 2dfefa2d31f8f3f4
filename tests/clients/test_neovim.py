"""Headless Neovim, set up as the manual says."""


def test_neovim_gets_diagnostics_applies_a_fix_and_completes(run_command, repository):
    setup, script = repository / "lsp/editors/neovim/ghlint.lua", repository / "tests/clients/neovim.lua"
    assert "passed" in run_command("nvim", "--headless", "-i", "NONE", "-u", setup, "-l", script)
