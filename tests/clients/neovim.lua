local function has_diagnostic(rule)
  return vim.iter(vim.diagnostic.get(0)):any(function(diagnostic) return diagnostic.code == rule end)
end

local function wait_until(description, condition)
  assert(vim.wait(20000, condition, 10), "timed out: " .. description)
end

vim.cmd.edit("tools/scan.src")
wait_until("diagnostics", function() return has_diagnostic("undefined-name") end)

local typo = vim.iter(vim.diagnostic.get(0)):find(function(diagnostic) return diagnostic.code == "undefined-name" end)
vim.api.nvim_win_set_cursor(0, { typo.lnum + 1, typo.col })
vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("`address`") ~= nil end })
wait_until("the fix", function() return vim.api.nvim_get_current_line():find("+ address +", 1, true) ~= nil end)
wait_until("the diagnostic to be removed", function() return not has_diagnostic("undefined-name") end)

local typed = "get_shell.host_computer."
vim.api.nvim_buf_set_lines(0, -1, -1, false, { typed })
local result = vim.lsp.get_clients()[1]:request_sync("textDocument/completion", {
  textDocument = vim.lsp.util.make_text_document_params(),
  position = { line = vim.api.nvim_buf_line_count(0) - 1, character = #typed },
}, 20000, 0).result
assert(vim.iter(result.items or result):any(function(item) return item.label == "File" end), "no `File`")
print("passed")
