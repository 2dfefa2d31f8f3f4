//! Many short singly linked lists in one vector, which costs no allocation for each list.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ListHead(u32);

impl ListHead {
    pub const EMPTY: Self = Self(u32::MAX);
}

#[derive(Debug)]
pub(crate) struct LinkedLists<T>(Vec<(T, ListHead)>);

impl<T> Default for LinkedLists<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Copy> LinkedLists<T> {
    pub fn with_capacity(item_count: usize) -> Self {
        Self(Vec::with_capacity(item_count))
    }

    #[inline]
    pub fn push_front(&mut self, head: &mut ListHead, item: T) {
        let next = std::mem::replace(head, ListHead(self.0.len() as u32));
        self.0.push((item, next));
    }

    /// Advances `head` to the rest of its list. The item's memory is not reused.
    #[inline]
    pub fn pop_front(&self, head: &mut ListHead) -> Option<T> {
        let &(item, next) = self.0.get(head.0 as usize)?;
        *head = next;
        Some(item)
    }

    /// The items of the list that starts at `head`, newest first.
    #[inline]
    pub fn iter(&self, mut head: ListHead) -> impl Iterator<Item = T> {
        std::iter::from_fn(move || self.pop_front(&mut head))
    }
}
