//! Claude Code's `PostToolUse` event.

use std::path::PathBuf;

use ghlint_parser::text::detect_line_ending;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(super) struct Event {
    pub cwd: Option<PathBuf>,
    pub tool_input: ToolInput,
    /// Its type depends on the tool.
    #[serde(default)]
    tool_response: Value,
}

#[derive(Deserialize)]
pub(super) struct ToolInput {
    pub file_path: Option<PathBuf>,
    old_string: Option<String>,
    new_string: Option<String>,
}

impl Event {
    /// Returns the file's text before the edit, with the line endings of `current_text`, if the event determines it.
    pub fn recover_previous_text(&self, current_text: &str) -> Option<String> {
        let previous_text = match self.tool_response["originalFile"].as_str() {
            Some(text) => normalize_line_endings(text.trim_start_matches('\u{feff}')),
            None if self.tool_response["type"] == "create" => String::new(),
            None => self.tool_input.revert_replacement(&normalize_line_endings(current_text))?,
        };
        Some(previous_text.replace('\n', detect_line_ending(current_text)))
    }
}

impl ToolInput {
    /// Replaces `new_string` in `text` with `old_string`, if it occurs exactly once.
    fn revert_replacement(&self, text: &str) -> Option<String> {
        let old = normalize_line_endings(self.old_string.as_ref()?);
        let new = normalize_line_endings(self.new_string.as_ref()?);
        (Some(text.find(&new)?) == text.rfind(&new)).then(|| text.replacen(&new, &old, 1))
    }
}

fn normalize_line_endings(text: &str) -> String {
    text.replace("\r\n", "\n")
}
