//! Installs the daily jobs in cron, Hermes or the Windows Task Scheduler.

use std::path::Path;
use std::time::Duration;

use miette::{IntoDiagnostic, Result, bail};

use super::InstallPlan;
use super::hermes::plan_hermes;
use super::job::{Job, JobEnvironment, quote_shell_word, require_text};
use crate::config;
use crate::support::console;
use crate::support::platform::Platform;
use crate::support::process::{Output, Subprocess};

const COMMAND_TIMEOUT: Duration = Duration::from_secs(120);
const LOG_FILE_NAME: &str = "daily.log";
/// Vixie cron's buffer for a command has 1,000 bytes.
const MAX_CRON_COMMAND_LENGTH: usize = 998;

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Scheduler {
    Cron,
    Hermes,
    TaskScheduler,
}

impl Scheduler {
    /// The operating system's own scheduler.
    pub const NATIVE: Self = if cfg!(windows) { Self::TaskScheduler } else { Self::Cron };
}

/// Prints the schedule for the project at `root`, and installs it in `scheduler` if `write` is set.
pub fn install_schedule(root: &Path, scheduler: Scheduler, write: bool) -> Result<()> {
    match scheduler {
        Scheduler::Cron => schedule_with_cron(root, write)?,
        Scheduler::Hermes => schedule_with_hermes(root, write)?,
        Scheduler::TaskScheduler => schedule_with_task_scheduler(root, write)?,
    }
    console::print_note(if write {
        "The 18:00 job commits and pushes. `ghlint agent doctor --unattended` checks its keys."
    } else {
        "Nothing was installed; add `--write` for that."
    });
    Ok(())
}

fn require_success(name: &str, output: Output) -> Result<String> {
    if output.succeeded() {
        Ok(output.stdout)
    } else {
        bail!("`{name}` failed: {}", output.format_transcript());
    }
}

/// Each line runs a script, since a command that includes `PATH` may exceed cron's limit.
fn schedule_with_cron(root: &Path, write: bool) -> Result<()> {
    let directory = config::get_state_directory()?;
    let (mut plan, mut lines) = (InstallPlan::in_user_directory(&directory)?, String::new());
    let program = plan.add_program()?;
    let environment = JobEnvironment::from_process(root, &program.path, Platform::Unix);
    let log = quote_shell_word(&directory.join(LOG_FILE_NAME))?;
    for job in Job::ALL {
        let name = job.format_name(root);
        let script = format!("jobs/{name}.sh");
        plan.add_file(&script, &environment.build_shell_script(job)?)?;
        // cron interprets an unescaped `%` as a newline.
        let command = format!("/bin/sh {} >> {log} 2>&1 # {name}", quote_shell_word(&directory.join(script))?)
            .replace('%', "\\%");
        if command.len() > MAX_CRON_COMMAND_LENGTH {
            bail!(
                help = "set XDG_STATE_HOME to a shorter path",
                "the cron command exceeds {MAX_CRON_COMMAND_LENGTH} bytes"
            );
        }
        lines += &format!("{} {command}\n", job.format_cron_expression());
    }
    console::print_note(plan.describe_steps());
    console::print_result(lines.trim_end());
    if write {
        let list_output = Subprocess::new("crontab", COMMAND_TIMEOUT).args(["-l"]).env("LC_ALL", "C").run()?;
        let existing_crontab = if list_output.stderr.contains("no crontab") {
            String::new()
        } else {
            require_success("crontab -l", list_output)?
        };
        let is_ghlint_entry =
            |line: &&str| Job::ALL.iter().any(|job| line.ends_with(&format!("# {}", job.format_name(root))));
        plan.apply()?;
        if !existing_crontab.lines().filter(is_ghlint_entry).eq(lines.lines()) {
            let other_entries: String =
                existing_crontab.lines().filter(|line| !is_ghlint_entry(line)).flat_map(|line| [line, "\n"]).collect();
            require_success(
                "crontab",
                Subprocess::new("crontab", COMMAND_TIMEOUT).args(["-"]).input(other_entries + &lines).run()?,
            )?;
        }
    }
    Ok(())
}

fn schedule_with_hermes(root: &Path, write: bool) -> Result<()> {
    let run_hermes = |arguments: &[&str]| {
        require_success("hermes", Subprocess::new("hermes", COMMAND_TIMEOUT).args(arguments).run()?)
    };
    let plan = plan_hermes(root)?;
    console::print_result(plan.describe_steps());
    let list_output = if write { run_hermes(&["cron", "list", "--all"])? } else { String::new() };
    if write {
        plan.apply()?;
    }
    for (job, name) in
        Job::ALL.map(|job| (job, job.format_name(root))).into_iter().filter(|(_, name)| !list_output.contains(name))
    {
        let (script, cron_expression) = (format!("{name}.sh"), job.format_cron_expression());
        let arguments = [
            "cron",
            "create",
            &cron_expression,
            "--name",
            &name,
            "--script",
            &script,
            "--no-agent",
            "--deliver",
            "local",
        ];
        console::print_result(format!("hermes {}", shlex::try_join(arguments).into_diagnostic()?));
        if write {
            run_hermes(&arguments)?;
        }
    }
    Ok(())
}

fn schedule_with_task_scheduler(root: &Path, write: bool) -> Result<()> {
    let directory = config::get_state_directory()?;
    let mut plan = InstallPlan::in_user_directory(&directory)?;
    let program = plan.add_program()?;
    let environment = JobEnvironment::from_process(root, &program.path, Platform::Windows);
    let mut commands = Vec::new();
    for job in Job::ALL {
        let (name, time) = (job.format_name(root), format!("{:02}:00", job.hour));
        let script = Path::new("jobs").join(format!("{name}.cmd"));
        plan.add_file(require_text(&script)?, &environment.build_batch_script(job, &directory.join(LOG_FILE_NAME))?)?;
        // `schtasks` splits the action at the first unquoted space. `/F` replaces an existing task.
        let action = format!("\"{}\"", require_text(&directory.join(script))?);
        commands.push(["/Create", "/F", "/TN", &name, "/SC", "DAILY", "/ST", &time, "/TR", &action].map(str::to_owned));
    }
    console::print_note(plan.describe_steps());
    if write {
        plan.apply()?;
    }
    for arguments in commands {
        console::print_result(format!("schtasks {}", arguments.join(" ")));
        if write {
            require_success("schtasks", Subprocess::new("schtasks", COMMAND_TIMEOUT).args(arguments).run()?)?;
        }
    }
    Ok(())
}
