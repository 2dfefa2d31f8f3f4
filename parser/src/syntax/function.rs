//! Function literals.

use ghlint_lexer::Span;

use super::expr::ExprId;
use super::stmt::Block;
use super::symbol::Symbol;

#[derive(Clone, Debug)]
pub struct Function {
    /// From `function` to the end of the parameter list.
    pub header: Span,
    /// From `function` to the end of `end function`, or of the body where that is missing.
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// False if the parameter list could not be parsed, so that `parameters` may be incomplete.
    pub parameters_known: bool,
    pub body: Block,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Symbol,
    /// The span of the name.
    pub span: Span,
    pub default: Option<ExprId>,
}
