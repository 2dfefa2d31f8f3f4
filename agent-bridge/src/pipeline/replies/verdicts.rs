//! Parses the verdicts of reviewers.

use super::parse_bug_label;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    Denied,
}

/// Parses the first word of `reply`, without emphasis and closing punctuation. A first line that contains both verdicts
/// is rejected.
pub(crate) fn parse_verdict(reply: &str) -> Option<Verdict> {
    let line = reply.lines().next()?;
    let word = line.trim_start_matches(['#', '*', '_', ' ']).split([' ', '\t', '—', '–']).next()?;
    match word.trim_end_matches(['*', '_', '.', ',', ':', ';', '!']) {
        "ACCEPTED" if !line.contains("DENIED") => Some(Verdict::Accepted),
        "DENIED" if !line.contains("ACCEPTED") => Some(Verdict::Denied),
        _ => None,
    }
}

/// Returns the objection in the review of a batch to the fix of `bug`, or `None` if the review accepts that fix.
///
/// After a denial, a fix is accepted only if its own line says so.
pub(crate) fn find_bug_objection(review: &str, bug: u32) -> Option<String> {
    let lines = review.lines().filter_map(parse_bug_label).filter(|(ids, _)| ids.contains(&bug));
    let own_texts: Vec<_> = lines.map(|(_, text)| text).collect();
    let has_own_verdict = |verdict| own_texts.iter().any(|text| parse_verdict(text) == Some(verdict));
    let is_accepted = match parse_verdict(review) {
        Some(Verdict::Accepted) => true,
        Some(Verdict::Denied) => has_own_verdict(Verdict::Accepted),
        None => false,
    };
    let is_denied = !is_accepted || own_texts.iter().any(|text| text.contains("DENIED"));
    is_denied.then(|| if has_own_verdict(Verdict::Denied) { own_texts.join("\n") } else { review.to_owned() })
}
