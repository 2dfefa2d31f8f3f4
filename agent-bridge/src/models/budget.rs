//! Limits on calls, tokens and cost. Daily spending is recorded per user, across runs and projects.

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use ghlint_workspace::pluralize_count;
use miette::{Result, miette};

use super::reply::Usage;
use crate::config::{Limits, get_state_directory};
use crate::support::{files, json_file, text};

#[derive(Clone, Copy, Default)]
pub(crate) struct Spending {
    pub call_count: u64,
    pub usage: Usage,
}

impl Spending {
    pub(crate) fn from_calls(calls: impl IntoIterator<Item = Usage>) -> Self {
        calls.into_iter().fold(Self::default(), Self::add_call)
    }

    pub(crate) fn add_call(mut self, call: Usage) -> Self {
        self.call_count += 1;
        self.usage.input_tokens = self.usage.input_tokens.saturating_add(call.input_tokens);
        self.usage.output_tokens = self.usage.output_tokens.saturating_add(call.output_tokens);
        self.usage.cost += call.cost;
        self
    }

    pub(crate) fn load_today() -> Result<Self> {
        let ledger = files::read_text(&get_ledger_path()?)?.unwrap_or_default();
        Ok(Self::from_calls(ledger.lines().filter_map(|line| serde_json::from_str(line).ok())))
    }

    fn find_exceeded_limit(self, scope: &str, (calls, tokens, cost): (u64, u64, f64), next: Usage) -> Option<String> {
        let projected = self.add_call(next);
        let limit = if projected.call_count > calls {
            format!("calls-per-{scope} = {calls}")
        } else if projected.usage.input_tokens.saturating_add(projected.usage.output_tokens) > tokens {
            format!("tokens-per-{scope} = {tokens}")
        } else if projected.usage.cost > cost {
            format!("cost-per-{scope} = {cost}")
        } else {
            return None;
        };
        Some(format!("the limit `{limit}` under [limits] is reached, after {self}"))
    }
}

impl fmt::Display for Spending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Usage { input_tokens, output_tokens, cost } = self.usage;
        let calls = pluralize_count(self.call_count as usize, "model call");
        write!(f, "{calls}, {input_tokens} tokens in, {output_tokens} out, ${cost:.4}")
    }
}

#[derive(Default)]
pub(super) struct Budget {
    /// `None` for work that is not associated with a bug.
    pub bug: Option<Spending>,
    pub run: Spending,
    /// Calls in flight. They count toward the limits, so that concurrent reviewers cannot both use the last call.
    pub pending_call_count: u64,
}

impl Budget {
    /// Describes the first of `limits` that a call with the estimated usage `next` would exceed.
    pub(super) fn find_exceeded_limit(&self, limits: &Limits, next: Usage) -> Result<Option<String>> {
        let scopes = [
            ("bug", self.bug, (limits.calls_per_bug, limits.tokens_per_bug, limits.cost_per_bug)),
            ("run", Some(self.run), (limits.calls_per_run, limits.tokens_per_run, limits.cost_per_run)),
            ("day", Some(Spending::load_today()?), (limits.calls_per_day, limits.tokens_per_day, limits.cost_per_day)),
        ];
        Ok(scopes.into_iter().find_map(|(scope, spending, limits)| {
            spending
                .map(|spending| Spending { call_count: spending.call_count + self.pending_call_count, ..spending })?
                .find_exceeded_limit(scope, limits, next)
        }))
    }

    pub(super) fn record_call(&mut self, usage: Usage) -> Result<()> {
        self.bug = self.bug.map(|spending| spending.add_call(usage));
        self.run = self.run.add_call(usage);
        let path = get_ledger_path()?;
        let mut entry = serde_json::json!(usage);
        entry["format"] = json_file::FORMAT_VERSION.into();
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .and_then(|mut ledger| ledger.write_all(format!("{entry}\n").as_bytes()))
            .map_err(|error| miette!("cannot write {}: {error}", path.display()))
    }
}

fn get_ledger_path() -> Result<PathBuf> {
    Ok(get_state_directory()?.join("spending").join(format!("{}.jsonl", text::format_today())))
}
