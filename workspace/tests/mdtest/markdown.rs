//! Splits a Markdown file into test cases: one for each section that contains GreyScript.

use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Parser, Tag};
use toml::Table;

use crate::Failure;
use crate::source::{Marker, SourceFile};

pub struct Case {
    /// The headings of the section and of its parents, without the file's title.
    pub title: String,
    /// The line of the section's heading.
    pub line: usize,
    /// The content of `ghlint.toml`.
    pub config: Table,
    pub files: Vec<SourceFile>,
}

impl Case {
    pub fn iter_markers(&self) -> impl Iterator<Item = &Marker> {
        self.files.iter().flat_map(|file| &file.markers)
    }
}

struct Section {
    level: HeadingLevel,
    case: Case,
}

pub fn parse_cases(markdown: &str) -> Result<Vec<Case>, Failure> {
    let mut sections = Vec::<Section>::new();
    let mut events = Parser::new(markdown).into_offset_iter();
    while let Some((event, range)) = events.next() {
        let Event::Start(tag @ (Tag::Heading { .. } | Tag::CodeBlock(_))) = event else { continue };
        let line = markdown[..range.start].matches('\n').count() + 1;
        let text: String = events
            .by_ref()
            .take_while(|(event, _)| *event != Event::End(tag.to_end()))
            .filter_map(|(event, _)| match event {
                Event::Text(text) => Some(text.into_string()),
                Event::Code(code) => Some(format!("`{code}`")),
                _ => None,
            })
            .collect();
        match (tag, sections.last_mut()) {
            (Tag::Heading { level, .. }, _) => sections.push(start_section(&sections, level, text, line)),
            (Tag::CodeBlock(CodeBlockKind::Fenced(info)), Some(section)) => {
                add_code_block(&mut section.case, &info, &text, line)?;
            }
            _ => return Err(Failure::new(line, "a code block needs a fence, and a heading before it")),
        }
    }
    let cases: Vec<_> =
        sections.into_iter().map(|section| section.case).filter(|case| !case.files.is_empty()).collect();
    if cases.is_empty() { Err(Failure::new(1, "the file contains no `greyscript` block")) } else { Ok(cases) }
}

/// A section inherits the configuration of its parent, the last one in `previous` with a lower `level`.
fn start_section(previous: &[Section], level: HeadingLevel, heading: String, line: usize) -> Section {
    let parent = previous.iter().rfind(|section| section.level < level);
    let title = match parent {
        Some(parent) if parent.level > HeadingLevel::H1 => format!("{} / {heading}", parent.case.title),
        _ => heading,
    };
    let config = parent.map_or_else(|| toml::toml!(target = "game"), |parent| parent.case.config.clone());
    Section { level, case: Case { title, line, config, files: Vec::new() } }
}

/// `info` is the text after the opening fence, which is on `line`.
fn add_code_block(case: &mut Case, info: &str, text: &str, line: usize) -> Result<(), Failure> {
    match info.split_once(' ').unwrap_or((info, "")) {
        ("toml", "") => case.config.extend(text.parse::<Table>().map_err(|error| Failure::new(line, error.message()))?),
        ("greyscript" | "text", attributes) => {
            let file = SourceFile::parse(attributes, text, line)?;
            if case.files.iter().any(|other| other.path == file.path) {
                return Err(Failure::new(line, format!("`{}` is repeated; add a heading or `path=`", file.path)));
            }
            case.files.push(file);
        }
        _ => return Err(Failure::new(line, format!("expected `greyscript`, `text` or `toml`, found `{info}`"))),
    }
    Ok(())
}
