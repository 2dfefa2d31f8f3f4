//! Finds the end of a logical line.

use ghlint_lexer::TokenKind;

/// The token count of the first logical line of `kinds`, including its `Eol`. Inside brackets, a following line that
/// starts with a comma or a closing delimiter is part of it.
pub(crate) fn count_line_tokens(kinds: &[TokenKind]) -> usize {
    let (mut start, mut depth) = (0, 0);
    loop {
        let Some(end) = kinds[start..].iter().position(|&kind| kind == TokenKind::Eol) else { return kinds.len() };
        let end = start + end + 1;
        if !kinds.get(end).is_some_and(|&next| next.is_closing_delimiter() || next == TokenKind::Comma) {
            return end;
        }
        depth += kinds[start..end].iter().map(|&kind| get_depth_change(kind)).sum::<i32>();
        if depth <= 0 {
            return end;
        }
        start = end;
    }
}

pub(crate) fn get_depth_change(kind: TokenKind) -> i32 {
    i32::from(kind.closing_delimiter().is_some()) - i32::from(kind.is_closing_delimiter())
}
