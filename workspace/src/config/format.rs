//! The table `[format]`.

use std::fmt::Display;
use std::ops::RangeInclusive;

use ghlint_formatter::FormatOptions;
use ghlint_semantic::Target;
use schemars::JsonSchema;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// The options of `ghlint format` and of formatting in the editor.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct FormatConfig {
    /// Whether lines are indented with spaces or with tabs.
    pub indent_style: IndentStyle,
    /// The columns of one indentation level, which is also the width of a tab.
    #[serde(deserialize_with = "deserialize_indent_width")]
    #[schemars(range(min = *FormatOptions::INDENT_WIDTH_RANGE.start(), max = *FormatOptions::INDENT_WIDTH_RANGE.end()))]
    pub indent_width: u8,
    /// The column after which a line is wrapped.
    #[serde(deserialize_with = "deserialize_line_width")]
    #[schemars(range(min = *FormatOptions::LINE_WIDTH_RANGE.start(), max = *FormatOptions::LINE_WIDTH_RANGE.end()))]
    pub line_width: u16,
}

#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum IndentStyle {
    Space,
    Tab,
}

impl Default for FormatConfig {
    fn default() -> Self {
        let FormatOptions { indent_width, line_width, .. } = FormatOptions::default();
        Self { indent_style: IndentStyle::Space, indent_width, line_width }
    }
}

impl FormatConfig {
    pub(crate) fn to_options(&self, target: Target) -> FormatOptions {
        FormatOptions {
            indent_style: match self.indent_style {
                IndentStyle::Space => ghlint_formatter::IndentStyle::Space,
                IndentStyle::Tab => ghlint_formatter::IndentStyle::Tab,
            },
            indent_width: self.indent_width,
            line_width: self.line_width,
            allows_greybel: target == Target::Greybel,
        }
    }
}

fn deserialize_indent_width<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u8, D::Error> {
    deserialize_in_range(deserializer, "indent-width", FormatOptions::INDENT_WIDTH_RANGE)
}

fn deserialize_line_width<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u16, D::Error> {
    deserialize_in_range(deserializer, "line-width", FormatOptions::LINE_WIDTH_RANGE)
}

fn deserialize_in_range<'de, D: Deserializer<'de>, T: TryFrom<i64> + PartialOrd + Display>(
    deserializer: D,
    key: &str,
    range: RangeInclusive<T>,
) -> Result<T, D::Error> {
    let value = i64::deserialize(deserializer)?;
    let in_range = T::try_from(value).ok().filter(|value| range.contains(value));
    in_range
        .ok_or_else(|| Error::custom(format!("`{key}` must be from {} to {}, not {value}", range.start(), range.end())))
}
