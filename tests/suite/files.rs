//! What the commands write, and what they leave alone.

use std::fs;
use std::process::Command;

use crate::support::{gridproof, gridproof_in};

const FILES: [(&str, &str); 7] = [
    ("base.toml", "extends = 'kings'"),
    ("child.toml", "extends = 'base.toml'"),
    ("board.txt", "3"),
    ("many-2.txt", "2\n3\n4"),
    ("key.ans", "extends = 'robot'"),
    ("wrong.sh", "echo -1"),
    ("data.txt", "1"),
];

fn desk() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    FILES.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

#[cfg(unix)]
#[test]
fn no_command_overwrites_an_input() {
    let folder = desk();
    std::os::unix::fs::symlink("board.txt", folder.path().join("soft")).unwrap();
    fs::hard_link(folder.path().join("board.txt"), folder.path().join("hard")).unwrap();
    for command in [
        "solve child.toml board.txt --svg base.toml",
        "solve kings board.txt --svg soft",
        "solve kings soft --svg hard",
        "solve kings --svg board.txt",
        "solve kings many-2.txt --cases --svg many.txt",
        "explain child.toml board.txt --svg ./child.toml",
        "generate child.toml --out base.toml",
        "generate key.ans --out key.xlsx",
        "stress kings --from board.txt --out board.txt -- sh wrong.sh",
        "stress kings --out wrong.sh -- sh wrong.sh",
        "stress kings --out wrong.sh -- sh -c 'sh wrong.sh'",
        "stress kings --out data.txt -- sh wrong.sh --data=data.txt",
    ] {
        let mut gridproof = Command::new(env!("CARGO_BIN_EXE_gridproof"));
        gridproof.current_dir(&folder).stdin(fs::File::open(folder.path().join("board.txt")).unwrap());
        let run = gridproof.args(shlex::split(command).unwrap()).output().unwrap();
        let is_refused = String::from_utf8_lossy(&run.stderr).contains("would be overwritten");
        assert!(is_refused && run.status.code() == Some(2), "{command}: {run:?}");
    }
    FILES.iter().for_each(|(name, text)| assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), *text));
}

#[test]
fn an_experiment_spares_its_plan() {
    let (folder, plan) = (desk(), "puzzle = 'kings'\nseeds = 1");
    let run = |plan| gridproof_in(folder.path(), &["experiment", plan, "--out", "out"], "");
    fs::write(folder.path().join("plan.toml"), plan).unwrap();
    assert_eq!([run("plan.toml").exit, run("out/plan.toml").exit], [0, 0]);
    fs::write(folder.path().join("out/results.csv"), plan).unwrap();
    assert!(run("out/results.csv").err.contains("would be overwritten"));
}

#[test]
fn a_dash_is_standard_output() {
    let folder = desk();
    let run = |command: &str| gridproof_in(folder.path(), &command.split(' ').collect::<Vec<_>>(), "3");
    for command in ["solve kings --svg -", "explain kings --svg -"] {
        let out = run(command).out;
        assert!(out.starts_with('<') && out.trim_end().ends_with("</svg>"), "{out}");
    }
    assert_eq!(run("solve kings --svg -").err, "answer: 4\n");
    for command in ["solve kings --svg - --json", "generate kings --count 2 --out -", "experiment plan --out -"] {
        assert!(run(command).err.contains("standard output"), "{command}");
    }
    if cfg!(unix) {
        assert_eq!(run("stress kings --out - -- sh wrong.sh").out, "1\n");
    }
    assert!(!folder.path().join("-").exists());
}

#[test]
fn a_board_in_place_of_a_file_is_told_how() {
    assert!(gridproof(&["solve", "kings", "8"], "").err.contains("echo 8 | gridproof solve kings"));
    assert!(gridproof(&["check", "mine", "1", "2", "1", ".g"], "").err.contains("echo '1 2 1 .g' |"));
    assert!(gridproof(&["solve", "kings", "eight.txt"], "").err.contains("cannot read eight.txt"));
}
