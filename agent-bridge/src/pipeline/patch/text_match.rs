//! Finds the old text of an edit in a file, whatever its indentation, trailing whitespace and blank lines.

use std::ops::Range;

use ghlint_parser::text::detect_line_ending;

use crate::support::text::to_single_line;

/// Longer text of an edit is truncated in an error message.
const MAX_PREVIEW_LENGTH: usize = 80;

/// Replaces `old` by `new` in `text`. Of several matches of whole lines, the only one that contains one of the 0-based
/// `flagged_lines` is chosen.
pub(super) fn replace_text(text: &str, old: &str, new: &str, flagged_lines: &[usize]) -> Result<String, String> {
    let line_ending = detect_line_ending(text);
    let [old, new] = [old, new].map(|part| part.replace("\r\n", "\n").replace('\n', line_ending));
    if old.trim().is_empty() {
        return match text.is_empty() {
            true => Ok(format!("{}\n", new.trim_end())),
            false => Err("the file exists, so its old text is needed".to_owned()),
        };
    }
    let lines: Vec<_> = text.split_inclusive(if line_ending == "\r" { '\r' } else { '\n' }).collect();
    let [old_lines, new_lines] = [&old, &new].map(|part| Vec::from_iter(part.split(line_ending)));
    let matches = find_line_matches(&lines, &old_lines);
    let select_only = |predicate: &dyn Fn(&Range<usize>) -> bool| {
        let mut selected = matches.iter().filter(|range| predicate(range));
        selected.next().filter(|_| selected.next().is_none()).cloned()
    };
    let chosen =
        select_only(&|_| true).or_else(|| select_only(&|range| flagged_lines.iter().any(|line| range.contains(line))));
    if let Some(range) = chosen {
        let replacement = reindent_lines(&lines[range.clone()], &old_lines, &new_lines, text).join(line_ending);
        let is_terminated = !replacement.is_empty() && lines[range.end - 1].ends_with(['\r', '\n']);
        let terminator = if is_terminated { line_ending } else { "" };
        return Ok(format!(
            "{}{replacement}{terminator}{}",
            lines[..range.start].concat(),
            lines[range.end..].concat()
        ));
    }
    let is_unique = |part: &str| text.find(part).is_some_and(|first| text.rfind(part) == Some(first));
    let preview = to_single_line(&old, MAX_PREVIEW_LENGTH);
    match [(old.as_str(), new.as_str()), (old.trim(), new.trim())].into_iter().find(|(old, _)| is_unique(old)) {
        Some((old, new)) => Ok(text.replacen(old, new, 1)),
        None if matches.is_empty() && !text.contains(old.trim()) => {
            Err(format!("the file does not contain the old text `{preview}`; copy it exactly"))
        }
        None => Err(format!("the file contains the old text `{preview}` more than once; include more lines around it")),
    }
}

fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

fn get_indentation(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// Returns each range of `lines` whose trimmed, non-blank lines equal those of `pattern`.
fn find_line_matches(lines: &[&str], pattern: &[&str]) -> Vec<Range<usize>> {
    let pattern: Vec<_> = pattern.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect();
    let code: Vec<_> = lines.iter().map(|line| line.trim()).enumerate().filter(|(_, line)| !line.is_empty()).collect();
    let matches = code.windows(pattern.len()).filter(|window| window.iter().map(|(_, line)| line).eq(&pattern));
    matches.map(|window| window[0].0..window[window.len() - 1].0 + 1).collect()
}

/// Applies to `new_lines` the indentation that `actual_lines` have in `text`, where the edit wrote them as `old_lines`.
fn reindent_lines(actual_lines: &[&str], old_lines: &[&str], new_lines: &[&str], text: &str) -> Vec<String> {
    let actual_code =
        actual_lines.iter().map(|line| line.trim_end_matches(['\r', '\n'])).filter(|line| !is_blank(line));
    let pairs: Vec<_> = old_lines.iter().copied().filter(|line| !is_blank(line)).zip(actual_code).collect();
    let start = new_lines.iter().position(|line| !is_blank(line)).unwrap_or_default();
    let new_lines =
        &new_lines[start..new_lines.iter().rposition(|line| !is_blank(line)).map_or(start, |last| last + 1)];
    let has_actual_indentation = pairs.iter().all(|(old, actual)| get_indentation(old) == get_indentation(actual))
        || new_lines.first().is_some_and(|first| get_indentation(first) == get_indentation(pairs[0].1))
            && get_indentation(pairs[0].0) != get_indentation(pairs[0].1);
    let file_unit = find_indentation_unit(text.lines());
    let edit_unit = find_indentation_unit(new_lines.iter().chain(old_lines).copied());
    let reindent = |line: &&str| {
        if let Some((_, actual)) = pairs.iter().find(|(old, _)| old.trim_end() == line.trim_end()) {
            return (*actual).to_owned();
        }
        let indentation = get_indentation(line);
        let outer_levels = pairs.iter().rev().filter(|(old, _)| indentation.starts_with(get_indentation(old)));
        match outer_levels.max_by_key(|(old, _)| get_indentation(old).len()) {
            Some((old, actual)) if !has_actual_indentation && !is_blank(line) => {
                let depth = (indentation.len() - get_indentation(old).len()).div_ceil(edit_unit.len());
                format!("{}{}{}", get_indentation(actual), file_unit.repeat(depth), line.trim())
            }
            _ => line.trim_end().to_owned(),
        }
    };
    new_lines.iter().map(reindent).collect()
}

/// Returns the first increase in indentation between consecutive `lines`, or else a tab.
fn find_indentation_unit<'a>(lines: impl Iterator<Item = &'a str>) -> &'a str {
    let indentations: Vec<_> = lines.filter(|line| !is_blank(line)).map(get_indentation).collect();
    let mut increases = indentations.array_windows().filter_map(|[outer, inner]| inner.strip_prefix(outer));
    increases.find(|unit| !unit.is_empty()).unwrap_or("\t")
}
