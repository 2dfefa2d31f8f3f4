//! Finds the end of a string.
//!
//! If the game's rule (no escapes, one line) leaves text after the string that cannot be code, the string is scanned
//! with backslash escapes or across lines instead. In every function, `rest` is the text after the opening quote.

/// How many bytes after an ambiguous string are inspected to decide whether they are code.
const MAX_LOOKAHEAD: usize = 512;
/// The maximum length of a string with backslash escapes.
const MAX_ESCAPED_LENGTH: usize = 4096;
/// How many consecutive multi-line strings are inspected to classify the first.
const MAX_MULTILINE_CHAIN: usize = 6;

#[derive(Clone, Copy)]
pub(crate) enum StringForm {
    Valid,
    Escaped,
    Multiline,
    Unclosed,
}

/// The form of a string in double quotes, and its length after the opening quote.
pub(crate) fn scan_double_quoted(rest: &[u8]) -> (StringForm, usize) {
    let scan_escaped = || {
        find_end_with_escapes(rest, b'"')
            .filter(|&end| is_followed_by_code(&rest[end..], 0))
            .map(|end| (StringForm::Escaped, end))
    };
    match find_end_on_line(rest) {
        Ok(end) if end >= 2 && rest[end - 2] == b'\\' && !is_followed_by_code(&rest[end..], MAX_MULTILINE_CHAIN) => {
            scan_escaped().filter(|found| found.1 != end).unwrap_or((StringForm::Valid, end))
        }
        Ok(end) => (StringForm::Valid, end),
        Err(line_end) => {
            let scan_multiline =
                || find_end_on_any_line(rest).filter(|&end| is_followed_by_code(&rest[end..], MAX_MULTILINE_CHAIN));
            let found = scan_escaped().or_else(|| Some((StringForm::Multiline, scan_multiline()?)));
            found.unwrap_or((StringForm::Unclosed, line_end))
        }
    }
}

/// The offset after the closing quote, or as the error the offset of the line ending.
fn find_end_on_line(rest: &[u8]) -> Result<usize, usize> {
    let mut offset = 0;
    loop {
        offset += memchr::memchr3(b'"', b'\n', b'\r', &rest[offset..]).ok_or(rest.len())?;
        match rest[offset..] {
            [b'"', b'"', ..] => offset += 2,
            [b'"', ..] => return Ok(offset + 1),
            _ => return Err(offset),
        }
    }
}

fn find_end_on_any_line(rest: &[u8]) -> Option<usize> {
    let mut offset = 0;
    loop {
        offset += memchr::memchr(b'"', &rest[offset..])? + 1;
        if rest.get(offset) != Some(&b'"') {
            return Some(offset);
        }
        offset += 1;
    }
}

/// The offset after the first `quote` on the line that no backslash precedes.
pub(crate) fn find_end_with_escapes(rest: &[u8], quote: u8) -> Option<usize> {
    let mut is_escaped = false;
    let end = rest.iter().take(MAX_ESCAPED_LENGTH).position(|&byte| {
        let is_end = matches!(byte, b'\n' | b'\r') || (byte == quote && !is_escaped);
        is_escaped = byte == b'\\' && !is_escaped;
        is_end
    })?;
    (rest[end] == quote).then_some(end + 1)
}

/// Whether `after` can be code that follows a string. It may open up to `chain` further multi-line strings.
fn is_followed_by_code(after: &[u8], chain: usize) -> bool {
    const KEYWORDS: [&[u8]; 6] = [b"then", b"else", b"and", b"or", b"isa", b"end"];
    let next = &after[after.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
    let word = &next[..next.iter().take(8).take_while(|byte| byte.is_ascii_alphanumeric()).count()];
    let can_follow_string =
        next.first().is_none_or(|byte| b"\n\r;)]},:.[+-*/=!<>".contains(byte)) || KEYWORDS.contains(&word);
    let mut offset = 0;
    while can_follow_string && offset < MAX_LOOKAHEAD {
        match after[offset..] {
            [] | [b'\n' | b'\r', ..] | [b'/', b'/', ..] => break,
            [b'\\', ..] => return false,
            [b'"', ..] => {
                let rest = &after[offset + 1..];
                let Ok(end) = find_end_on_line(rest) else {
                    return chain == 1
                        || (chain > 0
                            && find_end_on_any_line(rest)
                                .is_some_and(|end| is_followed_by_code(&rest[end..], chain - 1)));
                };
                offset += 1 + end;
            }
            _ => offset += 1,
        }
    }
    can_follow_string
}
