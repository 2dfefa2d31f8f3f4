//! Strategies for programs that compile, and for mutations of them.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

const NAMES: &[&str] = &["a", "b", "items", "text"];
const LITERALS: &[&str] =
    &["1", "0.5", "\"s\"", "\"a\\nb\"", "\"é😀\"", "null", "true", "[1, 2]", "{\"k\": 1}", "params"];
const OPERATORS: &[&str] = &["+", "-", "*", "==", "!=", "<", "and", "or", "%"];
const POSTFIXES: &[&str] =
    &["[-1]", "[0]", "[1:]", "[:-1]", ".len", ".indexOf(1) == -1", ".join(\"char(10)\")", ".strip"];
const REPLACEMENTS: &[&str] = &[
    "", "'", "\"", "“", "(", ")", "[", "]", "{", "}", ",", ";", "\n", "\r\n", " end if", " then", " else ", "elif ",
    "!", "&&", "++", " += ", "=", "#", "/*", "//", ".", "@", "function", "\u{a0}",
];

fn generate_expression() -> BoxedStrategy<String> {
    let leaf = prop_oneof![
        select(LITERALS).prop_map(str::to_owned),
        select(NAMES).prop_map(str::to_owned),
        (select(NAMES), select(POSTFIXES)).prop_map(|(name, postfix)| format!("{name}{postfix}")),
    ];
    let extend = |operand: BoxedStrategy<String>| {
        prop_oneof![
            2 => (operand.clone(), select(OPERATORS), operand.clone())
                .prop_map(|(left, operator, right)| format!("{left} {operator} {right}")),
            1 => operand.clone().prop_map(|operand| format!("(not {operand})")),
            1 => operand.prop_map(|operand| format!("str({operand})")),
        ]
    };
    leaf.prop_recursive(2, 8, 2, extend).boxed()
}

/// Generates one line, with its line feed.
fn generate_line() -> BoxedStrategy<String> {
    let simple = prop_oneof![
        generate_expression().prop_map(|value| format!("print({value})")),
        (select(NAMES), generate_expression()).prop_map(|(name, value)| format!("{name} = {value}")),
    ];
    let format_line = |(condition, [first, second, third], form): (String, [String; 3], u8)| match form {
        0 => format!("{first}\n"),
        1 => format!("{first}; {second} // note\n"),
        2 => format!("if {condition} then {first}\n"),
        3 => format!("if {condition} then {first} else {second} // note\n"),
        _ => format!("{first}; if a then {second}; {third}\n"),
    };
    (generate_expression(), [simple.clone(), simple.clone(), simple], 0..5u8).prop_map(format_line).boxed()
}

fn generate_statement() -> BoxedStrategy<String> {
    let extend = |statement: BoxedStrategy<String>| {
        let indent = |statements: Vec<String>| statements.concat().lines().map(|line| format!("  {line}\n")).collect();
        let body: BoxedStrategy<String> = vec(statement, 1..4).prop_map(indent).boxed();
        prop_oneof![
            (generate_expression(), body.clone(), body.clone())
                .prop_map(|(condition, first, second)| format!("if {condition} then\n{first}else\n{second}end if\n")),
            body.clone().prop_map(|body| format!("for b in items\n{body}end for\n")),
            (generate_expression(), body.clone())
                .prop_map(|(condition, body)| format!("while {condition}\n{body}end while\n")),
            body.prop_map(|body| format!("items.push(function(a, b = 1))\n{body}end function\n")),
        ]
    };
    generate_line().prop_recursive(3, 16, 3, extend).boxed()
}

pub fn generate_valid_program() -> impl Strategy<Value = String> {
    vec(generate_statement(), 1..4)
        .prop_map(|body| format!("a = 1; b = 2; items = [1]; text = \"t\"\n{}", body.concat()))
}

/// Generates a valid program, and replaces one to three short ranges with one of [`REPLACEMENTS`].
pub fn generate_mutated_program() -> impl Strategy<Value = String> {
    let mutations = vec((any::<Index>(), 0..4usize, select(REPLACEMENTS)), 1..4);
    (generate_valid_program(), mutations).prop_map(|(mut text, mutations)| {
        for (offset, length, replacement) in mutations {
            let start = text.floor_char_boundary(offset.index(text.len() + 1));
            text.replace_range(start..text.floor_char_boundary(start + length), replacement);
        }
        text
    })
}
