//! The plugin files that are embedded in the binary.

pub const SKILL: &str = include_str!("../../plugins/claude/skills/greyscript/SKILL.md");
pub const LANGUAGE_GUIDE: &str = include_str!("../../plugins/claude/skills/greyscript/references/language.md");
pub const SCAN_COMMAND: &str = include_str!("../../plugins/claude/commands/scan.md");
pub const FIX_COMMAND: &str = include_str!("../../plugins/claude/commands/fix.md");
pub const HOOKS: &str = include_str!("../../plugins/claude/hooks/hooks.json");
pub const MCP_SERVERS: &str = include_str!("../../plugins/claude/.mcp.json");
pub const LANGUAGE_SERVERS: &str = include_str!("../../plugins/claude/.lsp.json");
pub const MANIFEST: &str = include_str!("../../plugins/claude/.claude-plugin/plugin.json");
pub const MARKETPLACE: &str = include_str!("../../plugins/marketplace.json");

/// The skill's files, relative to the host's directory. Claude Code and Hermes read the same format.
pub const SKILL_FILES: [(&str, &str); 2] =
    [("skills/greyscript/SKILL.md", SKILL), ("skills/greyscript/references/language.md", LANGUAGE_GUIDE)];
