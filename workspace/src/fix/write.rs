//! Replaces files so that a failure at any point loses nothing.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use tempfile::NamedTempFile;

use crate::{Error, FileChange, paths};

const TEMPORARY_PREFIX: &str = ".ghlint-";
const TEMPORARY_SUFFIX: &str = ".staged.tmp";
const TEMPORARY_RANDOM_LENGTH: usize = 12;
/// The time that a writer has between creating its temporary file and locking it.
const LOCK_GRACE_PERIOD: Duration = Duration::from_secs(60);

impl FileChange {
    /// Saves the fixed text in the file's own encoding, unless the file changed since it was read.
    pub fn write(&self) -> Result<(), Error> {
        let (path, new) = (self.path(), self.after.bytes());
        let to_error = |cause| Error::from_write(path, cause);
        let staged = StagedFile::new(path, &new).map_err(to_error)?;
        match fs::read(path) {
            Ok(current) if current == self.before.bytes() => staged.commit().map_err(to_error),
            // A link to the same file was fixed first.
            Ok(current) if current == new => Ok(()),
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(Error::from_read(path, cause)),
            _ => Err(Error::ConcurrentModification { path: path.to_owned() }),
        }
    }
}

/// Creates or replaces a file in one step. Links to it, its owner and its permissions stay; a read-only
/// file is refused.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    StagedFile::new(path, bytes).and_then(StagedFile::commit).map_err(|cause| Error::from_write(path, cause))
}

/// Removes the temporary files that killed processes left in the directory of `path`, or of its link's target.
///
/// A writer locks its temporary file before it writes to it, so one that has content and no lock is abandoned.
/// Each directory is listed once per process, which keeps writing many files linear.
pub(crate) fn remove_abandoned_files(path: &Path) {
    static VISITED_DIRECTORIES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    let Ok(destination) = resolve_link(path) else { return };
    let directory = paths::get_parent_directory(&destination);
    if !VISITED_DIRECTORIES.lock().is_ok_and(|mut visited| visited.insert(directory.to_owned())) {
        return;
    }
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        if is_temporary_name(&entry.file_name())
            && let Ok(metadata) = entry.metadata()
            && metadata.is_file()
            && (metadata.len() > 0
                || metadata.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > LOCK_GRACE_PERIOD)))
            && fs::File::open(entry.path()).is_ok_and(|file| file.try_lock_shared().is_ok())
        {
            // A file that cannot be removed does not affect this run.
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_temporary_name(name: &OsStr) -> bool {
    let random_part =
        name.to_str().and_then(|name| name.strip_prefix(TEMPORARY_PREFIX)?.strip_suffix(TEMPORARY_SUFFIX));
    random_part.is_some_and(|part| {
        part.len() == TEMPORARY_RANDOM_LENGTH && part.bytes().all(|byte| byte.is_ascii_alphanumeric())
    })
}

fn resolve_link(path: &Path) -> io::Result<PathBuf> {
    if path.is_symlink() { path.canonicalize() } else { Ok(path.to_owned()) }
}

/// New content, complete, in a hidden file beside the one that it will replace.
struct StagedFile<'a> {
    destination: PathBuf,
    existing: Option<Metadata>,
    copy: NamedTempFile,
    bytes: &'a [u8],
}

impl<'a> StagedFile<'a> {
    fn new(path: &Path, bytes: &'a [u8]) -> io::Result<Self> {
        remove_abandoned_files(path);
        let destination = resolve_link(path)?;
        let existing = destination.metadata().ok();
        if let Some(metadata) = &existing {
            if !metadata.is_file() {
                return Err(io::Error::other("it is not a regular file"));
            }
            if metadata.permissions().readonly() {
                return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
            }
            // Renaming asks only for permissions on the directory.
            OpenOptions::new().write(true).open(&destination)?;
        }
        let create = |path: &Path| fs::File::create_new(path);
        let mut copy = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .rand_bytes(TEMPORARY_RANDOM_LENGTH)
            .suffix(TEMPORARY_SUFFIX)
            .make_in(paths::get_parent_directory(&destination), create)?;
        // Where the file system has no locks, `remove_abandoned_files` gets none either and removes nothing.
        let _ = copy.as_file().lock();
        if let Some(metadata) = &existing {
            copy.as_file().set_permissions(metadata.permissions())?;
        }
        copy.as_file_mut().write_all(bytes)?;
        Ok(Self { destination, existing, copy, bytes })
    }

    fn commit(self) -> io::Result<()> {
        if self.existing.as_ref().is_none_or(|existing| prepare_for_rename(self.copy.as_file(), existing)) {
            return self.copy.persist(&self.destination).map(drop).map_err(|failure| failure.error);
        }
        // If writing in place is interrupted, the copy is the only complete text, so it gets a name that no run removes.
        let mut file = OpenOptions::new().write(true).open(&self.destination)?;
        let recovery_path = self.copy.path().with_extension("recovery");
        self.copy.persist(&recovery_path).map_err(|failure| failure.error)?;
        file.write_all(self.bytes).and_then(|()| file.set_len(self.bytes.len() as u64)).map_err(|cause| {
            io::Error::new(cause.kind(), format!("{cause}; its text is in {}", paths::display_path(&recovery_path)))
        })?;
        fs::remove_file(recovery_path)
    }
}

/// Sets the owner of `copy` to that of `existing`. Returns false if a rename would lose the owner or a hard link.
#[cfg(unix)]
fn prepare_for_rename(copy: &fs::File, existing: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = copy.metadata().is_ok_and(|copy| (copy.uid(), copy.gid()) == (existing.uid(), existing.gid()));
    existing.nlink() == 1 && (has_owner || fchown(copy, Some(existing.uid()), Some(existing.gid())).is_ok())
}

#[cfg(not(unix))]
fn prepare_for_rename(_copy: &fs::File, _existing: &Metadata) -> bool {
    true
}
