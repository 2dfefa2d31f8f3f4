//! Unary and binary operators, with their precedence.

use ghlint_lexer::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Negate,
    New,
    /// `@`
    Reference,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BinaryOp {
    Or,
    And,
    Isa,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    BitOr,
    BitAnd,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

impl UnaryOp {
    /// On the scale of [`BinaryOp::precedence`].
    pub const fn precedence(self) -> u16 {
        match self {
            Self::Not => 3,
            Self::Negate => 11,
            Self::New => 12,
            Self::Reference => 13,
        }
    }
}

impl BinaryOp {
    /// An operator with a higher value binds more tightly.
    pub const fn precedence(self) -> u16 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Isa => 4,
            Self::BitOr => 5,
            Self::BitAnd => 6,
            Self::Equal | Self::NotEqual | Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 7,
            Self::Add | Self::Subtract => 8,
            Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned => 9,
            Self::Multiply | Self::Divide | Self::Remainder => 10,
            Self::Power => 14,
        }
    }

    pub(crate) fn from_token(token: TokenKind) -> Option<Self> {
        Some(match token {
            TokenKind::Or | TokenKind::DoubleBar => Self::Or,
            TokenKind::And | TokenKind::DoubleAmpersand => Self::And,
            TokenKind::Isa => Self::Isa,
            TokenKind::Equal => Self::Equal,
            TokenKind::NotEqual => Self::NotEqual,
            TokenKind::Less => Self::Less,
            TokenKind::LessOrEqual => Self::LessOrEqual,
            TokenKind::Greater => Self::Greater,
            TokenKind::GreaterOrEqual => Self::GreaterOrEqual,
            TokenKind::Plus => Self::Add,
            TokenKind::Minus | TokenKind::LeadingMinus => Self::Subtract,
            TokenKind::Star => Self::Multiply,
            TokenKind::Slash => Self::Divide,
            TokenKind::Percent => Self::Remainder,
            TokenKind::Caret => Self::Power,
            TokenKind::Bar => Self::BitOr,
            TokenKind::Ampersand => Self::BitAnd,
            TokenKind::ShiftLeft => Self::ShiftLeft,
            TokenKind::ShiftRight => Self::ShiftRight,
            TokenKind::ShiftRightUnsigned => Self::ShiftRightUnsigned,
            _ => return None,
        })
    }

    /// The operator of the compound assignment `text`, such as `+=`.
    pub(crate) fn from_compound_assignment(text: &str) -> Self {
        let operators = [Self::Subtract, Self::Multiply, Self::Divide, Self::Remainder, Self::Power];
        operators.into_iter().find(|op| text.starts_with(op.as_str())).unwrap_or(Self::Add)
    }

    pub fn is_bitwise(self) -> bool {
        matches!(self, Self::BitOr | Self::BitAnd | Self::ShiftLeft | Self::ShiftRight | Self::ShiftRightUnsigned)
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::NotEqual)
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual)
    }

    pub fn is_comparison(self) -> bool {
        self.is_equality() || self.is_ordering()
    }

    /// The comparison `swapped` for which `b swapped a` means `a self b`.
    pub fn swap_operands(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            _ => self,
        }
    }

    /// The comparison of two numbers that is true where this one is false.
    pub fn negate(self) -> Self {
        match self {
            Self::Equal => Self::NotEqual,
            Self::NotEqual => Self::Equal,
            Self::Less => Self::GreaterOrEqual,
            Self::LessOrEqual => Self::Greater,
            Self::Greater => Self::LessOrEqual,
            Self::GreaterOrEqual => Self::Less,
            _ => self,
        }
    }

    pub fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Isa => "isa",
            Self::Equal => "==",
            Self::NotEqual => "!=",
            Self::Less => "<",
            Self::LessOrEqual => "<=",
            Self::Greater => ">",
            Self::GreaterOrEqual => ">=",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "^",
            Self::BitOr => "|",
            Self::BitAnd => "&",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::ShiftRightUnsigned => ">>>",
        }
    }
}
