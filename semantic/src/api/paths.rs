//! The files that the game creates on every computer.

const STANDARD_PATHS: &[&str] = &[
    "",
    "/bin",
    "/boot",
    "/etc",
    "/etc/passwd",
    "/home",
    "/home/guest",
    "/lib",
    "/root",
    "/root/Config",
    "/sys",
    "/usr",
    "/usr/bin",
    "/var",
    "/var/system.log",
];
const SYSTEM_DIRECTORIES: &[&str] = &["/sys/", "/boot/", "/usr/bin/"];

/// Whether every computer has a file at `path`.
pub fn is_standard_path(path: &str) -> bool {
    STANDARD_PATHS.contains(&path.trim_end_matches('/'))
}

/// Whether `path` is in a directory whose files the game installs.
pub fn is_system_path(path: &str) -> bool {
    SYSTEM_DIRECTORIES.iter().any(|directory| path.starts_with(directory))
}

/// Whether the default permissions of the file at `path` let only root read it.
pub fn is_restricted_path(path: &str) -> bool {
    path == "/etc/passwd"
}
