//! Renders a proposed configuration as a commented `ghlint.toml`.

use ghlint_workspace::{ConfigProposal, ImportProposal, escape_control_characters, pluralize_count};

pub fn render_config(proposal: &ConfigProposal) -> String {
    let (target, reason) = match &proposal.target {
        Some(decision) => {
            (decision.name(), format!("# Chosen because {}.\n", escape_control_characters(&decision.reason)))
        }
        None => ("auto", String::new()),
    };
    let exclude = match proposal.bundles.as_slice() {
        [] => String::new(),
        bundles => {
            let patterns = bundles.iter().map(|path| format!("    {},\n", quote_string(&build_literal_pattern(path))));
            format!("\n    # Generated from other files of the project.\n{}", String::from_iter(patterns))
        }
    };
    let import_paths = match proposal.imports.as_slice() {
        [] => "# \"/home/me/lib\" = \"lib\"\n".to_owned(),
        imports => imports.iter().map(render_import).collect(),
    };
    format!(
        r#"# This file marks the root of a GreyScript project. Every key is optional.

# "recommended" reports only defects; "strict" adds the style rules.
preset = "recommended"

# The compiler that the code is for: "game", "greybel", or "auto" to detect it.
{reason}target = "{target}"

# Files to exclude, as .gitignore patterns.
exclude = [{exclude}]

# Names that are defined outside the project.
globals = []

# Known findings that are not reported. `ghlint --write-baseline ghlint-baseline.json` records them.
# baseline = "ghlint-baseline.json"

# A level for single rules: "off", "note", "warning" or "error". `ghlint rules` lists them.
[rules]
# unused-variable = "off"

# Directories or files in the game, each with its path in the project.
[import-paths]
{import_paths}"#
    )
}

/// Returns a line for each part of `proposal` that differs from the defaults.
pub fn summarize_proposal(proposal: &ConfigProposal) -> String {
    let mut summary = String::new();
    if let Some(decision) = &proposal.target {
        summary += &format!("Target: {}, because {}.\n", decision.name(), escape_control_characters(&decision.reason));
    }
    if let Some(first) = proposal.bundles.first() {
        let (count, first) =
            (pluralize_count(proposal.bundles.len(), "generated file"), escape_control_characters(first));
        summary += &format!("Excluded {count}, such as {first}.\n");
    }
    if !proposal.imports.is_empty() {
        let count = pluralize_count(proposal.imports.len(), "unresolved import");
        summary += &format!("Listed {count} under [import-paths]; uncomment the entries that are correct.\n");
    }
    summary
}

/// The entries are comments, since a wrong mapping would hide a real `missing-import`.
fn render_import(ImportProposal { import_path, candidates }: &ImportProposal) -> String {
    let key = quote_string(import_path);
    if candidates.is_empty() {
        return format!("# {key} = \"\"  # no file has a similar name\n");
    }
    candidates.iter().map(|path| format!("# {key} = {}\n", quote_string(path))).collect()
}

/// Returns the `.gitignore` pattern that matches only `path`, which is relative to the root.
fn build_literal_pattern(path: &str) -> String {
    let escape = |character: char| match character {
        '*' | '?' | '[' | '{' | '}' => format!("[{character}]"),
        _ => character.to_string(),
    };
    format!("/{}", String::from_iter(path.chars().map(escape)))
}

/// Quotes `text` as a TOML string on one line. TOML accepts JSON's escapes, but not a literal U+007F.
fn quote_string(text: &str) -> String {
    serde_json::Value::from(text).to_string().replace('\x7f', "\\u007f")
}
