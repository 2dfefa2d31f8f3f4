//! The files that a killed `--fix` leaves behind.

use std::fs::{self, File};

use crate::common::{GHLINT, Sandbox, read_files, run_with_input};

fn list_file_names(sandbox: &Sandbox) -> Vec<String> {
    read_files(&sandbox.root).into_iter().map(|(name, _)| name).collect()
}

#[cfg(unix)]
#[test]
fn the_next_fix_removes_the_temporary_file_of_a_killed_run() {
    let sandbox = Sandbox::from_files(&[("tools/main.src", &"print('a')\n".repeat(2000))]);
    // SIGXFSZ kills the process in the middle of its write.
    run_with_input(sandbox.build_command("sh").args(["-c", "ulimit -c 0; ulimit -f 4; exec \"$0\" --fix", GHLINT]), "");
    assert!(list_file_names(&sandbox)[0].starts_with("tools/.ghlint-"));
    sandbox.write("tools/main.src", "print(1)\n");
    sandbox.run("--fix").assert_output(0, &[]);
    assert_eq!(list_file_names(&sandbox), ["tools/main.src"]);
}

#[test]
fn files_of_users_and_of_running_processes_are_kept() {
    let locked_name = ".ghlint-bbbbbbbbbbbb.staged.tmp";
    let sandbox = Sandbox::from_files(&[
        (".ghlint-aaaaaaaaaaaa.staged.tmp", ""),
        (locked_name, "print(1)"),
        (".ghlint-cccccccccccc.staged.recovery", "print(1)"),
        (".ghlint-ignore", "notes"),
        ("main.src", "print('a')\n"),
    ]);
    let expected = list_file_names(&sandbox);
    let locked_file = File::open(sandbox.root.join(locked_name)).unwrap();
    locked_file.lock().unwrap();
    fs::write(sandbox.root.join(".ghlint-dddddddddddd.staged.tmp"), "abandoned").unwrap();
    sandbox.run("--fix").assert_output(0, &["Fixed 1"]);
    assert_eq!(list_file_names(&sandbox), expected);
}
