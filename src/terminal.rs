//! Standard output and standard error.

use std::io::{self, BufWriter, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use clap::ColorChoice;
use miette::{Report, Result, miette};

static IS_STDOUT_CLOSED: AtomicBool = AtomicBool::new(false);

/// Writes to standard output. A closed pipe, as after `head`, is not an error.
pub fn print(text: impl AsRef<[u8]>) -> Result<()> {
    print_chunks(&[text])
}

pub fn print_chunks(chunks: &[impl AsRef<[u8]>]) -> Result<()> {
    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match chunks.iter().try_for_each(|chunk| stdout.write_all(chunk.as_ref())).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => IS_STDOUT_CLOSED.store(true, Ordering::Relaxed),
        Err(error) => return Err(miette!("cannot write the output: {error}")),
        Ok(()) => {}
    }
    Ok(())
}

pub fn is_stdout_closed() -> bool {
    IS_STDOUT_CLOSED.load(Ordering::Relaxed)
}

/// Writes a line to standard error, and ignores a failure to do so.
pub fn print_stderr(line: impl std::fmt::Display) {
    if !is_stdout_closed() {
        let _ = writeln!(io::stderr().lock(), "{line}");
    }
}

pub fn print_error(error: &Report) {
    let _ = writeln!(io::stderr().lock(), "{error:?}");
}

/// Decides whether standard output gets colour. `auto` obeys `NO_COLOR` and `CLICOLOR_FORCE`.
pub fn configure_color(choice: ColorChoice) {
    let is_enabled = match choice {
        ColorChoice::Auto => anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
        choice => choice == ColorChoice::Always,
    };
    yansi::whenever(yansi::Condition::cached(is_enabled && yansi::Condition::os_support()));
}

/// Disables line wrapping in errors, so that a search or a script matches the whole message.
pub fn set_error_style() {
    let handler = |_: &_| Box::new(miette::MietteHandlerOpts::new().wrap_lines(false).build()) as _;
    miette::set_hook(Box::new(handler)).expect("no error report has been created yet");
}
