use std::process::ExitCode;

use ghlint_ide::api_search::{SearchResult, search_api};
use ghlint_semantic::api::{self, ApiType, BuiltinFunction};
use ghlint_workspace::escape_control_characters;
use miette::{Report, Result, bail, miette};

use crate::terminal;

const MAX_SEARCH_RESULTS: usize = 5;
const INDEX_HELP: &str = "`ghlint api` lists all functions and types";

#[derive(clap::Args)]
pub struct Args {
    /// A function (`get_shell`), a method (`File`, `computer.File`), a type (`shell`), or several words that describe a
    /// purpose (`read a file`); default: an index
    #[arg(value_name = "NAME")]
    words: Vec<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    terminal::print(match args.words.join(" ").trim() {
        "" => format_index(),
        query if query.contains(char::is_whitespace) => search_by_purpose(query)?,
        name => describe_name(name.trim_end_matches("()"))?,
    })?;
    Ok(ExitCode::SUCCESS)
}

fn format_index() -> String {
    let types = api::TYPES.iter().map(|ty| format!("  {} ({} members)\n", ty.name, ty.members().count()));
    format!("Types:\n{}\nFunctions:\n{}", types.collect::<String>(), format_signatures(api::iter_globals()))
}

fn describe_name(name: &str) -> Result<String> {
    let (builtins, ty) = api::lookup_name(name);
    let parts: Vec<_> = builtins.into_iter().map(format_builtin).chain(ty.map(format_type)).collect();
    if parts.is_empty() { Err(build_unknown_name_error(name)) } else { Ok(parts.join("\n")) }
}

fn search_by_purpose(query: &str) -> Result<String> {
    let result = search_api(query).filter(|result| !result.hints.is_empty() || !result.functions.is_empty());
    let Some(SearchResult { hints, functions }) = result else {
        bail!(help = INDEX_HELP, "no function of the game matches `{}`", escape_control_characters(query));
    };
    let functions = functions.into_iter().take(MAX_SEARCH_RESULTS).map(format_builtin);
    Ok(Vec::from_iter(hints.into_iter().map(|hint| hint + "\n").chain(functions)).join("\n"))
}

fn format_builtin(builtin: &BuiltinFunction) -> String {
    let failure = builtin.describe_failure().map(|failure| format!("On failure: {failure}."));
    let details = [builtin.description]
        .into_iter()
        .chain(failure.as_deref())
        .chain(builtin.remarks().map(|remark| remark as &str));
    format!("{}\n{}", builtin.signature(), details.map(|line| format!("  {line}\n")).collect::<String>())
}

fn format_type(ty: &ApiType) -> String {
    let facts = [("typeof", ty.type_of), ("Obtained by", ty.obtained_by), ("Note", ty.notes)];
    let facts = facts.iter().filter(|(_, fact)| !fact.is_empty()).map(|(label, fact)| format!("  {label}: {fact}\n"));
    format!("type {}\n{}\nMembers:\n{}", ty.name, facts.collect::<String>(), format_signatures(ty.members()))
}

fn format_signatures<'a>(builtins: impl Iterator<Item = &'a BuiltinFunction>) -> String {
    builtins.map(|builtin| format!("  {}\n", builtin.synopsis())).collect()
}

fn build_unknown_name_error(query: &str) -> Report {
    let describe_best_match = |result: &SearchResult| {
        result.functions.first().map(|builtin| format!("the best match by purpose is `{}`", builtin.signature()))
    };
    let result = search_api(query);
    let help = (result.as_ref().and_then(|result| result.hints.first().cloned()).filter(|_| !query.contains('.')))
        .or_else(|| api::suggest_name(query))
        .or_else(|| result.as_ref().and_then(describe_best_match))
        .unwrap_or_else(|| INDEX_HELP.to_owned());
    miette!(help = help, "the game has no `{query}`")
}
