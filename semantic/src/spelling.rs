//! Suggests corrections for misspelled names.

/// A letter before or after a word of up to this length usually makes another word.
const MAX_SHORT_WORD_LENGTH: usize = 5;

/// Returns the candidate with the smallest edit distance to `name`, if that distance is small enough for a typo.
pub fn find_best_match<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let normalized = normalize_name(name);
    let max_distance = match normalized.len() {
        0..=2 => 0,
        3..=7 => 1,
        _ => 2,
    };
    let has_similar_length =
        |candidate: &&str| candidate.len().abs_diff(name.len()) <= max_distance + 1 && *candidate != name;
    let name_letters = compute_letter_mask(name);
    let has_similar_letters =
        |candidate: &&str| (compute_letter_mask(candidate) ^ name_letters).count_ones() as usize <= 2 * max_distance;
    let scored =
        candidates.into_iter().filter(has_similar_length).filter(has_similar_letters).filter_map(|candidate| {
            let other = normalize_name(candidate);
            let distance =
                if is_one_letter_moved(&normalized, &other) { 1 } else { strsim::osa_distance(&normalized, &other) };
            (distance <= max_distance && !is_other_word(&normalized, &other, distance)).then_some((distance, candidate))
        });
    scored.min().map(|(_, candidate)| candidate)
}

/// Whether `name`, at the edit `distance` from `candidate`, is more likely another word than a typo.
fn is_other_word(name: &str, candidate: &str, distance: usize) -> bool {
    let (first, last) = (candidate.chars().next(), candidate.chars().last());
    match distance {
        0 => false,
        // `exito` and `exit`, but not a plural or a doubled letter.
        1 if let Some(suffix) = name.strip_prefix(candidate) => {
            candidate.len() <= MAX_SHORT_WORD_LENGTH && suffix != "s" && suffix.chars().next() != last
        }
        1 if let Some(prefix) = name.strip_suffix(candidate) => {
            candidate.len() <= MAX_SHORT_WORD_LENGTH && prefix.chars().next() != first
        }
        // `min` and `sin`.
        1 => name.len() == 3 && candidate.len() == 3 && compute_letter_mask(name) != compute_letter_mask(candidate),
        // `unescape` and `escape`, or `encrypted` and `decrypted`.
        _ => name.chars().next() != first || name.starts_with(candidate) || candidate.starts_with(name),
    }
}

/// Whether `a` and `b` differ only in letter case and underscores.
pub fn eq_ignore_case_and_underscores(a: &str, b: &str) -> bool {
    normalize_name(a) == normalize_name(b)
}

/// Returns a bit for each letter in `name`, ignoring case. One typo changes at most two bits.
fn compute_letter_mask(name: &str) -> u32 {
    name.bytes().filter(u8::is_ascii_alphabetic).fold(0, |mask, letter| mask | 1 << (letter & 31))
}

fn normalize_name(name: &str) -> String {
    name.chars().filter(|&character| character != '_').flat_map(char::to_lowercase).collect()
}

fn is_one_letter_moved(a: &str, b: &str) -> bool {
    let differs = |(a, b): (u8, u8)| a != b;
    let pairs = || a.bytes().zip(b.bytes());
    let (true, Some(first), Some(last)) = (a.len() == b.len(), pairs().position(differs), pairs().rposition(differs))
    else {
        return false;
    };
    let (a, b) = (&a.as_bytes()[first..=last], &b.as_bytes()[first..=last]);
    let is_rotation = |a: &[u8], b: &[u8]| a[0] == b[b.len() - 1] && a[1..] == b[..b.len() - 1];
    is_rotation(a, b) || is_rotation(b, a)
}
