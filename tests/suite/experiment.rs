//! `gridproof experiment`, as a user runs it. The programs under test are gridproof itself, with other rules.

use std::collections::BTreeMap;
use std::fs;

use crate::support::gridproof_in;

const GRIDPROOF: &str = env!("CARGO_BIN_EXE_gridproof");
const SEEDED: &str = "puzzle = 'knights'\nseeds = 3\nbackends = ['auto', 'petgraph']\nvary = { n = [3, 5] }\n";
const FILED: &str = "puzzle = 'knights'\nboards = 'boards'\n";

type Row = BTreeMap<String, String>;

/// A folder to work in, with two boards of knights. Their answers are 4 and 1.
struct Lab(tempfile::TempDir);

impl Lab {
    fn new(plan: &str) -> Self {
        let lab = Self(tempfile::tempdir().unwrap());
        fs::create_dir(lab.0.path().join("boards")).unwrap();
        lab.write("boards/a.txt", "3\nKKK\nKKK\nKKK\n");
        lab.write("boards/b.txt", "3\nK00\n00K\n0K0\n");
        lab.write("boards/b.ans", "1\n");
        lab.write("plan.toml", plan);
        lab
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.0.path().join(name), bytes).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// Runs the plan, expects this exit status, and returns all that was printed.
    fn run(&self, arguments: &str, status: i32) -> String {
        let arguments: Vec<&str> = ["experiment", "plan.toml"].into_iter().chain(arguments.split(' ')).collect();
        let run = gridproof_in(self.0.path(), &arguments, "");
        let said = run.out + &run.err;
        assert_eq!(run.exit, status, "{said}");
        said
    }

    /// These columns of each row, joined by blanks.
    fn columns(&self, out: &str, names: &str) -> Vec<String> {
        let text = self.read(&format!("{out}/results.csv"));
        let pick = |row: Row| names.split(' ').map(|name| &*row[name]).collect::<Vec<_>>().join(" ");
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(|row| pick(row.unwrap())).collect()
    }
}

/// A program that prints this `answer` for a board of knights.
fn program(name: &str, answer: &str) -> String {
    format!("programs.{name} = [{GRIDPROOF:?}, 'solve', 'knights', '--set', 'answer=\"{answer}\"']\n")
}

#[test]
fn each_run_is_a_row_with_its_gap() {
    let lab = Lab::new(&(FILED.to_owned() + &program("all", "{count(knight)}")));
    let said = lab.run("--out out", 0);
    let expected = [
        "a.txt auto certified 4 4 0 0.000000 9",
        "a.txt all answered 9 4 5 1.250000 9",
        "b.txt auto certified 1 1 0 0.000000 9",
        "b.txt all answered 3 1 2 2.000000 9",
    ];
    assert_eq!(lab.columns("out", "board solver status answer optimum gap relative_gap cells"), expected);
    assert!(said.split_whitespace().collect::<Vec<_>>().join(" ").contains("all 2/2 0 3.50 5"), "{said}");
    assert_eq!(lab.read("out/plan.toml"), lab.read("plan.toml"));
    assert!(lab.read("out/rules.toml").contains("leap(1, 2)"));
    assert!(lab.read("out/experiment.json").contains("\"format\": 1"));
    assert!(lab.read("out/gap.svg").contains("\nall\n") && lab.read("out/time.svg").contains("\nauto\n"));
}

#[test]
fn rules_that_extend_others_are_varied_by_any_key() {
    let lab = Lab::new("puzzle = 'mine.toml'\nboards = 'boards'\nvary.place.conflict = ['sides', 'square(1)']\n");
    lab.write("mine.toml", "extends = 'knights'\nanswer = '{max}'\n");
    lab.run("--out out", 0);
    assert_eq!(lab.columns("out", "place.conflict answer"), ["sides 5", "sides 3", "square(1) 4", "square(1) 2"]);
    assert!(lab.read("out/time-place-conflict.svg").contains("square(1)"));
    assert!(lab.read("out/rules-base-1.toml").contains("leap(1, 2)"));
}

#[test]
fn a_failure_is_a_row_and_text_stays_text() {
    let programs = [program("'<b>&'", "=1+1"), program("broken", "{nonsense}"), "programs.absent = ['./no']".into()];
    let lab = Lab::new(&(FILED.to_owned() + &programs.concat()));
    lab.write("boards/b.txt", "not a board");
    lab.run("--out out", 0);
    let rows = lab.columns("out", "solver status answer");
    assert_eq!(
        rows[..5],
        ["auto certified 4", "<b>& answered '=1+1", "broken crashed ", "absent crashed ", "auto error "]
    );
    assert!(lab.read("out/time.svg").contains("&lt;b&gt;&amp;"));
    assert!(lab.run("--out out", 0).contains("1 run now"), "the absent program is tried again");
}

