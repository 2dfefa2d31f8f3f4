use std::path::PathBuf;

use clap::ColorChoice;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use ghlint_workspace::{FailOn, FixMode, Request, Severity, Task};
use miette::{Result, bail};

use crate::commands::input::{build_request, selects_stdin};
use crate::commands::options::OptionFlags;
use crate::output::Format;

#[derive(clap::Args)]
#[group(id = "check")]
pub struct Args {
    /// Files and directories to check, or Markdown files for their GreyScript blocks; `-` reads standard input [default: .]
    paths: Vec<PathBuf>,
    /// The path of the file that standard input replaces in its project
    #[arg(long, value_name = "NAME", conflicts_with = "watch")]
    stdin_filename: Option<PathBuf>,
    /// Apply the configuration's `exclude` to named files too
    #[arg(long)]
    force_exclude: bool,
    /// Check again whenever a file changes
    #[arg(long, short)]
    pub watch: bool,

    /// Apply the safe fixes
    #[arg(long, help_heading = "Fixing")]
    fix: bool,
    /// With --fix or --diff, also apply fixes that may change what the code does
    #[arg(long, help_heading = "Fixing")]
    unsafe_fixes: bool,
    /// Print the fixes as a patch, and change no file
    #[arg(long, conflicts_with_all = ["format", "statistics", "write_baseline"], help_heading = "Fixing")]
    pub diff: bool,
    /// Add a `// ghlint: ignore` comment for each finding, except syntax errors
    #[arg(long, conflicts_with_all = ["fix", "unsafe_fixes", "watch", "baseline", "write_baseline"], help_heading = "Fixing")]
    add_ignores: bool,

    /// How findings are printed
    #[arg(long, value_enum, default_value_t, help_heading = "Output")]
    pub format: Format,
    /// Print, fix and suppress only findings of at least this severity [default: note, though the full format only counts notes]
    #[arg(long, value_name = "SEVERITY", value_parser = build_severity_parser(), conflicts_with = "write_baseline", help_heading = "Output")]
    pub min_severity: Option<Severity>,
    /// Print how many findings each rule has
    #[arg(long, help_heading = "Output")]
    pub statistics: bool,
    /// The minimum severity that causes exit status 1 [default: warning]
    #[arg(long, value_enum, value_name = "SEVERITY", help_heading = "Output")]
    pub fail_on: Option<FailOn>,
    /// Report only findings that are not in this file [default: the `baseline` key of ghlint.toml]
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    pub baseline: Option<PathBuf>,
    /// Record the current findings in this file, and report none
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "watch"], help_heading = "Output")]
    pub write_baseline: Option<PathBuf>,
    /// When to use colour
    #[arg(long, value_enum, value_name = "WHEN", default_value_t, help_heading = "Output")]
    pub color: ColorChoice,
    /// Print no summary
    #[arg(long, short, help_heading = "Output")]
    pub quiet: bool,

    #[command(flatten)]
    options: OptionFlags,
}

impl Args {
    /// Reads standard input if `paths` contains `-` or `stdin_filename` is set.
    pub fn build_request(&self) -> Result<Request> {
        let fix = match (self.diff, self.fix || self.add_ignores) {
            (true, _) => FixMode::Preview,
            (false, true) => FixMode::Write,
            (false, false) => FixMode::Off,
        };
        if self.watch && selects_stdin(&self.paths, self.stdin_filename.as_deref()) {
            bail!("--watch monitors files, and cannot read standard input");
        }
        if self.statistics && !matches!(self.format, Format::Full | Format::Concise | Format::Json) {
            bail!("--statistics prints text, or JSON with `--format json`");
        }
        Ok(Request {
            task: if self.add_ignores { Task::AddIgnores } else { Task::Check },
            options: self.options.clone().into(),
            unsafe_fixes: self.unsafe_fixes,
            min_severity: self.min_severity,
            force_exclude: self.force_exclude,
            ..build_request(&self.paths, self.stdin_filename.as_deref(), fix)?
        })
    }
}

fn build_severity_parser() -> impl TypedValueParser<Value = Severity> {
    const SEVERITIES: [Severity; 3] = [Severity::Error, Severity::Warning, Severity::Note];
    PossibleValuesParser::new(SEVERITIES.map(Severity::as_str))
        .try_map(|name| SEVERITIES.into_iter().find(|severity| severity.as_str() == name).ok_or("unknown severity"))
}
