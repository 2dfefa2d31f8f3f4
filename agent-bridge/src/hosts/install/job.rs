//! The daily jobs' names, times and scripts.

use std::env;
use std::path::{Path, PathBuf};

use miette::{IntoDiagnostic, Result, miette};

use crate::support::digest::compute_digest;
use crate::support::platform::Platform;

/// The environment variables that locate programs, the configuration and the state directory.
const FORWARDED_VARIABLES: [&str; 4] = ["PATH", "GHLINT_USER_CONFIG", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];

#[derive(Clone, Copy)]
pub(super) struct Job {
    subcommand: &'static str,
    /// In local time.
    pub hour: u8,
    flags: &'static str,
}

/// The paths and variables with which a job runs from any directory and in an empty environment.
pub(super) struct JobEnvironment<'a> {
    platform: Platform,
    root: &'a Path,
    program: &'a Path,
    variables: Vec<(&'static str, PathBuf)>,
}

impl Job {
    pub const ALL: [Self; 3] = [
        Self { subcommand: "scan", hour: 6, flags: "" },
        Self { subcommand: "status", hour: 9, flags: "" },
        Self { subcommand: "fix", hour: 18, flags: " --push" },
    ];

    pub fn format_cron_expression(self) -> String {
        format!("0 {} * * *", self.hour)
    }

    /// Returns a job name that is unique to the project at `root`.
    pub fn format_name(self, root: &Path) -> String {
        format!("ghlint-{}-{}", self.subcommand, &compute_digest([root.as_os_str().as_encoded_bytes()])[..6])
    }
}

impl<'a> JobEnvironment<'a> {
    pub fn from_process(root: &'a Path, program: &'a Path, platform: Platform) -> Self {
        // On Windows a job inherits the user's `PATH`, and bash would misread its semicolons.
        let names = FORWARDED_VARIABLES.into_iter().filter(|&name| name != "PATH" || platform == Platform::Unix);
        let variables = names.filter_map(|name| Some((name, env::var_os(name)?.into()))).collect();
        Self { platform, root, program, variables }
    }

    pub fn build_shell_script(&self, job: Job) -> Result<String> {
        let quote = |path: &Path| match self.platform {
            Platform::Unix => quote_shell_word(path),
            Platform::Windows => quote_shell_word(require_text(path)?.replace('\\', "/").as_ref()),
        };
        let variables = self.variables.iter().map(|(name, value)| Ok(format!("{name}={} ", quote(value)?)));
        let (root, variables, program) =
            (quote(self.root)?, variables.collect::<Result<String>>()?, quote(self.program)?);
        Ok(format!("#!/usr/bin/env bash\ncd {root} && {variables}{program} daily {}{}\n", job.subcommand, job.flags))
    }

    /// Builds a Windows batch file that appends the output of `job` to `log`.
    pub fn build_batch_script(&self, job: Job, log: &Path) -> Result<String> {
        // Only `%` is special between quotes, and a Windows path cannot contain a quote.
        let escape = |path: &Path| match require_text(path)? {
            text if text.contains('"') => Err(miette!("the path {path:?} cannot be quoted in a batch file")),
            text => Ok(text.replace('%', "%%")),
        };
        let variables = self.variables.iter().map(|(name, value)| Ok(format!("set \"{name}={}\"\r\n", escape(value)?)));
        let variables = variables.collect::<Result<String>>()?;
        let (root, program, log) = (escape(self.root)?, escape(self.program)?, escape(log)?);
        // Code page 65001 is UTF-8. Unlike `cd`, `pushd` accepts a network path.
        Ok(format!(
            "@echo off\r\nsetlocal DisableDelayedExpansion\r\nchcp 65001 >nul\r\n{variables}pushd \"{root}\" || exit /b 2\r\n\
             \"{program}\" daily {}{} >>\"{log}\" 2>&1\r\n",
            job.subcommand, job.flags
        ))
    }
}

pub(super) fn quote_shell_word(path: &Path) -> Result<String> {
    shlex::try_quote(require_text(path)?).map(Into::into).into_diagnostic()
}

pub(super) fn require_text(path: &Path) -> Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(char::is_control));
    text.ok_or_else(|| miette!("the path {path:?} contains a control character or is not Unicode"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_shell_script_has_slashes_and_no_path_variable() {
        let (root, program) = (Path::new(r"C:\My Games\tools"), Path::new(r"C:\ghlint.exe"));
        let environment = JobEnvironment::from_process(root, program, Platform::Windows);
        let script = environment.build_shell_script(Job::ALL[0]).unwrap();
        assert!(script.contains("cd 'C:/My Games/tools' && ") && !script.contains(" PATH="), "{script}");
    }
}
