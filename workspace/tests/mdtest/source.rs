//! Turns a code block into the bytes of a file and the expectations that its markers state.

use crate::Failure;

const MARKER_PREFIXES: [&str; 4] = ["// error:", "// warning:", "// note:", "// revealed:"];

pub struct SourceFile {
    pub path: String,
    /// The content without markers, and with escapes decoded.
    pub bytes: Vec<u8>,
    pub markers: Vec<Marker>,
    /// Whether comments or whitespace are known to change the diagnostics.
    pub is_formatting_sensitive: bool,
    /// The Markdown line of each line of code.
    markdown_lines: Vec<usize>,
    fence_line: usize,
}

pub struct Marker {
    /// The Markdown line of the code that it applies to.
    pub line: usize,
    /// The comment without `// `, such as `error: [undefined-name]`.
    pub text: String,
}

impl Marker {
    pub fn revealed_type(&self) -> Option<&str> {
        self.text.strip_prefix("revealed:").map(str::trim)
    }
}

impl SourceFile {
    pub fn parse(attributes: &str, block: &str, fence_line: usize) -> Result<Self, Failure> {
        let mut file = Self {
            path: "main.src".to_owned(),
            bytes: Vec::new(),
            markers: Vec::new(),
            is_formatting_sensitive: false,
            markdown_lines: Vec::new(),
            fence_line,
        };
        file.read_lines(block)?;
        for attribute in attributes.split_whitespace() {
            let create_failure = || Failure::new(fence_line, format!("invalid attribute `{attribute}`"));
            match attribute.split_once('=').unwrap_or((attribute, "")) {
                ("path", path) if !path.is_empty() => path.clone_into(&mut file.path),
                ("repeat", count) => file.bytes = file.bytes.repeat(count.parse().map_err(|_| create_failure())?),
                ("repeat-line", count) => file.repeat_indexed_lines(count.parse().map_err(|_| create_failure())?),
                ("no-final-newline", "") => _ = file.bytes.pop(),
                ("formatting-sensitive", "") => file.is_formatting_sensitive = true,
                _ => return Err(create_failure()),
            }
        }
        Ok(file)
    }

    /// Returns the Markdown line that contains the byte at `offset` in `text`, which is this file's decoded content.
    pub fn find_markdown_line(&self, text: &str, offset: u32) -> usize {
        let index = text[..offset as usize].matches('\n').count();
        match index.checked_rem(self.markdown_lines.len()) {
            // An offset at the end of the file belongs to the last line.
            Some(0) if index > 0 && offset as usize == text.len() => self.markdown_lines[self.markdown_lines.len() - 1],
            Some(index) => self.markdown_lines[index],
            None => self.fence_line,
        }
    }

    fn repeat_indexed_lines(&mut self, count: usize) {
        let mut text = String::new();
        for line in String::from_utf8_lossy(&self.bytes).split_inclusive('\n') {
            for index in 0..if line.contains("{index}") { count } else { 1 } {
                text += &line.replace("{index}", &index.to_string()).replace("{next}", &(index + 1).to_string());
            }
        }
        self.bytes = text.into();
    }

    fn read_lines(&mut self, block: &str) -> Result<(), Failure> {
        let mut pending_markers = Vec::new();
        for (line, text) in (self.fence_line + 1..).zip(block.lines()) {
            let (code, markers) = split_markers(text);
            pending_markers.extend(&markers);
            if code.is_empty() && !markers.is_empty() {
                continue;
            }
            self.markers.extend(pending_markers.drain(..).map(|text: &str| Marker { line, text: text.to_owned() }));
            self.bytes.extend(decode_escapes(code).ok_or_else(|| Failure::new(line, "invalid escape"))?);
            self.bytes.push(b'\n');
            self.markdown_lines.push(line);
        }
        match pending_markers.first() {
            Some(marker) => Err(Failure::new(self.fence_line, format!("no code follows the marker `{marker}`"))),
            None => Ok(()),
        }
    }
}

/// Returns the code of `line`, and the text of each marker after it.
fn split_markers(line: &str) -> (&str, Vec<&str>) {
    match MARKER_PREFIXES.iter().filter_map(|prefix| line.find(prefix)).min() {
        Some(start) => {
            (line[..start].trim_end_matches([' ', '\t']), line[start..].split("//").skip(1).map(str::trim).collect())
        }
        None => (line, Vec::new()),
    }
}

/// Decodes `\u{HEX}` to a character in UTF-8, and `\x{HEX}` to one byte.
fn decode_escapes(mut code: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    while let Some(start) = ["\\u{", "\\x{"].iter().filter_map(|prefix| code.find(prefix)).min() {
        let (digits, rest) = code[start + 3..].split_once('}')?;
        bytes.extend(code[..start].bytes());
        if code[start..].starts_with("\\x") {
            bytes.push(u8::from_str_radix(digits, 16).ok()?);
        } else {
            bytes.extend(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?.to_string().bytes());
        }
        code = rest;
    }
    bytes.extend(code.bytes());
    Some(bytes)
}
