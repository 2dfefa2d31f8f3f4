//! Documentation comments above a definition, with the tags that greybel's tools read.

use ghlint_parser::text::INLINE_WHITESPACE;
use ghlint_parser::{Span, Tree};

use crate::type_annotation::split_outside_angle_brackets;
use crate::{TypeFlags, api};

#[derive(Clone, Copy, Debug, Default)]
pub struct DocComment<'a> {
    /// The source text from the first comment to the last.
    source: &'a str,
}

impl<'a> DocComment<'a> {
    /// Returns the consecutive comment lines directly above the statement that starts at `offset`.
    pub fn find_above(tree: &'a Tree, offset: u32) -> Self {
        let before = &tree.comments()[..tree.comments().partition_point(|comment| comment.end <= offset)];
        let mut next = offset;
        let adjacent = before.iter().rev().take_while(|comment| {
            let mut gap = tree.text(Span::new(comment.end, next)).bytes();
            let is_adjacent = gap.find(|&byte| byte != b'\r' && byte != b' ') == Some(b'\n')
                && gap.all(|byte| byte == b' ' || byte == b'\t');
            let preceding = tree.source()[..comment.start as usize].trim_end_matches(INLINE_WHITESPACE);
            next = comment.start;
            is_adjacent && (preceding.is_empty() || preceding.ends_with('\n'))
        });
        let comments = &before[before.len() - adjacent.count()..];
        let span = comments.first().zip(comments.last()).map(|(first, &last)| first.to(last));
        Self { source: tree.text(span.unwrap_or_default()) }
    }

    /// The lines, without their comment markers.
    fn lines(self) -> impl Iterator<Item = &'a str> {
        self.source.lines().map(strip_comment_markers)
    }

    /// Iterates over the text after `tag`, on each line that starts with it.
    fn iter_tag_values(self, tag: &'static str) -> impl Iterator<Item = &'a str> {
        memchr::memchr_iter(b'@', self.source.as_bytes()).filter_map(move |tag_start| {
            let (before, line) = self.source.split_at(tag_start);
            let rest = line.strip_prefix(tag)?;
            let before = before
                .trim_end_matches(INLINE_WHITESPACE)
                .trim_end_matches(['/', '*'])
                .trim_end_matches(INLINE_WHITESPACE);
            (before.is_empty() || before.ends_with('\n')).then(|| rest.lines().next().unwrap_or_default())
        })
    }

    /// The comment as prose, tags included.
    pub fn text(&self) -> String {
        let lines: Vec<_> = self.lines().map(|line| line.trim_start_matches("@description").trim()).collect();
        lines.join("\n").trim().to_owned()
    }

    pub fn is_deprecated(&self) -> bool {
        self.iter_tag_values("@deprecated").next().is_some()
    }

    /// The annotated type of the parameter `name`, from `@param {T} name`.
    pub fn parameter_type(&self, name: &str) -> Option<&'a str> {
        let names_parameter = |rest: &str| crate::syntax::split_identifiers(rest).next() == Some(name);
        self.iter_typed_tags("@param").find(|(_, rest)| names_parameter(rest)).map(|(annotation, _)| annotation)
    }

    /// The annotated return type, from `@return {T}`.
    pub fn return_type(&self) -> Option<&'a str> {
        self.iter_typed_tags("@return").next().map(|(annotation, _)| annotation)
    }

    /// The annotated type of a variable, from `@define {T}`.
    pub fn variable_type(&self) -> Option<&'a str> {
        self.iter_typed_tags("@define").next().map(|(annotation, _)| annotation)
    }

    /// The comment above the statement that defines `function`, if the file has any tags.
    pub fn find_for_function(
        tree: &'a Tree,
        index: &crate::SemanticIndex,
        function: ghlint_parser::FunctionId,
    ) -> Option<Self> {
        let statement = index[crate::ScopeId::from_function(function)].defining_statement;
        index.has_tags.then(|| Self::find_above(tree, tree[statement].span.start))
    }

    /// The flags of the type `annotation`. A name that is no type of the game is `UNKNOWN`.
    pub fn parse_type(annotation: &str) -> TypeFlags {
        split_alternatives(annotation)
            .map(|alternative| parse_alternative(alternative).unwrap_or(TypeFlags::UNKNOWN))
            .collect()
    }

    /// The flags of `T`, if `annotation` has the alternative `list<T>`.
    pub fn parse_element_type(annotation: &str) -> Option<TypeFlags> {
        split_alternatives(annotation).find_map(strip_list).map(Self::parse_type)
    }

    /// The names in the `@param {T} name` tags.
    pub fn iter_parameter_names(&self) -> impl Iterator<Item = &'a str> {
        let names = self.iter_typed_tags("@param").filter_map(|(_, rest)| rest.split_whitespace().next());
        names.filter(|name| name.chars().all(ghlint_parser::is_name_character))
    }

    /// The names in the `@param` and `@return` types that are no types of the game.
    pub fn iter_unknown_type_names(&self) -> impl Iterator<Item = &'a str> {
        let annotations = self.iter_typed_tags("@param").chain(self.iter_typed_tags("@return"));
        annotations
            .flat_map(|(annotation, _)| split_alternatives(annotation))
            .flat_map(|alternative| split_alternatives(strip_list(alternative).unwrap_or(alternative)))
            .filter_map(|alternative| parse_alternative(alternative).err())
    }

    /// The names that the comments of `tree` declare as types.
    pub fn iter_declared_types(tree: &'a Tree) -> impl Iterator<Item = &'a str> {
        let comments = tree.comments().iter().map(|&comment| Self { source: tree.text(comment) });
        let declarations = comments.filter(|comment| comment.source.contains('@')).flat_map(|comment| {
            ["@type", "@vtype", "@template"].into_iter().flat_map(move |tag| comment.iter_tag_values(tag))
        });
        declarations.flat_map(|line| crate::syntax::split_identifiers(line.rsplit('}').next().unwrap_or(line)))
    }

    fn iter_typed_tags(&self, tag: &'static str) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.iter_tag_values(tag).filter_map(|line| line.split_once('{')?.1.split_once('}'))
    }
}

