//! Several walkers as a circulation.
//!
//! Each route is a unit of flow: from the hub through a gate, through each cell from its way in to its way out, and
//! back. What only the first visitor of a cell gains lies on a channel that takes one unit. So every solution is a
//! flow that gains just what it scores.

use super::game::Game;
use super::landings::Landing;
use crate::expr::arithmetic::Sense;
use crate::expr::{Eval, Expr, Viewpoint};
use crate::generic::{Channel, Circulation};
use crate::grid::Cell;
use crate::id::{Node, VarId};
use crate::limits;
use crate::obstacle::Obstacle;
use crate::outcome::{Ask, Replies};
use crate::rules::{Walk, slope};

/// The flow of several walkers. Its first channel, from the hub to the gate, counts them.
#[derive(Debug)]
pub struct Traffic {
    /// The channels. Any but the first that takes more than one unit takes any number, whatever its `most` says.
    pub circulation: Circulation,
    /// Which way the query's score is better.
    sense: Sense,
    /// The score of no route at all.
    base: i64,
}

/// How a cell takes visitors.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Welcome {
    Once,
    /// Any number, of which the first gains so much more.
    Often(i128),
}

impl Traffic {
    /// The node where routes begin and end.
    pub const HUB: Node = Node(0);
    const GATE: Node = Node(1);

    /// The way into a cell, and the way out.
    fn ways(cell: Cell) -> [Node; 2] {
        [2, 3].map(|first| Node::new(first + 2 * cell.index()))
    }

    /// The cell that a node is the way into.
    pub fn entered(node: Node) -> Option<Cell> {
        node.index().checked_sub(2).filter(|place| place % 2 == 0).map(|place| Cell::new(place / 2))
    }

    /// The channels that take any number of units.
    pub fn unbounded(&self) -> impl Iterator<Item = &Channel> {
        self.circulation.channels[1..].iter().filter(|channel| channel.most > 1)
    }

    /// The score of a solution whose flow has this `gain`.
    pub fn score(&self, gain: i128) -> i128 {
        i128::from(self.base) + i128::from(self.sense.sign()) * gain
    }

    /// The traffic that answers `ask`.
    pub fn of(game: &Game, walk: &Walk, ask: Ask, replies: &Replies) -> Result<Self, Obstacle> {
        let walkers = walk.walkers.as_ref().ok_or(Obstacle::Form("there is one walker"))?;
        let goal = game.goal(ask).filter(|goal| goal.filters.is_empty());
        let best = goal.ok_or(Obstacle::Form("the query is not one optimum, or whether there is a solution"))?.best;
        let (zero, eval) = (Expr::int(0), Eval::new(game.env()).replying(replies));
        let (sense, objective) = best.unwrap_or((Sense::Max, &zero));
        let (base, [per_gain, per_step, per_walker]) =
            linear(&eval, objective, [VarId::TOTAL, VarId::STEPS, walkers.count], ask)?;
        let (least, most) = (game.constant(&walkers.range[0])?.max(0), game.constant(&walkers.range[1])?);
        if least > most {
            return Err(Obstacle::Form("no number of walkers will do"));
        }

        let (any, cells) = (most.max(1).saturating_add(1), game.board.size().area());
        let (mut channels, mut welcomes, mut weight) = (Vec::new(), vec![None; cells], 0i128);
        let mut add = |[tail, head]: [Node; 2], least, most: i64, score: i128| {
            weight = weight.saturating_add(score.saturating_abs().saturating_add(1).saturating_mul(most.max(1).into()));
            channels.push(Channel { tail, head, least, most, gain: sense.sign().wrapping_mul(score as i64) });
            limits::within(channels.len(), limits::EDGES, "channels")?;
            if weight < 1 << 60 { Ok(()) } else { Err(Obstacle::TOO_GREAT) }
        };
        add([Self::HUB, Self::GATE], least, most, per_walker)?;
        let on = game.landings(walk, |Landing { from, to, fresh, again }| {
            let (welcome, most, gain) = match (fresh, again) {
                (Some(fresh), Some(again)) => {
                    (Welcome::Often(per_gain.saturating_mul(i128::from(fresh) - i128::from(again))), any, again)
                }
                (Some(fresh), None) => (Welcome::Once, 1, fresh),
                (None, _) => return Err(Obstacle::Form("a cell can be landed on only once it has been")),
            };
            if welcomes[to.index()].replace(welcome).is_some_and(|other| other != welcome) {
                return Err(Obstacle::Form("what a second visit changes depends on the move"));
            }
            let (tail, step) = from.map_or((Self::GATE, 0), |from| (Self::ways(from)[1], per_step));
            add([tail, Self::ways(to)[0]], 0, most, per_gain * i128::from(gain) + step)
        })?;
        for cell in on.iter() {
            match welcomes[cell.index()] {
                None => {}
                Some(Welcome::Once) => add(Self::ways(cell), 0, 1, 0)?,
                Some(Welcome::Often(0)) => add(Self::ways(cell), 0, any, 0)?,
                Some(Welcome::Often(more)) if sense.prefers(more, 0) => {
                    add(Self::ways(cell), 0, 1, more).and_then(|()| add(Self::ways(cell), 0, any, 0))?
                }
                Some(Welcome::Often(_)) => return Err(Obstacle::Form("a second visit is better than a first")),
            }
        }
        game.ends(walk, &on)?.iter().try_for_each(|cell| add([Self::ways(cell)[1], Self::HUB], 0, any, 0))?;
        Ok(Self { circulation: Circulation { nodes: 2 + 2 * cells, channels }, sense, base })
    }
}

/// `objective` as a constant, and a factor for each of `vars`.
fn linear(eval: &Eval, objective: &Expr, vars: [VarId; 3], ask: Ask) -> Result<(i64, [i128; 3]), Obstacle> {
    const BENT: Obstacle = Obstacle::Form("the score is not a weighted sum of `total`, `steps` and `walkers`");
    if vars.iter().fold(objective.reads.vars, |others, var| others & !(1 << var.0)) != 0 {
        return Err(BENT);
    }
    let zeros = [0; VarId::VISITED.index()];
    let read = |expr: &Expr| {
        Viewpoint::asking(ask, |asker| eval.int(expr, &Viewpoint { vars: &zeros, ..asker.member(asker.cell) }))
    };
    let [total, steps, walkers] = vars.map(|var| Ok(read(&slope(objective, var).ok_or(BENT)?)?.into()));
    let factors: Result<_, Obstacle> = total.and_then(|total| Ok([total, steps?, walkers?]));
    Ok((read(objective)?, factors?))
}
