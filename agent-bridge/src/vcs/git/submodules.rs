//! Populates the submodules of a temporary worktree from the user's clones of them, without network access.

use std::path::Path;

use miette::Result;

use super::Git;
use super::worktree::force_checkout;
use crate::support::console;

/// Checks out each submodule of `target` that is initialized under `source_root`, at the commit that `target` records.
pub(super) fn check_out_submodules(target: &Git, source_root: &Path) -> Result<()> {
    if !target.root.join(".gitmodules").exists() {
        return Ok(());
    }
    let index = target.run_command(&["ls-files", "--stage", "-z"])?;
    for (commit, path) in index.split('\0').filter_map(parse_gitlink) {
        let (source, submodule) = (source_root.join(path), Git { root: target.root.join(path), ..target.clone() });
        if !source.join(".git").exists() {
            continue;
        }
        if !submodule.root.join(".git").exists() {
            // `git submodule update` would modify the configuration that all worktrees share.
            let (source, destination) = (source.to_string_lossy(), submodule.root.to_string_lossy());
            target.run_command(&["clone", "--quiet", "--shared", "--no-checkout", "--", &source, &destination])?;
        }
        if submodule.try_command(&["cat-file", "-e", commit])?.is_none() {
            console::warn_once(format!("the submodule {path} lacks commit {commit}; run `git submodule update`"));
            continue;
        }
        force_checkout(&submodule, commit)?;
        check_out_submodules(&submodule, &source)?;
    }
    Ok(())
}

/// Returns the commit and the path of the index `entry`, if it is a submodule.
fn parse_gitlink(entry: &str) -> Option<(&str, &str)> {
    let (fields, path) = entry.strip_prefix("160000 ")?.split_once('\t')?;
    Some((fields.split_once(' ')?.0, path))
}
