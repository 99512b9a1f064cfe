//! Which of the [parts](super::parts) of `moves` a cell has.

use super::hindrance::{Hindrance, NO_VALUE};
use super::parts::{Part, Targets};
use crate::expr::{Eval, Viewpoint};
use crate::grid::Offset;

/// With more steps than this from one cell, most lead off the board.
const MOST_STEPS: usize = 512;

/// The moves that one cell has in one mode.
#[derive(Default)]
pub(super) struct Open {
    /// Each step, and the parts that have it.
    pub steps: Vec<(Offset, Vec<usize>)>,
    /// The parts that are chains.
    pub chains: Vec<usize>,
}

impl Open {
    pub fn at(eval: &Eval, parts: &[Part], view: &Viewpoint) -> Result<Self, Hindrance> {
        let (mut steps, mut chains, size) = (Vec::new(), Vec::new(), eval.board().size());
        for (index, part) in parts.iter().enumerate() {
            match &part.targets {
                _ if !eval.holds(&part.guard, view).map_err(|_| NO_VALUE)? => {}
                Targets::Steps(set) => {
                    let stencil = eval.steps(set, view).map_err(|_| NO_VALUE)?;
                    let stencil = Some(stencil)
                        .filter(|stencil| stencil.len() <= MOST_STEPS)
                        .ok_or("a cell has too many steps")?;
                    steps.extend(
                        stencil.offsets().filter(|&step| size.first_with(step).is_some()).map(|step| (step, index)),
                    );
                }
                Targets::Ray(..) | Targets::Links(_) | Targets::Return(..) => chains.push(index),
            }
        }
        steps.sort_unstable();
        let steps = steps.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|step| step.1).collect()));
        Ok(Self { steps: steps.collect(), chains })
    }

    /// Whether two of them may lead to the same cell.
    pub fn overlaps(&self, parts: &[Part]) -> bool {
        let ray = |&part: &usize| if let Targets::Ray(step, _) = parts[part].targets { Some(step) } else { None };
        let rays: Vec<Offset> = self.chains.iter().filter_map(ray).collect();
        let steps = || self.steps.iter().map(|step| step.0).filter(|&step| step != Offset::HERE);
        let is_along = |a: Offset, b: Offset| {
            let [a, b] = [a, b].map(|step| (i64::from(step.rows), i64::from(step.cols)));
            a.0 * b.1 == a.1 * b.0 && a.0 * b.0 + a.1 * b.1 > 0
        };
        match self.chains.len() - rays.len() {
            0 => rays
                .iter()
                .enumerate()
                .any(|(index, &ray)| steps().chain(rays[..index].iter().copied()).any(|other| is_along(ray, other))),
            links => links > 2 || !rays.is_empty() || steps().next().is_some(),
        }
    }
}
