//! Ranks builtins by the words of their names, keywords and descriptions.

use std::sync::LazyLock;

use ghlint_semantic::TypeFlags;
use ghlint_semantic::api::{self, BuiltinFunction};
use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;

/// Each line has a builtin's `name` or `owner.name`, a tab, and words for its purpose that its name lacks.
const KEYWORDS: &str = include_str!("keywords.tsv");
/// Each line has a word, a tab, and the words that count as that word, in queries and in the table alike.
const SYNONYMS: &str = include_str!("synonyms.tsv");
const STOP_WORDS: &str = "a am an and another are as at be by can check could do does for from get have how i if in into is it \
    its m me much my need of on or out s see should so some that the there this to want way what when where whether which \
    while with you";
/// The methods of FTP objects repeat those of shells, computers and files, which are used more often.
const FTP_WEIGHT: f64 = 0.8;
/// `list`, `map` and the like return prototypes, and a query that has such a word usually asks for a method.
const PROTOTYPE_WEIGHT: f64 = 0.4;
/// The bonus for a function whose whole name is in the query, in proportion to the share of its words.
const NAME_COVERAGE_WEIGHT: f64 = 0.2;
/// The factor for a function that matches every word of the query, and again for one that returns the requested type.
const MATCH_WEIGHT: f64 = 1.4;

static CANONICAL_STEMS: LazyLock<FxHashMap<String, String>> = LazyLock::new(|| {
    let rows = SYNONYMS.lines().filter_map(|line| line.split_once('\t'));
    rows.flat_map(|(word, others)| others.split(' ').map(|other| (stem_word(other), stem_word(word)))).collect()
});

struct Document {
    entry: &'static BuiltinFunction,
    name: Vec<String>,
    keywords: Vec<String>,
    owner: Vec<String>,
    description: Vec<String>,
}

static DOCUMENTS: LazyLock<Vec<Document>> =
    LazyLock::new(|| api::BUILTINS.iter().filter(|entry| super::is_canonical_form(entry)).map(Document::new).collect());

/// Ranks the builtin functions by the stems in `terms`, each weighted by its inverse document frequency.
pub(super) fn rank_functions(terms: &[String], result_type: Option<TypeFlags>) -> Vec<&'static BuiltinFunction> {
    let mut scored: Vec<_> = DOCUMENTS.iter().map(|document| (0.0, document)).collect();
    for stem in terms {
        let matches = DOCUMENTS.iter().filter(|document| document.score_term(stem) > 0.0).count();
        let weight = (1.0 + DOCUMENTS.len() as f64 / matches.max(1) as f64).ln();
        scored.iter_mut().for_each(|(score, document)| *score += weight * document.score_term(stem));
    }
    scored.iter_mut().for_each(|(score, document)| *score *= document.compute_weight(terms, result_type));
    scored.retain(|&(score, _)| score > 0.0);
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter().map(|(_, document)| document.entry).collect()
}

impl Document {
    fn new(entry: &'static BuiltinFunction) -> Self {
        let is_entry = |key: &str| key == entry.name || key.split_once('.') == Some((entry.owner, entry.name));
        let rows = KEYWORDS.lines().filter_map(|line| line.split_once('\t')).filter(|(key, _)| is_entry(key));
        Self {
            entry,
            name: extract_stems(entry.name),
            keywords: rows.flat_map(|(_, keywords)| extract_stems(keywords)).collect(),
            owner: extract_stems(entry.owner),
            description: extract_stems(entry.description),
        }
    }

    fn score_term(&self, stem: &String) -> f64 {
        if self.name.contains(stem) {
            1.5 + 0.5 / self.name.len() as f64
        } else if let Some(index) = self.keywords.iter().position(|keyword| keyword == stem) {
            // The order of the keywords breaks ties.
            1.6 - 0.001 * index as f64
        } else if self.owner.contains(stem) {
            1.4
        } else {
            // Earlier words score higher: a description states the purpose first and the failure values last.
            self.description.iter().position(|word| word == stem).map_or(0.0, |index| 0.6 + 2.0 / (index + 4) as f64)
        }
    }

    fn compute_weight(&self, terms: &[String], result_type: Option<TypeFlags>) -> f64 {
        let name_coverage =
            self.name.iter().filter(|stem| terms.contains(stem)).count() as f64 / self.name.len().max(1) as f64;
        let is_prototype = self.entry.is_global() && api::find_type(self.entry.name).is_some();
        let weight = match self.entry.owner.starts_with("ftp") {
            true => FTP_WEIGHT,
            false if is_prototype => PROTOTYPE_WEIGHT,
            false => 1.0,
        };
        let matches_all_terms = terms.iter().all(|stem| self.score_term(stem) > 0.0);
        let has_result_type = result_type.is_some_and(|flags| flags.intersects(self.entry.success));
        weight
            * MATCH_WEIGHT.powi(i32::from(matches_all_terms) + i32::from(has_result_type))
            * (1.0 + NAME_COVERAGE_WEIGHT * name_coverage)
    }
}

fn stem_word(word: &str) -> String {
    Stemmer::create(Algorithm::English).stem(word).into_owned()
}

/// Splits `text` into word stems. `Wi-Fi` is one word; `get_content` and `hasIndex` are two each.
pub(super) fn extract_stems(text: &str) -> Vec<String> {
    let text = ["Wi-Fi", "wi-fi", "WiFi"].iter().fold(text.to_owned(), |text, spelling| text.replace(spelling, "wifi"));
    let words = heck::ToSnakeCase::to_snake_case(text.as_str());
    let words =
        words.split('_').filter(|word| !word.is_empty() && !STOP_WORDS.split(' ').any(|stop_word| stop_word == *word));
    words.map(stem_word).map(|stem| CANONICAL_STEMS.get(&stem).cloned().unwrap_or(stem)).collect()
}
