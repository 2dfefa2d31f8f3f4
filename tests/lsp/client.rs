//! A minimal client that drives `ghlint lsp` over standard input and output.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::resolve_temporary_directory;
use crate::protocol::{self, CURSOR};

/// Only ends a test that would otherwise hang.
const TIMEOUT: Duration = Duration::from_secs(120);

pub struct TestClient {
    pub root: PathBuf,
    pub capabilities: Value,
    /// The text and version of each open document, by URI.
    documents: HashMap<String, (String, i64)>,
    /// The messages from the server that no test has consumed.
    pending_messages: Vec<Value>,
    messages: Receiver<Value>,
    server: Child,
    last_request_id: i64,
    home: TempDir,
}

/// VS Code's capabilities, without pull diagnostics and watched files.
pub fn build_default_capabilities() -> Value {
    json!({
        "textDocument": {
            "publishDiagnostics": {"relatedInformation": true, "codeDescriptionSupport": true},
            "completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}},
            "hover": {"contentFormat": ["markdown"]},
            "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
        },
        "workspace": {"workspaceEdit": {"documentChanges": true}},
    })
}

impl TestClient {
    /// Starts a server on a new project with these files.
    pub fn from_files(files: &[(&str, &str)]) -> Self {
        Self::from_initialize_params(files, json!({"capabilities": build_default_capabilities()}))
    }

    /// Starts a server and opens `main.src`.
    pub fn from_script(text: &str) -> Self {
        let mut client = Self::from_files(&[]);
        client.open_document("main.src", text);
        client
    }

