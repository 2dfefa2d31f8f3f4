//! The documentation of builtins, for `ghlint api`, hover and the MCP server.

use super::{ApiType, BUILTINS, BuiltinFunction, TYPES, Tags, find_type, find_unavailable_name, iter_methods, lookup};
use crate::{TypeFlags, spelling};

const REMARKS: [(Tags, &str); 7] = [
    (Tags::MUTATES, "Changes its receiver in place."),
    (Tags::TRUTHY_ERROR, "The error string is truthy, so a bare `if` takes failure for success."),
    (Tags::INVERTED, "Success is falsy, and failure is truthy."),
    (Tags::ZERO_INDEX, "A match at position 0 is falsy; compare the result with null."),
    (Tags::REGEX, "The pattern is a regular expression."),
    (Tags::NO_SSH, "Not available in an SSH encryption script."),
    (Tags::NEW, "Missing from older builds of the game."),
];

impl BuiltinFunction {
    /// The caveats of this builtin, one sentence each.
    pub fn remarks(&self) -> impl Iterator<Item = &'static str> {
        REMARKS.iter().filter(|(tag, _)| self.tags.contains(*tag)).map(|(_, remark)| *remark)
    }

    /// The signature, and how a call can fail.
    pub fn synopsis(&self) -> String {
        match self.describe_failure() {
            Some(failure) => format!("{}; on failure {failure}", self.signature()),
            None => self.signature(),
        }
    }
}

/// Returns the builtins and the type called `name`. `File` is a method, and `file` is the type that it returns.
pub fn lookup_name(name: &str) -> (Vec<&'static BuiltinFunction>, Option<&'static ApiType>) {
    let builtins = lookup(name);
    let ty = find_type(name).filter(|ty| ty.name == name || builtins.is_empty());
    (builtins, ty)
}

/// Suggests a replacement for `query`, a `name` or `type.name` that the game does not define.
pub fn suggest_name(query: &str) -> Option<String> {
    let type_names = || TYPES.iter().map(|ty| ty.name);
    let Some((owner, name)) = query.split_once('.') else {
        let best_match =
            || spelling::find_best_match(query, BUILTINS.iter().map(|builtin| builtin.name).chain(type_names()));
        return describe_replacement(TypeFlags::empty(), query)
            .or_else(|| describe_replacement(TypeFlags::all(), query))
            .or_else(|| Some(format!("did you mean `{}`?", best_match()?)));
    };
    let Some(ty) = find_type(owner) else {
        return Some(format!("did you mean `{}.{name}`?", spelling::find_best_match(owner, type_names())?));
    };
    describe_replacement(ty.flags, name).or_else(|| {
        Some(match spelling::find_best_match(name, iter_methods(ty.flags).map(|builtin| builtin.name)) {
            Some(best_match) => format!("did you mean `{}.{best_match}`?", ty.name),
            None => format!("look up `{}` for its members", ty.name),
        })
    })
}

fn describe_replacement(receiver: TypeFlags, name: &str) -> Option<String> {
    let unavailable =
        find_unavailable_name(receiver, name).filter(|unavailable| !unavailable.replacement.is_empty())?;
    Some(format!("instead: {}", unavailable.replacement))
}
