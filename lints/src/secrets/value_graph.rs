//! Which literals and names are assigned to each name and passed as each argument, read from tokens.

use ghlint_parser::{FunctionId, Span, Symbol, TokenKind};
use ghlint_semantic::{ParsedFile, ScopeId, api};
use rustc_hash::FxHashMap;

use super::patterns::is_secret_name;
use super::tokens::{SecretLiteral, Token, read_tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Node<'a> {
    Variable(ScopeId, &'a str),
    /// The member with this name, on every map.
    Member(&'a str),
    /// The argument at an index, in every call of a function with this name.
    Argument(&'a str, usize),
}

impl<'a> Node<'a> {
    pub fn name(self) -> &'a str {
        let (Self::Variable(_, name) | Self::Member(name) | Self::Argument(name, _)) = self;
        name
    }

    pub fn has_secret_name(self) -> bool {
        !matches!(self, Self::Argument(..)) && is_secret_name(self.name())
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Value<'a> {
    Literal(SecretLiteral),
    /// A literal that is an operand of an operator, as in `"text" + name`.
    Operand(SecretLiteral),
    Alias(Node<'a>),
}

/// A bracket, or a statement, whose end has not been reached.
#[derive(Clone, Copy, Default)]
struct Frame<'a> {
    /// The function whose arguments or parameters the frame contains.
    function: Option<&'a str>,
    is_parameter_list: bool,
    has_self_parameter: bool,
    item_index: usize,
    /// What the current item assigns or compares.
    target: Option<Node<'a>>,
    /// Whether the value of the current item has had a binary operator.
    has_operator: bool,
}

pub(super) struct ValueGraph<'a> {
    file: &'a ParsedFile,
    pub values: FxHashMap<Node<'a>, Vec<Value<'a>>>,
    /// The arguments that builtins take as a password.
    pub password_arguments: Vec<Node<'a>>,
    /// The scope of the current token.
    scope: ScopeId,
}

impl<'a> ValueGraph<'a> {
    pub fn new(file: &'a ParsedFile) -> Self {
        Self { file, values: FxHashMap::default(), password_arguments: Vec::new(), scope: ScopeId::GLOBAL }
    }

    /// Returns the global of the same name for a variable that its function never assigns, and otherwise `node`.
    pub fn resolve_node(&self, node: Node<'a>) -> Node<'a> {
        match node {
            Node::Variable(_, name) if !self.values.contains_key(&node) => Node::Variable(ScopeId::GLOBAL, name),
            _ => node,
        }
    }

    /// Adds the assignments and calls in `range` of the source.
    pub fn scan_range(&mut self, range: Span) {
        use TokenKind::*;
        let tokens = &read_tokens(self.file.tree.source(), range)[..];
        let (mut frame, mut enclosing_frames) = (Frame::default(), Vec::new());
        self.scope = self.file.semantic_index().scope_at(range.start);
        for (index, &token) in tokens.iter().enumerate() {
            let before = &tokens[..index];
            match token {
                Token::Other(Eol | Then | Else) => (frame, enclosing_frames) = Default::default(),
                Token::Function { offset } => self.enter_function(offset),
                Token::Other(EndFunction) => self.scope = self.file.semantic_index()[self.scope].parent,
                Token::Other(Comment) => self.scope = ScopeId::GLOBAL,
                Token::Other(Comma) => {
                    frame = Frame { item_index: frame.item_index + 1, target: None, has_operator: false, ..frame };
                }
                Token::Other(And | Or) => frame.target = None,
                Token::Other(Assign | CompoundAssign | Colon) => {
                    (frame.target, frame.has_operator) = (self.get_last_node(before), false);
                    frame.target.into_iter().for_each(|target| _ = self.values.entry(target).or_default());
                }
                Token::Other(Equal | NotEqual) => {
                    frame.target = self.get_last_node(before).filter(|node| node.has_secret_name());
                    frame.has_operator = true;
                }
                Token::Other(kind) if kind.is_operator() => frame.has_operator = true,
                Token::Other(kind) if kind.closing_delimiter().is_some() => {
                    let inner_frame = match before.last() {
                        _ if !matches!(kind, OpenParen | SpacedParen) => Frame::default(),
                        Some(&Token::Name(name)) => self.start_call(name, before),
                        Some(Token::Function { .. }) => Frame {
                            function: frame.target.map(Node::name),
                            is_parameter_list: true,
                            ..Frame::default()
                        },
                        Some(Token::Other(CloseParen | CloseBracket)) => Frame::default(),
                        _ => frame,
                    };
                    enclosing_frames.push(std::mem::replace(&mut frame, inner_frame));
                }
                Token::Other(kind) if kind.is_closing_delimiter() => frame = enclosing_frames.pop().unwrap_or_default(),
                Token::Other(kind) if !kind.is_atom() => {}
                _ => {
                    // Two adjacent operands are a call without parentheses, or lack a comma.
                    match before.last() {
                        Some(&Token::Name(name)) if frame.function.is_none() => frame = self.start_call(name, before),
                        Some(Token::Other(kind)) if !kind.ends_value() => {}
                        Some(Token::Function { .. }) => {}
                        _ => frame.item_index += 1,
                    }
                    self.record_operand(&mut frame, tokens, index);
                }
            }
        }
    }

    /// A function that was not parsed, or is in a comment, shares the scope around it.
    fn enter_function(&mut self, offset: u32) {
        if let Ok(index) = self.file.tree.functions().binary_search_by_key(&offset, |function| function.header.start) {
            self.scope = ScopeId::from_function(FunctionId(index as u32));
        }
    }

    /// Returns the frame for the arguments of `name`, which is the last of `tokens`.
    fn start_call(&mut self, name: &'a str, tokens: &[Token]) -> Frame<'a> {
        let is_method = matches!(tokens, [.., Token::Other(TokenKind::Dot), _]);
        let builtins =
            api::find_by_name(Symbol::from_name(name)).iter().filter(|builtin| builtin.is_global() != is_method);
        self.password_arguments.extend(builtins.filter_map(|builtin| Some(Node::Argument(name, builtin.password?))));
        Frame { function: Some(name), ..Frame::default() }
    }

    /// Records the operand at `tokens[index]` as a value of the target and of the current argument of `frame`.
    fn record_operand(&mut self, frame: &mut Frame<'a>, tokens: &[Token<'a>], index: usize) {
        use TokenKind::*;
        let argument_index = frame.item_index.saturating_sub(frame.has_self_parameter.into());
        let argument = frame.function.map(|function| Node::Argument(function, argument_index));
        let end = match tokens[index..] {
            [Token::Name(_), Token::Other(OpenBracket), Token::String(_), Token::Other(CloseBracket), ..] => index + 4,
            _ => index + 1,
        };
        let is_whole_value = !frame.has_operator
            && !matches!(tokens.get(end), Some(&Token::Other(next)) if next.is_operator() || matches!(next, Dot | OpenParen | OpenBracket));
        let (value, nodes) = match (tokens[index], self.get_last_node(&tokens[..end])) {
            // A caller passes no argument for `self`.
            (Token::Name("self"), _) if frame.is_parameter_list && frame.item_index == 0 => {
                frame.has_self_parameter = true;
                return;
            }
            (Token::Name(_), Some(parameter)) if frame.is_parameter_list && frame.target.is_none() => {
                return self.values.entry(parameter).or_default().extend(argument.map(Value::Alias));
            }
            (Token::Name(_), Some(node)) if is_whole_value => (Value::Alias(node), [frame.target, argument]),
            (Token::String(literal), _) if is_whole_value => (Value::Literal(literal), [frame.target, argument]),
            (Token::String(literal), _) => match tokens[end..] {
                [Token::Other(Equal | NotEqual), Token::Name(name), ..] => {
                    let compared = Some(Node::Variable(ScopeId::GLOBAL, name)).filter(|node| node.has_secret_name());
                    (Value::Operand(literal), [compared, None])
                }
                _ => (Value::Operand(literal), [frame.target, argument]),
            },
            _ => return,
        };
        nodes.into_iter().flatten().for_each(|node| self.values.entry(node).or_default().push(value));
    }

    /// Returns the node for the `name`, `.name`, `"name"` or `["name"]` that `tokens` ends with.
    fn get_last_node(&self, tokens: &[Token<'a>]) -> Option<Node<'a>> {
        use TokenKind::{CloseBracket, Dot};
        match *tokens {
            [.., Token::Name("globals"), Token::Other(Dot), Token::Name(name)] => {
                Some(Node::Variable(ScopeId::GLOBAL, name))
            }
            [.., Token::Other(Dot), Token::Name(name)] => Some(Node::Member(name)),
            [.., Token::Name(name)] => Some(Node::Variable(self.scope, name)),
            [.., Token::String(key)] | [.., Token::String(key), Token::Other(CloseBracket)] => {
                Some(Node::Member(self.file.tree.text(key.content)))
            }
            _ => None,
        }
    }
}
