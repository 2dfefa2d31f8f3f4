use std::path::PathBuf;
use std::process::ExitCode;

use ghlint_agent_bridge::Role;
use ghlint_agent_bridge::pipeline::{self, Backlog, BugSelection, FixRequest};
use ghlint_workspace::{Selector, parse_selector};
use miette::Result;

use super::options::OptionFlags;
use super::{install, open_project, to_exit_code};

#[derive(clap::Subcommand)]
pub enum Args {
    /// Fix bugs and commit the fixes: by safe fixes where they suffice, else by models with two reviews
    Fix {
        #[command(flatten)]
        selection: Box<SelectionFlags>,
        /// Show the plan and the prompts; call no model and change nothing
        #[arg(long)]
        dry_run: bool,
        #[command(flatten)]
        push: PushFlags,
        #[command(flatten)]
        models: ModelFlags,
        #[command(flatten)]
        options: OptionFlags,
    },
    /// Check the keys, the models, git and the build command
    Doctor {
        /// Also check what a scheduled job needs, which has no environment
        #[arg(long)]
        unattended: bool,
        #[command(flatten)]
        models: ModelFlags,
    },
    /// Set up Claude Code or Hermes to use ghlint
    Install(install::Args),
}

#[derive(clap::Args)]
#[group(required = true)]
pub struct SelectionFlags {
    /// A report in logs/bugs
    #[arg(long, value_name = "N", conflicts_with_all = ["issue", "top", "all", "rule", "path", "priority"])]
    bug: Option<u32>,
    /// A GitHub issue
    #[arg(long, value_name = "N", conflicts_with_all = ["top", "all", "rule", "path", "priority"])]
    issue: Option<u32>,
    /// Every mechanical bug, then the K most urgent tasks; related bugs are one task
    #[arg(long, value_name = "K")]
    top: Option<usize>,
    /// Every mechanical bug, then every P0 and P1 bug, within the spending limits
    #[arg(long, conflicts_with = "top")]
    all: bool,
    /// Only the bugs of these rules and categories
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_parser = parse_selector)]
    rule: Vec<Selector>,
    /// Only the bugs in this file or directory; may be repeated
    #[arg(long, value_name = "PATH")]
    path: Vec<PathBuf>,
    /// The lowest priority that goes to the models [default: P2 with --top or --rule, else P1]
    #[arg(long, value_parser = ["P0", "P1", "P2"], ignore_case = true)]
    priority: Option<String>,
}

impl From<SelectionFlags> for BugSelection {
    fn from(SelectionFlags { bug, issue, top, rule, path, priority, .. }: SelectionFlags) -> Self {
        let default_priority = if top.is_some() || !rule.is_empty() { "P2" } else { "P1" };
        let min_priority = priority.as_deref().unwrap_or(default_priority).to_uppercase();
        let backlog = Backlog { task_limit: top, min_priority, rules: rule, paths: path };
        bug.map(Self::Bug).or(issue.map(Self::Issue)).unwrap_or(Self::Backlog(backlog))
    }
}

#[derive(clap::Args)]
pub struct PushFlags {
    /// Fetch, rebase, check again and push
    #[arg(long)]
    push: bool,
    /// Keep the commits local, whatever the configuration says
    #[arg(long, conflicts_with = "push")]
    no_push: bool,
}

impl PushFlags {
    pub fn to_override(&self) -> Option<bool> {
        (self.push || self.no_push).then_some(self.push)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Models, each an alias or ENDPOINT:ID")]
pub struct ModelFlags {
    /// Researches the bug
    #[arg(long, value_name = "M")]
    research: Option<String>,
    /// Writes the patch
    #[arg(long, value_name = "M")]
    implement: Option<String>,
    /// Reviews the patch for correctness
    #[arg(long, value_name = "M")]
    review_a: Option<String>,
    /// Reviews whether the patch fixes the bug
    #[arg(long, value_name = "M")]
    review_b: Option<String>,
    /// Decides a split verdict
    #[arg(long, value_name = "M")]
    supervisor: Option<String>,
    /// Comments on the patch for the reviewers, without a vote
    #[arg(long, value_name = "M")]
    critic: Option<String>,
}

impl ModelFlags {
    fn into_overrides(self) -> Vec<(Role, String)> {
        let roles = [Role::Research, Role::Implement, Role::ReviewA, Role::ReviewB, Role::Supervisor, Role::Critic];
        let models = [self.research, self.implement, self.review_a, self.review_b, self.supervisor, self.critic];
        roles.into_iter().zip(models).filter_map(|(role, model)| Some((role, model?))).collect()
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    match args {
        Args::Fix { selection, dry_run, push, models, options } => {
            let request = FixRequest {
                selection: (*selection).into(),
                models: models.into_overrides(),
                dry_run,
                push: push.to_override(),
                is_scheduled: false,
            };
            pipeline::fix_bugs(&mut open_project(options.into())?, &request).map(to_exit_code)
        }
        Args::Doctor { unattended, models } => {
            pipeline::check_setup(&open_project(Default::default())?, &models.into_overrides(), unattended)
                .map(to_exit_code)
        }
        Args::Install(args) => install::run(args),
    }
}
