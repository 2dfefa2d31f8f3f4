//! The MCP tools. To add one, implement `Tool` in a new module and add it to `TOOLS`.

mod api;
mod bugs;
mod check;
mod explain;
mod fix;
mod outline;
mod rename;
mod search;
mod symbol;
mod symbol_locator;
mod verify;

use super::tool::ToolEntry;

pub(super) static TOOLS: &[ToolEntry] = &[
    ToolEntry::new::<check::Check>(),
    ToolEntry::new::<fix::Fix>(),
    ToolEntry::new::<explain::Explain>(),
    ToolEntry::new::<api::Lookup>(),
    ToolEntry::new::<search::Search>(),
    ToolEntry::new::<outline::Outline>(),
    ToolEntry::new::<symbol::Describe>(),
    ToolEntry::new::<rename::Rename>(),
    ToolEntry::new::<bugs::List>(),
    ToolEntry::new::<bugs::Show>(),
    ToolEntry::new::<verify::Verify>(),
];