#[test]
fn a_time_limit_is_a_row() {
    let endless = format!("programs.slow = [{GRIDPROOF:?}, 'solve', 'knights', '--backend', 'sat']");
    let plan =
        "puzzle = 'knights'\nseeds = 1\nbackends = ['sat']\nset = { n = 100, knight = 0.8 }\ntime_limit = 0.001\n";
    let lab = Lab::new(&(plan.to_owned() + &endless));
    lab.run("--out out", 0);
    let rows = lab.columns("out", "status");
    assert!(["bounded", "timeout"].contains(&&*rows[0]) && rows[1] == "timeout", "{rows:?}");
}

#[test]
fn shards_merge_to_the_rows_of_one_run() {
    let lab = Lab::new(SEEDED);
    lab.run("--out whole --jobs 2", 0);
    assert!(lab.run("--out parts --shard 2/4", 0).contains("holds 4 of 12"));
    for shard in [4, 1, 3] {
        lab.run(&format!("--out parts --shard {shard}/4"), 0);
    }
    let names = "n seed solver status answer optimum gap cells nodes";
    assert_eq!(lab.columns("parts", names), lab.columns("whole", names));
    assert_eq!(lab.columns("whole", "n seed solver cells")[5..7], ["3 3 petgraph 9", "5 1 auto 25"]);
    for shard in ["0/4", "5/4", "1", "1/0"] {
        assert!(lab.run(&format!("--out parts --shard {shard}"), 2).contains("from 1 to N"));
    }
}

#[test]
fn a_second_run_does_only_what_is_missing() {
    let lab = Lab::new(SEEDED);
    lab.run("--out out", 0);
    let before = lab.columns("out", "n seed solver answer seconds");
    fs::remove_file(lab.0.path().join("out/runs/6-2.json")).unwrap();
    lab.write("out/runs/6-1.json", "{\"status\":\"cert");
    lab.write("plan.toml", format!("# A comment makes no other plan.\njobs = 2\n{SEEDED}"));
    assert!(lab.run("--out out", 0).contains("2 runs now"));
    let after = lab.columns("out", "n seed solver answer seconds");
    assert_eq!((after.len(), &after[..10]), (12, &before[..10]));
    lab.write("out/runs/1-1.json", lab.read("out/runs/1-1.json").replace("\"plan\":\"", "\"plan\":\"another"));
    assert!(lab.run("--out out", 0).contains("1 run now"));
    lab.write("out/experiment.json", lab.read("out/experiment.json").replace(env!("CARGO_PKG_VERSION"), "0.0.1"));
    let said = lab.run("--out out", 0);
    assert!(said.contains("0 runs now") && said.contains("the version of gridproof has changed"), "{said}");
}

#[test]
fn a_folder_that_holds_something_else_is_refused() {
    let lab = Lab::new(FILED);
    assert!(lab.run("--out boards", 2).contains("no experiment"));
    lab.run("--out out", 0);
    let table = lab.read("out/results.csv");
    lab.write("boards/b.txt", "1\nK\n");
    assert!(lab.run("--out out", 2).contains("differs in its boards"));
    lab.write("plan.toml", SEEDED);
    assert!(lab.run("--out out", 2).contains("differs in its settings"));
    lab.write("out/experiment.json", "{\"format\": 2}");
    assert!(lab.run("--out out", 2).contains("is in format 2"));
    assert_eq!(lab.read("out/results.csv"), table);
}

#[test]
fn back_ends_that_disagree_are_reported_with_the_board() {
    let lab = Lab::new(&format!("{FILED}backends = ['auto', 'petgraph']"));
    lab.run("--out out", 0);
    lab.write("out/runs/2-2.json", lab.read("out/runs/2-2.json").replace("\"1\"", "\"2\""));
    assert!(lab.run("--out out", 1).contains("DISAGREE: auto says `1`, petgraph says `2`"));
    assert_eq!(lab.read("out/disagreements/board-2.txt"), lab.read("boards/b.txt"));
    assert_eq!(lab.columns("out", "optimum"), ["4", "4", "", ""]);
}

