//! Truths about a placement, as gates that are simplified as they are built. Gates that come out the same are one.
//!
//! Each constructor returns a gate that is equal to what was asked for at every placement within the sites' domains.

use std::ops::Not;
use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::terms::{FALSE, Flood, Reader, TRUE, Term};
use crate::clock::Clock;
use crate::referee::ruling::{Objection, Ruling};

pub(super) type Parts = SmallVec<[Term; 6]>;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A site, and its number.
    Mark(usize, i64),
    All(Parts),
    /// A sum by its place, and a bound.
    AtLeast(usize, i128),
    /// The one form that is no truth, and stands only in sums: the weight that a cell reaches in a flood.
    Total(usize, u32),
    Reaches(usize, u32, u32),
    Connected(usize),
    /// A reader, the cells that it has read, and its state.
    State(usize, u32, u32),
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    /// Some bits for each site and each flood or line that the gate reads. One that it lacks is surely not read.
    pub reads: u64,
    pub depth: u16,
    /// Whether it reads a flood or a line.
    pub is_opaque: bool,
}

/// A constant and weighted terms. No number in it has more than 70 bits, so no sum of them overflows.
#[derive(Clone, Default)]
pub(super) struct Linear {
    pub terms: Vec<(i128, Term)>,
    pub constant: i128,
}

impl Linear {
    pub fn of(terms: impl IntoIterator<Item = (i64, Term)>, constant: i64) -> Self {
        Self {
            terms: terms.into_iter().map(|(weight, term)| (weight.into(), term)).collect(),
            constant: constant.into(),
        }
    }

    /// `self + factor * other`
    pub fn plus(mut self, factor: i64, other: &Self) -> Ruling<Self> {
        let scaled = |number: i128, more: i128| {
            let sum = number.checked_mul(factor.into()).and_then(|product| product.checked_add(more));
            sum.filter(|sum| sum.unsigned_abs() < 1 << 70 && other.terms.len() < 1 << 24).ok_or(TOO_GREAT)
        };
        self.constant = scaled(other.constant, self.constant)?;
        for &(weight, term) in &other.terms {
            self.terms.push((scaled(weight, 0)?, term));
        }
        Ok(self)
    }
}

pub(super) const TOO_GREAT: Objection = Objection::Doubt("its numbers are too great");
pub(super) const TOO_LONG: Objection = Objection::Doubt("it takes too many cases");
/// The most gates that are kept, and how deep one may be: cases recurse that far.
const MOST_GATES: usize = 12_000_000;
const DEEPEST: u16 = 1000;

pub(super) struct Circuit<'a> {
    pub clock: &'a Clock,
    /// The numbers that each site may have, in order.
    pub domains: Vec<SmallVec<[i64; 2]>>,
    pub gates: IndexMap<Form, Facts, FxBuildHasher>,
    /// Each in order, of plain terms, with no common factor and a positive first weight.
    pub sums: IndexSet<Rc<[(i128, Term)]>, FxBuildHasher>,
    pub floods: Vec<Rc<Flood>>,
    pub readers: IndexSet<Reader, FxBuildHasher>,
    /// What is assumed: for each gate the round in which it was last reduced, and to what.
    pub reduced: Vec<(usize, Term)>,
    pub round: usize,
    /// The `reads` of what is assumed; the sites whose numbers are; and the sums whose bounds are.
    pub touched: u64,
    pub chosen: FxHashMap<usize, i64>,
    pub bounds: FxHashMap<usize, (i128, i128)>,
    /// The work since the clock was last told, and how much more there may be.
    pub work: usize,
    pub allowance: usize,
}

impl<'a> Circuit<'a> {
    pub fn new(clock: &'a Clock, domains: Vec<SmallVec<[i64; 2]>>, allowance: usize) -> Self {
        let (sums, floods, readers, chosen, bounds) = Default::default();
        let gates = [(Form::All(Parts::new()), Facts { reads: 0, depth: 0, is_opaque: false })].into_iter().collect();
        let (reduced, round, touched, work) = (vec![(0, TRUE)], 0, 0, 0);
        Self { clock, domains, gates, sums, floods, readers, reduced, round, touched, chosen, bounds, work, allowance }
    }

    /// Refuses to go on once there has been too much work.
    pub fn tire(&mut self) -> Ruling {
        self.clock.tick(self.work)?;
        self.allowance = self.allowance.saturating_sub(std::mem::take(&mut self.work));
        if self.allowance > 0 && self.gates.len() < MOST_GATES { Ok(()) } else { Err(TOO_LONG) }
    }

    pub fn form(&self, term: Term) -> &Form {
        self.gates.get_index(term.gate()).expect("a term is one of these gates").0
    }

    pub fn facts(&self, term: Term) -> Facts {
        self.gates[term.gate()]
    }

    pub fn shallow(&self, term: Term) -> Ruling<Term> {
        if self.facts(term).depth <= DEEPEST { Ok(term) } else { Err(Objection::Doubt("a rule is too deep")) }
    }

    /// The gates that one is made of. A flood or a line has none: only their own checks look inside.
    pub fn operands(&self, form: &Form) -> impl Iterator<Item = Term> {
        let parts = if let Form::All(parts) = form { &parts[..] } else { &[] };
        let terms = if let Form::AtLeast(sum, _) = form { &self.sums[*sum][..] } else { &[] };
        parts.iter().copied().chain(terms.iter().map(|term| term.1))
    }

