//! Converts between `file:` URIs and paths. `ls-types` reads the host of a Windows network path as a drive.

use std::path::{Path, PathBuf};

use ghlint_workspace::paths;
use tower_lsp_server::ls_types::Uri;

/// Returns the normalized absolute path of a `file:` URI.
pub(crate) fn to_path(uri: &Uri) -> Option<PathBuf> {
    if !uri.scheme().as_str().eq_ignore_ascii_case("file") {
        return None;
    }
    let path = match to_network_path(uri).filter(|_| cfg!(windows)) {
        Some(path) => PathBuf::from(path),
        None => uri.to_file_path()?.into_owned(),
    };
    path.is_absolute().then(|| paths::to_absolute(&path, &path))
}

pub(crate) fn to_uri(path: &Path) -> Option<Uri> {
    let uri = Uri::from_file_path(path)?;
    move_host_to_authority(&uri).or(Some(uri))
}

/// Converts `file://server/share` to `\\server\share`. Returns `None` if `uri` has no host.
fn to_network_path(uri: &Uri) -> Option<String> {
    let host = uri.authority().map(|authority| authority.host()).filter(|host| !host.is_empty())?;
    let with_host_in_path: Uri = format!("file:////{host}{}", uri.path().as_str()).parse().ok()?;
    Some(with_host_in_path.path().decode().to_string_lossy().replace('/', "\\"))
}

/// Converts `file://///server/share`, which `ls-types` returns for a network path, to `file://server/share`.
fn move_host_to_authority(uri: &Uri) -> Option<Uri> {
    format!("file://{}", uri.as_str().strip_prefix("file://///")?).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converts_windows_network_paths() {
        let parse = |text: &str| text.parse::<Uri>().unwrap();
        assert_eq!(
            to_network_path(&parse("file://wsl%24/Debian/my%20tool.src")).unwrap(),
            r"\\wsl$\Debian\my tool.src"
        );
        assert_eq!(to_network_path(&parse("file:///c%3A/tool.src")), None);
        assert_eq!(
            move_host_to_authority(&parse("file://///server/share/a.src")).unwrap().as_str(),
            "file://server/share/a.src"
        );
        assert!(move_host_to_authority(&parse("file:///c%3A/tool.src")).is_none());
    }
}
