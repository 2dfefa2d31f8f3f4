//! Runs one stage of the analysis on its own, for the benchmark: `stages lex|parse ROUNDS LISTING`.

use std::hint::black_box;
use std::{env, fs, thread};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, stage, rounds, listing] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: stages lex|parse ROUNDS LISTING".into());
    };
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    let listing = fs::read_to_string(listing)?;
    let texts = listing.lines().map(read).collect::<Result<Vec<_>, _>>()?;
    let (rounds, only_lexes) = (rounds.parse()?, stage == "lex");
    let work = move || {
        for text in std::iter::repeat_n(&texts, rounds).flatten() {
            match only_lexes {
                true => _ = black_box(ghlint_parser::tokenize(text)),
                false => _ = black_box(ghlint_parser::parse(text.clone())),
            }
        }
    };
    let worker = thread::Builder::new().stack_size(ghlint_workspace::parallel::STACK_SIZE).spawn(work)?;
    worker.join().map_err(|_| "the stage panicked".into())
}