    pub fn find(&self, form: &Form) -> Option<Term> {
        self.gates.get_index_of(form).map(|gate| Term(2 * gate as u32))
    }

    pub fn store(&mut self, form: Form) -> Term {
        self.work += 8;
        if let Some(known) = self.find(&form) {
            return known;
        }
        let mut facts = match form {
            Form::Mark(site, _) => Facts { reads: 1 << (site % 63), depth: 0, is_opaque: false },
            Form::All(_) | Form::AtLeast(..) => Facts { reads: 0, depth: 0, is_opaque: false },
            _ => Facts { reads: 1 << 63, depth: 0, is_opaque: true },
        };
        for own in self.operands(&form).map(|operand| self.facts(operand)) {
            facts.reads |= own.reads;
            facts.depth = facts.depth.max(own.depth.saturating_add(1));
            facts.is_opaque |= own.is_opaque;
        }
        self.reduced.push((0, TRUE));
        Term(2 * self.gates.insert_full(form, facts).0 as u32)
    }

    pub fn mark(&mut self, site: usize, number: i64) -> Term {
        match self.domains[site][..] {
            [only] => TRUE.is(only == number),
            [low, high] if number == low => !self.store(Form::Mark(site, high)),
            ref domain if domain.binary_search(&number).is_ok() => self.store(Form::Mark(site, number)),
            _ => FALSE,
        }
    }

    /// What all of `terms` come to, in order and with no conjunction among them; `None` if they plainly cannot hold.
    pub fn conjuncts(&mut self, terms: impl IntoIterator<Item = Term>) -> Option<Parts> {
        let mut parts = Parts::new();
        for term in terms {
            match self.form(term) {
                _ if term == FALSE => return None,
                Form::All(inner) if term.is_plain() => parts.extend_from_slice(inner),
                _ => parts.push(term),
            }
        }
        self.work += parts.len();
        parts.sort_unstable();
        parts.dedup();
        parts.array_windows().all(|&[a, b]| a != !b).then_some(parts)
    }

    pub fn all(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        match self.conjuncts(terms) {
            None => FALSE,
            Some(parts) if parts.len() <= 1 => parts.first().copied().unwrap_or(TRUE),
            Some(parts) => self.store(Form::All(parts)),
        }
    }

    pub fn any(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        !self.all(terms.into_iter().map(Not::not))
    }

    pub fn choose(&mut self, test: Term, then: Term, otherwise: Term) -> Term {
        match (then, otherwise) {
            (TRUE, _) => self.any([test, otherwise]),
            (_, TRUE) => self.any([!test, then]),
            _ => {
                let ways = [self.all([test, then]), self.all([!test, otherwise])];
                self.any(ways)
            }
        }
    }

    /// The least and the most that a sum can be.
    pub fn range(&self, terms: &[(i128, Term)], constant: i128) -> (i128, i128) {
        terms.iter().fold((constant, constant), |(least, most), &(weight, term)| {
            let (low, high) = match (self.facts(term).is_opaque, self.form(term)) {
                (true, &Form::Total(flood, cell)) => self.floods[flood].range(cell),
                _ => (0, 1),
            };
            (least + (weight * low).min(weight * high), most + (weight * low).max(weight * high))
        })
    }

    /// The truth that a sum is not negative.
    pub fn at_least(&mut self, Linear { mut terms, constant }: Linear, bound: i128) -> Term {
        self.work += 2 * terms.len();
        let mut bound = bound - constant;
        for (weight, term) in terms.iter_mut().filter(|(_, term)| !term.is_plain()) {
            (bound, *weight, *term) = (bound - *weight, -*weight, !*term);
        }
        terms.sort_unstable_by_key(|term| term.1);
        terms.dedup_by(|later, kept| later.1 == kept.1 && (kept.0 += later.0, true).1);
        bound -= terms.first().filter(|first| first.1 == TRUE).map_or(0, |first| first.0);
        terms.retain(|&(weight, term)| weight != 0 && term != TRUE);

        let (least, most) = self.range(&terms, 0);
        if bound <= least || bound > most {
            return TRUE.is(bound <= least);
        }
        let lightest = terms.iter().map(|term| term.0.abs()).min().unwrap_or(0);
        let raising = terms.iter().map(|&(weight, term)| term.is(weight > 0));
        if (most - bound < lightest || bound - least <= lightest) && !terms.iter().any(|term| self.is_total(term.1)) {
            return if most - bound < lightest { self.all(raising) } else { self.any(raising) };
        }
        // Dividing rounds the bound up; and to be at least it is for the opposite sum not to be past its opposite.
        let gcd = |mut a: i128, mut b: i128| {
            while a != 0 && b != 1 {
                (a, b) = (b % a, a);
            }
            b
        };
        let (factor, sign) =
            (terms.iter().fold(lightest, |factor, term| gcd(term.0.abs(), factor)), terms[0].0.signum());
        if factor * sign != 1 {
            terms.iter_mut().for_each(|term| term.0 /= factor * sign);
        }
        let bound = -(-bound).div_euclid(factor);
        let sum = self.sums.get_index_of(&terms[..]).unwrap_or_else(|| self.sums.insert_full(terms.into()).0);
        self.store(Form::AtLeast(sum, if sign > 0 { bound } else { 1 - bound })).is(sign > 0)
    }

    pub fn is_total(&self, term: Term) -> bool {
        matches!(self.form(term), Form::Total(..))
    }
}
