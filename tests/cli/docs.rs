//! The manual and the plugin's documents agree with the program.

use std::fs;

use crate::common::{Sandbox, get_repository_root, read_files, run_with_input};

fn read_pages() -> Vec<(String, String)> {
    let read_directory = |directory: &'static str| {
        read_files(&get_repository_root().join(directory))
            .into_iter()
            .map(move |(name, bytes)| (format!("{directory}/{name}"), bytes))
    };
    let root_pages = ["README.md", "ARCHITECTURE.md"]
        .map(|name| (name.to_owned(), fs::read(get_repository_root().join(name)).unwrap()));
    let all = read_directory("docs").chain(read_directory("agent-bridge/plugins")).chain(root_pages);
    all.filter(|(name, _)| name.ends_with(".md"))
        .map(|(name, bytes)| (name, String::from_utf8(bytes).unwrap()))
        .collect()
}

fn extract_code_blocks<'a>(page: &'a str, language: &str) -> Vec<&'a str> {
    page.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split_once("```").unwrap().0).collect()
}

/// `INSTA_UPDATE=always` regenerates them, as it does the snapshots.
#[test]
fn generated_files_are_current() {
    let get_stdout = |command| Sandbox::from_files(&[]).run(command).stdout;
    let marketplace = fs::read_to_string(get_repository_root().join("agent-bridge/plugins/marketplace.json")).unwrap();
    for (name, text) in [
        ("docs/rules.md", get_stdout("rules --format markdown")),
        ("docs/ghlint.schema.json", get_stdout("init --schema")),
        (".claude-plugin/marketplace.json", marketplace),
    ] {
        if std::env::var("INSTA_UPDATE").is_ok_and(|mode| mode == "always") {
            fs::write(get_repository_root().join(name), &text).unwrap();
        }
        assert!(
            fs::read_to_string(get_repository_root().join(name)).unwrap() == text,
            "{name} is out of date; run `INSTA_UPDATE=always cargo test --test cli`"
        );
    }
}

#[test]
fn the_readme_shows_real_output() {
    let readme = fs::read_to_string(get_repository_root().join("README.md")).unwrap();
    let sandbox = Sandbox::from_files(&[]);
    sandbox.copy_fixture("demo", "fixtures/demo");
    let output = sandbox.run("fixtures/demo/tools/show.src").stdout;
    assert_eq!(
        Vec::from_iter(output.trim_end().lines().map(str::trim_end)),
        Vec::from_iter(extract_code_blocks(&readme, "text")[0].lines())
    );
}

#[test]
fn every_link_target_exists() {
    for (name, page) in read_pages() {
        let targets = page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next());
        for target in targets.filter(|target| target.contains('.') && !target.contains([':', '"', ' '])) {
            assert!(get_repository_root().join(&name).with_file_name(target).exists(), "{name}: {target}");
        }
    }
}

#[test]
fn every_example_of_greyscript_is_clean() {
    let pages = read_pages();
    let examples: Vec<_> = pages
        .iter()
        .filter(|(name, _)| name != "docs/rules.md")
        .flat_map(|(_, page)| extract_code_blocks(page, "greyscript"))
        .collect();
    assert!(examples.len() > 5);
    for example in examples {
        assert_eq!(
            Sandbox::from_script(example).run("--format concise --ignore unused-suppression").status,
            0,
            "{example}"
        );
    }
    assert!(pages.iter().all(|(_, page)| !page.to_lowercase().replace('`', "").contains("0 is truthy")));
}

#[test]
fn every_example_of_configuration_is_accepted() {
    for (name, page) in read_pages() {
        for example in extract_code_blocks(&page, "toml").into_iter().filter(|example| example.starts_with("# ")) {
            let sandbox = Sandbox::from_script("print(1)");
            sandbox.write(
                if example.starts_with("# ghlint.toml") { "ghlint.toml" } else { "../.config/ghlint/config.toml" },
                example,
            );
            assert_eq!(sandbox.run("agent fix --top 1 --dry-run").stderr, "", "{name}");
        }
    }
}

/// Commands that need a model, GitHub or a scheduler are only parsed; the other tests run them against mocks.
#[cfg(unix)]
#[test]
fn every_command_shown_works() {
    let mut command_count = 0;
    for (name, page) in read_pages() {
        let sandbox = Sandbox::from_fixture("demo");
        sandbox.copy_fixture("demo", "fixtures/demo");
        sandbox.write_executable("../bin/ghlint", &format!("exec '{}' \"$@\"", crate::common::GHLINT));
        let lines = extract_code_blocks(&page, "sh")
            .into_iter()
            .flat_map(str::lines)
            .map(|line| line.replace("cargo run --release -- ", "ghlint "));
        for line in lines.filter(|line| line.starts_with("ghlint")) {
            let needs_service =
                ["agent fix", "agent doctor", "bugs plan", "bugs sync", "daily fix", "--write ", "--watch"]
                    .iter()
                    .any(|word| format!("{line} ").contains(word));
            let line = format!("{}{}", line.split(" #").next().unwrap(), if needs_service { " --help" } else { "" });
            let output = run_with_input(sandbox.build_command("sh").args(["-c", &line]), "print(1)");
            assert!(output.status < 2, "{name}: {line}: {}", output.stderr);
            command_count += 1;
        }
    }
    assert!(command_count > 20);
}
