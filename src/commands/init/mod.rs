mod config_file;

use std::fs;
use std::path::Path;
use std::process::ExitCode;

use ghlint_agent_bridge::hosts::install::workflow::{self, ActionReference, BADGE, WORKFLOW_PATH};
use ghlint_workspace::{Config, ConfigSource, Options, ProjectRoot, Workspace, config, paths, write_atomically};
use miette::{IntoDiagnostic, Result};

use crate::terminal;

const PRE_COMMIT_PATH: &str = ".pre-commit-config.yaml";
const PRE_COMMIT_CONFIG: &str = include_str!("pre-commit-config.yaml");

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("integrations").args(["ci", "pre_commit"]).multiple(true))]
pub struct Args {
    /// Also write a GitHub Actions workflow that checks each push, and daily
    #[arg(long)]
    ci: bool,
    /// The release that the workflow and the hook use [default: this binary's, if it is a released one]
    #[arg(long, value_name = "OWNER/REPO@REF", requires = "integrations")]
    action: Option<ActionReference>,
    /// Let the workflow also run `greybel build` on this script; may be repeated
    #[arg(long, value_name = "FILE", requires = "ci")]
    build: Vec<String>,
    /// Also write a pre-commit configuration that checks the staged files
    #[arg(long)]
    pre_commit: bool,
    /// Print the JSON schema of ghlint.toml, and write nothing
    #[arg(long, conflicts_with_all = ["ci", "pre_commit"])]
    schema: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.schema {
        return terminal::print(Config::json_schema()).map(|()| ExitCode::SUCCESS);
    }
    let current_directory = super::get_current_directory()?;
    let repository = paths::find_repository_root(&current_directory).unwrap_or(&current_directory);
    let options = Options { config: ConfigSource::Isolated, ..Options::default() };
    let proposal = Workspace::open(ProjectRoot::from_root(&current_directory), options).propose_config();
    if create_file_if_missing(&current_directory.join(config::FILE_NAME), &config_file::render_config(&proposal))? {
        terminal::print(config_file::summarize_proposal(&proposal))?;
    }
    let action = args.action.or_else(ActionReference::from_build_environment);
    if args.pre_commit {
        let hook_config = render_pre_commit_config(action.as_ref());
        terminal::print(if create_file_if_missing(&repository.join(PRE_COMMIT_PATH), &hook_config)? {
            "Run `pre-commit install` to enable the hook.\n".to_owned()
        } else {
            format!("If it does not run ghlint yet, add this entry to its `repos`:\n{hook_config}")
        })?;
    }
    if args.ci {
        let entries: Vec<_> = args
            .build
            .iter()
            .map(|file| paths::to_relative(&paths::to_absolute(file.as_ref(), &current_directory), repository))
            .collect();
        create_file_if_missing(
            &repository.join(WORKFLOW_PATH),
            &workflow::render_workflow(&paths::to_relative(&current_directory, repository), action.as_ref(), &entries)?,
        )?;
        if action.is_none() {
            terminal::print("Set the repository variable GHLINT_REPOSITORY to the OWNER/REPO that contains ghlint.\n")?;
        }
        terminal::print(format!("A badge for your README:\n{BADGE}\n"))?;
    }
    Ok(ExitCode::SUCCESS)
}

/// The hook installs the wheel of `release`. Without a release, it runs the ghlint on `PATH`.
fn render_pre_commit_config(release: Option<&ActionReference>) -> String {
    let Some(url) = release.and_then(ActionReference::format_requirements_url) else {
        return PRE_COMMIT_CONFIG.to_owned();
    };
    let language = format!("language: python\n        additional_dependencies: [\"--requirement={url}\"]");
    PRE_COMMIT_CONFIG.replace("language: system", &language)
}

/// Returns whether the file was created.
fn create_file_if_missing(path: &Path, text: &str) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return terminal::print(format!("Kept {}, which exists already.\n", paths::display_path(path))).map(|()| false);
    }
    fs::create_dir_all(path.with_file_name("")).into_diagnostic()?;
    write_atomically(path, text.as_bytes())?;
    terminal::print(format!("Wrote {}.\n", paths::display_path(path))).map(|()| true)
}
