use crate::rules::prelude::*;

pub static RULE: Rule = Rule {
    name: "size-limit",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: false,
    summary: "A file or a program with more characters than the game allows.",
    explanation: "A file in the game can have 160,000 characters, and a program with its imports 4,000,000. Split \
        the file, and join the parts with `import_code`. Under greybel, whose build may minify and split it, this \
        is a note.",
    invalid_example: "// More than 160,000 characters follow.\n",
    valid_example: "print(\"A script of ordinary size\")\n",
    checks: &[Check::File(check)],
};

const MAX_PROGRAM_LENGTH: usize = 4_000_000;

fn check(cx: &mut Context) {
    let (project, target) = (cx.project, cx.project.target(cx.file));
    let program = if project.importers(cx.file).is_empty() { cx.model.program.files() } else { &[] };
    for (subject, files, limit) in [
        ("this file", &[cx.file][..], text::MAX_FILE_CHARACTERS),
        ("with its imports, this program", program, MAX_PROGRAM_LENGTH),
    ] {
        let texts = || files.iter().map(|&file| project.tree(file).source());
        if texts().map(str::len).sum::<usize>() <= limit {
            continue;
        }
        let length: usize = texts().map(text::count_game_characters).sum();
        if length > limit {
            let violation =
                cx.report(Span::at(0), format!("{subject} has {length} characters, and the game allows {limit}"));
            violation.cap_severity(if target == Target::Greybel { Severity::Note } else { Severity::Error });
        }
    }
}
