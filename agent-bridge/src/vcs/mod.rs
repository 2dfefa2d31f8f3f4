//! Version control: the git repository and its GitHub issues.

pub mod git;
pub mod github;
