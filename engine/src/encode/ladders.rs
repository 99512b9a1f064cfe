//! The terms of a sum, gathered into the numbers that they spell: the cases of a choice, or a chain of literals of
//! which each implies the one before. A sum of few numbers is far smaller than one of many bits, and propagates better.

use gridproof_models::generic::{LinearModel, Literal};
use gridproof_models::lists::Lists;
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::cnf::Cnf;
use super::journal::Lean;
use super::totalizer::Ladder;
use crate::ground::ladder;

/// The value that a literal has in every solution, if that is known.
pub(crate) type Fixed<'a> = &'a dyn Fn(Literal) -> Option<bool>;

pub(super) struct Ladders<'a> {
    choices: &'a Lists<Literal>,
    /// For each of the model's variables, a choice that it is part of, and its place there.
    places: Vec<Option<(u32, u32)>>,
    /// For each of them, and for each of its values, two earlier literals that follow from it.
    implied: Vec<[[Option<Literal>; 2]; 2]>,
    /// For the cases of a choice, in classes of rising weight, whether the choice is past each class.
    rungs: FxHashMap<Vec<Vec<Literal>>, Vec<Literal>>,
}

impl<'a> Ladders<'a> {
    pub fn new(model: &'a LinearModel) -> Self {
        let (mut places, mut implied) = (vec![None; model.variables], vec![[[None; 2]; 2]; model.variables]);
        for (cases, choice) in model.choices.iter().zip(0..) {
            cases.iter().zip(0..).for_each(|(case, place)| _ = places[case.variable()].get_or_insert((choice, place)));
        }
        for clause in model.constraints.iter().filter(|constraint| constraint.terms.is_empty() && constraint.limit < 0)
        {
            if let [a, b] = clause.unless[..] {
                let (earlier, later) = (a.min(b), !a.max(b));
                let slots = &mut implied[later.variable()][usize::from(later.is_positive())];
                slots[usize::from(slots[0].is_some())].get_or_insert(earlier);
            }
        }
        Self { choices: &model.choices, places, implied, rungs: FxHashMap::default() }
    }

    /// Ladders and a constant that add up to `terms`, or `None` on overflow. Those of the opposite terms mirror them.
    /// `leans` gets the inequalities by which the terms are no less than that.
    pub fn of(
        &mut self,
        terms: &[(i64, Literal)],
        fixed: Fixed,
        cnf: &mut Cnf,
        leans: &mut Vec<Lean>,
    ) -> Option<(Vec<Ladder>, i64)> {
        // The constraint that makes a choice a choice is a count, and must not be taken for granted.
        let is_count = terms.iter().all(|term| term.0 == terms[0].0);
        let choice = |literal: Literal| self.place(literal).filter(|_| !is_count).map(|place| place.0);
        let mut groups: IndexMap<_, Vec<_>, FxBuildHasher> = IndexMap::default();
        terms.iter().for_each(|&term| groups.entry(choice(term.1).ok_or(term.1)).or_default().push(term));
        let (mut bits, mut ladders, mut constant) = (Vec::new(), Vec::new(), 0i64);
        for (group, terms) in groups {
            match (group, &terms[..]) {
                (Ok(choice), [_, _, ..]) => {
                    let ruled_out = self.choices[choice as usize].iter().filter(|&&case| fixed(case) == Some(false));
                    let ruled_out = Vec::from_iter(ruled_out.map(|&case| (0, !case)));
                    let (ladder, least) = self.choice(choice, &terms, fixed, cnf, &ruled_out)?;
                    if let Some(journal) = &mut cnf.journal {
                        let sum = journal.sum(ladder.iter().map(|&(rise, rung)| (-rise, rung)).chain(terms));
                        let holds = journal.at_least(sum, least);
                        journal.lemma([holds], &ruled_out);
                        leans.push((1, holds));
                    }
                    ladders.extend(Some(ladder).filter(|ladder| !ladder.is_empty()));
                    constant = constant.checked_add(least)?;
                }
                _ => bits.extend(terms),
            }
        }
        ladders.extend(self.chains(&bits));
        Some((ladders, constant))
    }

    fn place(&self, literal: Literal) -> Option<(u32, u32)> {
        *self.places.get(literal.variable())?
    }

    fn chains(&self, bits: &[(i64, Literal)]) -> Vec<Ladder> {
        let implied = |literal: Literal| {
            self.implied.get(literal.variable()).map_or([None; 2], |own| own[usize::from(literal.is_positive())])
        };
        // Each chain, and whether it runs backwards, by its last literal.
        let (mut chains, mut ends): (Vec<(Ladder, bool)>, FxHashMap<Literal, usize>) = Default::default();
        for &(weight, literal) in bits {
            let forwards = implied(literal).into_iter().flatten().map(|end| (end, false));
            let mut links = forwards.chain(implied(!literal).into_iter().flatten().map(|end| (!end, true)));
            let fits = |chain: usize, is_backwards| chains[chain].0.len() == 1 || chains[chain].1 == is_backwards;
            let link =
                links.find(|&(end, is_backwards)| ends.get(&end).is_some_and(|&chain| fits(chain, is_backwards)));
            let chain = link.and_then(|(end, _)| ends.remove(&end)).unwrap_or(chains.len());
            chains.resize_with(chains.len().max(chain + 1), Default::default);
            chains[chain].0.push((weight, literal));
            chains[chain].1 = link.is_some_and(|link| link.1);
            ends.insert(literal, chain);
        }
        chains
            .into_iter()
            .map(|(chain, is_backwards)| if is_backwards { chain.into_iter().rev().collect() } else { chain })
            .collect()
    }

    /// The terms that are cases of one choice, as a ladder and the least that they add up to.
    fn choice(
        &mut self,
        choice: u32,
        terms: &[(i64, Literal)],
        fixed: Fixed,
        cnf: &mut Cnf,
        ruled_out: &[Lean],
    ) -> Option<(Ladder, i64)> {
        let (mut cases, mut constant) =
            (Vec::from_iter(self.choices[choice as usize].iter().map(|&case| (0, case))), 0);
        for &(weight, literal) in terms {
            let case = &mut cases[self.place(literal)?.1 as usize];
            case.0 = if case.1 == literal { weight } else { -weight };
            constant -= case.0.min(0);
        }
        cases.retain(|case| fixed(case.1) != Some(false));
        cases.sort_unstable();
        let classes = || cases.chunk_by(|a, b| a.0 == b.0);
        let mut key = Vec::from_iter(classes().map(|class| Vec::from_iter(class.iter().map(|case| case.1))));
        let is_mirrored = key.first() > key.last();
        if is_mirrored {
            key.reverse();
        }
        let mut rungs = self.rungs.entry(key).or_insert_with_key(|classes| rungs(classes, cnf, ruled_out)).clone();
        if is_mirrored {
            rungs = rungs.into_iter().rev().map(|rung| !rung).collect();
        }
        let rises = classes().zip(classes().skip(1)).map(|(lower, higher)| higher[0].0 - lower[0].0);
        Some((rises.zip(rungs).collect(), cases.first()?.0 + constant))
    }
}

/// For each class of cases but the last, a literal that says the one which holds is in a later class.
fn rungs(classes: &[Vec<Literal>], cnf: &mut Cnf, ruled_out: &[Lean]) -> Vec<Literal> {
    let classes = classes.iter().map(Vec::as_slice);
    let rungs = Vec::from_iter(ladder::meanings(classes.clone()).map(|meaning| cnf.variable(|_| meaning)));
    ladder::tie(classes, &rungs, |clause| cnf.add(clause, ruled_out));
    rungs
}