fn strip_comment_markers(line: &str) -> &str {
    let line = line.trim();
    line.strip_suffix("*/").unwrap_or(line).trim_start_matches(['/', '*']).trim()
}

/// The alternatives of `annotation`, which are separated by `|` or `or`.
fn split_alternatives(annotation: &str) -> impl Iterator<Item = &str> {
    let is_function = annotation.contains("=>") || annotation.contains('(');
    let alternatives = split_outside_angle_brackets(annotation, '|').flat_map(|alternative| alternative.split(" or "));
    is_function.then_some("function").into_iter().chain(alternatives.filter(move |_| !is_function).map(str::trim))
}

/// Returns the `T` of `list<T>`.
fn strip_list(alternative: &str) -> Option<&str> {
    let (name, element) = alternative.strip_suffix('>')?.split_once('<')?;
    name.eq_ignore_ascii_case("list").then_some(element)
}

/// The flags of one alternative, or the name in it if that is no type of the game.
fn parse_alternative(alternative: &str) -> Result<TypeFlags, &str> {
    let name = crate::syntax::split_identifiers(alternative).next().unwrap_or("any");
    match name.to_ascii_lowercase().as_str() {
        _ if alternative.ends_with(']') => Ok(TypeFlags::LIST),
        _ if alternative.starts_with('"') => Ok(TypeFlags::STRING),
        _ if alternative.contains(" is ") || name.starts_with(|first: char| first.is_ascii_digit()) => {
            Ok(TypeFlags::NUMBER)
        }
        // Authors write these, although Greybel does not define them.
        "bool" | "boolean" | "int" | "integer" | "float" | "true" | "false" => Ok(TypeFlags::NUMBER),
        "char" => Ok(TypeFlags::STRING),
        "void" => Ok(TypeFlags::NULL),
        "object" | "none" => Ok(TypeFlags::UNKNOWN),
        _ => api::find_type(name).map(|ty| ty.flags).or((name == "any").then_some(TypeFlags::UNKNOWN)).ok_or(name),
    }
}
