use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ghlint_parser::text::MAX_FILE_CHARACTERS;
use ghlint_workspace::{
    FixMode, Options, Request, Run, SkipReason, TargetChoice, Task, escape_control_characters, paths, pluralize_count,
};
use miette::Result;

use super::input::build_request;
use super::options::ConfigFlags;
use crate::output::diff::render_diff;
use crate::{ERROR_STATUS, terminal};

#[derive(clap::Args)]
pub struct Args {
    /// Files and directories to format; `-` reads standard input and prints the result [default: .]
    paths: Vec<PathBuf>,
    /// List the files that would change, change none, and exit with status 1 if there is one
    #[arg(long)]
    check: bool,
    /// Like --check, but print the changes as a patch
    #[arg(long)]
    diff: bool,
    /// The path of the file that standard input replaces in its project
    #[arg(long, value_name = "NAME")]
    stdin_filename: Option<PathBuf>,
    /// Apply the configuration's `exclude` to named files too
    #[arg(long)]
    force_exclude: bool,
    /// Print no summary
    #[arg(long, short)]
    quiet: bool,
    /// The compiler that the code is written for
    #[arg(long, value_enum)]
    target: Option<TargetChoice>,
    #[command(flatten)]
    config: ConfigFlags,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let is_preview = args.check || args.diff;
    let mode = if is_preview { FixMode::Preview } else { FixMode::Write };
    let request = Request {
        task: Task::Format,
        options: Options { config: args.config.clone().into(), target: args.target, ..Options::default() },
        force_exclude: args.force_exclude,
        ..build_request(&args.paths, args.stdin_filename.as_deref(), mode)?
    };
    // Freeing every tree would only delay the end of the process.
    let run = std::mem::ManuallyDrop::new(ghlint_workspace::run(&request));
    if args.diff {
        terminal::print_chunks(&render_diff(&request, &run))?;
    } else if args.check {
        let names = run.changes.iter().map(|change| display_path(change.path(), &request));
        terminal::print(names.map(|name| format!("Would reformat {name}\n")).collect::<String>())?;
    } else if let Some(input) = &request.input {
        // Standard input is printed unchanged after an error, so that an editor does not lose the text.
        terminal::print(run.changes.first().map_or_else(|| input.bytes.clone(), |change| change.after.bytes()))?;
    }
    run.errors.iter().for_each(|error| terminal::print_error(&error.clone().into()));
    list_warnings(&request, &run).iter().for_each(terminal::print_stderr);
    if !args.quiet && (request.input.is_none() || is_preview) {
        summarize_run(&run, is_preview).iter().for_each(terminal::print_stderr);
    }
    Ok(ExitCode::from(if run.errors.is_empty() {
        u8::from(is_preview && !run.changes.is_empty())
    } else {
        ERROR_STATUS
    }))
}

fn list_warnings(request: &Request, run: &Run) -> Vec<String> {
    let mut warnings = Vec::new();
    for reason in [SkipReason::SizeLimit, SkipReason::NotGreyScript, SkipReason::BuildArtifact] {
        let skipped = run.format_summary.skipped_files.iter().filter(|(_, actual)| *actual == reason);
        let names: Vec<_> = skipped.map(|(path, _)| display_path(path, request)).collect();
        let Some(first) = names.first() else { continue };
        let subject = match names.len() {
            1 => first.clone(),
            count => format!("{first} and {}", pluralize_count(count - 1, "other file")),
        };
        match reason {
            SkipReason::SizeLimit => warnings.extend(names.iter().map(|name| {
                format!(
                    "Skipped {name}: formatted, it would exceed the game's limit of {MAX_FILE_CHARACTERS} characters. \
                     Split it, or indent with tabs."
                )
            })),
            SkipReason::NotGreyScript => warnings.push(format!("Skipped {subject}: data or another language.")),
            SkipReason::BuildArtifact => warnings.push(format!(
                "Skipped {subject}: in a bin, build or backups directory. To format such a file, name it or list it \
                 under `sources` in ghlint.toml."
            )),
        }
    }
    let links = run.skipped_links.iter().map(|link| display_path(link, request));
    warnings
        .extend(links.map(|link| format!("Did not follow the linked directory {link}. To format its files, name it.")));
    warnings
}

fn summarize_run(run: &Run, is_preview: bool) -> Option<String> {
    let changed_label = if is_preview { "would be reformatted" } else { "reformatted" };
    let counts = [(run.changes.len(), changed_label), (run.format_summary.unchanged_count, "already formatted")];
    let parts: Vec<_> = (counts.into_iter().filter(|&(count, _)| count > 0))
        .map(|(count, label)| format!("{} {label}", pluralize_count(count, "file")))
        .collect();
    if !parts.is_empty() {
        return Some(format!("{}.", parts.join(", ")));
    }
    (run.errors.is_empty() && run.format_summary.skipped_files.is_empty()).then(|| {
        let extensions = paths::SOURCE_EXTENSIONS.join(", ");
        format!(
            "Found no GreyScript file ({extensions}) to format. Hidden, git-ignored and excluded files are skipped."
        )
    })
}

fn display_path(path: &Path, request: &Request) -> String {
    escape_control_characters(&paths::to_relative(path, &request.current_directory)).into_owned()
}
