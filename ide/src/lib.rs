//! Editor features in terms of byte offsets, with no protocol types. The language server and the MCP server adapt them.
//!
//! - [`names`]: what a name refers to, and its definitions, references, callers and rename.
//! - [`display`]: what an editor shows for a file: outline, hover, highlighting, hints, folding and colours.
//! - [`editing`]: what helps to change a file: completion, signature help, code actions and indentation.
//!
//! Each of these depends only on those before it, and on [`FileAnalysis`]. [`api_search`] finds builtins by purpose.
//!
//! ```text
//! let analysis = FileAnalysis::new(&snapshot, file);
//! let occurrence = analysis.find_occurrence_at(offset)?;
//! let references = analysis.find_references(&occurrence, &|| false);
//! ```

mod analysis;
pub mod api_search;
pub mod display;
pub mod editing;
pub mod names;

pub use analysis::{CancellationCheck, FileAnalysis, FileRange};
