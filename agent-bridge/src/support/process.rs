//! Runs subprocesses without a shell. A timeout terminates the whole process group.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::time::Duration;

use miette::{Result, miette};
use tokio::process::{Child, Command};

use super::runtime;

const MAX_OUTPUT_LENGTH: u64 = 64 << 20;

pub struct Subprocess {
    command: Command,
    input: String,
    timeout: Duration,
    is_interruptible: bool,
    may_prompt: bool,
}

pub struct Output {
    pub exit_reason: ExitReason,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum ExitReason {
    #[error("exit status {0}")]
    Exited(i32),
    #[error("terminated by a signal")]
    Signalled,
    #[error("timed out after {} seconds", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("terminated because it tried to read the terminal")]
    ReadTerminal,
    #[error("cannot be started: {0}")]
    NotStarted(String),
}

impl Output {
    pub fn succeeded(&self) -> bool {
        self.exit_reason == ExitReason::Exited(0)
    }

    /// Returns the exit reason, standard output and standard error.
    pub fn format_transcript(&self) -> String {
        let parts = [&self.exit_reason.to_string(), self.stdout.trim(), self.stderr.trim()].map(str::to_owned);
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Subprocess {
    pub fn new(name: impl AsRef<OsStr>, timeout: Duration) -> Self {
        // Windows itself appends only `.exe`, so it does not find the `.cmd` files that npm installs.
        let resolved = if cfg!(windows) { which::which(&name).ok() } else { None };
        let command = Command::new(resolved.as_ref().map_or(name.as_ref(), |path| path.as_os_str()));
        Self { command, input: String::new(), timeout, is_interruptible: true, may_prompt: false }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        self.command.args(args);
        self
    }

    pub fn current_directory(mut self, directory: &Path) -> Self {
        self.command.current_dir(directory);
        self
    }

    pub fn input(mut self, text: impl Into<String>) -> Self {
        self.input = text.into();
        self
    }

    pub fn env(mut self, name: impl AsRef<OsStr>, value: impl AsRef<OsStr>) -> Self {
        self.command.env(name, value);
        self
    }

    pub fn without_env(mut self, names: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Self {
        for name in names {
            self.command.env_remove(name);
        }
        self
    }

    /// Lets the program read the controlling terminal, if there is one and the program is interruptible.
    pub(crate) fn allow_prompts(mut self) -> Self {
        self.may_prompt = true;
        self
    }

    /// Lets the program finish even after Ctrl-C.
    pub(crate) fn uninterruptible(mut self) -> Self {
        self.is_interruptible = false;
        self
    }

    /// A failed or missing program still returns an [`Output`]. An error means an interrupt or an I/O failure in
    /// ghlint.
    pub fn run(self) -> Result<Output> {
        let name = self.command.as_std().get_program().to_string_lossy().into_owned();
        let output = if self.is_interruptible {
            runtime::block_on(self.capture_output())?
        } else {
            runtime::block_on_uninterruptible(self.capture_output())
        };
        output.map_err(|error| miette!("cannot run {name}: {error}"))
    }

    // Temporary files replace pipes, which a grandchild process could keep open indefinitely.
    async fn capture_output(mut self) -> io::Result<Output> {
        let (mut stdin, stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?, tempfile::tempfile()?);
        stdin.write_all(self.input.as_bytes())?;
        stdin.rewind()?;
        self.command.stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).kill_on_drop(true);
        // Only the foreground process group may read the terminal, and it also receives Ctrl-C.
        let is_foreground = self.may_prompt && self.is_interruptible && File::open("/dev/tty").is_ok();
        #[cfg(unix)]
        if !is_foreground {
            self.command.process_group(0);
        }
        let exit_reason = match self.command.spawn().map(|child| ProcessTree { child, is_foreground }) {
            Err(error) => ExitReason::NotStarted(describe_spawn_error(self.command.as_std(), &error)),
            Ok(mut tree) => {
                let process_id = tree.child.id().filter(|_| !is_foreground);
                tokio::select! {
                    status = tree.child.wait() => status?.code().map_or(ExitReason::Signalled, ExitReason::Exited),
                    () = tokio::time::sleep(self.timeout) => ExitReason::TimedOut(self.timeout),
                    () = wait_until_stopped_by_terminal(process_id) => ExitReason::ReadTerminal,
                }
            }
        };
        Ok(Output { exit_reason, stdout: read_output(stdout)?, stderr: read_output(stderr)? })
    }
}

fn describe_spawn_error(command: &std::process::Command, error: &io::Error) -> String {
    let extension = Path::new(command.get_program()).extension().unwrap_or_default();
    let is_batch_file = extension.eq_ignore_ascii_case("cmd") || extension.eq_ignore_ascii_case("bat");
    if is_batch_file && error.kind() == io::ErrorKind::InvalidInput {
        format!("{error}; a batch file accepts no argument with a line break, so pass the text on standard input")
    } else {
        error.to_string()
    }
}

/// Completes when the background process `process_id` is stopped because its group accessed the terminal.
async fn wait_until_stopped_by_terminal(process_id: Option<u32>) {
    while !process_id.is_some_and(is_stopped_by_terminal) {
        tokio::time::sleep(Duration::from_millis(250)).await;
    }
}

#[cfg(unix)]
fn is_stopped_by_terminal(process_id: u32) -> bool {
    use rustix::process::{Pid, Signal, WaitId, WaitIdOptions, waitid};
    let options = WaitIdOptions::STOPPED | WaitIdOptions::NOHANG;
    let status = Pid::from_raw(process_id.cast_signed()).and_then(|id| waitid(WaitId::Pid(id), options).ok()?);
    let signal = status.and_then(|status| status.stopping_signal());
    signal.is_some_and(|signal| [Signal::TTIN, Signal::TTOU].map(Signal::as_raw).contains(&signal))
}

#[cfg(not(unix))]
fn is_stopped_by_terminal(_: u32) -> bool {
    false
}

/// A child process that is killed with its descendants if it is dropped while running.
struct ProcessTree {
    child: Child,
    /// Whether it shares ghlint's process group. Then only `child` itself can be signalled.
    is_foreground: bool,
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        let Some(process_id) = self.child.id() else { return };
        if cfg!(windows) {
            let _ = std::process::Command::new("taskkill").args(["/T", "/F", "/PID", &process_id.to_string()]).output();
        } else {
            terminate_process(process_id, !self.is_foreground);
        }
    }
}

#[cfg(unix)]
fn terminate_process(process_id: u32, is_group_leader: bool) {
    use rustix::process::{Pid, Signal, kill_process, kill_process_group};
    let Some(id) = Pid::from_raw(process_id.cast_signed()) else { return };
    let send_signal = if is_group_leader { kill_process_group } else { kill_process };
    // `SIGTERM` lets git remove its lock files before `SIGKILL`. A stopped process handles it only after `SIGCONT`.
    let _ = send_signal(id, Signal::TERM).and_then(|()| send_signal(id, Signal::CONT));
    std::thread::sleep(Duration::from_millis(100));
    let _ = send_signal(id, Signal::KILL);
}

#[cfg(not(unix))]
fn terminate_process(_: u32, _: bool) {}

fn read_output(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_OUTPUT_LENGTH).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Replaces each `{name}` in `argument` with its value in `placeholders`. Substituted values are not expanded again.
pub(crate) fn expand_placeholders(argument: &str, placeholders: &[(&str, &str)]) -> String {
    let mut segments = argument.split('{');
    let mut expanded = segments.next().unwrap_or_default().to_owned();
    for segment in segments {
        let substituted = segment.split_once('}').and_then(|(name, rest)| {
            placeholders.iter().find(|(known, _)| *known == name).map(|(_, value)| format!("{value}{rest}"))
        });
        expanded += &substituted.unwrap_or_else(|| format!("{{{segment}"));
    }
    expanded
}
