//! What `ghlint init` derives from the project.

use crate::common::Sandbox;

const LIBRARY: &str = "greet = function(name)\n\tprint(\"Hello, \" + name + missing)\nend function\n";
const MAIN: &str = "greet(\"first user\")\ngreet(\"second user\")\n";

#[test]
fn proposes_the_target_and_excludes_bundles() {
    let sandbox = Sandbox::from_files(&[
        ("main.src", &format!("#include \"lib.src\";\n{MAIN}")),
        ("lib.src", LIBRARY),
        ("dist/tool [1].src", &format!("{LIBRARY}{MAIN}")),
    ]);
    assert_eq!(sandbox.list_diagnostics("").len(), 2);
    sandbox.run("init").assert_output(0, &["Target: greybel", "Excluded 1 generated file"]);
    assert!(sandbox.read("ghlint.toml").contains("\ntarget = \"greybel\"\n"));
    assert_eq!(sandbox.list_diagnostics(""), ["lib.src:2 undefined-name"]);
}

#[test]
fn keeps_copies_that_are_not_generated() {
    let script = format!("{LIBRARY}{MAIN}");
    let sandbox = Sandbox::from_files(&[("v1.src", &script), ("v2.src", &script), ("lib.src", LIBRARY)]);
    sandbox.run("init").assert_output(0, &["Target: game"]);
    assert!(sandbox.read("ghlint.toml").contains("exclude = []"));
}

#[test]
fn proposes_import_paths_that_resolve_once_uncommented() {
    let sandbox = Sandbox::from_files(&[
        ("main.src", &format!("import_code(\"/root/greeting.src\")\n{MAIN}")),
        ("lib/greetings.src", &LIBRARY.replace(" + missing", "")),
    ]);
    sandbox.run("init").assert_output(0, &["1 unresolved import"]);
    sandbox.run("").assert_output(1, &["missing-import"]);
    let entry = "\"/root/greeting.src\" = \"lib/greetings.src\"";
    sandbox.write("ghlint.toml", sandbox.read("ghlint.toml").replace(&format!("# {entry}"), entry));
    sandbox.run("").assert_output(0, &["no findings"]);
}

#[test]
fn writes_a_pre_commit_configuration_and_keeps_an_existing_one() {
    let sandbox = Sandbox::from_script("print(1)\n");
    sandbox.run("init --pre-commit").assert_output(0, &["pre-commit install"]);
    assert!(sandbox.read(".pre-commit-config.yaml").contains("entry: ghlint check --force-exclude"));
    sandbox.write(".pre-commit-config.yaml", "repos: []\n");
    sandbox.run("init --pre-commit").assert_output(0, &["Kept .pre-commit-config.yaml", "- repo: local"]);
    assert_eq!(sandbox.read(".pre-commit-config.yaml"), "repos: []\n");
    let requirements = "--requirement=https://github.com/me/ghlint/releases/download/v1.2.3/requirements.txt";
    sandbox.run("init --pre-commit --action me/ghlint@v1.2.3").assert_output(0, &["language: python", requirements]);
    sandbox.run("init --pre-commit --action me/ghlint@main").assert_output(0, &["language: system"]);
}
