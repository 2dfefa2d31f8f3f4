mod args;
mod watch;

use std::process::ExitCode;

use ghlint_workspace::{
    Baseline, Category, Diagnostic, FailOn, FileReport, FixMode, Request, Run, Severity, escape_control_characters,
    parallel,
};
use miette::Result;

pub use self::args::Args;
use crate::output::diff::render_diff;
use crate::output::{Format, pluralize_count, statistics, summary};
use crate::{ERROR_STATUS, terminal};

pub fn run(args: Args) -> Result<ExitCode> {
    terminal::configure_color(args.color);
    let request = args.build_request()?;
    if args.watch {
        return watch::run(&args, &request);
    }
    // A baseline that cannot be read stops the run before anything is fixed.
    let baseline = read_baseline(&args)?;
    args.write_baseline.as_deref().map(Baseline::read_for_update).transpose()?;
    let mut run = ghlint_workspace::run(&request);
    let status = report_results(&args, &request, baseline.as_ref(), &mut run);
    // Freeing every tree would only delay the end of the process.
    std::mem::forget(run);
    status
}

fn read_baseline(args: &Args) -> Result<Option<Baseline>> {
    Ok(args.baseline.as_deref().map(Baseline::read).transpose()?)
}

fn report_results(args: &Args, request: &Request, baseline: Option<&Baseline>, run: &mut Run) -> Result<ExitCode> {
    let mut notes = Vec::new();
    let known_count = match baseline {
        Some(baseline) => Some(baseline.remove_known(&mut run.reports)),
        None if args.write_baseline.is_none() => apply_configured_baselines(run),
        None => None,
    };
    notes.extend(known_count.map(|count| format!("The baseline hides {}.", pluralize_count(count, "finding"))));
    // The summary and the exit status include the diagnostics that are not printed.
    let (summary_lines, has_failures) = (summary::list_summary_lines(run, request), has_failures(args, run));
    match &args.write_baseline {
        // A baseline from a run with errors would omit the diagnostics of the unchecked files.
        Some(_) if !run.errors.is_empty() => notes.push("The baseline was not written.".to_owned()),
        Some(path) => {
            let mut baseline = Baseline::from_reports(&run.reports);
            if let Some(previous) = Baseline::read_for_update(path)? {
                baseline.keep_unchecked(previous, &run.reports);
            }
            baseline.write(path)?;
            let (findings, path) = (pluralize_count(baseline.entry_count(), "finding"), path.to_string_lossy());
            notes.push(format!("Recorded {findings} in {}.", escape_control_characters(&path)));
            if !has_configured_baseline(run) {
                notes.push("To apply it in every check, name it under `baseline` in ghlint.toml.".to_owned());
            }
        }
        None => {
            let hidden = remove_below_min_severity(args, run);
            print_results(args, request, run, &hidden)?;
        }
    }
    let is_checked = !run.reports.is_empty();
    if is_checked && !args.quiet && (args.statistics || !args.format.is_document()) {
        summary_lines.iter().chain(&notes).for_each(terminal::print_stderr);
    }
    summary::list_warnings(run, request).iter().for_each(terminal::print_stderr);
    run.errors.iter().for_each(|error| terminal::print_error(&error.clone().into()));
    Ok(ExitCode::from(if run.errors.is_empty() { has_failures.into() } else { ERROR_STATUS }))
}

fn has_configured_baseline(run: &Run) -> bool {
    run.workspaces.iter().any(|workspace| workspace.config().baseline.is_some())
}

/// Applies each project's `baseline` key. Returns the count of removed diagnostics, or `None` if no project has the key.
fn apply_configured_baselines(run: &mut Run) -> Option<usize> {
    run.errors.extend(run.workspaces.iter().filter_map(|workspace| workspace.baseline_error()).cloned());
    has_configured_baseline(run).then(|| {
        parallel::map(run.reports.iter_mut().collect(), FileReport::apply_configured_baseline).into_iter().sum()
    })
}

/// Removes and returns the diagnostics that are not printed. By default, the `full` format omits the notes, unless they
/// cause exit status 1 or are about syntax, such as the note that a file in another dialect was not checked.
fn remove_below_min_severity(args: &Args, run: &mut Run) -> Vec<Diagnostic> {
    let mut hidden = Vec::new();
    for report in &mut run.reports {
        let fail_on = args.fail_on.unwrap_or(report.snapshot.config().fail_on);
        let omits_notes = args.format == Format::Full && !args.statistics && fail_on != FailOn::Note;
        hidden.extend(report.diagnostics.extract_if(.., |diagnostic| match args.min_severity {
            Some(min_severity) => diagnostic.severity < min_severity,
            None => {
                omits_notes && diagnostic.severity == Severity::Note && diagnostic.rule.category != Category::Syntax
            }
        }));
    }
    hidden
}

fn print_results(args: &Args, request: &Request, run: &Run, hidden: &[Diagnostic]) -> Result<()> {
    let output = match (args.diff, args.statistics, args.format) {
        (true, ..) => render_diff(request, run),
        (_, true, Format::Json) => vec![statistics::render_json(run).into()],
        (_, true, _) => vec![statistics::render_text(run.diagnostics()).into()],
        (_, _, Format::Full) if !hidden.is_empty() => {
            let mut chunks = args.format.render_run(run, &request.current_directory);
            chunks.push(statistics::render_hidden(hidden).into());
            chunks
        }
        (_, _, format) => format.render_run(run, &request.current_directory),
    };
    let Some(input) = request.input.as_ref().filter(|_| request.fix == FixMode::Write) else {
        return terminal::print_chunks(&output);
    };
    // As a filter, it prints the text even if unchanged, and the diagnostics go to standard error.
    terminal::print(run.changes.first().map_or_else(|| input.bytes.clone(), |change| change.after.bytes()))?;
    let diagnostics = output.concat();
    if !diagnostics.is_empty() {
        terminal::print_stderr(String::from_utf8_lossy(&diagnostics).trim_end());
    }
    Ok(())
}

fn has_failures(args: &Args, run: &Run) -> bool {
    let has_unsaved_fixes = args.diff && !run.changes.is_empty();
    args.write_baseline.is_none()
        && run.reports.iter().any(|report| {
            let fail_on = args.fail_on.unwrap_or(report.snapshot.config().fail_on);
            (has_unsaved_fixes && fail_on != FailOn::Never)
                || report.diagnostics.iter().any(|diagnostic| fail_on.is_reached_by(diagnostic.severity))
        })
}
