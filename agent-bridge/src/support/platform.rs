//! The operating system's conventions. They are values, so that the tests of both run on either system.

use std::env;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Platform {
    Unix,
    Windows,
}

/// The inputs that determine the location of per-user directories.
pub(crate) struct UserEnvironment<'a> {
    pub platform: Platform,
    pub home: Option<PathBuf>,
    pub get_variable: &'a dyn Fn(&str) -> Option<PathBuf>,
}

/// The location of a per-user directory on each platform.
pub(crate) struct UserDirectory {
    /// The variable that overrides the location, and the path relative to its value.
    pub variable: (&'static str, &'static str),
    /// The path relative to the home directory.
    pub unix: &'static str,
    /// The variable that names the parent directory, and the directory's name.
    pub windows: (&'static str, &'static str),
}

impl Platform {
    pub const CURRENT: Self = if cfg!(windows) { Self::Windows } else { Self::Unix };

    /// Returns the rest of `path` if it starts with `~` and a separator.
    pub fn strip_home_prefix(self, path: &str) -> Option<&str> {
        path.strip_prefix("~/").or(path.strip_prefix("~\\").filter(|_| self == Self::Windows))
    }
}

impl UserEnvironment<'_> {
    pub fn from_process() -> Self {
        Self { platform: Platform::CURRENT, home: env::home_dir(), get_variable: &get_env_path }
    }

    /// Returns the path of `directory`. On Windows, its Unix location is used if it satisfies `is_in_use`.
    pub fn locate_directory(&self, directory: &UserDirectory, is_in_use: fn(&Path) -> bool) -> Option<PathBuf> {
        let resolve =
            |(variable, name): (&str, &str)| Some((self.get_variable)(variable)?.join(name).components().collect());
        let unix = self.home.as_ref().map(|home| home.join(directory.unix));
        let is_native = self.platform == Platform::Windows && !unix.as_deref().is_some_and(is_in_use);
        resolve(directory.variable).or(resolve(directory.windows).filter(|_| is_native)).or(unix)
    }
}

pub(crate) fn get_env_path(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_uses_native_directory_unless_overridden_or_in_use() {
        let directory = UserDirectory { variable: ("XDG", "app"), unix: ".state/app", windows: ("LOCAL", "app") };
        let locate = |platform, variables: &[&str], is_in_use| {
            let get_variable = &|name: &str| variables.contains(&name).then(|| PathBuf::from(name));
            UserEnvironment { platform, home: Some("home".into()), get_variable }
                .locate_directory(&directory, is_in_use)
        };
        assert_eq!(locate(Platform::Windows, &["LOCAL"], |_| false), Some("LOCAL/app".into()));
        assert_eq!(locate(Platform::Windows, &["LOCAL"], |_| true), Some("home/.state/app".into()));
        assert_eq!(locate(Platform::Windows, &["LOCAL", "XDG"], |_| true), Some("XDG/app".into()));
        assert_eq!(locate(Platform::Unix, &["LOCAL"], |_| false), Some("home/.state/app".into()));
    }

    #[test]
    fn backslash_follows_tilde_only_on_windows() {
        assert_eq!(Platform::Windows.strip_home_prefix("~\\key"), Some("key"));
        assert_eq!(Platform::Windows.strip_home_prefix("~/key"), Some("key"));
        assert_eq!(Platform::Unix.strip_home_prefix("~\\key"), None);
    }
}
