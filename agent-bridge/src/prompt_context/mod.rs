//! The content of prompts that comes from the project: agent specs, documents, code and analysis results.

pub mod documents;
mod excerpts;
mod facts;
mod lookup;
mod overview;
pub mod specs;

pub(crate) use self::excerpts::{
    build_excerpts_around, build_mentioned_file_excerpts, quote_line, select_source_chunk,
};
pub(crate) use self::facts::collect_facts;
pub(crate) use self::lookup::{build_api_index, look_up_names};
pub(crate) use self::overview::build_overview;
