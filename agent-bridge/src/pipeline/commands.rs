//! Runs the user's build and test commands in the temporary worktree, without keys in the environment.

use std::collections::BTreeSet;
use std::path::Path;

use ghlint_workspace::{Workspace, paths};
use miette::{IntoDiagnostic, Result, bail};

use crate::config::UserConfig;
use crate::support::console;
use crate::support::process::{ExitReason, Output, Subprocess, expand_placeholders};
use crate::support::text::truncate_text;

const MAX_OUTPUT_LENGTH: usize = 6000;

/// Each command line with its output.
pub(super) struct CommandResults(Vec<(String, Output)>);

/// Fails if the program of a configured command cannot be found from `directory`.
pub(super) fn find_programs(config: &UserConfig, directory: &Path) -> Result<()> {
    match iter_required_programs(config)
        .find(|program| which::which_in(program, std::env::var_os("PATH"), directory).is_err())
    {
        Some(program) => {
            bail!(help = format!("see [checks] in {}", config.path.display()), "the program `{program}` was not found");
        }
        None => Ok(()),
    }
}

pub(super) fn iter_required_programs(config: &UserConfig) -> impl Iterator<Item = &String> {
    [&config.checks.build, &config.checks.test].into_iter().filter_map(|command| command.first())
}

/// Returns the entry scripts of the programs that include the `changed` files: the values of `{file}`.
pub(super) fn find_entry_files(workspace: &Workspace, changed: &[String]) -> Vec<String> {
    let ids = changed.iter().filter_map(|name| workspace.find_file_by_name(name));
    let importers = ids.flat_map(|id| workspace.project().find_importer_closure(id));
    let entries =
        importers.filter(|&id| workspace.project().importers(id).is_empty() && !workspace.is_build_artifact(id));
    // The `./` prefix prevents a name from being parsed as an option.
    Vec::from_iter(entries.map(|id| format!("./{}", workspace.name(id))).collect::<BTreeSet<_>>())
}

pub(super) fn run_commands(config: &UserConfig, directory: &Path, entries: &[String]) -> Result<CommandResults> {
    let mut results = Vec::new();
    for command in [&config.checks.build, &config.checks.test].into_iter().filter(|command| !command.is_empty()) {
        let no_file = [String::new()];
        for file in if command.iter().any(|argument| argument.contains("{file}")) { entries } else { &no_file } {
            let output_directory = tempfile::tempdir().into_diagnostic()?;
            let arguments = |output_directory: &str| {
                command
                    .iter()
                    .map(|argument| expand_placeholders(argument, &[("file", file), ("out", output_directory)]))
                    .collect::<Vec<_>>()
            };
            let (label, arguments) =
                (arguments("{out}").join(" "), arguments(&output_directory.path().to_string_lossy()));
            let _spinner = console::start_spinner(&label);
            let program =
                if arguments[0].contains('/') { directory.join(&arguments[0]) } else { arguments[0].clone().into() };
            let output = Subprocess::new(program, config.checks.timeout.0)
                .args(&arguments[1..])
                .current_directory(directory)
                .without_env(config.list_key_variables())
                .run()?;
            if let ExitReason::NotStarted(reason) = &output.exit_reason {
                bail!(
                    help = format!("see [checks] in {}", config.path.display()),
                    "`{}` cannot be started: {reason}",
                    arguments[0]
                );
            }
            results.push((label, output));
        }
    }
    Ok(CommandResults(results))
}

impl CommandResults {
    /// Describes the commands that fail here but passed in `before`. A timeout always counts as a regression.
    pub fn find_regressions(&self, before: &Self) -> Vec<String> {
        let failed_before =
            |label: &String| before.0.iter().any(|(old_label, old)| old_label == label && !old.succeeded());
        let failures = self.0.iter().filter(|(label, output)| {
            !output.succeeded() && (!failed_before(label) || matches!(output.exit_reason, ExitReason::TimedOut(_)))
        });
        failures
            .map(|(label, output)| {
                format!("`{label}` failed: {}", truncate_text(&output.format_transcript(), MAX_OUTPUT_LENGTH))
            })
            .collect()
    }

    /// Describes the failed commands whose output names one of `locations`, a path and a line, as its first location.
    pub fn find_failures_at(&self, locations: &[(String, u32)]) -> Vec<String> {
        let describe = |(label, output): &(String, Output)| {
            let transcript = output.format_transcript();
            let (reported_path, line) = find_first_location(&transcript)?;
            let is_same_file =
                |path: &str| Path::new(reported_path).ends_with(path) || Path::new(path).ends_with(reported_path);
            let (path, _) = locations.iter().find(|(path, own_line)| *own_line == line && is_same_file(path))?;
            Some(format!(
                "`{label}` still fails at the bug, {path}:{line}: {}",
                truncate_text(&transcript, MAX_OUTPUT_LENGTH)
            ))
        };
        self.iter_failures().filter_map(describe).collect()
    }

    /// Returns a sentence for each failed command. Without a regression, each of them also failed before the patch.
    pub fn describe_unverified(&self) -> Vec<String> {
        let labels = self.iter_failures().map(|(label, _)| label);
        labels.map(|label| format!("Not verified: `{label}` fails both before and after this change.")).collect()
    }

    fn iter_failures(&self) -> impl Iterator<Item = &(String, Output)> {
        self.0.iter().filter(|(_, output)| !output.succeeded())
    }

    pub fn format_transcript(&self, phase: &str) -> String {
        self.0.iter().map(|(label, output)| format!("$ {label} ({phase})\n{}\n", output.format_transcript())).collect()
    }
}

/// Finds the first `file.src:12` or `file.src line 12` in `output`.
fn find_first_location(output: &str) -> Option<(&str, u32)> {
    let words: Vec<_> =
        output.split(|c: char| c.is_whitespace() || ":,()[]\"'`".contains(c)).filter(|word| !word.is_empty()).collect();
    words.iter().enumerate().filter(|(_, word)| paths::is_source(word.as_ref())).find_map(|(index, path)| {
        let number = words[index + 1..].iter().find(|word| !["at", "line"].contains(word))?;
        Some((path.trim_start_matches("./"), number.parse().ok()?))
    })
}
