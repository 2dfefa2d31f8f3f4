use super::{name_fixes, probes};
use crate::rules::prelude::*;
use ghlint_semantic::{FileId, Program, VisibleSymbol, spelling};
use rustc_hash::{FxHashMap, FxHashSet};

pub static RULE: Rule = Rule {
    name: "undefined-name",
    category: Category::Correctness,
    severity: Severity::Error,
    group: RuleGroup::Recommended,
    fixable: true,
    summary: "A name that nothing defines.",
    explanation: "The script raises \"Undefined Identifier\" when it gets there. A function sees its own variables, \
        those of the one function around it, and the globals of its program.\n\n\
        The finding is a note where code that ghlint cannot see may define the name: an unresolved import, or an \
        assignment such as `globals[\"slot\" + n] = 1` whose key can be that name, or a function that receives \
        `locals`. It is also a note if the file tests whether the name exists, behind a condition that cannot hold, \
        and for a name in capitals with an underscore, since bundlers supply such constants. It is a warning for \
        another name in capitals, for one that several functions read, in a program that passes `globals` on, and in a \
        function of a library that nothing calls, whose user may supply it. `module.exports` is not reported in a file \
        that nothing imports.\n\n\
        Files are also joined by pasting. A name that another file of the project defines is therefore a note, unless \
        the program is plainly complete: it uses imports, it lacks only plain variables of other scripts, or it lacks \
        one name of another script and both read `params`. It is then a warning. List names that come from elsewhere \
        under `globals` in `ghlint.toml`.\n\n\
        The fix corrects the spelling, or adds a missing `self.`, receiver, `globals.` or import. Otherwise it reads \
        the only variable that has the required game type, or whose name has the same ending.",
    invalid_example: "total = 1\nprint(totl)\n",
    valid_example: "total = 1\nprint(total)\n",
    checks: &[Check::File(check)],
};

/// How many further reads of a name a finding shows.
const MAX_RELATED_READ_COUNT: usize = 3;

/// In how many of the programs that contain the file a name is certainly undefined.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UndefinedIn {
    AllPrograms,
    SomePrograms,
    NoProgram,
}

impl UndefinedIn {
    fn from_programs(programs: &[std::sync::Arc<Program>], name: &str) -> Self {
        match programs.iter().filter(|program| !program.may_define_dynamically(name)).count() {
            0 => Self::NoProgram,
            count if count == programs.len() => Self::AllPrograms,
            _ => Self::SomePrograms,
        }
    }
}

/// The first read of an undefined name in one scope.
struct UndefinedRead {
    id: ExprId,
    name: Symbol,
    undefined_in: UndefinedIn,
    is_first_in_file: bool,
    is_read_in_several_scopes: bool,
    /// The first few other reads in the scope.
    other_reads: Vec<ExprId>,
}

fn check(cx: &mut Context) {
    let mut scopes = FxHashMap::<Symbol, FxHashSet<ScopeId>>::default();
    let mut other_reads = FxHashMap::<(Symbol, ScopeId), Vec<ExprId>>::default();
    let mut reads = Vec::new();
    for &id in &cx.unresolved {
        if cx.model.resolution(id) == Resolution::Undefined
            && !is_explained(cx, id)
            && let Some(name) = syntax::as_name(cx.tree, id)
        {
            if scopes.entry(name).or_default().insert(cx.scope(id)) {
                reads.push((id, name, scopes[&name].len() == 1));
            } else {
                other_reads.entry((name, cx.scope(id))).or_default().push(id);
            }
        }
    }
    if reads.is_empty() {
        return;
    }
    let programs = cx.project.list_entry_programs(cx.file);
    let may_be_pasted = may_be_pasted(cx, reads.iter().map(|&(_, name, _)| name));
    for (id, name, is_first_in_file) in reads {
        // The test may guard the call of the function that reads the name.
        let undefined_in = match probes::is_probed(cx, cx.text(id)) || probes::may_be_assigned_through_map(cx, id, name)
        {
            true => UndefinedIn::NoProgram,
            false => UndefinedIn::from_programs(&programs, cx.text(id)),
        };
        let is_read_in_several_scopes = scopes[&name].len() > 1;
        let mut other_reads = other_reads.remove(&(name, cx.scope(id))).unwrap_or_default();
        other_reads.truncate(MAX_RELATED_READ_COUNT);
        let read = UndefinedRead { id, name, undefined_in, is_first_in_file, is_read_in_several_scopes, other_reads };
        let definers = cx.project.name_index().files_defining_global(name);
        if report_out_of_scope(cx, &read, !definers.is_empty()) {
            continue;
        }
        if definers.is_empty() {
            report_undefined(cx, &read);
        } else if is_first_in_file {
            report_not_imported(cx, &read, definers, may_be_pasted);
        }
    }
}

