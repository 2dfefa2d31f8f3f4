//! The summary after a check.

use std::path::Path;

use ghlint_workspace::{
    FixMode, Request, Run, Severity, Target, TargetDecision, Task, Workspace, escape_control_characters, paths,
};

use super::pluralize_count;

/// Such as "Checked 5 files: 2 errors, 1 note."
pub fn format_totals(run: &Run) -> String {
    let format_count = |severity: Severity| {
        let count = run.diagnostics().filter(|diagnostic| diagnostic.severity == severity).count();
        (count > 0).then(|| pluralize_count(count, severity.as_str()))
    };
    let counts: Vec<_> =
        [Severity::Error, Severity::Warning, Severity::Note].into_iter().filter_map(format_count).collect();
    let counts = if counts.is_empty() { "no findings".to_owned() } else { counts.join(", ") };
    format!("Checked {}: {counts}.", pluralize_count(run.reports.len(), "file"))
}

/// Returns the target, the counts of applied fixes and of diagnostics, and the available fixes.
pub fn list_summary_lines(run: &Run, request: &Request) -> Vec<String> {
    let verb = match (request.task, request.fix) {
        (Task::AddIgnores, FixMode::Preview) => "Would suppress",
        (Task::AddIgnores, _) => "Suppressed",
        (_, FixMode::Preview) => "Would fix",
        _ => "Fixed",
    };
    let fixed = (!run.changes.is_empty()).then(|| {
        format!(
            "{verb} {} in {}.",
            pluralize_count(run.fix_count(), "finding"),
            pluralize_count(run.changes.len(), "file")
        )
    });
    [describe_run_targets(run), fixed, Some(format_totals(run)), describe_available_fixes(run, request)]
        .into_iter()
        .flatten()
        .collect()
}

/// Returns the warnings that are printed in every format, since no diagnostic reports them.
pub fn list_warnings(run: &Run, request: &Request) -> Vec<String> {
    let mut warnings = Vec::new();
    if run.reports.is_empty() && run.errors.is_empty() {
        let extensions = paths::SOURCE_EXTENSIONS.join(", ");
        warnings.push(format!(
            "Found no GreyScript file ({extensions}) to check. Hidden, git-ignored and excluded files are skipped."
        ));
    }
    if let Some(first) = run.unfixed_build_artifacts.first() {
        warnings.push(format!(
            "Left {} unfixed in bin, build or backups directories, such as {}. To fix such a file, name it or list it \
             under `sources` in ghlint.toml.",
            pluralize_count(run.unfixed_build_artifacts.len(), "file"),
            format_path(first, request),
        ));
    }
    warnings.extend(run.skipped_links.iter().map(|link| {
        format!("Did not follow the linked directory {}. To check its files, name it.", format_path(link, request))
    }));
    warnings
}

fn describe_run_targets(run: &Run) -> Option<String> {
    match run.workspaces.as_slice() {
        [] => None,
        [only] => Some(describe_targets(only, run)),
        all => {
            let greybel = all.iter().filter(|workspace| workspace.targets().default.target == Target::Greybel).count();
            let game = pluralize_count(all.len() - greybel, "project");
            Some(format!("Targets: game for {game} and greybel for {greybel}; `--format json` has the reasons."))
        }
    }
}

/// The target of the checked files. Where they have both targets, the project's default comes first.
fn describe_targets(workspace: &Workspace, run: &Run) -> String {
    let default = &workspace.targets().default;
    let decisions = run.reports.iter().map(|report| report.snapshot.target(report.id));
    let overrides: Vec<_> = decisions.filter(|decision| decision.target != default.target).collect();
    let describe = |decision: &TargetDecision, scope: &str| {
        format!("{}{scope}, because {}", decision.name(), escape_control_characters(&decision.reason))
    };
    match overrides.first() {
        None => format!("Target: {}.", describe(default, "")),
        Some(first) if overrides.len() == run.reports.len() => format!("Target: {}.", describe(first, "")),
        Some(first) => {
            let scope = format!(" for {}", pluralize_count(overrides.len(), "file"));
            format!("Target: {}; {}.", describe(default, ""), describe(first, &scope))
        }
    }
}

fn describe_available_fixes(run: &Run, request: &Request) -> Option<String> {
    let (mut safe_count, mut unsafe_count) = (0, 0);
    for report in run.reports.iter().filter(|report| !run.is_excluded_from_fix(report)) {
        let with_fix = report.diagnostics.iter().filter(|diagnostic| diagnostic.fix.is_some());
        with_fix
            .for_each(|diagnostic| *if diagnostic.has_safe_fix() { &mut safe_count } else { &mut unsafe_count } += 1);
    }
    let has_fixed = request.fix != FixMode::Off && request.task == Task::Check;
    let safe_count = if has_fixed { 0 } else { safe_count };
    let unsafe_count = if has_fixed && request.unsafe_fixes { 0 } else { unsafe_count };
    match (safe_count, unsafe_count) {
        (0, 0) => None,
        (_, 0) => Some(format!("`--fix` would fix {safe_count}.")),
        (0, _) => Some(format!("`--fix --unsafe-fixes` would fix {unsafe_count}; read its `--diff` first.")),
        _ => Some(format!("`--fix` would fix {safe_count}, and {unsafe_count} more with `--unsafe-fixes`.")),
    }
}

fn format_path(path: &Path, request: &Request) -> String {
    escape_control_characters(&paths::to_relative(path, &request.current_directory)).into_owned()
}
