//! Tests the solver against execution: `cargo run -p ghlint-lints --example soundness -- INTERPRETER [COUNT [SEED]]`.
//!
//! `INTERPRETER` is the command line of the reference MiniScript. Each generated program runs with a probe after every
//! assignment to a variable. The value must lie within the inferred type, and the line must have no finding of severity
//! error, since it has completed.

mod generator;

use std::collections::HashMap;
use std::error::Error;
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::Duration;

use ghlint_lints::{Preset, Settings, Severity, check_file};
use ghlint_parser::{ExprKind, StmtKind};
use ghlint_semantic::{FileId, ParsedFile, Project, Target, Type, TypeFlags};

/// The game's `typeof`, and the probe, which prints a line number, a type name and the value of a number or a length.
/// Nested calls and loops can take exponential time, so the probe also ends a long run.
const PRELUDE: &str = r#"typeof = function(v)
if @v isa number then return "number"
if @v isa string then return "string"
if @v isa list then return "list"
if @v isa map then return "map"
if @v isa funcRef then return "function"
return "null"
end function
probe_count = 0
probe = function(line, v)
globals.probe_count = probe_count + 1
if probe_count > 500 then exit
detail = 0
if @v isa number then detail = v
if @v isa string then detail = v.len
print line + " " + typeof(@v) + " " + detail
end function
"#;

/// A program can also take exponential time between two probes. Its earlier probes still count.
const TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default)]
struct Totals {
    probe_count: usize,
    /// Probes whose inferred type does not include the unknown one, so that they can fail.
    known_count: usize,
    failure_count: usize,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let interpreter = arguments.first().ok_or("usage: soundness INTERPRETER [COUNT [SEED]]")?;
    let parse_number = |index: usize, default| arguments.get(index).map_or(Ok(default), |text| text.parse::<u64>());
    let (count, first_seed) = (parse_number(1, 1000)?, parse_number(2, 0)?);
    let mut totals = Totals::default();
    for seed in first_seed..first_seed + count {
        check_program(interpreter, seed, count == 1, &mut totals)?;
    }
    let Totals { probe_count, known_count, failure_count } = totals;
    println!(
        "{count} programs, {probe_count} probes, {known_count} with a known type, {failure_count} failing programs"
    );
    Ok(if failure_count == 0 && known_count > 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn check_program(interpreter: &str, seed: u64, prints_source: bool, totals: &mut Totals) -> Result<(), Box<dyn Error>> {
    let mut lines = generator::generate_program(seed);
    if prints_source {
        lines.iter().enumerate().for_each(|(index, line)| println!("{index:4} {line}"));
    }
    let source = lines.join("\n");
    let find_line = |offset: u32| source[..offset as usize].matches('\n').count();
    let project =
        Project::new(vec![Arc::new(ParsedFile::new(source.clone()))], vec![Vec::new()], vec![Target::Game], &[]);
    let model = project.analyze(FileId(0));
    let mut types = HashMap::new();
    for statement in model.tree.stmts() {
        if let StmtKind::Assign { target, value, .. } = statement.kind
            && matches!(model.tree[target].kind, ExprKind::Name(_))
            && !matches!(model.tree[value].kind, ExprKind::Function(_))
        {
            let line = find_line(statement.span.start);
            lines[line] += &format!("; probe {line}, @{}", model.tree.text(model.tree[target].span));
            types.insert(line, model.type_of(target));
        }
    }
    let diagnostics = check_file(&project, FileId(0), &Settings::new(Preset::Recommended));
    let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
    let errors: HashMap<_, _> = errors.map(|error| (find_line(error.span.start), &error.message)).collect();

    let (reader, writer) = std::io::pipe()?;
    let program = format!("{PRELUDE}{}\n", lines.join("\n"));
    let mut child =
        Command::new(interpreter).arg("-c").arg(program).stderr(writer.try_clone()?).stdout(writer).spawn()?;
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(std::io::read_to_string(reader)));
    let output = match receiver.recv_timeout(TIMEOUT) {
        Ok(output) => output?,
        Err(_) => {
            child.kill()?;
            receiver.recv()??
        }
    };
    child.wait()?;
    // An error ends a script in the game, whereas the reference returns null to the caller and continues.
    for probe in output.lines().take_while(|line| !line.contains("Error")) {
        let [line, name, detail] = probe.split(' ').collect::<Vec<_>>()[..] else { continue };
        let (Ok(line), Ok(detail)) = (line.parse::<usize>(), detail.parse::<f64>()) else { continue };
        let ty = types[&line];
        totals.probe_count += 1;
        totals.known_count += usize::from(ty.flags().is_known());
        let failure = match errors.get(&line) {
            Some(message) => format!("the line completed, but has the error \"{message}\""),
            None if contains_value(ty, name, detail) => continue,
            None => format!("got {name} {detail}, but inferred {:?} in {:?}", ty.flags(), ty.interval),
        };
        println!("seed {seed}, line {line}: {failure}: {}", lines[line]);
        totals.failure_count += 1;
        break;
    }
    Ok(())
}

fn contains_value(ty: Type, type_name: &str, detail: f64) -> bool {
    let flags = match (type_name, detail) {
        ("number", 0.0) => TypeFlags::ZERO,
        ("number", 1.0) => TypeFlags::ONE,
        ("number", _) => TypeFlags::OTHER_NUMBER,
        ("string", 0.0) => TypeFlags::EMPTY_STRING,
        ("string", _) => TypeFlags::NON_EMPTY_STRING,
        ("list", _) => TypeFlags::LIST,
        ("map", _) => TypeFlags::MAP,
        ("function", _) => TypeFlags::FUNCTION,
        _ => TypeFlags::NULL,
    };
    let is_in_range = type_name != "number" || (ty.interval.min()..=ty.interval.max()).contains(&detail);
    ty.flags().contains(TypeFlags::UNKNOWN) || ty.flags().contains(flags) && is_in_range
}
