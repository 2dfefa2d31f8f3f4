//! A test fixture: a committed project, a bare remote, and a mock model for each role.

use std::ops::Deref;

use crate::common::{CommandOutput, Sandbox, read_files, run_with_input};
use crate::mock_server::{MockServer, Reply, create_text_reply};

/// Bug 1 is the undefined name `amount`, for which ghlint proposes no fix.
pub const SCRIPT: &str = "show = function(text)\n\tprint(text)\nend function\ntotal = 1\nshow(amount + total)\n";
pub const KEY: &str = "sk-test-0123456789";

pub struct PipelineFixture {
    sandbox: Sandbox,
    pub server: MockServer,
}

impl Deref for PipelineFixture {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

pub fn create_file_edit_reply(path: &str, old: &str, new: &str) -> Reply {
    create_text_reply(&format!(
        "SUMMARY: Spell the name right.\n\nFILE: {path}\n<<<<<<< OLD\n{old}\n=======\n{new}\n>>>>>>> NEW"
    ))
}

pub fn create_edit_reply(old: &str, new: &str) -> Reply {
    create_file_edit_reply("main.src", old, new)
}

impl PipelineFixture {
    pub fn new() -> Self {
        Self::from_sandbox(Sandbox::from_script(SCRIPT))
    }

    /// Commits `sandbox`. By default, the mock models fix bug 1 and accept the patch.
    pub fn from_sandbox(sandbox: Sandbox) -> Self {
        let fixture = Self { sandbox, server: MockServer::start() };
        fixture
            .write("../.gitconfig", "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = trunk\n");
        fixture.run_shell("git init -q --bare ../remote.git && git init -q && git add -A && git commit -qm start && git remote add origin ../remote.git && git push -qu origin trunk");
        fixture.write("../key", KEY);
        fixture.configure_models("", "");
        fixture.server.set_replies("research", [create_text_reply("The name is misspelt.")]);
        fixture.server.set_replies("implement", [create_edit_reply("amount", "total")]);
        ["review-a", "review-b"]
            .iter()
            .for_each(|model| fixture.server.set_replies(model, [create_text_reply("ACCEPTED")]));
        fixture
    }

    /// Writes the user configuration with the four required roles, plus `models` under `[models]` and `rest` at the
    /// end.
    pub fn configure_models(&self, models: &str, rest: &str) {
        let roles = ["research", "implement", "review-a", "review-b"]
            .map(|role| format!("{role} = \"local:{role}\"\n"))
            .concat();
        self.write_config(&format!("{roles}{models}"), rest);
    }

    pub fn write_config(&self, models: &str, rest: &str) {
        let url = &self.server.url;
        let config = format!(
            "[models]\n{models}\n[github]\napi-url = \"{url}\"\nrepository = \"me/tools\"\n[retries]\nfirst-wait = 0.01\n\
             [endpoints.local]\nurl = \"{url}/v1\"\nkey-file = \"~/key\"\n{rest}\n"
        );
        self.write("../.config/ghlint/config.toml", config);
    }

    pub fn run(&self, line: &str) -> CommandOutput {
        run_with_input(self.build_ghlint_command(line).env("GH_TOKEN", "gh-test-token"), "")
    }

    pub fn fix_first_bug(&self) -> CommandOutput {
        self.run("agent fix --bug 1")
    }

    #[track_caller]
    pub fn run_shell(&self, script: &str) -> String {
        run_with_input(self.build_command("sh").args(["-c", script]), "")
            .assert_output(0, &[])
            .stdout
            .trim_end()
            .to_owned()
    }

    /// Returns a shell script that runs `script` in a second clone, then commits and pushes its changes.
    pub fn build_remote_commit_script(script: &str) -> String {
        format!(
            "rm -rf ../other && git clone -q ../remote.git ../other && cd ../other && {script} && git add -A && git commit -qm other && git push -q"
        )
    }

    pub fn count_model_calls(&self) -> usize {
        self.server.get_prompts("").len()
    }

    pub fn get_status(&self, id: u32) -> String {
        let report = self.read(&format!("logs/bugs/{id}.md"));
        report.lines().find_map(|line| line.strip_prefix("status: ")).unwrap().to_owned()
    }

    #[track_caller]
    pub fn assert_unchanged(&self) {
        assert_eq!((self.read("main.src").as_str(), self.run_shell("git log --format=%s").as_str()), (SCRIPT, "start"));
        assert_eq!(self.run_shell("git worktree list").lines().count(), 1);
    }

    pub fn read_all_logs(&self) -> String {
        read_files(&self.root.join("logs")).into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap()).collect()
    }
}
