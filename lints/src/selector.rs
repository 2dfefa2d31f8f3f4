use strum::VariantArray;

use crate::rule::{Category, Rule};
use crate::rules::RULES;

/// A rule or a category, as named in flags, configuration and comments.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Selector {
    Rule(&'static Rule),
    Category(Category),
}

impl Selector {
    pub fn from_name(name: &str) -> Option<Self> {
        Self::all().find(|selector| selector.name().eq_ignore_ascii_case(name))
    }

    /// Every rule, then every category.
    pub fn all() -> impl Iterator<Item = Self> {
        RULES.iter().copied().map(Self::Rule).chain(Category::VARIANTS.iter().copied().map(Self::Category))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rule(rule) => rule.name,
            Self::Category(category) => category.as_str(),
        }
    }

    pub fn matches(self, rule: &Rule) -> bool {
        match self {
            Self::Rule(selected) => std::ptr::eq(selected, rule),
            Self::Category(category) => category == rule.category,
        }
    }

    pub fn rules(self) -> impl Iterator<Item = &'static Rule> {
        RULES.iter().copied().filter(move |rule| self.matches(rule))
    }
}
