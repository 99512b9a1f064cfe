//! Runs the manual: every rules file in it with its examples, and every command with the output shown under it.

use crate::support::gridproof_in;

/// The fenced blocks of a page, each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

/// A block whose first line is `# NAME` is the file of that name. Returns how many examples and commands were run.
fn run(page: &str) -> usize {
    let (folder, mut checked) = (tempfile::tempdir().unwrap(), 0);
    for (language, block) in blocks(page) {
        let named = block
            .strip_prefix("# ")
            .and_then(|rest| rest.split_once('\n'))
            .filter(|(name, _)| name.contains('.') && !name.contains(' '));
        let name = named.map_or("rules.toml", |named| named.0);
        if language == "toml" || named.is_some() {
            std::fs::write(folder.path().join(name), if language == "toml" { block } else { named.unwrap().1 })
                .unwrap();
        }
        if language == "toml" && block.contains("[[example]]") {
            let run = gridproof_in(folder.path(), &["check", name, "--examples", "--time-limit", "3"], "");
            assert_eq!(run.exit, 0, "{block}\n{run:?}");
            checked += 1;
        }
        for session in block.split("$ gridproof ").skip(1).filter(|_| language == "console") {
            let (command, shown) = session.split_once('\n').unwrap();
            let arguments = shlex::split(command).unwrap();
            let run = gridproof_in(folder.path(), &arguments.iter().map(String::as_str).collect::<Vec<_>>(), "");
            let printed = run.err + &run.out;
            shown
                .lines()
                .filter(|line| *line != "…")
                .for_each(|line| assert!(printed.contains(line), "`{command}` does not print {line:?}:\n{printed}"));
            checked += 1;
        }
    }
    checked
}

#[test]
fn the_readme() {
    assert!(run(include_str!("../../README.md")) >= 1);
}

#[test]
fn the_tutorial() {
    assert!(run(include_str!("../../docs/tutorial.md")) >= 8);
}

#[test]
fn the_reference() {
    assert!(run(include_str!("../../docs/pencil.md")) >= 3 && run(include_str!("../../docs/structures.md")) >= 2);
    assert!(run(include_str!("../../docs/language.md")) >= 6 && run(include_str!("../../docs/recipes.md")) >= 6);
}

#[test]
fn the_pages_on_tools() {
    assert!(run(include_str!("../../docs/pictures.md")) >= 2);
    assert!(run(include_str!("../../docs/stress.md")) >= 4 && run(include_str!("../../docs/export.md")) >= 2);
    assert!(run(include_str!("../../docs/urls.md")) >= 4);
    assert!(run(include_str!("../../docs/setting.md")) >= 2);
}
