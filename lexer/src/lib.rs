//! Turns GreyScript text into tokens.
//!
//! Lexing never fails, and every span lies on character boundaries. Text that the game rejects, such as `'text'` or
//! `/* */`, has its own token kinds, so that the parser can name the error and the contents are not lexed as code.

// This crate does no I/O; `clippy.toml` lists what that excludes.
#![deny(clippy::disallowed_macros, clippy::disallowed_methods, clippy::disallowed_types)]

mod directive;
mod names;
mod span;
mod strings;
mod token;
mod tokenize;

pub use names::{is_name_character, keywords};
pub use span::Span;
pub use token::TokenKind;
pub use tokenize::{Tokens, tokenize};
