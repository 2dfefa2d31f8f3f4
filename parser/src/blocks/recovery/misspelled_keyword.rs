//! Misspelled block keywords such as `endif` and `func`, which parse as names and leave a block unbalanced.

use ghlint_lexer::Span;

use super::state::BlockRecovery;
use crate::builder::{BlockKind, FlatStatementKind};
use crate::source::{Applicability, Edit};
use crate::syntax::{Assumption, ExprKind, StmtKind, Symbol, SyntaxError, SyntaxErrorKind};

impl BlockRecovery<'_> {
    pub(super) fn is_misspelled_end(&self, index: usize) -> bool {
        let code = self.text(index);
        if !matches!(self.statement(index).kind, FlatStatementKind::Simple(StmtKind::Expr(_))) || code.len() > 16 {
            return false;
        }
        find_end_spelling(code).is_some() && !self.is_assigned(code)
    }

    /// Whether the file assigns to a variable called `name`.
    fn is_assigned(&self, name: &str) -> bool {
        let names = self.assigned_names.get_or_init(|| {
            let targets =
                (0..).map_while(|index| self.pairing.get(index)).filter_map(|statement| match statement.kind {
                    FlatStatementKind::Simple(StmtKind::Assign { target, .. }) => Some(self.tree[target].kind),
                    _ => None,
                });
            targets.filter_map(|kind| if let ExprKind::Name(name) = kind { Some(name) } else { None }).collect()
        });
        names.contains(&Symbol::from_name(name))
    }

    /// Reads the statement at `index` as the end of the `block` that `header` opens.
    pub(super) fn parse_as_end(&mut self, index: usize, header: usize, block: BlockKind) {
        let (span, code) = (self.statement(index).span, self.text(index));
        let Some(spelling) = find_end_spelling(code) else { return };
        let is_certain = spelling.blocks.contains(&block)
            && code.chars().all(|character| character.is_ascii_alphabetic() || " _-".contains(character))
            && self.is_aligned_with_header(index, header);
        let mut assumptions = vec![Assumption::UndefinedName(span)];
        assumptions.extend(spelling.may_be_name.then_some(Assumption::CompleteProgram));
        self.mark_unparsed(span);
        self.replace_end_keyword(index, block, Applicability::safe_if(is_certain), assumptions);
    }

    /// Reports `f = func(a)` and similar statements at `index`, which compile as calls. Returns true if it reported
    /// one.
    pub(super) fn report_misspelled_function(&mut self, index: usize) -> bool {
        let FlatStatementKind::Simple(StmtKind::Assign { value, .. }) = self.statement(index).kind else {
            return false;
        };
        let name = if let ExprKind::Call { callee, .. } = self.tree[value].kind { callee } else { value };
        let span = self.tree[name].span;
        let word = self.source[span.range()].to_lowercase();
        let is_known_spelling = matches!(word.as_str(), "def" | "fn" | "fun" | "func" | "function");
        let is_similar = word == "lambda" || word.starts_with("fu") && word.len() <= 9;
        let is_misspelled = (is_known_spelling || is_similar) && !self.is_assigned(&self.source[span.range()]);
        if is_misspelled {
            // A typo keeps nearly all letters of the keyword, and `fuel` does not.
            let is_typo =
                word.len() >= 7 && word.chars().filter(|&character| !"function".contains(character)).count() <= 1;
            let error = SyntaxError::new(
                SyntaxErrorKind::MisspeltKeyword,
                span,
                "a function starts with the keyword `function`",
            )
            .with_fix(
                Applicability::safe_if(is_known_spelling || is_typo),
                "Write `function`",
                [Edit::replace(span, "function")],
            )
            .with_assumptions([Assumption::UndefinedName(span)]);
            self.tree.errors.push(error);
            self.mark_unparsed(self.tree[value].span);
        }
        is_misspelled
    }

    fn mark_unparsed(&mut self, span: Span) {
        let first = self.tree.exprs.partition_point(|expr| expr.span.end <= span.start);
        for expr in self.tree.exprs[first..]
            .iter_mut()
            .take_while(|expr| expr.span.end <= span.end)
            .filter(|expr| span.contains(expr.span))
        {
            expr.kind = ExprKind::Error;
        }
    }
}

/// What a substitute for an end keyword implies about its block.
struct EndSpelling {
    /// The kinds of block that the word can end.
    blocks: &'static [BlockKind],
    /// The word is also a plausible name of a function.
    may_be_name: bool,
}

/// Recognises `endif`, `fi`, `done` and similar words, in any letter case and with up to two wrong letters.
fn find_end_spelling(text: &str) -> Option<EndSpelling> {
    use BlockKind::*;
    const KEYWORDS: [(&str, &[BlockKind]); 4] =
        [("endif", &[If]), ("endfor", &[For]), ("endwhile", &[While]), ("endfunction", &[Function])];
    let word = text.to_lowercase().replace(|character: char| !character.is_ascii_alphabetic(), "");
    let (blocks, may_be_name): (&[BlockKind], _) = match word.as_str() {
        "fi" => (&[If], false),
        "wend" => (&[While], false),
        "done" => (&[For, While], true),
        "next" => (&[For], true),
        "end" => (&[If, For, While, Function], false),
        "endfunc" => (&[Function], false),
        "endloop" => (&[For, While], false),
        _ => {
            let is_similar = |keyword: &str| {
                word.len() == keyword.len() && word.bytes().zip(keyword.bytes()).filter(|(a, b)| a != b).count() <= 2
            };
            let (keyword, blocks) = KEYWORDS.into_iter().find(|(keyword, _)| is_similar(keyword))?;
            (blocks, word != keyword)
        }
    };
    Some(EndSpelling { blocks, may_be_name })
}
