//! A document in the style of Wadler's "A prettier printer", and its printer.
//!
//! The document is a flat buffer. The width that decides each group and each fill line is measured while the buffer
//! is built, so printing is one pass with no lookahead.

use crate::output::{Output, measure_width};

/// A fill line does not break unless that moves the following text at least this many columns to the left.
const MIN_BREAK_GAIN: usize = 12;

#[derive(Clone, Copy)]
enum Element<'a> {
    Text {
        text: &'a str,
        width: usize,
    },
    /// A comma that is printed only if the enclosing group breaks.
    TrailingComma,
    /// Starts an indentation scope: its lines are indented relative to the line on which it starts.
    StartScope(ScopeKind),
    /// Starts a scope of the kind [`ScopeKind::Literal`] that stays on one line if `width` columns are left.
    StartGroup {
        width: usize,
    },
    EndScope,
    /// A line break, or else a space or nothing. `width` is that of the item after a [`LineMode::Fill`].
    Line {
        mode: LineMode,
        is_spaced: bool,
        is_dedented: bool,
        width: usize,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScopeKind {
    /// The items of a list or a map.
    Literal,
    /// The continuation lines of an expression.
    Continuation,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LineMode {
    /// Always breaks.
    Hard,
    /// Always breaks, and leaves a blank line.
    Blank,
    /// Breaks if the enclosing group does.
    Group,
    /// Breaks if the item after it does not fit.
    Fill,
}

/// The width of a group or a fill item that is still being measured.
#[derive(Clone, Copy)]
struct Measurement {
    element_index: usize,
    start_position: usize,
}

/// Identifies a group or a fill line, for [`Document::end_measurement`].
#[derive(Clone, Copy)]
pub(crate) struct MeasurementId(usize);

#[derive(Default)]
pub(crate) struct Document<'a> {
    elements: Vec<Element<'a>>,
    /// The width of all elements so far, as if no line broke.
    position: usize,
    /// Measurements whose content is being appended, outermost first.
    open: Vec<Measurement>,
    /// Measurements whose content is complete. They also include the text up to the next possible line break.
    pending: Vec<Measurement>,
    /// The printer's stack: the kind of each open scope, and the indentation level of the line on which it starts.
    scopes: Vec<(ScopeKind, usize)>,
}

impl<'a> Document<'a> {
    pub fn push_text(&mut self, text: &'a str) {
        let width = measure_width(text);
        self.position += width;
        self.elements.push(Element::Text { text, width });
    }

    /// A comment has no width, so that it never causes the code before it to wrap.
    pub fn push_comment(&mut self, text: &'a str) {
        self.elements.push(Element::Text { text, width: 0 });
    }

    pub fn push_trailing_comma(&mut self) {
        self.resolve_pending(self.position + 1);
        self.elements.push(Element::TrailingComma);
    }

    pub fn start_scope(&mut self, kind: ScopeKind) {
        self.elements.push(Element::StartScope(kind));
    }

    pub fn start_group(&mut self) -> MeasurementId {
        self.elements.push(Element::StartGroup { width: 0 });
        self.start_measurement()
    }

    pub fn end_scope(&mut self) {
        self.elements.push(Element::EndScope);
    }

    /// Appends a possible line break. With `is_dedented`, the new line has the indentation of the scope's first line.
    pub fn push_line(&mut self, mode: LineMode, is_spaced: bool, is_dedented: bool) -> Option<MeasurementId> {
        if matches!(mode, LineMode::Hard | LineMode::Blank) {
            // Every open group breaks. An open fill item only has to fit up to here.
            for measurement in self.open.drain(..) {
                match &mut self.elements[measurement.element_index] {
                    Element::StartGroup { width } => *width = usize::MAX,
                    _ => self.pending.push(measurement),
                }
            }
        }
        self.end_lookahead();
        self.position += usize::from(is_spaced);
        self.elements.push(Element::Line { mode, is_spaced, is_dedented, width: 0 });
        (mode == LineMode::Fill).then(|| self.start_measurement())
    }

    fn start_measurement(&mut self) -> MeasurementId {
        let element_index = self.elements.len() - 1;
        self.open.push(Measurement { element_index, start_position: self.position });
        MeasurementId(element_index)
    }

    /// Marks the end of the group or the fill item `id`.
    pub fn end_measurement(&mut self, id: MeasurementId) {
        self.pending.extend(self.open.pop_if(|measurement| measurement.element_index == id.0));
    }

    /// Keeps the text that follows from causing a line break in the groups and fill items that have ended.
    pub fn end_lookahead(&mut self) {
        self.resolve_pending(self.position);
    }

    fn resolve_pending(&mut self, end_position: usize) {
        for Measurement { element_index, start_position } in self.pending.drain(..) {
            if let Element::StartGroup { width } | Element::Line { width, .. } = &mut self.elements[element_index] {
                *width = end_position - start_position;
            }
        }
    }

    /// Prints the document after the indentation of the current line, and clears it. The continuation lines of a
    /// block header are indented twice, to distinguish them from the body.
    pub fn print(&mut self, output: &mut Output, is_block_header: bool) {
        self.end_lookahead();
        let (first_level, line_width) = (output.level, output.line_width);
        let mut column = first_level * output.indent_width;
        // The number of open scopes that are in a group that fits.
        let mut flat_depth = 0;
        for element in self.elements.drain(..) {
            match element {
                Element::Text { text, width } => {
                    output.text.push_str(text);
                    column += width;
                }
                Element::TrailingComma if flat_depth == 0 => output.text.push(','),
                Element::TrailingComma => {}
                Element::StartScope(kind) => {
                    flat_depth += usize::from(flat_depth > 0);
                    self.scopes.push((kind, output.level));
                }
                Element::StartGroup { width } => {
                    flat_depth += usize::from(flat_depth > 0 || column.saturating_add(width) <= line_width);
                    self.scopes.push((ScopeKind::Literal, output.level));
                }
                Element::EndScope => {
                    flat_depth = flat_depth.saturating_sub(1);
                    self.scopes.pop();
                }
                Element::Line { mode, is_spaced, is_dedented, width } => {
                    let level = match self.scopes.last().copied().unwrap_or((ScopeKind::Continuation, first_level)) {
                        (_, level) if is_dedented => level,
                        (ScopeKind::Continuation, level) if is_block_header && level == first_level => level + 2,
                        (_, level) => level + 1,
                    };
                    let (flat_column, broken_column) = (column + usize::from(is_spaced), level * output.indent_width);
                    let fills_line = flat_column + width > line_width && flat_column >= broken_column + MIN_BREAK_GAIN;
                    if flat_depth == 0 && (mode != LineMode::Fill || fills_line) {
                        output.write_line_breaks(1 + usize::from(mode == LineMode::Blank));
                        output.write_indentation(level);
                        column = broken_column;
                    } else {
                        output.text.extend(is_spaced.then_some(' '));
                        column = flat_column;
                    }
                }
            }
        }
    }
}
