//! One file: its bytes, its text and its syntax tree, independent of any project.

pub(crate) mod encoding;
mod file;
mod greybel_directive;
mod language_detection;
mod line_index;
mod markdown;

pub use self::file::{File, SIZE_LIMIT};
pub(crate) use self::file::{FileOrigin, search_by_path};
pub(crate) use self::language_detection::{Language, is_wrapped_data};
pub use self::line_index::{LineIndex, Position, PositionEncoding};
pub(crate) use self::markdown::{CodeBlock, MarkdownDocument};
