-- ghlint for Neovim 0.11 or later. Save as ~/.config/nvim/plugin/ghlint.lua.
vim.filetype.add({ extension = { src = "greyscript", gs = "greyscript", ms = "greyscript" } })

vim.lsp.config("ghlint", {
  cmd = { "ghlint", "lsp" },
  filetypes = { "greyscript" },
  root_markers = { "ghlint.toml", ".git" },
  on_attach = function(client, buffer)
    vim.bo[buffer].commentstring = "// %s"
    vim.lsp.completion.enable(true, client.id, buffer)
  end,
})
vim.lsp.enable("ghlint")
