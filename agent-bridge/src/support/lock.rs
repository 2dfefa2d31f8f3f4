//! An OS file lock that allows one run per repository. It is released whenever its process exits.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use miette::{Result, bail, miette};

use super::files;

pub(crate) struct Lock {
    _file: File,
}

impl Lock {
    pub(crate) fn acquire(directory: &Path, command: &str) -> Result<Self> {
        let (path, holder) = (directory.join("lock"), directory.join("lock-holder"));
        let to_lock_error = |error| miette!("cannot lock {}: {error}", path.display());
        fs::create_dir_all(directory).map_err(to_lock_error)?;
        // Windows cannot lock a file that is open only for appending.
        let file = File::options().create(true).read(true).append(true).open(&path).map_err(to_lock_error)?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                let holder = files::read_text(&holder)?.unwrap_or_default();
                bail!(help = "wait for it to finish", "another run holds the project lock: {holder}");
            }
            Err(TryLockError::Error(error)) => return Err(to_lock_error(error)),
        }
        let since = jiff::ZonedDateTime::now().strftime("%F %R");
        files::write_file(&holder, format!("`ghlint {command}`, process {}, since {since}", std::process::id()))?;
        Ok(Self { _file: file })
    }
}
