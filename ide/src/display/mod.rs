//! What an editor shows for a file.

mod colors;
mod folding;
mod highlighting;
mod hover;
mod inlay_hints;
mod outline;
mod selection;
mod symbol_search;

pub use self::colors::{ColorLiteral, find_color_literals, format_color};
pub use self::folding::{Fold, FoldKind, list_folds};
pub use self::highlighting::{HighlightKind, HighlightedToken, highlight_tokens};
pub use self::hover::{Hover, build_hover};
pub use self::inlay_hints::{InlayHint, InlayHintKind, InlayHintOptions, list_inlay_hints};
pub use self::outline::{OutlineItem, OutlineKind, build_outline};
pub use self::selection::list_selection_spans;
pub use self::symbol_search::{SymbolMatch, find_qualified_definitions, search_symbols};
