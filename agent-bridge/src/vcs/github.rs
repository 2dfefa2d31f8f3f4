//! A client for the issues endpoints of GitHub's REST API.

use std::cell::Cell;
use std::time::{Duration, Instant};

use miette::{Report, Result, bail, miette};
use reqwest::{Method, Url};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::git::Git;
use crate::config::{UserConfig, get_env_variable};
use crate::support::http::{self, HttpClient, RequestError, Response, RetrySettings};
use crate::support::process::Subprocess;
use crate::support::runtime;

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_PAGES: usize = 500;
/// GitHub allows 80 requests that create content in a minute, and asks for a second between writes.
const WRITE_INTERVAL: Duration = Duration::from_secs(1);
pub(crate) const MAX_ISSUES_PER_HOUR: usize = 500;
/// In characters.
pub(crate) const MAX_BODY_LENGTH: usize = 65_536;

pub(crate) struct GitHubClient<'a> {
    client: HttpClient,
    issues_url: Url,
    retries: &'a RetrySettings,
    pub repository: String,
    has_token: bool,
    last_write: Cell<Option<Instant>>,
}

/// An issue or an issue comment.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct IssueOrComment {
    pub number: u32,
    pub title: String,
    body: Option<String>,
    state: String,
    pub labels: Vec<Label>,
    author_association: String,
    created_at: String,
    pull_request: Option<Value>,
}

#[derive(Deserialize)]
pub(crate) struct Label {
    pub name: String,
}

impl IssueOrComment {
    pub(crate) fn body(&self) -> &str {
        self.body.as_deref().unwrap_or_default()
    }

    pub(crate) fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub(crate) fn is_from_last_hour(&self) -> bool {
        let now = jiff::Timestamp::now().as_second();
        self.created_at.parse::<jiff::Timestamp>().is_ok_and(|created| now - created.as_second() < 3600)
    }

    /// Whether its author is the repository's owner, a member or a collaborator.
    pub(crate) fn is_trusted(&self) -> bool {
        ["OWNER", "MEMBER", "COLLABORATOR"].contains(&self.author_association.as_str())
    }
}

impl<'a> GitHubClient<'a> {
    pub(crate) fn connect(config: &'a UserConfig, git: Option<&Git>) -> Result<Self> {
        let host = get_env_variable("GH_HOST").unwrap_or_else(|| "github.com".to_owned());
        let is_enterprise = host != "github.com";
        let repository = match (&config.github.repository, git) {
            (Some(repository), _) => Some(repository.clone()),
            (None, Some(git)) => find_remote_repository(git, &host)?,
            (None, None) => None,
        };
        let Some(repository) = repository.filter(|name| is_repository_name(name)) else {
            let help = format!(
                "add the remote, or set `repository = \"OWNER/NAME\"` under [github] in {}",
                config.path.display()
            );
            bail!(help = help, "the project has no repository on {host}");
        };
        let default_api =
            if is_enterprise { format!("https://{host}/api/v3") } else { "https://api.github.com".to_owned() };
        let api = config.github.api_url.clone().unwrap_or(default_api);
        let issues_url = Url::parse(&format!("{}/repos/{repository}/issues", api.trim_end_matches('/')))
            .map_err(|error| miette!("`{api}` is not a valid URL for GitHub's API: {error}"))?;
        let names: &[&str] = if is_enterprise { &["GH_ENTERPRISE_TOKEN"] } else { &["GH_TOKEN", "GITHUB_TOKEN"] };
        let token = match names.iter().find_map(|name| get_env_variable(name)) {
            Some(token) => Some(token),
            None => {
                let login = Subprocess::new("gh", TIMEOUT).args(["auth", "token"]).run()?;
                login.succeeded().then(|| login.stdout.trim().to_owned())
            }
        };
        let has_token = token.is_some();
        let client =
            HttpClient::new(&issues_url, token, TIMEOUT).map_err(|failure| miette!("GitHub: {}", failure.message))?;
        Ok(Self { client, issues_url, retries: &config.retries, repository, has_token, last_write: Cell::default() })
    }

    /// Returns the issues in `state`, which is `open` or `all`. Pull requests are excluded.
    pub(crate) fn list_issues(&self, state: &str) -> Result<Vec<IssueOrComment>> {
        let mut issues = self.fetch_all_pages(format!("{}?state={state}&per_page=100", self.issues_url))?;
        issues.retain(|issue| issue.pull_request.is_none());
        Ok(issues)
    }

    pub(crate) fn get_issue(&self, number: u32) -> Result<IssueOrComment> {
        let issue: IssueOrComment =
            parse_response(self.send_request(Method::GET, &format!("{}/{number}", self.issues_url), None)?)?;
        if issue.pull_request.is_some() {
            bail!("#{number} of {} is a pull request, not an issue", self.repository);
        }
        Ok(issue)
    }

