//! Records the imports in comments, and reports the comment styles that the game rejects.

use ghlint_lexer::{Span, is_name_character};

use crate::source::text::INLINE_WHITESPACE;
use crate::source::{Applicability, Edit, IMPORT_CALL, find_preprocessor_path, split_directive, text};
use crate::syntax::{Assumption, Import, ImportKind, SyntaxError, SyntaxErrorKind, Tree};

pub(crate) fn report_comments(tree: &mut Tree, source: &str, comments: Vec<Span>) {
    for &span in &comments {
        match source.as_bytes()[span.range()] {
            [b'/', b'/', ..] => record_comment_import(tree, source, span),
            [b'#', ..] => match find_preprocessor_path(source, span) {
                Some(path) => {
                    tree.imports.push(Import { kind: ImportKind::Preprocessor, span, path, is_greybel_comment: false });
                    tree.errors.push(report_preprocessor_include(source, span, path));
                }
                None => tree.errors.push(report_hash_comment(source, span)),
            },
            [b'-', ..] => tree.errors.push(report_dash_comment(source, span)),
            _ => tree.errors.push(report_block_comment(source, span)),
        }
    }
    tree.comments = comments;
}

/// Records the import in the `//` comment at `comment`, if it contains one.
fn record_comment_import(tree: &mut Tree, source: &str, comment: Span) {
    let Some(body) = source[comment.range()].strip_prefix("//") else { return };
    if let Some((name, path)) = split_directive(source, Span::new(comment.start + 2, comment.end))
        && source[..path.start as usize].ends_with('"')
    {
        // The module's name is in no statement, so it is recorded separately.
        if let Some(name) = name {
            tree.comment_import_names.push(name);
        }
        tree.imports.push(Import { kind: ImportKind::Include, span: comment, path, is_greybel_comment: true });
    } else if memchr::memchr(b'"', body.as_bytes()).is_some()
        && let Some(offset) = body.find(IMPORT_CALL).filter(|&offset| offset > 0)
        && let Some(path) = body[offset + IMPORT_CALL.len()..].strip_prefix('"').and_then(|rest| rest.split_once("\")"))
    {
        let start = comment.start + 2 + offset as u32;
        let path =
            Span::new(start + IMPORT_CALL.len() as u32 + 1, start + (IMPORT_CALL.len() + 1 + path.0.len()) as u32);
        let span = Span::new(start, path.end + 2);
        tree.imports.push(Import { kind: ImportKind::CodeInComment, span, path, is_greybel_comment: false });
    }
}

/// The game would execute an `import_code` in the new `//` comment.
fn has_no_import(comment: &str) -> bool {
    !comment.contains("import_code(")
}

fn report_preprocessor_include(source: &str, span: Span, path: Span) -> SyntaxError {
    let message = "this `#` line includes a file through a preprocessor; the game rejects it";
    let call = Edit::replace(span, format!("import_code(\"{}\")", &source[path.range()]));
    SyntaxError::new(SyntaxErrorKind::ForeignComment, span, message).with_fix(
        Applicability::Unsafe,
        "Use `import_code`",
        [call],
    )
}

/// Whether `body`, the text after a `#`, may be a preprocessor directive rather than prose.
fn may_be_directive(body: &str) -> bool {
    const DIRECTIVES: [&str; 9] =
        ["define", "undef", "pragma", "ifdef", "ifndef", "require", "use", "include", "import"];
    let argument = body.trim_start_matches(is_name_character);
    let word = &body[..body.len() - argument.len()];
    let has_path_argument =
        argument.trim_start().starts_with(['/', '"', '<']) || argument.trim_start().starts_with("./");
    let is_single_word = !word.is_empty() && !body.trim_end().contains(INLINE_WHITESPACE);
    DIRECTIVES.iter().any(|directive| directive.eq_ignore_ascii_case(word)) || has_path_argument || is_single_word
}