#[test]
fn a_plan_is_read_however_it_was_saved() {
    let lab = Lab::new("");
    let text = format!("\u{feff}{}", FILED.replace('\n', "\r\n"));
    lab.write("plan.toml", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    lab.run("--out out", 0);
    assert_eq!(lab.columns("out", "answer"), ["4", "1"]);
}

#[test]
fn a_mistake_in_a_plan_is_pointed_at() {
    let mistakes = [
        ("seed = 3", "line 2, column 1: unknown field `seed`"),
        ("seeds = 0", "line 2, column 9"),
        ("backends = ['ipl']", "did you mean `ilp`?"),
        ("vary = { n = 8 }", "needs a list"),
        ("vary = { n = [8, 8] }", "same value twice"),
        ("vary = { knigt = [0.5] }", "did you mean `knight`?"),
        ("vary.knight = { from = 0.1, to = 0.9 }", "needs a `step`"),
        ("vary.n = { from = 2, to = 8, by = 2 }", "only `from`, `to` and `step`"),
        ("metrics.gap = 'max'", "already has a column"),
        ("metrics.'../x' = 'max'", "only letters"),
        ("metrics.x = 'count(knigt)'", "line 2, column 9"),
        ("time_limit = nan", "number of seconds"),
        ("programs.auto = ['x']", "two solvers are called `auto`"),
        ("programs.x = []", "expected a command"),
        ("boards = 'nowhere'", "cannot list"),
    ];
    for (line, message) in mistakes {
        let lab = Lab::new(&format!("puzzle = 'knights'\n{line}\n"));
        let said = lab.run("--out out", 2);
        assert!(said.contains(message) && !lab.0.path().join("out").exists(), "{said}");
    }
}

#[test]
fn more_seeds_values_solvers_and_metrics_extend_a_folder() {
    let lab = Lab::new(SEEDED);
    lab.run("--out out", 0);
    let before = lab.columns("out", "n seed solver answer seconds");
    let more =
        "puzzle = 'knights'\nseeds = 4\nbackends = ['kernel', 'auto', 'petgraph']\nvary.n = { from = 3, to = 5 }\n";
    lab.write("plan.toml", format!("{more}metrics.side = 'n'"));
    assert!(lab.run("--out out", 0).contains("24 runs now") && lab.run("--out out", 0).contains("0 runs now"));
    let after = lab.columns("out", "n seed solver answer seconds");
    assert!(after.len() == 36 && before.iter().all(|row| after.contains(row)));
    assert_eq!(
        (lab.columns("out", "side"), lab.read("out/plan.toml")),
        (lab.columns("out", "n"), lab.read("plan.toml"))
    );
    lab.run("--out fresh", 0);
    assert_eq!(lab.columns("out", "n seed solver answer"), lab.columns("fresh", "n seed solver answer"));
    lab.write("plan.toml", SEEDED);
    assert!(lab.run("--out out", 2).contains("differs in its settings"));
}

#[test]
fn the_answer_and_the_metrics_are_summed_up_and_plotted() {
    let ranges = "vary = { n = [3, 4], knight = { from = 0.7, to = 1, step = 0.1 } }";
    let lab = Lab::new(&format!("puzzle = 'knights'\nseeds = 2\n{ranges}\nmetrics.full = 'all(board, knight)'"));
    lab.run("--out out", 0);
    assert_eq!(lab.columns("out", "knight")[..8], ["0.7", "0.7", "0.8", "0.8", "0.9", "0.9", "1.0", "1.0"]);
    let summary = lab.read("out/summary.csv");
    assert!(
        summary.lines().next().unwrap().ends_with("answer_mean,answer_low,answer_high,full_mean,full_low,full_high")
    );
    assert!(summary.ends_with(",8.000000,8.000000,8.000000,1.000000,0.342380,1.000000\n"), "{summary}");
    assert!(
        ["answer-knight", "full-knight"].iter().all(|plot| lab.read(&format!("out/{plot}.svg")).contains("\nn = 4\n"))
    );
    assert!(lab.read("out/cactus.svg").contains("\nauto\n"));
    lab.write("plan.toml", lab.read("plan.toml").replace("all(board, knight)", "1 / (n - 3)"));
    assert!(lab.run("--out out", 0).contains("full: no number on 8 boards"));
}

#[test]
fn an_answer_that_beats_the_optimum_is_impossible_and_a_limit_keeps_its_bounds() {
    let lab = Lab::new(&(FILED.to_owned() + &program("boast", "{3}")));
    assert!(lab.run("--out out", 0).contains("boast: impossible in 1 run"));
    assert_eq!(lab.columns("out", "status gap"), ["certified 0", "impossible ", "certified 0", "answered 2"]);
    lab.write("plan.toml", "puzzle = 'queen-domination'\nseeds = 1\nset.n = 14\nbackends = ['sat']\ntime_limit = 2");
    lab.run("--out hard", 0);
    let [best, bound] = ["best", "bound"].map(|name| lab.columns("hard", name)[0].parse::<i64>().unwrap());
    assert!(bound < best && lab.columns("hard", "status answer") == ["bounded "]);
}

#[test]
fn a_program_s_grid_is_judged() {
    let mirrored = |name, columns| {
        format!("programs.{name} = [{GRIDPROOF:?}, 'solve', 'kings', '--set', 'answer={{grid(0 + ({columns}))}}']\n")
    };
    let plan = "puzzle = 'kings'\nseeds = 1\nset = { n = 2, answer = '{grid(pick)}' }\n".to_owned();
    let lab = Lab::new(&(plan + &mirrored("a", "A1") + &mirrored("b", "B2") + &mirrored("c", "row == 1")));
    lab.run("--out out", 0);
    assert_eq!(lab.columns("out", "gap"), ["0", "0", "0", ""]);
    assert!(lab.columns("out", "note")[3].contains("conflict"));
}

#[test]
fn a_list_extends_a_range_that_began_as_it_does() {
    let plan = |values| format!("puzzle = 'knights'\nseeds = 1\nset.n = 2\nvary.knight = {values}");
    let lab = Lab::new(&plan("{ from = 0, to = 1, step = 0.5 }"));
    lab.run("--out out", 0);
    lab.write("plan.toml", plan("[0, 0.25, 0.5, 1]"));
    lab.run("--out out", 0);
    assert_eq!(lab.columns("out", "knight"), ["0", "0.25", "0.5", "1"]);
}
