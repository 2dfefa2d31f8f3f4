use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "code-in-comment",
    category: Category::Suspicious,
    severity: Severity::Warning,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "Lines that are part of a comment, because they end in a lone carriage return.",
    explanation: "Only a line feed ends a comment. Save the file with LF or CRLF line endings.",
    invalid_example: "// Greets.\rprint(\"hi\")\n",
    valid_example: "// Greets.\nprint(\"hi\")\n",
    checks: &[Check::File(check)],
};

fn check(cx: &mut Context) {
    if memchr::memchr(b'\r', cx.tree.source().as_bytes()).is_none() {
        return;
    }
    for &comment in cx.tree.comments() {
        let comment_text = cx.tree.text(comment);
        if let Some(at) = memchr::memchr(b'\r', comment_text.as_bytes())
            && at < comment_text.trim_end().len()
            && comment_text.starts_with("//")
        {
            let message = "a lone carriage return does not end this comment, so the lines after it never run; \
                save the file with LF or CRLF line endings";
            cx.report(Span::new(comment.start, comment.start + at as u32), message);
        }
    }
}