fn report_hash_comment(source: &str, span: Span) -> SyntaxError {
    let rest = &source[span.range()][1..];
    let word = rest.split(INLINE_WHITESPACE).next().unwrap_or_default();
    if matches!(word, "if" | "else" | "endif" | "elif") {
        return SyntaxError::new(
            SyntaxErrorKind::GreybelRsSyntax,
            span,
            format!("only greybel-rs accepts the conditional build directive `#{word}`"),
        );
    }

    let edit = Edit::replace(
        Span::new(span.start, span.start + 1),
        if rest.starts_with(char::is_alphabetic) { "// " } else { "//" },
    );
    SyntaxError::new(SyntaxErrorKind::ForeignComment, span, "a comment starts with `//`, not `#`").with_fix(
        Applicability::safe_if(has_no_import(rest) && !may_be_directive(rest)),
        "Start it with `//`",
        [edit],
    )
}

fn report_dash_comment(source: &str, span: Span) -> SyntaxError {
    let edit = Edit::replace(Span::new(span.start, span.start + 2), "//");
    let error = SyntaxError::new(SyntaxErrorKind::ForeignComment, span, "a comment starts with `//`, not `--`");
    // `-- count` may be a decrement.
    let body = source[span.range()][2..].trim_start();
    let start = span.end - body.len() as u32;
    let operand =
        Span::new(start, start + body.find(|character| !is_name_character(character)).unwrap_or(body.len()) as u32);
    let is_single_word = !body.trim_end().contains(INLINE_WHITESPACE);
    let error = error.with_assumptions(is_single_word.then_some(Assumption::UndefinedName(operand)));
    error.with_fix(Applicability::safe_if(has_no_import(&source[span.range()])), "Start it with `//`", [edit])
}

fn report_block_comment(source: &str, span: Span) -> SyntaxError {
    let opener = Span::new(span.start, span.start + 2);
    let Some(inner) = source[span.range()][2..].strip_suffix("*/") else {
        return SyntaxError::new(SyntaxErrorKind::InvalidSyntax, opener, "this comment is never closed");
    };
    let lines: Vec<_> = inner.split('\n').collect();
    let indentation = text::find_indentation(source, span.start).map_or("", |whitespace| &source[whitespace.range()]);
    let commented = lines.iter().enumerate().filter_map(|(index, line)| {
        let line = line.strip_prefix(indentation).unwrap_or(line).trim_end();
        let line =
            line.trim_start().strip_prefix('*').filter(|rest| rest.is_empty() || rest.starts_with(' ')).unwrap_or(line);
        let is_edge = lines.len() > 2 && (index == 0 || index + 1 == lines.len());
        let space = if line.is_empty() || line.starts_with(INLINE_WHITESPACE) { "" } else { " " };
        (!(is_edge && line.is_empty())).then(|| format!("//{space}{line}"))
    });
    let line_break = format!("{}{indentation}", text::detect_line_ending(source));
    let comment = commented.collect::<Vec<_>>().join(&line_break);
    let error = SyntaxError::new(
        SyntaxErrorKind::BlockComment,
        opener,
        "the game has no `/* */` comments; start each line with `//`",
    )
    .with_greybel(true);
    let after = source[span.end as usize..].trim_start_matches(INLINE_WHITESPACE);
    let with_trailing_whitespace = Span::new(span.start, (source.len() - after.len()) as u32);
    let edits = if after.is_empty() || after.starts_with(['\n', '\r']) || after.starts_with("//") {
        vec![Edit::replace(span, comment)]
    } else if text::find_indentation(source, span.start).is_some() {
        vec![Edit::replace(with_trailing_whitespace, comment + &line_break)]
    } else {
        // Code follows on the line, so the comment moves to its end.
        let rest = after.split(['\n', '\r']).next().filter(|rest| lines.len() <= 1 && rest.len() < 1000);
        let Some(rest) = rest.filter(|rest| rest.matches('"').count() % 2 == 0 && !rest.contains("/*")) else {
            return error;
        };
        vec![
            Edit::delete(with_trailing_whitespace),
            Edit::insert(with_trailing_whitespace.end + rest.len() as u32, format!(" {comment}")),
        ]
    };
    error.with_fix(Applicability::safe_if(has_no_import(inner)), "Use `//`", edits)
}
