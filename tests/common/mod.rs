//! Runs the ghlint binary on a project in a temporary directory.

#![allow(dead_code, reason = "each test binary uses a subset")]

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs, iter};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const GHLINT: &str = env!("CARGO_BIN_EXE_ghlint");

/// A temporary home directory that contains the project directory `root`.
pub struct Sandbox {
    pub home: PathBuf,
    pub root: PathBuf,
    _directory: TempDir,
}

#[derive(Debug)]
pub struct CommandOutput {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn get_repository_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Returns the relative path and the content of each file under `directory`, sorted by path.
pub fn read_files(directory: &Path) -> Vec<(String, Vec<u8>)> {
    let mut files = Vec::new();
    for entry in fs::read_dir(directory).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        match fs::read(entry.path()) {
            Ok(bytes) => files.push((name, bytes)),
            Err(_) => files
                .extend(read_files(&entry.path()).into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes))),
        }
    }
    files.sort();
    files
}

/// On macOS the path contains a symbolic link. On Windows `canonicalize` would add a prefix that users do not type.
pub fn resolve_temporary_directory(directory: &TempDir) -> PathBuf {
    if cfg!(windows) { directory.path().to_owned() } else { directory.path().canonicalize().unwrap() }
}

impl Sandbox {
    pub fn from_files(files: &[(&str, &str)]) -> Self {
        let directory = tempfile::Builder::new().prefix("ghlint-test").tempdir().unwrap();
        let home = resolve_temporary_directory(&directory);
        let sandbox = Self { root: home.join("my project"), home, _directory: directory };
        fs::create_dir(&sandbox.root).unwrap();
        files.iter().for_each(|(name, text)| sandbox.write(name, text));
        sandbox
    }

    /// Creates a project whose only file, `main.src`, contains `text`.
    pub fn from_script(text: &str) -> Self {
        Self::from_files(&[("main.src", text)])
    }

    /// Creates a project from a copy of the directory `fixtures/{fixture}`.
    pub fn from_fixture(fixture: &str) -> Self {
        let sandbox = Self::from_files(&[]);
        sandbox.copy_fixture(fixture, ".");
        sandbox
    }

    /// Copies the files of `fixtures/{fixture}` to `destination`, which is relative to the project's root.
    pub fn copy_fixture(&self, fixture: &str, destination: &str) {
        let files = read_files(&get_repository_root().join("fixtures").join(fixture));
        assert!(!files.is_empty(), "fixtures/{fixture} contains no file");
        files.iter().for_each(|(name, bytes)| self.write(&format!("{destination}/{name}"), bytes));
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[cfg(unix)]
    pub fn write_executable(&self, name: &str, script: &str) {
        self.write(name, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.root.join(name), std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.root.join(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.root.join(name).exists()
    }

    /// Builds a command with an empty environment, apart from `HOME` and a `PATH` that starts with `../bin`.
    pub fn build_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let inherited_path = env::var_os("PATH").unwrap();
        let path = env::join_paths(iter::once(self.home.join("bin")).chain(env::split_paths(&inherited_path))).unwrap();
        command
            .current_dir(&self.root)
            .env_clear()
            .env("HOME", &self.home)
            .env("PATH", path)
            .env("GIT_CONFIG_NOSYSTEM", "1");
        if cfg!(windows) {
            let system_variables = ["PATHEXT", "SystemRoot", "TEMP"].map(|name| (name, env::var_os(name).unwrap()));
            command.env("USERPROFILE", &self.home).envs(system_variables);
        }
        command
    }

    /// Splits `arguments` at whitespace. The variable `GHLINT_TEST_BINARY` selects another binary, such as a release.
    pub fn build_ghlint_command(&self, arguments: &str) -> Command {
        let mut command = self.build_command(env::var("GHLINT_TEST_BINARY").as_deref().unwrap_or(GHLINT));
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> CommandOutput {
        run_with_input(&mut self.build_ghlint_command(arguments), "")
    }

    /// Returns the `findings` of the JSON report.
    pub fn collect_diagnostics(&self, flags: &str) -> Vec<Value> {
        self.run(&format!("check --format json {flags}")).parse_json()["findings"].as_array().unwrap().clone()
    }

    /// Returns each finding as `path:line rule`.
    pub fn list_diagnostics(&self, flags: &str) -> Vec<String> {
        self.collect_diagnostics(flags)
            .iter()
            .map(|finding| format!("{}:{} {}", as_str(&finding["path"]), finding["line"], as_str(&finding["rule"])))
            .collect()
    }

    /// Starts the MCP server, and calls the tool `name` once.
    pub fn call_mcp_tool(&self, name: &str, arguments: Value) -> CommandOutput {
        let client = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}});
        let messages = [
            json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": client}),
            json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
            json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}),
        ];
        let input: String = messages.iter().map(|message| format!("{message}\n")).collect();
        run_with_input(&mut self.build_ghlint_command("mcp"), &input)
    }
}

pub fn as_str(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("expected a string, found {value}"))
}

/// Runs `command` with `input` on its standard input, and asserts that it does not panic.
pub fn run_with_input(command: &mut Command, input: &str) -> CommandOutput {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(!stderr.contains("panicked"), "{stderr}");
    CommandOutput { status: output.status.code().unwrap_or(-1), stdout, stderr }
}

impl CommandOutput {
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }

    /// Asserts the exit `status`, and that standard output or standard error contains each of `substrings`.
    #[track_caller]
    pub fn assert_output(self, status: i32, substrings: &[&str]) -> Self {
        let Self { stdout, stderr, .. } = &self;
        assert_eq!(self.status, status, "{stdout}\n{stderr}");
        for text in substrings {
            assert!(stdout.contains(text) || stderr.contains(text), "no {text:?} in:\n{stdout}\n{stderr}");
        }
        self
    }
}
