//! A scripted mock of a model server and of GitHub, on the loopback interface.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Instant;

use serde_json::{Value, json};
use tiny_http::{Header, Request, Response};

#[derive(Clone)]
pub enum Reply {
    Http(u16, Value),
    RetryAfter(u32),
    /// Adds a header to the reply.
    WithHeader(&'static str, String, Box<Reply>),
    /// Keeps the connection open without responding.
    Hang,
    /// Runs the callback, then sends the reply.
    After(Arc<dyn Fn() + Send + Sync>, Box<Reply>),
}

impl Reply {
    pub fn with_header(self, name: &'static str, value: impl ToString) -> Self {
        Self::WithHeader(name, value.to_string(), Box::new(self))
    }
}

pub fn create_text_reply(text: &str) -> Reply {
    create_completion(text, "stop")
}

pub fn create_completion(text: &str, reason: &str) -> Reply {
    Reply::Http(
        200,
        json!({"choices": [{"message": {"content": text, "reasoning": "ACCEPTED"}, "finish_reason": reason}], "usage": {"cost": 0.01}}),
    )
}

pub fn create_error_reply(status: u16, message: &str) -> Reply {
    Reply::Http(status, json!({"error": {"code": status, "message": message}}))
}

#[derive(Default)]
pub struct ServerState {
    /// The replies of each model id. The last reply is repeated.
    pub scripts: HashMap<String, VecDeque<Reply>>,
    /// Each chat request's body.
    pub chats: Vec<Value>,
    pub requests: usize,
    pub issues: Vec<Value>,
    pub comments: Vec<Value>,
    /// The arrival time of each request that creates an issue.
    pub issue_times: Vec<Instant>,
    /// Replies that replace GitHub's next ones.
    pub github_replies: VecDeque<Reply>,
    /// The `limit_remaining` of the OpenRouter key.
    pub remaining_key_limit: Option<f64>,
    pending_requests: Vec<Request>,
}

pub struct MockServer {
    pub url: String,
    state: Arc<Mutex<ServerState>>,
}

impl MockServer {
    pub fn start() -> Self {
        let listener = tiny_http::Server::http("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.server_addr()), state: Arc::default() };
        let state = Arc::clone(&server.state);
        std::thread::spawn(move || {
            listener.incoming_requests().for_each(|request| state.lock().unwrap().handle_request(request))
        });
        server
    }

    pub fn lock_state(&self) -> MutexGuard<'_, ServerState> {
        self.state.lock().unwrap()
    }

    pub fn set_replies(&self, model: &str, replies: impl IntoIterator<Item = Reply>) {
        self.lock_state().scripts.insert(model.to_owned(), replies.into_iter().collect());
    }

    /// Returns the text of each prompt sent to `model`, or to any model if `model` is empty.
    pub fn get_prompts(&self, model: &str) -> Vec<String> {
        let text = |chat: &Value| {
            chat["messages"].as_array().unwrap().iter().map(|message| message["content"].as_str().unwrap()).collect()
        };
        self.lock_state().chats.iter().filter(|chat| model.is_empty() || chat["model"] == model).map(text).collect()
    }
}

impl ServerState {
    fn handle_request(&mut self, mut request: Request) {
        self.requests += 1;
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        let (method, url) = (request.method().to_string(), request.url().to_owned());
        let mut reply = match url.split('?').next().unwrap().split('/').collect::<Vec<_>>()[1..] {
            ["v1", "models"] => {
                Reply::Http(200, json!({"data": Vec::from_iter(self.scripts.keys().map(|id| json!({"id": id})))}))
            }
            ["v1", "chat", "completions"] => self.handle_chat(body),
            ["v1", "key"] => Reply::Http(200, json!({"data": {"limit_remaining": self.remaining_key_limit}})),
            ["repos", ..] if !self.github_replies.is_empty() => self.github_replies.pop_front().unwrap(),
            ["repos", "me", "tools", "issues", ref rest @ ..] => self.handle_github(&method, rest, body),
            _ => create_error_reply(404, "no such path"),
        };
        if let Reply::After(action, next) = reply {
            action();
            reply = *next;
        }
        let mut headers = Vec::new();
        while let Reply::WithHeader(name, value, next) = reply {
            headers.push(Header::from_bytes(name, value).unwrap());
            reply = *next;
        }
        let _ = match reply {
            Reply::Http(status, body) => {
                let response = Response::from_string(body.to_string()).with_status_code(status);
                request.respond(headers.into_iter().fold(response, Response::with_header))
            }
            Reply::RetryAfter(seconds) => request.respond(
                Response::empty(429).with_header(Header::from_bytes("Retry-After", seconds.to_string()).unwrap()),
            ),
            _ => return self.pending_requests.push(request),
        };
    }

    fn handle_chat(&mut self, body: Value) -> Reply {
        let script = self.scripts.get_mut(body["model"].as_str().unwrap());
        self.chats.push(body);
        match script {
            None => create_error_reply(404, "No endpoints found"),
            Some(replies) if replies.len() == 1 => replies[0].clone(),
            Some(replies) => replies.pop_front().unwrap(),
        }
    }

    fn handle_github(&mut self, method: &str, path: &[&str], mut body: Value) -> Reply {
        let issue = path.first().and_then(|number| number.parse::<usize>().ok()).map(|number| number - 1);
        Reply::Http(
            200,
            match (method, issue, path.len()) {
                ("GET", None, _) => json!(self.issues),
                ("GET", Some(_), 2) => json!(self.comments),
                ("GET", Some(index), _) if index < self.issues.len() => self.issues[index].clone(),
                ("POST", None, _) => {
                    self.issue_times.push(Instant::now());
                    body["labels"] =
                        body["labels"].as_array().unwrap().iter().map(|name| json!({"name": name})).collect();
                    self.open_issue(body)
                }
                ("PATCH", Some(index), _) => {
                    self.issues[index]["state"] = body["state"].take();
                    self.issues[index].clone()
                }
                _ => return create_error_reply(404, "Not Found"),
            },
        )
    }

    pub fn open_issue(&mut self, mut issue: Value) -> Value {
        (issue["number"], issue["state"]) = (json!(self.issues.len() + 1), json!("open"));
        issue.as_object_mut().unwrap().entry("author_association").or_insert(json!("OWNER"));
        self.issues.push_mut(issue).clone()
    }
}
