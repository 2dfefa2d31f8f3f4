//! The colours in the terminal's rich-text tags, such as `<color=#ff8800>`.

use ghlint_parser::{ExprKind, Span, Tree};

const TAG_PREFIXES: [&str; 3] = ["<color=", "<mark=", "<#"];

#[derive(Clone, Copy, Debug)]
pub struct ColorLiteral {
    pub span: Span,
    /// Each component is between 0 and 1.
    pub rgba: [f32; 4],
}

pub fn find_color_literals(tree: &Tree) -> Vec<ColorLiteral> {
    let mut literals = Vec::new();
    for string in tree.exprs().iter().filter(|expr| expr.kind == ExprKind::String).map(|expr| expr.span) {
        let text = tree.text(string);
        let value_offsets = text.match_indices('<').filter_map(|(offset, _)| {
            let prefix = TAG_PREFIXES.iter().find(|prefix| text[offset..].starts_with(**prefix))?;
            Some(offset + prefix.trim_end_matches('#').len())
        });
        for start in value_offsets {
            let length = text[start..].find(|next: char| next != '#' && !next.is_ascii_alphanumeric()).unwrap_or(0);
            let value = &text[start..start + length];
            let is_bare_hex = value.bytes().all(|byte| byte.is_ascii_hexdigit());
            if !is_bare_hex && let Ok(color) = csscolorparser::parse(value) {
                let span = Span::new(string.start + start as u32, string.start + (start + length) as u32);
                literals.push(ColorLiteral { span, rgba: color.to_array() });
            }
        }
    }
    literals
}

/// Returns `#rrggbb`, or `#rrggbbaa` for a transparent colour.
pub fn format_color([red, green, blue, alpha]: [f32; 4]) -> String {
    csscolorparser::Color::new(red, green, blue, alpha).to_css_hex().to_string()
}
