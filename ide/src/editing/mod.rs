//! What helps to change a file.

mod code_actions;
mod completion;
mod cursor_context;
mod doc_stub;
mod formatting;
mod previous_version;
mod signature_help;

pub use self::code_actions::{CodeAction, build_fix_all_edits, expand_one_line_if, list_quick_fixes};
pub use self::completion::{
    Completion, CompletionKind, CompletionList, list_completions, list_completions_from_previous,
};
pub use self::doc_stub::build_doc_stub;
pub use self::formatting::build_format_edits;
pub use self::signature_help::{SignatureHelp, build_signature_help};