/// Whether the file, which reads `undefined_names`, may be a fragment that is joined to other files by pasting.
fn may_be_pasted(cx: &Context, undefined_names: impl Iterator<Item = Symbol>) -> bool {
    let (project, program) = (cx.project, &cx.model.program);
    if !program.has_entry_point(project) {
        return true;
    }
    let get_definers = |name| project.name_index().files_defining_global(name);
    let names: FxHashSet<_> = undefined_names.filter(|&name| !get_definers(name).is_empty()).collect();
    let reads_params = |file| !project.semantic_index(file).params_uses.is_empty();
    // Two commands that share one name do so by coincidence, or because code was copied from one to the other.
    let is_other_command = |file| names.len() == 1 && reads_params(cx.file) && reads_params(file);
    let provides = |file, name| {
        !project.has_top_level_effects(file) || project.defines_function_or_map(file, name) && !is_other_command(file)
    };
    program.files().len() == 1 && names.iter().any(|&name| get_definers(name).iter().any(|&file| provides(file, name)))
}

/// Whether the name exists after all, or another rule reports it with a better message.
fn is_explained(cx: &Context, id: ExprId) -> bool {
    let name = cx.text(id);
    let is_export = |parent| matches!(cx.kind(parent), ExprKind::Member { name: names::EXPORTS, .. });
    names::is_loop_counter(name)
        || name == "module" && cx.parent_expr(id).is_some_and(is_export) && cx.project.importers(cx.file).is_empty()
        || name == "debugger" && cx.project.target(cx.file) == Target::Greybel
        || super::typographic_name::has_typographic_character(name)
        || super::foreign_statement::is_in_foreign_statement(cx, id) && cx.is_program_complete()
        || api::find_unavailable_name(TypeFlags::empty(), name).is_some_and(|unavailable| unavailable.was_in_game)
        || probes::is_guarded_by_probe(cx, id)
}

/// Reports a variable of an enclosing function that is not visible from the read. Returns whether there is one.
fn report_out_of_scope(cx: &mut Context, read: &UndefinedRead, is_defined_elsewhere: bool) -> bool {
    let (index, scope) = (cx.index, cx.scope(read.id));
    let Some(variable) = index.enclosing_scopes(scope).find_map(|scope| index.variable(scope, read.name)) else {
        return false;
    };
    let reason = match index[variable].scope == index[scope].parent {
        true => "only a function that is assigned sees the variables around it",
        false => "a function sees only the one function around it",
    };
    let message = format!("`{}` is out of scope here: {reason}", cx.text(read.id));
    let is_certain = !is_defined_elsewhere && read.undefined_in == UndefinedIn::AllPrograms;
    let fix = name_fixes::build_forwarding_fix(cx, read.id, &index[variable]);
    cx.report_with_related(cx.span(read.id), message, index[variable].span(), "assigned here")
        .set_fix(fix)
        .cap_severity(if is_certain { Severity::Error } else { Severity::Warning });
    true
}

/// Reports a global that only `definers` assign, none of which is in the program.
fn report_not_imported(cx: &mut Context, read: &UndefinedRead, definers: &[FileId], may_be_pasted: bool) {
    let Some(global) = cx.project.semantic_index(definers[0]).global(read.name) else { return };
    let is_separate = !may_be_pasted && read.undefined_in == UndefinedIn::AllPrograms;
    let message = format!("`{}` is defined only in a file that this program does not import", cx.text(read.id));
    let build_fix = |text: String| name_fixes::build_rename_fix(cx, read.id, &text, Applicability::Unsafe);
    let fix = (name_fixes::find_self_path(cx, read.id).map(build_fix))
        .or_else(|| name_fixes::build_import_fix(cx, definers))
        .or_else(|| is_separate.then(|| name_fixes::infer_replacement(cx, read.id).map(build_fix))?);
    cx.report_at(read.id, message)
        .set_fix(fix)
        .add_related(definers[0], global.span(), "defined here")
        .cap_severity(if is_separate { Severity::Warning } else { Severity::Note });
}

