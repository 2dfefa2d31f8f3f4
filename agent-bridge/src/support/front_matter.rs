//! A Markdown file with optional YAML front matter: a bug report or an agent spec.

use std::ops::Range;

use ghlint_parser::text::detect_line_ending;
use yaml_edit::{MappingEntry, Parse, Scalar};

use super::text_buffer::TextBuffer;

#[derive(Clone)]
pub(crate) struct MarkdownFile {
    buffer: TextBuffer,
    fields: Vec<Field>,
    syntax_error: Option<String>,
}

/// A top-level key of the front matter.
#[derive(Clone)]
struct Field {
    key: String,
    value: String,
    /// The value's location in the file. It excludes a trailing comment, and is empty for a key without a value.
    value_range: Range<usize>,
}

/// Returns the range of the YAML between the two `---` lines of `text`, and the offset at which the body starts.
fn find_front_matter(text: &str) -> Option<(Range<usize>, usize)> {
    let mut lines = iter_lines(text).skip_while(|(_, line)| line.trim().is_empty());
    let (opening_offset, opening) = lines.next().filter(|(_, line)| line.trim() == "---")?;
    let (closing_offset, closing) = lines.find(|(_, line)| line.trim_end() == "---")?;
    Some((opening_offset + opening.len()..closing_offset, closing_offset + closing.len()))
}

/// Returns `text` without its front matter.
pub(crate) fn strip_front_matter(text: &str) -> &str {
    find_front_matter(text).map_or(text, |(_, body_offset)| &text[body_offset..])
}

/// Yields each line of `text`, including its line terminator, with its offset.
fn iter_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n').scan(0, |offset, line| Some((std::mem::replace(offset, *offset + line.len()), line)))
}

impl MarkdownFile {
    /// If the front matter is invalid YAML, the lines that are valid by themselves are still read.
    pub fn parse(buffer: TextBuffer) -> Self {
        let range = find_front_matter(buffer.text()).map_or(0..0, |(range, _)| range);
        let yaml = &buffer.text()[range.clone()];
        let (fields, syntax_error) = match parse_fields(yaml, range.start) {
            Ok(fields) => (fields, None),
            Err(error) => {
                let lines = iter_lines(yaml).filter_map(|(offset, line)| parse_line(line, range.start + offset));
                (lines.flatten().collect(), Some(error))
            }
        };
        Self { buffer, fields, syntax_error }
    }

    pub fn buffer(&self) -> &TextBuffer {
        &self.buffer
    }

    pub fn body(&self) -> &str {
        strip_front_matter(self.buffer.text())
    }

    pub fn syntax_error(&self) -> Option<&str> {
        self.syntax_error.as_deref()
    }

    /// Returns the value of `key`, unless it is missing or empty. Keys are case-insensitive.
    pub fn get_value(&self, key: &str) -> Option<&str> {
        self.find_field(key).map(|field| field.value.as_str()).filter(|value| !value.is_empty())
    }

    /// Returns the value of `key` as a number. `#12` counts as 12, although YAML reads it as a comment.
    pub fn get_number(&self, key: &str) -> Option<u32> {
        let field = self.find_field(key)?;
        let get_comment = || self.buffer.text()[field.value_range.end..].lines().next();
        self.get_value(key).or_else(get_comment)?.trim().trim_start_matches('#').parse().ok()
    }

    /// Sets `key` to `value`, which is written as the YAML scalar `scalar`. No other byte changes.
    pub fn set_value(&mut self, key: &str, value: String, scalar: &str) {
        let index = self.find_field_index(key).unwrap_or_else(|| self.append_field(key));
        let range = self.fields[index].value_range.clone();
        let separator = if self.buffer.text()[..range.start].ends_with(':') { " " } else { "" };
        let (start, end) = (range.start + separator.len(), range.start + separator.len() + scalar.len());
        self.buffer.replace_range(range.clone(), &format!("{separator}{scalar}"));
        (self.fields[index].value, self.fields[index].value_range) = (value, start..end);
        for Field { value_range, .. } in &mut self.fields[index + 1..] {
            *value_range = value_range.start - range.end + end..value_range.end - range.end + end;
        }
    }