    pub(crate) fn list_comments(&self, number: u32) -> Result<Vec<IssueOrComment>> {
        self.fetch_all_pages(format!("{}/{number}/comments?per_page=100", self.issues_url))
    }

    pub(crate) fn create_issue(&self, title: &str, body: &str, labels: &[&str]) -> Result<IssueOrComment> {
        let issue = json!({"title": title, "body": body, "labels": labels});
        parse_response(self.send_request(Method::POST, self.issues_url.as_str(), Some(issue))?)
    }

    /// Sets issue `number` to `state`, which is `open` or `closed`.
    pub(crate) fn set_issue_state(&self, number: u32, state: &str) -> Result<()> {
        self.send_request(Method::PATCH, &format!("{}/{number}", self.issues_url), Some(json!({"state": state})))
            .map(drop)
    }

    fn fetch_all_pages(&self, mut url: String) -> Result<Vec<IssueOrComment>> {
        let mut posts = Vec::new();
        for _ in 0..MAX_PAGES {
            let response = self.send_request(Method::GET, &url, None)?;
            let next = response.header("link").and_then(parse_next_page_url);
            posts.extend(parse_response::<Vec<IssueOrComment>>(response)?);
            match next {
                None => return Ok(posts),
                Some(next) if next.origin() == self.issues_url.origin() => url = next.into(),
                Some(_) => {
                    return Err(miette!(
                        "the URL of GitHub's next page is on another host, which must not receive the token"
                    ));
                }
            }
        }
        bail!("{} has more than {MAX_PAGES} pages of issues", self.repository);
    }

    fn send_request(&self, method: Method, url: &str, body: Option<Value>) -> Result<Response> {
        if method != Method::GET && !self.has_token {
            bail!(help = "set GH_TOKEN, or run `gh auth login`", "there is no token for GitHub");
        }
        let attempt = || async {
            if let Some(last_write) = self.last_write.get().filter(|_| method != Method::GET) {
                tokio::time::sleep(WRITE_INTERVAL.saturating_sub(last_write.elapsed())).await;
            }
            let request = self.client.build_request(method.clone(), url);
            let request =
                request.header("Accept", "application/vnd.github+json").header("X-GitHub-Api-Version", "2022-11-28");
            let request = if let Some(body) = &body { request.json(body) } else { request };
            let response = self.client.send_request(request).await;
            if method != Method::GET {
                self.last_write.set(Some(Instant::now()));
            }
            response.and_then(require_success).map_err(|mut failure| {
                // A POST whose response was lost may have succeeded, so it is not retried. The next run finds the issue
                // by its marker.
                failure.is_transient &= method != Method::POST || failure.retry_after.is_some();
                failure
            })
        };
        runtime::block_on(http::retry_request(self.retries, "GitHub", attempt))?
            .map_err(|failure| self.build_error(&failure))
    }

    fn build_error(&self, failure: &RequestError) -> Report {
        let message = format!("GitHub ({}): {}", self.repository, failure.message);
        match failure.status {
            Some(401 | 404) => miette!(help = "check the number, and GH_TOKEN or `gh auth status`", "{message}"),
            _ => miette!("{message}"),
        }
    }
}

fn require_success(response: Response) -> Result<Response, RequestError> {
    if (200..300).contains(&response.status) {
        return Ok(response);
    }
    let mut failure = response.to_error(response.status, &response.body);
    if response.status == 429 || response.status == 403 && failure.message.contains("rate limit") {
        failure.retry_after.get_or_insert(Duration::from_secs(60));
        failure.is_transient = true;
    }
    Err(failure)
}

fn parse_response<T: DeserializeOwned>(response: Response) -> Result<T> {
    serde_json::from_value(response.body).map_err(|_| miette!("GitHub's response is not a JSON issue"))
}

fn parse_next_page_url(links: &str) -> Option<Url> {
    let link = links.split(',').find(|link| link.contains("rel=\"next\""))?;
    Url::parse(link.split_once('<')?.1.split_once('>')?.0).ok()
}

/// Returns `OWNER/NAME` of the upstream remote, or else of `origin`, if its URL is on `host`.
fn find_remote_repository(git: &Git, host: &str) -> Result<Option<String>> {
    let url = match git.try_command(&["ls-remote", "--get-url"])? {
        Some(url) if url.contains("://") => url,
        Some(url) => format!("ssh://{}", url.replacen(':', "/", 1)),
        None => return Ok(None),
    };
    let url = Url::parse(&url).ok().filter(|url| url.host_str().is_some_and(|name| name.eq_ignore_ascii_case(host)));
    Ok(url.map(|url| url.path().trim_matches('/').trim_end_matches(".git").to_owned()))
}

fn is_repository_name(name: &str) -> bool {
    let is_part = |part: &str| {
        !part.trim_matches('.').is_empty() && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split_once('/').is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}
