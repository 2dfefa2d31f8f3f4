//! The installation of the daily jobs, against scripts that stand in for `crontab` and `schtasks`.

use crate::common::{Sandbox, read_files, run_with_input};
use crate::fixture::PipelineFixture;

#[test]
fn cron_install_is_idempotent_and_needs_no_environment() {
    let fixture = PipelineFixture::new();
    fixture.write("../table", "1 2 * * * my-job\n");
    fixture.write_executable("../bin/crontab", "if [ \"$1\" = -l ]; then cat ~/table; else cat > ~/table; fi");
    fixture.run("daily install").assert_output(0, &["0 6 * * * /bin/sh ", "Nothing was installed"]);
    assert!(!fixture.has_file("../.local/state"));
    let long_path =
        format!("{}/bin:{}{}", fixture.home.display(), std::env::var("PATH").unwrap(), ":/absent".repeat(200));
    for _ in 0..2 {
        run_with_input(fixture.build_ghlint_command("daily install cron --write").env("PATH", &long_path), "")
            .assert_output(0, &[]);
    }
    let table = fixture.read("../table");
    assert_eq!(Vec::from_iter(table.lines().map(|line| &line[..4])), ["1 2 ", "0 6 ", "0 9 ", "0 18"]);
    assert!(table.lines().all(|line| line.len() < 1000), "{table}");
    let fix_command = table.lines().last().unwrap().split_once("* * * ").unwrap().1;
    run_with_input(fixture.build_command("/bin/sh").env_remove("PATH").current_dir("/").args(["-c", fix_command]), "")
        .assert_output(0, &[]);
    assert!(fixture.read("../.local/state/ghlint/daily.log").contains("Pushed to origin."));
}

#[test]
fn task_scheduler_install_creates_batch_files_and_tasks() {
    let sandbox = Sandbox::from_script("print(1)\n");
    sandbox.write_executable("../bin/schtasks", "echo \"$*\" >> ~/tasks");
    sandbox.run("daily install task-scheduler").assert_output(0, &["schtasks /Create", "Nothing was installed"]);
    assert!(!sandbox.has_file("../tasks") && !sandbox.has_file("../.local/state"));

    let mut command = sandbox.build_ghlint_command("daily install task-scheduler --write");
    run_with_input(command.env("XDG_CONFIG_HOME", r"C:\100% & more"), "").assert_output(0, &[]);
    let directory = sandbox.home.join(".local/state/ghlint/jobs");
    let (scripts, tasks) = (read_files(&directory), sandbox.read("../tasks"));
    let (name, script) = (&scripts[0].0, String::from_utf8_lossy(&scripts[0].1));
    assert_eq!((scripts.len(), tasks.lines().count()), (3, 3));
    assert!(tasks.ends_with(&format!(" /SC DAILY /ST 18:00 /TR \"{}\"\n", directory.join(name).display())), "{tasks}");
    let pushd = format!("pushd \"{}\" || exit /b 2\r\n", sandbox.root.display());
    for expected in ["set \"XDG_CONFIG_HOME=C:\\100%% & more\"\r\n", &pushd, "\" daily fix --push >>\""] {
        assert!(script.contains(expected), "{script}");
    }

    sandbox.write_executable("../bin/schtasks", "echo 'Access is denied.' >&2; exit 1");
    sandbox.run("daily install task-scheduler --write").assert_output(2, &["Access is denied."]);
}
