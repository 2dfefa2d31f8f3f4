use ghlint_workspace::{ConfigSource, FileId, Options, Preset, TargetChoice, Workspace};

/// The text as a file of its own, under the strict preset and either target.
pub fn open(text: &str) -> (Workspace, FileId) {
    let target = Some(if text.len() % 2 == 0 { TargetChoice::Game } else { TargetChoice::Greybel });
    let options = Options { config: ConfigSource::Isolated, preset: Some(Preset::Strict), target, ..Options::default() };
    Workspace::from_snippet("/nowhere".as_ref(), "input.src", text.as_bytes(), options)
}
