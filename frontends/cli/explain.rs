//! `gridproof explain`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use gridproof_engine::Backend;
use gridproof_models::board::Kind;
use gridproof_models::error::{Result, counted, printable};
use gridproof_models::id::ListId;

use super::common::{self, BoardArgs, Exit, LimitArgs};
use crate::draw::Scene;
use crate::explanation::{self, Lines};
use crate::files;
use crate::puzzle::Board;

/// How long the search may take, unless the user says.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Args)]
pub(super) struct Explain {
    /// The back end to explain
    #[arg(long, value_parser = common::backends(), default_value = "auto")]
    backend: Backend,
    /// Also draw the first board, as it was read, into a file; with -, print that picture alone
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    boards: BoardArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Explain {
    pub fn run(&self) -> Result<Exit> {
        let options = self.limits.options(Some(PATIENCE)).backend(self.backend);
        let boards = self.boards.load(&options)?;
        if let Some((path, board)) = self.svg.as_ref().zip(boards.first()) {
            files::write(path, Scene::bare(board).to_svg().as_bytes())?;
            if files::is_standard(path) {
                return Ok(Exit::Done);
            }
        }
        for (index, board) in boards.iter().enumerate() {
            // The board is drawn before it is solved: when solving fails, it is what shows why.
            let gap = if index > 0 { "\n" } else { "" };
            common::print_picture(&format!("{gap}{}\n{}\n", format(&contents(board)), Scene::bare(board).to_text()))?;
            let outcome = board.solve(&options)?;
            let text = format(&explanation::of(&outcome, &options));
            files::print(|out| out.write_all(text.as_bytes()))?;
        }
        Ok(Exit::Done)
    }
}

fn format(lines: &Lines) -> String {
    let line = |(topic, text): &(&str, String)| {
        format!("{topic:13} {}\n", printable(text).replace('\n', &format!("\n{:14}", "")))
    };
    lines.iter().map(line).collect()
}

fn contents(Board { rules, board, .. }: &Board) -> Lines {
    let mut parts = vec![format!("{} ({})", board.size(), board.area()), counted(board.walls().count(), "wall")];
    let of_kind = |kind: Kind| match rules.layout.lists.iter().position(|list| list.is_edge() && list.kind == kind) {
        Some(list) => board.entries(ListId::new(list)).len(),
        None => board.size().cells().filter(|&cell| board.face(cell).is(kind)).count(),
    };
    parts.extend(rules.kinds.iter().zip(0..).map(|(name, kind)| format!("{} {name}", of_kind(Kind(kind)))));
    let value = |at: usize| board.param(at).map_or("none".into(), |value| value.to_string());
    parts.extend(rules.params.iter().enumerate().map(|(at, param)| format!("{} = {}", param.name, value(at))));
    let lines = [("puzzle", rules.about.clone()), ("board", parts.join(", "))];
    lines.into_iter().filter(|line| !line.1.is_empty()).collect()
}