fn report_undefined(cx: &mut Context, read: &UndefinedRead) {
    let (name, span) = (cx.text(read.id), cx.span(read.id));
    let replacement = api::find_unavailable_name(TypeFlags::empty(), name).map(|unavailable| unavailable.replacement);
    let replacement = replacement.filter(|text| !text.is_empty());
    let is_function_form = |symbol: &VisibleSymbol| matches!(symbol, VisibleSymbol::Builtin(builtin) if builtin.tags.contains(Tags::FUNCTION_FORM));
    let candidates = cx.model.iter_symbols_in_scope(span.start).filter(|symbol| !is_function_form(symbol));
    // An unresolved import may supply the globals of other files that this file also reads.
    let supplied = cx.unresolved.iter().filter(|&&other| {
        cx.model.program.is_incomplete
            && syntax::as_name(cx.tree, other).is_some_and(|other| cx.is_project_global(other))
    });
    let candidates = candidates.map(|symbol| symbol.name()).chain(supplied.map(|&other| cx.text(other)));
    let suggestion = cx.find_best_match(name, candidates).filter(|name| name.len() > 1);
    let is_typo = suggestion.is_some_and(|suggestion| {
        // In `port = PORT`, the constant is a placeholder.
        let is_target = cx.get_assignment_target(read.id).is_some_and(|target| cx.text(target) == suggestion);
        suggestion.len() > name_fixes::MAX_COINCIDENTAL_MATCH_LENGTH
            && (!is_target || name_fixes::is_assigned_before(cx, read.id, suggestion))
    });
    // Where unknown code may define the name, a match with another first letter is likely to be a coincidence.
    let get_initial = |name: &str| name.chars().next().map(|initial| initial.to_ascii_lowercase());
    let is_typo = is_typo
        && (read.undefined_in != UndefinedIn::NoProgram || suggestion.and_then(get_initial) == get_initial(name));
    let is_foreign_constant = matches!(name, "True" | "False" | "None");
    let is_upper_case = name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    let is_bundler_constant = name.contains('_') && !name.contains(char::is_lowercase);
    let severity = match read.undefined_in {
        _ if read.other_reads.iter().chain([&read.id]).all(|&id| cx.is_excluded_by_guards(id)) => Severity::Note,
        UndefinedIn::AllPrograms if is_typo || is_foreign_constant || replacement.is_some() => Severity::Error,
        _ if is_typo || is_foreign_constant => Severity::Warning,
        _ if !read.is_first_in_file && (is_bundler_constant || read.undefined_in != UndefinedIn::AllPrograms) => return,
        _ if is_bundler_constant => Severity::Note,
        UndefinedIn::NoProgram => Severity::Note,
        // A name that several functions read was hardly mistyped: a build step may supply it.
        UndefinedIn::AllPrograms
            if !read.is_read_in_several_scopes
                && !is_upper_case
                && !cx.model.program.aliases_globals
                && !may_be_supplied_by_importer(cx, read.id) =>
        {
            Severity::Error
        }
        UndefinedIn::AllPrograms | UndefinedIn::SomePrograms => Severity::Warning,
    };
    let build_fix = |span, applicability, text: &str| {
        Fix::new(applicability, format!("Write `{text}`"), [Edit::replace(span, text)])
    };
    let suggest = |text: &str| {
        let fix = name_fixes::build_rename_fix(cx, read.id, text, Applicability::Unsafe);
        (format!("; did you mean `{text}`?"), Some(fix))
    };
    let (advice, fix) = match (replacement, suggestion) {
        _ if let Some(fix) = cx.build_quoted_key_fix(read.id) => ("; a key needs quotes".to_owned(), Some(fix)),
        _ if let Some(path) = name_fixes::find_self_path(cx, read.id) => suggest(&path),
        (Some(replacement), _) if is_foreign_constant || !is_typo => {
            // `print` replaces the whole of `console.log`.
            let is_console_member = |&id: &ExprId| name == "console" && matches!(cx.kind(id), ExprKind::Member { .. });
            let replaced = cx.span(cx.parent_expr(read.id).filter(is_console_member).unwrap_or(read.id));
            let is_safe = is_foreign_constant && read.undefined_in == UndefinedIn::AllPrograms;
            let fix = (replacement.chars().all(is_name_character))
                .then(|| build_fix(replaced, Applicability::safe_if(is_safe), replacement));
            (format!("; {}", super::format_advice(replacement)), fix)
        }
        (_, Some(suggestion)) => {
            let differs_in_style = spelling::eq_ignore_case_and_underscores(name, suggestion);
            let hint = if differs_in_style { " (letter case and underscores count)" } else { "" };
            let is_safe = read.undefined_in == UndefinedIn::AllPrograms
                && name_fixes::is_only_case_variant(cx, read.id, suggestion);
            let fix = name_fixes::is_assigned_before(cx, read.id, suggestion)
                .then(|| name_fixes::build_rename_fix(cx, read.id, suggestion, Applicability::safe_if(is_safe)));
            (format!("; did you mean `{suggestion}`?{hint}"), fix)
        }
        _ if read.undefined_in == UndefinedIn::NoProgram => {
            (", unless an unresolved import or a computed key defines it".to_owned(), None)
        }
        _ if let Some(fix) = name_fixes::build_global_fix(cx, read.id) => {
            ("; another function assigns only a local of that name".to_owned(), Some(fix))
        }
        _ if severity > Severity::Note
            && let Some(text) = name_fixes::infer_replacement(cx, read.id) =>
        {
            suggest(&text)
        }
        _ => (String::new(), None),
    };
    let (file, tree) = (cx.file, cx.tree);
    let violation = cx.report(span, format!("`{name}` is not defined{advice}")).set_fix(fix).cap_severity(severity);
    for &other in &read.other_reads {
        violation.add_related(file, tree[other].span, "also read here");
    }
}

/// Whether `read` is in a library, and runs only for an importer that the project does not contain.
fn may_be_supplied_by_importer(cx: &Context, read: ExprId) -> bool {
    let scope = cx.scope(read);
    let is_global_function = cx.index[scope].parent == ScopeId::GLOBAL
        && cx.index[scope].target.is_some_and(|target| syntax::as_name(cx.tree, target).is_some());
    let is_uncalled = |function| is_global_function && cx.model.has_unknown_callers(cx.file, function);
    cx.is_library() && (cx.project.importers(cx.file).is_empty() || scope.function().is_some_and(is_uncalled))
}
