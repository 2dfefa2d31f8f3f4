use std::process::ExitCode;

use ghlint_lints::{RULES, Rule};
use ghlint_semantic::spelling;
use miette::{Result, miette};

use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The name of a rule, as a finding shows it
    rule: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let rule = Rule::from_name(&args.rule).ok_or_else(|| {
        let help = match spelling::find_best_match(&args.rule, RULES.iter().map(|rule| rule.name)) {
            Some(suggestion) => format!("did you mean `{suggestion}`?"),
            None => "`ghlint rules` lists them all".to_owned(),
        };
        miette!(help = help, "unknown rule `{}`", args.rule)
    })?;
    terminal::print(rule.render_page())?;
    Ok(ExitCode::SUCCESS)
}
