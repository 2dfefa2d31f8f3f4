//! `ghlint agent doctor`: checks the pipeline's setup without a billable model call.

use std::collections::BTreeMap;

use miette::{Result, bail, miette};
use strum::IntoEnumIterator;

use super::commands;
use crate::Project;
use crate::config::{EndpointKind, Model, Role, UserConfig};
use crate::models::chat::{ChatClient, suggest_similar_ids};
use crate::models::get_context_advice;
use crate::support::text::format_error;
use crate::support::{console, runtime};
use crate::vcs::git::Git;

/// The smallest context size, in tokens, that fits a typical prompt and its reply.
const MIN_CONTEXT_TOKENS: u64 = 8192;

/// Returns whether all checks passed. With `unattended`, keys must be in files, as scheduled jobs have no environment.
pub fn check_setup(project: &Project, flags: &[(Role, String)], unattended: bool) -> Result<bool> {
    let config = UserConfig::load(&project.root)?;
    let registry = project.build_model_client(&config, flags)?.registry;
    let mut all_passed = true;
    let mut print_check = |subject: &str, result: Result<String>| {
        all_passed &= result.is_ok();
        console::print_result(match result {
            Ok(state) => format!("ok    {subject}: {state}"),
            Err(error) => format!("FAIL  {subject}: {}", format_error(&error)),
        });
    };
    print_check(
        "configuration",
        Ok(format!("{}{}", config.path.display(), if config.path.exists() { "" } else { " (does not exist)" })),
    );

    let mut models = BTreeMap::<String, (&Model, Vec<&str>)>::new();
    for (role, model) in Role::iter().flat_map(|role| registry.get_models(role).iter().map(move |model| (role, model)))
    {
        models.entry(model.name()).or_insert((model, Vec::new())).1.push(role.as_str());
    }
    if let Some(role) = Role::REQUIRED.into_iter().find(|&role| !registry.has_model(role)) {
        print_check("models", Err(config.build_missing_model_error(role)));
    }
    for (model, roles) in models.into_values() {
        print_check(&format!("{model} ({})", roles.join(", ")), check_model(model, unattended));
    }

    let git = Git::open(&project.root)
        .and_then(|git| git.get_head().and(git.check_identity()).and(git.get_branch()).map(|branch| (git, branch)));
    if let Ok((git, branch)) = &git {
        let remote = git.get_upstream(branch).and_then(|upstream| match upstream {
            Some(upstream) => git
                .run_command(&["ls-remote", "--quiet", "--", &upstream.remote, &upstream.branch])
                .map(|_| format!("{} is reachable", upstream.remote)),
            None if config.git.push => Err(miette!("pushing is on, and {branch} has no upstream")),
            None => Ok("none, so fixes stay local".to_owned()),
        });
        print_check("remote", remote);
    }
    print_check("git", git.map(|(_, branch)| format!("on branch {branch}")));
    let programs = Vec::from_iter(commands::iter_required_programs(&config).map(String::as_str));
    let found = if programs.is_empty() {
        "none configured, so only ghlint validates patches".to_owned()
    } else {
        format!("found {}", programs.join(", "))
    };
    print_check("build and test commands", commands::find_programs(&config, &project.root).map(|()| found));
    Ok(all_passed)
}

fn check_model(model: &Model, unattended: bool) -> Result<String> {
    let endpoint = &model.endpoint;
    if endpoint.load_key()?.is_some() && unattended && endpoint.key_file.is_none() {
        bail!("a scheduled job has no environment variables; set `key-file` under [endpoints.{}]", endpoint.name);
    }
    let Some(url) = endpoint.url() else {
        let program = &endpoint.command[0];
        return which::which(program)
            .map(|path| format!("runs {}", path.display()))
            .map_err(|_| miette!("the program `{program}` was not found"));
    };
    let to_report = |failure: crate::support::http::RequestError| miette!("{}", failure.message);
    let chat = ChatClient::new(endpoint, url).map_err(to_report)?;
    let listed = runtime::block_on(chat.list_models())?.map_err(to_report)?;
    let entry = chat
        .find_model(&listed, &model.id)
        .ok_or_else(|| miette!("the server has no model `{}`{}", model.id, suggest_similar_ids(&listed, &model.id)))?;
    let mut details = vec!["available".to_owned()];
    match runtime::block_on(chat.fetch_context_size(&model.id))? {
        Some(context) if context < MIN_CONTEXT_TOKENS => {
            bail!("its context of {context} tokens is too small; {}", get_context_advice(model));
        }
        context => details.extend(context.map(|tokens| format!("context {tokens}"))),
    }
    details.extend(entry.expires.as_ref().map(|date| format!("retires on {date}")));
    if endpoint.kind == Some(EndpointKind::Openrouter) {
        match runtime::block_on(chat.fetch_remaining_key_limit())?.map_err(to_report)? {
            Some(..=0.0) if !model.id.ends_with(":free") => {
                bail!("the key's spending limit is reached; raise it in OpenRouter's key settings");
            }
            remaining => details.extend(remaining.map(|dollars| format!("${dollars:.2} left of the key's limit"))),
        }
    }
    Ok(details.join(", "))
}
