//! The six agent specs. Claude Code runs them as sub-agents, and the pipeline builds its role prompts from them.

use std::path::Path;

use miette::Result;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use crate::support::files;
use crate::support::front_matter::strip_front_matter;

/// The directory of a project's overrides, relative to its root.
pub const PROJECT_DIRECTORY: &str = ".claude/agents";

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub enum Agent {
    Syntax,
    Mission,
    Tools,
    Reviewer,
    Tester,
    Deploy,
}

/// A section of a spec, under a `##` heading.
///
/// Checklists and output formats assume an agent with tools. Only the reviewer's apply to a role without tools.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
pub enum Section {
    Role,
    #[strum(to_string = "Domain knowledge")]
    DomainKnowledge,
    #[strum(to_string = "Project layout")]
    ProjectLayout,
    Checklist,
    #[strum(to_string = "Forbidden actions")]
    ForbiddenActions,
    #[strum(to_string = "Output format")]
    OutputFormat,
}

/// An agent's spec, with the project's overrides.
#[derive(Clone, Debug)]
pub struct Spec {
    agent: Agent,
    project_copy: Option<String>,
}

impl Agent {
    pub fn file_name(self) -> &'static str {
        self.embedded_file().0
    }

    /// The whole built-in file, front matter included.
    pub fn built_in_text(self) -> &'static str {
        self.embedded_file().1
    }

    fn embedded_file(self) -> (&'static str, &'static str) {
        macro_rules! embed {
            ($name:literal) => {
                ($name, include_str!(concat!("../../plugins/claude/agents/", $name)))
            };
        }
        match self {
            Self::Syntax => embed!("greyhack-syntax.md"),
            Self::Mission => embed!("greyhack-mission.md"),
            Self::Tools => embed!("greyhack-tools.md"),
            Self::Reviewer => embed!("greyhack-reviewer.md"),
            Self::Tester => embed!("greyhack-tester.md"),
            Self::Deploy => embed!("greyhack-deploy.md"),
        }
    }
}

impl Section {
    pub fn heading(self) -> &'static str {
        self.into()
    }

    /// Returns the text of this section in `spec`. Text under an unknown heading counts as domain knowledge.
    pub(crate) fn extract_text(self, spec: &str) -> String {
        let mut current = Self::DomainKnowledge;
        let mut lines = Vec::new();
        for line in strip_front_matter(spec).lines() {
            let heading = line.strip_prefix("## ").map(str::trim);
            if let Some(heading) = heading {
                let known = Self::iter().find(|section| section.heading().eq_ignore_ascii_case(heading));
                current = known.unwrap_or(Self::DomainKnowledge);
                if known.is_some() {
                    continue;
                }
            }
            if current == self {
                lines.push(line);
            }
        }
        lines.join("\n").trim().to_owned()
    }
}

impl Spec {
    /// Loads the spec of `agent`. Each section of the copy in the project at `root` replaces the built-in section.
    pub fn load(root: &Path, agent: Agent) -> Result<Self> {
        let path = files::resolve_inside(root, &format!("{PROJECT_DIRECTORY}/{}", agent.file_name()))?;
        Ok(Self { agent, project_copy: files::read_text(&path)? })
    }

    /// Returns the body of `section`, without its heading.
    pub fn get_section(&self, section: Section) -> String {
        let project_text = self.project_copy.as_deref().map(|copy| section.extract_text(copy));
        project_text.filter(|text| !text.is_empty()).unwrap_or_else(|| section.extract_text(self.agent.built_in_text()))
    }

    /// Renders `sections` with their headings for a prompt.
    pub fn render_sections(&self, sections: &[Section]) -> String {
        let parts =
            sections.iter().map(|&section| format!("## {}\n\n{}\n", section.heading(), self.get_section(section)));
        parts.collect::<Vec<_>>().join("\n")
    }
}