    pub fn from_initialize_params(files: &[(&str, &str)], mut initialize: Value) -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = resolve_temporary_directory(&home).join("my scripts");
        let mut command = create_command(home.path());
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let messages = read_messages(server.stdout.take().unwrap());
        let (documents, pending_messages) = Default::default();
        let mut client = Self {
            root,
            capabilities: Value::Null,
            documents,
            pending_messages,
            messages,
            server,
            last_request_id: 0,
            home,
        };
        for (name, text) in [("ghlint.toml", "")].iter().chain(files) {
            client.write_file(name, text);
        }
        initialize["workspaceFolders"] = json!([{"name": "scripts", "uri": client.to_uri("")}]);
        client.capabilities = client.send_request("initialize", initialize)["capabilities"].take();
        client.send_notification("initialized", json!({}));
        client
    }

    /// The URI of a file in the project. A name with a scheme is a URI already.
    pub fn to_uri(&self, name: &str) -> String {
        if name.contains(':') {
            return name.to_owned();
        }
        let path = match name.strip_prefix("../") {
            Some(outside) => self.root.with_file_name(outside),
            None => self.root.join(name),
        };
        let path = path.display().to_string().replace('\\', "/").replace(':', "%3A").replace(' ', "%20");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    pub fn to_file_name<'a>(&self, uri: &'a Value) -> &'a str {
        let uri = uri.as_str().unwrap();
        uri.split_once("/my%20scripts/").map_or(uri, |(_, name)| name)
    }

    pub fn write_file(&self, name: &str, text: &str) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text.replace(CURSOR, "")).unwrap();
    }

    /// The text of a file in the client, with its cursor marker.
    fn read_marked_text(&self, name: &str) -> String {
        let open = self.documents.get(&self.to_uri(name)).map(|(text, _)| text.clone());
        open.unwrap_or_else(|| fs::read_to_string(self.root.join(name)).unwrap())
    }

    pub fn read_text(&self, name: &str) -> String {
        self.read_marked_text(name).replace(CURSOR, "")
    }

    /// The text may contain a cursor marker, which is not sent.
    pub fn open_document(&mut self, name: &str, text: &str) {
        self.documents.insert(self.to_uri(name), (text.to_owned(), 1));
        let document =
            json!({"uri": self.to_uri(name), "languageId": "greyscript", "version": 1, "text": self.read_text(name)});
        self.send_notification("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn open_from_disk(&mut self, name: &str) {
        self.open_document(name, &self.read_text(name));
    }

    pub fn close_document(&mut self, name: &str) {
        self.documents.remove(&self.to_uri(name));
        self.send_notification("textDocument/didClose", json!({"textDocument": {"uri": self.to_uri(name)}}));
    }

    pub fn replace_text(&mut self, name: &str, text: &str) {
        self.change_document(name, text, json!([{"text": text.replace(CURSOR, "")}]));
    }

    /// Sends the changes that lead to this text.
    pub fn change_document(&mut self, name: &str, text: &str, changes: Value) {
        let uri = self.to_uri(name);
        let version = self.documents[&uri].1 + 1;
        self.documents.insert(uri.clone(), (text.to_owned(), version));
        let document = json!({"uri": uri, "version": version});
        self.send_notification("textDocument/didChange", json!({"textDocument": document, "contentChanges": changes}));
    }

    /// Parameters that name a document, its cursor as position and range, added to `parameters`.
    pub fn build_cursor_params(&self, name: &str, mut parameters: Value) -> Value {
        let text = self.read_marked_text(name);
        let position = protocol::to_position(&text, text.find(CURSOR).unwrap_or(0));
        parameters["textDocument"] = json!({"uri": self.to_uri(name)});
        if parameters.get("range").is_none() {
            parameters["range"] = json!({"start": position, "end": position});
        }
        parameters["positions"] = json!([position]);
        parameters["position"] = position;
        parameters
    }

    /// Requests `textDocument/METHOD` at the cursor.
    pub fn request_at_cursor(&mut self, method: &str, name: &str, parameters: Value) -> Value {
        self.send_request(&format!("textDocument/{method}"), self.build_cursor_params(name, parameters))
    }

    pub fn send_request(&mut self, method: &str, parameters: Value) -> Value {
        let id = self.start_request(method, parameters);
        let mut response = self.wait_for_response(id);
        assert!(response.get("error").is_none(), "{method}: {response}");
        response["result"].take()
    }

    pub fn start_request(&mut self, method: &str, parameters: Value) -> i64 {
        self.last_request_id += 1;
        self.send_message(json!({"id": self.last_request_id, "method": method}), parameters);
        self.last_request_id
    }

    pub fn wait_for_response(&mut self, id: i64) -> Value {
        self.wait_for_message(|message| message["id"] == id && message.get("method").is_none())
    }

    pub fn send_notification(&mut self, method: &str, parameters: Value) {
        self.send_message(json!({"method": method}), parameters);
    }

    fn send_message(&mut self, mut message: Value, parameters: Value) {
        message["jsonrpc"] = json!("2.0");
        if !parameters.is_null() {
            message["params"] = parameters;
        }
        self.send_body(message.to_string().as_bytes());
    }

    /// Sends `body` as one message, whether or not it is JSON.
    pub fn send_body(&mut self, body: &[u8]) {
        self.send_bytes(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    /// Removes and returns the first message that satisfies `predicate`.
    pub fn wait_for_message(&mut self, predicate: impl Fn(&Value) -> bool) -> Value {
        if let Some(index) = self.pending_messages.iter().position(&predicate) {
            return self.pending_messages.remove(index);
        }
        loop {
            let received = self.messages.recv_timeout(TIMEOUT);
            let message = received.unwrap_or_else(|error| panic!("{error}, after {:#?}", self.pending_messages));
            if let (Some(id), Some(_)) = (message.get("id"), message.get("method")) {
                self.send_message(json!({"id": id, "result": null}), Value::Null);
            }
            if predicate(&message) {
                return message;
            }
            self.pending_messages.push(message);
        }
    }

    /// Takes every message of a method that has arrived so far.
    pub fn take_received(&mut self, method: &str) -> Vec<Value> {
        self.pending_messages.extract_if(.., |message| message["method"] == method).collect()
    }

    /// The diagnostics that the server pushes for the document's current version.
    pub fn wait_for_diagnostics(&mut self, name: &str) -> Vec<Value> {
        self.wait_until_diagnostics(name, |_| true)
    }

    /// Waits until the pushed diagnostics satisfy `predicate`.
    pub fn wait_until_diagnostics(&mut self, name: &str, predicate: impl Fn(&[Value]) -> bool) -> Vec<Value> {
        let uri = self.to_uri(name);
        let version = json!(self.documents.get(&uri).map(|(_, version)| version));
        loop {
            let message = self.wait_for_message(|message| {
                let parameters = &message["params"];
                parameters["uri"] == uri && parameters["version"] == version
            });
            let diagnostics = protocol::as_array(&message["params"]["diagnostics"]);
            if predicate(diagnostics) {
                return diagnostics.to_vec();
            }
        }
    }

    /// Returns a command that runs ghlint in the project directory.
    pub fn build_command(&self) -> Command {
        let mut command = create_command(self.home.path());
        command.current_dir(&self.root);
        command
    }

    pub fn send_exit(&mut self) -> ExitStatus {
        self.send_notification("exit", Value::Null);
        // `wait` would close standard input, and the server must end without that.
        let _input = self.server.stdin.take();
        self.server.wait().unwrap()
    }
}

impl Drop for TestClient {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn create_command(home: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ghlint"));
    command
        .current_dir(home)
        .env("HOME", home)
        .env("USERPROFILE", home)
        .env_remove("XDG_CACHE_HOME")
        .env_remove("XDG_CONFIG_HOME");
    command
}

/// Anything on standard output that is not protocol ends the stream, and so fails the test.
fn read_messages(output: ChildStdout) -> Receiver<Value> {
    let (sender, messages) = mpsc::channel();
    let mut output = BufReader::new(output);
    std::thread::spawn(move || {
        let mut header = String::new();
        while output.read_line(&mut header).unwrap() > 0 {
            let length: usize = header.strip_prefix("Content-Length: ").unwrap().trim().parse().unwrap();
            let mut body = vec![0; length + 2];
            output.read_exact(&mut body).unwrap();
            let _ = sender.send(serde_json::from_slice(&body).unwrap());
            header.clear();
        }
    });
    messages
}
