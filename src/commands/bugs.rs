use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use ghlint_agent_bridge::bugs::{self, NewReport, PlanRequest, ReportFilter, Status};
use ghlint_workspace::{Selector, escape_control_characters_multiline, parse_selector, paths};
use miette::{Result, miette};

use super::options::OptionFlags;
use super::{find_project_root, get_current_directory, open_project, to_exit_code};
use crate::{ERROR_STATUS, terminal};

const PRIORITIES: [&str; 3] = ["P0", "P1", "P2"];

#[derive(clap::Subcommand)]
pub enum Args {
    /// File a report for each finding, and mark those that are gone
    Scan {
        /// Analyse only the files that changed, and those that they affect
        #[arg(long)]
        quick: bool,
        #[command(flatten)]
        options: OptionFlags,
    },
    /// List the reports, the most urgent first
    List {
        #[command(flatten)]
        filter: FilterArgs,
        /// Print a list of objects
        #[arg(long)]
        json: bool,
    },
    /// Print a report
    Show { number: u32 },
    /// Create a report for a bug or a task that ghlint does not find
    New(NewArgs),
    /// Close reports as WONTFIX, or as FIXED
    Close {
        #[arg(required = true)]
        numbers: Vec<u32>,
        /// Close them as FIXED; a scan reopens a report whose finding remains
        #[arg(long)]
        fixed: bool,
        /// Append this text to their notes
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Let a model write the next issues of a milestone
    Plan {
        /// Such as M2; 1337 searches for bugs instead [default: the first unfinished one]
        #[arg(long)]
        milestone: Option<String>,
        /// An alias or ENDPOINT:ID
        #[arg(long)]
        model: Option<String>,
        /// Stop after one new issue
        #[arg(long)]
        once: bool,
        /// The maximum number of model replies
        #[arg(long, default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..=1000))]
        rounds: u32,
        /// Also read and create GitHub issues
        #[arg(long)]
        github: bool,
        /// Show the prompt, and call no model
        #[arg(long)]
        dry_run: bool,
    },
    /// Create a GitHub issue for each open report, and close those of pushed fixes
    Sync {
        /// The minimum priority that gets an issue
        #[arg(long, default_value = "P2", ignore_case = true, value_parser = PRIORITIES)]
        priority: String,
        /// Show what would be done
        #[arg(long)]
        dry_run: bool,
    },
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Which reports to list
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',', default_value = "open,escalated")]
    status: Vec<Status>,
    /// List every report, whatever its status
    #[arg(long, conflicts_with = "status")]
    all: bool,
    /// Only reports of these priorities
    #[arg(long, ignore_case = true, value_delimiter = ',', value_parser = PRIORITIES)]
    priority: Vec<String>,
    /// Only reports of these rules and categories
    #[arg(long, value_delimiter = ',', value_parser = parse_selector)]
    rule: Vec<Selector>,
    /// Only reports in this file or directory; may be repeated
    #[arg(long)]
    path: Vec<PathBuf>,
    /// Only reports whose finding has a safe fix
    #[arg(long)]
    mechanical: bool,
    /// Only reports that need a person or a model
    #[arg(long, conflicts_with = "mechanical")]
    no_mechanical: bool,
    /// Only reports whose title or body contains this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    search: Option<String>,
}

#[derive(clap::Args)]
pub struct NewArgs {
    title: String,
    /// The description in Markdown; `-` reads standard input
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<String>,
    /// An acceptance criterion; may be repeated
    #[arg(long, value_name = "TEXT")]
    criterion: Vec<String>,
    /// P0 is the most urgent
    #[arg(long, default_value = "P1", ignore_case = true, value_parser = PRIORITIES)]
    priority: String,
    /// The file that contains the bug
    #[arg(long, value_name = "FILE")]
    path: Option<PathBuf>,
    /// The line in that file
    #[arg(long, requires = "path", value_parser = clap::value_parser!(u32).range(1..))]
    line: Option<u32>,
}

impl FilterArgs {
    fn into_filter(self, root: &Path) -> Result<ReportFilter> {
        Ok(ReportFilter {
            statuses: if self.all { Vec::new() } else { self.status },
            priorities: self.priority,
            mechanical: (self.mechanical || self.no_mechanical).then_some(self.mechanical),
            search_text: self.search,
            ..ReportFilter::from_rules_and_paths(root, self.rule, &self.path)?
        })
    }
}

impl NewArgs {
    fn into_report(self) -> Result<NewReport> {
        let description = match self.body.as_deref() {
            Some("-") => {
                io::read_to_string(io::stdin()).map_err(|error| miette!("cannot read standard input: {error}"))?
            }
            _ => self.body.unwrap_or_default(),
        };
        let directory = get_current_directory()?;
        Ok(NewReport {
            title: self.title,
            priority: self.priority.to_uppercase(),
            description: description.trim_start_matches('\u{feff}').replace("\r\n", "\n"),
            criteria: self.criterion,
            path: self.path.map(|path| paths::to_absolute(&path, &directory)),
            line: self.line,
        })
    }
}

pub fn run(args: Args) -> Result<ExitCode> {
    let print = |text: String| {
        terminal::print(escape_control_characters_multiline(&text).as_bytes()).map(|()| ExitCode::SUCCESS)
    };
    match args {
        Args::Scan { quick, options } => Ok(if bugs::scan_project(&open_project(options.into())?, quick)? {
            ExitCode::SUCCESS
        } else {
            ERROR_STATUS.into()
        }),
        Args::List { filter, json } => {
            let root = find_project_root()?;
            print(bugs::list_reports(&root, &filter.into_filter(&root)?, json)?)
        }
        Args::New(args) => {
            bugs::create_report(&open_project(Default::default())?, &args.into_report()?).map(|()| ExitCode::SUCCESS)
        }
        Args::Close { numbers, fixed, reason } => {
            let status = if fixed { Status::Fixed } else { Status::Wontfix };
            bugs::close_reports(&open_project(Default::default())?, &numbers, status, reason.as_deref())
                .map(|()| ExitCode::SUCCESS)
        }
        Args::Show { number } => print(bugs::show_report(&find_project_root()?, number)?),
        Args::Plan { milestone, model, once, rounds, github, dry_run } => {
            let request = PlanRequest { milestone, model, max_rounds: rounds, stop_after_one: once, github, dry_run };
            bugs::plan_milestone(&open_project(Default::default())?, &request).map(to_exit_code)
        }
        Args::Sync { priority, dry_run } => {
            bugs::sync_issues(&open_project(Default::default())?, &priority.to_uppercase(), dry_run).map(to_exit_code)
        }
    }
}
