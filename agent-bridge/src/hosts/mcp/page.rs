//! Pagination of long results, which keeps each response small enough for a model's context.

use miette::{Result, bail};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::support::text::truncate_text;

/// The `next_offset` of the previous page.
#[derive(Clone, Copy, Default, Deserialize, Serialize, JsonSchema)]
pub(super) struct Offset(usize);

#[derive(Serialize, JsonSchema)]
pub(super) struct Page<T> {
    pub items: Vec<T>,
    pub total: usize,
    /// Present if there are more: call again with this `offset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

#[derive(Serialize, JsonSchema)]
pub(super) struct TextPage {
    pub text: String,
    /// Present if there is more: call again with this `offset`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

impl Offset {
    /// Returns up to `page_size` of `items`. `convert` is called only for the items on the page.
    pub fn paginate_items<T, U>(self, items: &[T], page_size: usize, convert: impl FnMut(&T) -> U) -> Result<Page<U>> {
        let (start, total) = (self.0, items.len());
        if start > 0 && start >= total {
            bail!(help = "call again without `offset`", "`offset` is {start}, and the list has only {total} items");
        }
        let end = total.min(start + page_size);
        Ok(Page {
            items: items[start..end].iter().map(convert).collect(),
            total,
            next_offset: (end < total).then_some(end),
        })
    }

    pub fn paginate_lines(self, text: &str) -> Result<TextPage> {
        const PAGE_LINE_COUNT: usize = 150;
        const MAX_LINE_LENGTH: usize = 400;
        let page = self.paginate_items(&Vec::from_iter(text.lines()), PAGE_LINE_COUNT, |line| {
            truncate_text(line, MAX_LINE_LENGTH) + "\n"
        })?;
        Ok(TextPage { text: page.items.concat(), next_offset: page.next_offset })
    }

    /// Paginates `diff`. If `is_written`, the diff cannot be requested again, so it is truncated instead.
    pub fn paginate_diff(self, diff: &str, is_written: bool) -> Result<TextPage> {
        let mut page = self.paginate_lines(diff)?;
        if is_written && page.next_offset.take().is_some() {
            page.text += "… (the rest of the diff is omitted)\n";
        }
        Ok(page)
    }

    /// Fails if `write` is combined with a non-zero offset, which would apply the change twice.
    pub fn reject_with_write(self, write: bool) -> Result<()> {
        if write && self.0 > 0 {
            bail!("`offset` paginates a preview and cannot be combined with `write`");
        }
        Ok(())
    }
}
