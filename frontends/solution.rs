//! Solutions as a caller sees them and makes them.

use std::collections::BTreeMap;

use gridproof_engine::Options;
use gridproof_models::error::{Error, Result};
use gridproof_models::layer::{self, Marks, Site};
use gridproof_models::outcome::{self, Replies, Run, Value};
use gridproof_models::referee;
use gridproof_models::rules::{Role, Verb};

use crate::cells::Cell;
use crate::outcome::Outcome;
use crate::puzzle::Board;

/// One of a puzzle's solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Solution {
    /// The cells of a route, in order.
    Route(Vec<Cell>),
    /// The route of each of several walkers.
    Routes(Vec<Vec<Cell>>),
    /// What is put on the board.
    Placement(Placement),
    /// The cells where blasts are set off, in order.
    Blasts(Vec<Cell>),
}

/// A solution of `[place]` rules.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Placement {
    /// Each cell that holds a piece, with its pick. Where there is one sort of piece, that is 1.
    pub pieces: Vec<(Cell, i64)>,
    /// Each pair of neighbours that are linked, with the number of lines between them.
    pub links: Vec<([Cell; 2], i64)>,
    /// The cells of each region, if the rules cut the board into regions.
    pub regions: Vec<Vec<Cell>>,
}

impl Placement {
    /// One piece in each of the cells.
    pub fn of(cells: impl IntoIterator<Item = Cell>) -> Self {
        Self { pieces: cells.into_iter().map(|cell| (cell, 1)).collect(), ..Self::default() }
    }
}

/// The reply to one of the questions that an answer asks about the solutions.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The question as the rules write it, such as `max`.
    pub query: String,
    /// The best score, or the count, if that is one number of 64 bits.
    pub value: Option<i64>,
    /// A solution that has that score, or is counted.
    pub solution: Option<Solution>,
}

impl Outcome {
    /// The replies that the answer is made of. If a limit was reached, these are the ones that came before.
    pub fn findings(&self) -> Vec<Finding> {
        let finding = |own: &outcome::Finding| Finding {
            query: self.board.rules.describe(&self.board.board, own.ask),
            value: if let Value::Int(value) = own.value { Some(value) } else { None },
            solution: own.solution.as_ref().map(|solution| self.board.shown(solution)),
        };
        self.report.claim.replies.findings().iter().map(finding).collect()
    }

    /// The first solution among the findings; if a limit was reached, the best so far.
    ///
    /// ```
    /// use gridproof::{Options, Puzzle, Solution};
    ///
    /// let outcome = Puzzle::builtin("robot-exit")?.board("1 5\n2 1")?.solve(&Options::default())?;
    /// assert_eq!(outcome.solution(), Some(Solution::Route(vec![(0, 0).into(), (0, 1).into(), (1, 1).into()])));
    /// assert_eq!((outcome.best(), outcome.bound()), (Some(7), Some(7)));
    /// # Ok::<(), gridproof::Error>(())
    /// ```
    pub fn solution(&self) -> Option<Solution> {
        match &self.report.claim.answer {
            Ok(_) => self.report.claim.replies.findings().iter().find_map(|finding| finding.solution.as_ref()),
            Err(unfinished) => unfinished.solution.as_ref(),
        }
        .map(|solution| self.board.shown(solution))
    }

    /// The value of the first finding; if a limit was reached, the best score or the count so far of the query in hand.
    pub fn best(&self) -> Option<i64> {
        match (&self.report.claim.answer, self.report.claim.replies.findings().first().map(|finding| &finding.value)) {
            (Err(unfinished), _) => unfinished.best,
            (_, Some(Value::Int(value))) => Some(*value),
            _ => None,
        }
    }

    /// A score that no solution beats. It is [`best`](Self::best) unless a limit was reached, and then it is the
    /// search's word.
    pub fn bound(&self) -> Option<i64> {
        self.report.claim.answer.as_ref().map_or_else(|unfinished| unfinished.bound, |_| self.best())
    }
}

impl Board {
    /// The score of a solution at the answer's first query, once the referee has found it legal. A count has none.
    ///
    /// # Errors
    /// [`Rejected`](crate::ErrorKind::Rejected), with the rule and the cell, if it is not legal.
    pub fn score(&self, solution: &Solution) -> Result<Option<i64>> {
        let game = self.game();
        Ok(referee::scores(&game, &Replies::default(), game.first_ask()?, &self.taken(solution)?)?.last().copied())
    }

    /// The answer, if this were the best solution to its first query, or if there were none.
    pub(crate) fn answer_given(&self, solution: Option<&Solution>, options: &Options) -> Result<String> {
        gridproof_engine::answer_given(
            &self.rules,
            &self.board,
            solution.map(|solution| self.taken(solution)).transpose()?,
            options,
        )
    }

    /// The solution of the rules' own verb that is just these cells: a route, a piece in each, or blasts.
    pub fn solution_of(&self, cells: Vec<Cell>) -> Solution {
        match &self.rules.verb {
            Verb::Walk(walk) if walk.walkers.is_some() => Solution::Routes(vec![cells]),
            Verb::Walk(_) => Solution::Route(cells),
            Verb::Place(_) => Solution::Placement(Placement::of(cells)),
            Verb::Blast(_) => Solution::Blasts(cells),
        }
    }