    /// Adds `key` without a value, and front matter if the file has none. Returns the index of the field.
    fn append_field(&mut self, key: &str) -> usize {
        let newline = detect_line_ending(self.buffer.text());
        let offset = find_front_matter(self.buffer.text()).map(|(range, _)| range.end).unwrap_or_else(|| {
            self.buffer.replace_range(0..0, &format!("---{newline}---{newline}"));
            "---".len() + newline.len()
        });
        self.buffer.replace_range(offset..offset, &format!("{key}:{newline}"));
        let value_offset = offset + key.len() + ":".len();
        self.fields.push(Field { key: key.to_owned(), value: String::new(), value_range: value_offset..value_offset });
        self.fields.len() - 1
    }

    fn find_field(&self, key: &str) -> Option<&Field> {
        self.find_field_index(key).map(|index| &self.fields[index])
    }

    fn find_field_index(&self, key: &str) -> Option<usize> {
        self.fields.iter().position(|field| field.key.eq_ignore_ascii_case(key))
    }
}

/// Parses `yaml`, which starts at `offset` in its file.
fn parse_fields(yaml: &str, offset: usize) -> Result<Vec<Field>, String> {
    let file = Parse::parse_yaml(yaml).to_result().map_err(|error| error.to_string())?;
    let Some(document) = file.document() else { return Ok(Vec::new()) };
    let mapping = document.as_mapping().filter(|mapping| !mapping.is_flow_style());
    let mapping = mapping.ok_or("expected lines of the form `key: value`")?;
    if file.documents().count() > 1 {
        return Err("expected a single document".to_owned());
    }
    // The parser lets an unclosed quote consume the following keys, which an update would then overwrite.
    let is_unclosed = |scalar: &Scalar| {
        scalar.is_quoted() && scalar.value().lines().skip(1).any(|line| line.starts_with(|c: char| !c.is_whitespace()))
    };
    if let Some((key, _)) = mapping.iter().find(|(_, value)| value.as_scalar().is_some_and(is_unclosed)) {
        return Err(format!("the value of `{key}` has no closing quote"));
    }
    Ok(mapping.entries().filter_map(|entry| parse_field(&entry, yaml, offset)).collect())
}

/// Parses one `line` of invalid front matter, which starts at `offset`. The space in `key: value` may be missing.
fn parse_line(line: &str, offset: usize) -> Option<Vec<Field>> {
    parse_fields(line, offset).or_else(|_| parse_fields(&line.replacen(':', ": ", 1), offset - 1)).ok()
}

fn parse_field(entry: &MappingEntry, yaml: &str, offset: usize) -> Option<Field> {
    let key = entry.key_node()?;
    let key_end = key.byte_range().end as usize;
    let colon_end = key_end + yaml[key_end..].find(':')? + 1;
    let node = entry.value_node().filter(|node| !node.to_string().trim().is_empty());
    let (value, start, end) = node.map_or((String::new(), colon_end, colon_end), |node| {
        let (start, source) = (node.byte_range().start as usize, node.to_string());
        let value = node.as_scalar().map_or_else(|| source.trim().to_owned(), Scalar::as_string);
        let gap = yaml.get(colon_end..start).unwrap_or_default();
        let starts_on_next_line = gap.contains('\n') && gap.trim().is_empty();
        (value, if starts_on_next_line { colon_end } else { start }, start + source.trim_end().len())
    });
    Some(Field { key: key.as_scalar()?.as_string(), value, value_range: offset + start..offset + end })
}

/// Returns the value of a line such as `**Status:** FIXED` or `| Status | FIXED |` among `lines`, outside code blocks.
pub(crate) fn find_labelled_value<'a>(lines: impl Iterator<Item = &'a str>, label: &str) -> Option<&'a str> {
    let mut is_in_code_block = false;
    let mut prose = lines.filter(|line| {
        is_in_code_block ^= line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~");
        !is_in_code_block
    });
    prose.find_map(|line| {
        let (name, value) = line.trim_start_matches(['|', ' ']).split_once([':', '|'])?;
        let is_match = name.trim_matches(|c: char| !c.is_alphanumeric()).eq_ignore_ascii_case(label);
        is_match.then(|| value.trim_matches(['*', '_', '`', '|', ' ', '\t']))
    })
}
