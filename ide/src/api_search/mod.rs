//! Searches the game's builtins by purpose, for `ghlint api` and the MCP server.

mod ranking;

use ghlint_semantic::TypeFlags;
use ghlint_semantic::api::{self, BuiltinFunction, Tags, UnavailableName};

use self::ranking::{extract_stems, rank_functions};

const MAX_WORDS: usize = 32;

/// Features that the game lacks: the words that ask for one, and the hint.
const MISSING_FEATURES: [(&[&str], &str); 7] = [
    (
        &["json", "xml", "yaml", "toml"],
        "The game has no JSON, XML, YAML or TOML functions; parse text with `split`, `indexOf` and `matches`.",
    ),
    (&["base64"], "The game has no Base64 functions; write the conversion with `code` and `char`."),
    (&["sha", "sha1", "sha256", "sha512"], "The game has no SHA functions; `md5` is its only digest."),
    (
        &["curl", "wget", "url", "https", "request", "requests"],
        "The game has no HTTP client; `shell.scp` transfers files.",
    ),
    (&["thread", "threads", "async", "coroutine"], "The game has no threads; `shell.launch` waits for its program."),
    (&["exception", "exceptions", "catch"], "The game has no exception handling; test each result before using it."),
    (&["eval"], "The game has no `eval`; compile a file with `shell.build` and run it with `shell.launch`."),
];

pub struct SearchResult {
    /// What the query asks for that the game does not have, one sentence each.
    pub hints: Vec<String>,
    /// Best match first. Empty if the query asks for a feature that the game lacks.
    pub functions: Vec<&'static BuiltinFunction>,
}

/// Returns `None` if `query` contains no word to search for.
pub fn search_api(query: &str) -> Option<SearchResult> {
    let words = query.split(|character: char| !character.is_alphanumeric() && !matches!(character, '_' | '-'));
    let words: Vec<_> = words.filter(|word| !word.is_empty()).take(MAX_WORDS).collect();
    if words.is_empty() {
        return None;
    }
    let is_in_query = |keyword: &&str| words.iter().any(|word| word.eq_ignore_ascii_case(keyword));
    let missing_features = MISSING_FEATURES.iter().filter(|(keywords, _)| keywords.iter().any(is_in_query));
    let hints: Vec<_> = missing_features.map(|&(_, hint)| hint.to_owned()).collect();
    if !hints.is_empty() {
        return Some(SearchResult { hints, functions: Vec::new() });
    }
    let unavailable: Vec<_> = words.iter().filter_map(|word| find_unavailable_name(word, words.len() == 1)).collect();
    let mut terms = extract_stems(&words.join(" "));
    let bare_names = unavailable.iter().map(|name| name.replacement).filter(|name| !name.contains(' '));
    terms.extend(bare_names.flat_map(extract_stems));
    terms.truncate(MAX_WORDS);
    terms.sort_unstable();
    terms.dedup();
    let hints = unavailable.iter().map(|name| format!("There is no `{}`; instead: {}", name.name, name.replacement));
    Some(SearchResult { hints: hints.collect(), functions: rank_functions(&terms, find_result_type(&words)) })
}

/// The type at the end of a query such as "convert a string to a number".
fn find_result_type(words: &[&str]) -> Option<TypeFlags> {
    let ([.., "to" | "into", name] | [.., "to" | "into", "a", name]) = words else { return None };
    api::find_type(name).map(|ty| ty.flags).filter(|flags| !flags.intersects(TypeFlags::GAME_OBJECT))
}

/// Returns `false` for the alternative forms of a method, which lists omit.
pub fn is_canonical_form(entry: &BuiltinFunction) -> bool {
    entry.owner != "any" && !entry.tags.contains(Tags::FUNCTION_FORM)
}

/// Finds `word` among the functions that the game lacks. In a sentence, an English word such as "open" is not a name.
fn find_unavailable_name(word: &str, is_whole_query: bool) -> Option<&'static UnavailableName> {
    let is_identifier = word.chars().skip(1).any(|character| character == '_' || character.is_uppercase());
    let name =
        [TypeFlags::empty(), TypeFlags::all()].into_iter().find_map(|ty| api::find_unavailable_name(ty, word))?;
    ((is_whole_query || is_identifier) && !name.replacement.is_empty() && api::lookup(word).is_empty()).then_some(name)
}