    fn roles(&self) -> Vec<Role> {
        if let Verb::Place(place) = &self.rules.verb {
            place.decided.iter().map(|layer| layer.role).collect()
        } else {
            Vec::new()
        }
    }

    pub(crate) fn shown(&self, solution: &outcome::Solution) -> Solution {
        let (size, route) = (self.board.size(), |route: &Vec<_>| route.iter().map(|&cell| self.outer(cell)).collect());
        let blasts = |run: &Run| {
            let (step, count) = run.stride(size).unwrap_or((size.offset(run.first, run.first), 0));
            std::iter::successors(Some(run.first), move |&cell| size.step(cell, step)).take(count as usize + 1)
        };
        match solution {
            outcome::Solution::Route(cells) => Solution::Route(route(cells)),
            outcome::Solution::Routes(routes) => Solution::Routes(routes.iter().map(route).collect()),
            outcome::Solution::Blasts(runs) => {
                Solution::Blasts(runs.iter().flat_map(blasts).map(|cell| self.outer(cell)).collect())
            }
            outcome::Solution::Placement(placement) => {
                let mut shown = Placement::default();
                for (role, marks) in self.roles().into_iter().zip(&placement.layers) {
                    let link = |site: Site| Some((site.ends(size)?.map(|cell| self.outer(cell)), marks.at(site)));
                    match role {
                        Role::Pieces => {
                            shown.pieces = marks.sites().map(|site| (self.outer(site.cell), marks.at(site))).collect()
                        }
                        Role::Links => shown.links = marks.sites().filter_map(link).collect(),
                        Role::Joins { .. } => {
                            let mut regions = BTreeMap::<_, Vec<_>>::new();
                            size.cells()
                                .zip(marks.regions())
                                .for_each(|(cell, first)| regions.entry(first).or_default().push(self.outer(cell)));
                            shown.regions = regions.into_values().collect();
                        }
                    }
                }
                Solution::Placement(shown)
            }
        }
    }

    fn taken(&self, solution: &Solution) -> Result<outcome::Solution> {
        let route = |cells: &Vec<Cell>| cells.iter().map(|&cell| self.inner(cell)).collect::<Result<Vec<_>>>();
        Ok(match solution {
            Solution::Route(cells) => outcome::Solution::Route(route(cells)?),
            Solution::Routes(routes) => outcome::Solution::Routes(routes.iter().map(route).collect::<Result<_>>()?),
            Solution::Blasts(cells) => outcome::Solution::Blasts(route(cells)?.into_iter().map(Run::single).collect()),
            Solution::Placement(placement) => {
                let roles = self.roles();
                let has_regions = roles.iter().any(|role| matches!(role, Role::Joins { .. }));
                if !placement.links.is_empty() && !roles.contains(&Role::Links)
                    || !placement.regions.is_empty() && !has_regions
                {
                    return Err(Error::input("the placement has links or regions, and the rules decide none"));
                }
                let layers = roles.into_iter().map(|role| self.marks(role, placement));
                outcome::Solution::Placement(layer::Placement { layers: layers.collect::<Result<_>>()? })
            }
        })
    }

    fn marks(&self, role: Role, placement: &Placement) -> Result<Marks> {
        let (size, mut marks) = (self.board.size(), Marks::none(self.board.size(), role.domain()));
        let twice = |cell: Cell| Error::input(format!("the placement names {cell} twice"));
        let mut mark = |site: Site, number| {
            (marks.at(site) == 0).then(|| marks.mark(site, number)).ok_or_else(|| twice(self.outer(site.cell)))
        };
        match role {
            Role::Pieces => {
                placement.pieces.iter().try_for_each(|&(cell, pick)| mark(self.inner(cell)?.into(), pick))?
            }
            Role::Links => {
                for &([a, b], lines) in &placement.links {
                    let (from, to) = (self.inner(a)?, self.inner(b)?);
                    let site = size
                        .sides(from)
                        .find(|&side| side == to)
                        .and_then(|_| Site::link(size, from, size.offset(from, to)));
                    mark(
                        site.ok_or_else(|| Error::input(format!("{a} and {b} are linked, and are no neighbours")))?,
                        lines,
                    )?;
                }
            }
            Role::Joins { .. } => {
                // A cell that is in no region is one on its own.
                let mut labels: Vec<Result<usize, usize>> = (0..size.area()).map(Err).collect();
                for (label, &cell) in placement
                    .regions
                    .iter()
                    .enumerate()
                    .flat_map(|(label, cells)| cells.iter().map(move |cell| (label, cell)))
                {
                    std::mem::replace(&mut labels[self.inner(cell)?.index()], Ok(label))
                        .err()
                        .ok_or_else(|| twice(cell))?;
                }
                return Ok(Marks::joining(size, &labels));
            }
        }
        Ok(marks)
    }
}
