//! Console output: results on standard output, progress on standard error.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal, Write};
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

use ghlint_workspace::escape_control_characters_multiline;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish, ProgressStyle};

static SPINNERS: LazyLock<MultiProgress> = LazyLock::new(MultiProgress::new);

// Write errors are ignored, so that a closed pipe does not abort a run.
pub(crate) fn print_result(text: impl AsRef<str>) {
    let _ = SPINNERS.suspend(|| writeln!(io::stdout(), "{}", escape_control_characters_multiline(text.as_ref())));
}

pub(crate) fn print_note(text: impl AsRef<str>) {
    let _ = SPINNERS.suspend(|| writeln!(io::stderr(), "{}", escape_control_characters_multiline(text.as_ref())));
}

/// Prints `message` as a warning, unless this process has already printed it.
pub(crate) fn warn_once(message: String) {
    static PRINTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if PRINTED.lock().is_ok_and(|mut printed| printed.insert(message.clone())) {
        print_note(format!("warning: {message}"));
    }
}

/// Shows `label` and the elapsed time until the returned spinner is dropped.
pub(crate) fn start_spinner(label: &str) -> ProgressBar {
    if !io::stderr().is_terminal() {
        print_note(format!("  {label} ..."));
    }
    let style = ProgressStyle::with_template("{spinner} {msg} ({elapsed})").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    let spinner = SPINNERS.add(spinner.with_message(escape_control_characters_multiline(label).into_owned()));
    spinner.enable_steady_tick(Duration::from_millis(120));
    spinner
}
