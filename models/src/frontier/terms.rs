//! Terms over numbered variables, simplified as they are built. Terms that come out the same are one.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use crate::expr::arithmetic::{Binary, Unary};

/// A term, by its place among the [`Terms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Term(u32);

impl Term {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    /// It has no value, or one that may not fit; or it is too deep to work on.
    pub const UNDEFINED: Self = Self(2);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Int(i64),
    Undefined,
    Variable(u32),
    Unary(Unary, Term),
    /// A sum is a list that nests to the right: its constant, and then its parts in the order of their first variables.
    Binary(Binary, Term, Term),
    If(Term, Term, Term),
}

/// What a term's form shows.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// The first variable in it; `u32::MAX` if there is none.
    pub first: u32,
    pub last: u32,
    pub least: i64,
    pub most: i64,
    /// Whether it has a value, whatever the variables are.
    pub is_sure: bool,
    /// How deep it is to the first variable, where a sum counts as one level.
    depth: u16,
}

impl Facts {
    fn is_truth(self) -> bool {
        self.is_sure && self.least >= 0 && self.most <= 1
    }
}

/// Finding a residue recurses this deep.
const DEEPEST: u16 = 500;

pub(super) type Parts = SmallVec<[Term; 8]>;

pub(super) struct Terms {
    all: IndexMap<Form, Facts, FxBuildHasher>,
    /// How often one has been built.
    pub effort: usize,
}

impl Terms {
    pub fn new() -> Self {
        let mut terms = Self { all: IndexMap::default(), effort: 0 };
        [Form::Int(0), Form::Int(1), Form::Undefined].into_iter().zip([0, 1, 0]).for_each(|(form, value)| {
            let is_sure = form != Form::Undefined;
            terms.all.insert(form, Facts { first: u32::MAX, last: 0, least: value, most: value, is_sure, depth: 0 });
        });
        terms
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn form(&self, term: Term) -> Form {
        *self.all.get_index(term.0 as usize).expect("a term is one of these").0
    }

    pub fn facts(&self, term: Term) -> Facts {
        self.all[term.0 as usize]
    }

    pub fn constant(&self, term: Term) -> Option<i64> {
        if let Form::Int(value) = self.form(term) { Some(value) } else { None }
    }

    fn store(&mut self, form: Form, facts: Facts) -> Term {
        self.effort += 1;
        let entry = self.all.entry(form);
        let term = Term(entry.index() as u32);
        entry.or_insert(facts);
        term
    }

    /// The term of a `form` with these `operands`, whose values lie in `range`.
    fn made(&mut self, form: Form, operands: &[Term], range: (i128, i128), is_sure: bool) -> Term {
        let (Ok(least), Ok(most)) = (range.0.try_into(), range.1.try_into()) else { return Term::UNDEFINED };
        let mut facts = Facts { first: u32::MAX, last: 0, least, most, is_sure, depth: 0 };
        for (place, own) in operands.iter().map(|&operand| self.facts(operand)).enumerate() {
            let depth = own.depth + u16::from(place == 0 || !matches!(form, Form::Binary(Binary::Add, ..)));
            if own.first <= facts.first {
                facts.depth = if own.first < facts.first { depth } else { depth.max(facts.depth) };
            }
            (facts.first, facts.last) = (facts.first.min(own.first), facts.last.max(own.last));
            facts.is_sure &= own.is_sure;
        }
        match () {
            () if facts.is_sure && least == most => self.int(least),
            () if facts.depth > DEEPEST => Term::UNDEFINED,
            () => self.store(form, facts),
        }
    }

    pub fn int(&mut self, value: i64) -> Term {
        match value {
            0 | 1 => Term(value as u32),
            _ => self.store(Form::Int(value), Facts { least: value, most: value, ..self.facts(Term::ZERO) }),
        }
    }

    /// A variable that is from 0 to `most`.
    pub fn variable(&mut self, number: u32, most: i64) -> Term {
        self.store(
            Form::Variable(number),
            Facts { first: number, last: number, least: 0, most, is_sure: true, depth: 0 },
        )
    }

    fn range(&self, term: Term) -> (i128, i128) {
        (self.facts(term).least.into(), self.facts(term).most.into())
    }

    pub fn unary(&mut self, op: Unary, a: Term) -> Term {
        let (least, most) = self.range(a);
        let range = match (op, self.form(a)) {
            (_, Form::Undefined) => return a,
            (_, Form::Int(a)) => return op.apply(a).map_or(Term::UNDEFINED, |value| self.int(value)),
            (Unary::Not, Form::Unary(Unary::Not, inner)) if self.facts(inner).is_truth() => return inner,
            (Unary::Not, _) => (0, (least..=most).contains(&0).into()),
            (Unary::Abs | Unary::Sqrt, _) => (0, most.max(-least)),
        };
        self.made(Form::Unary(op, a), &[a], range, op != Unary::Sqrt || least >= 0)
    }

    /// `a` if `test` is not 0, and else `b`.
    pub fn choose(&mut self, test: Term, a: Term, b: Term) -> Term {
        let (facts, ranges) = (self.facts(test), [self.range(a), self.range(b)]);
        match (self.form(test), a, b) {
            (Form::Undefined, ..) => test,
            (Form::Int(0), ..) => b,
            (Form::Int(_), ..) => a,
            _ if a == b && facts.is_sure => a,
            (_, Term::ONE, Term::ZERO) if facts.is_truth() => test,
            (_, Term::ZERO, Term::ONE) => self.unary(Unary::Not, test),
            _ => {
                let range = (ranges[0].0.min(ranges[1].0), ranges[0].1.max(ranges[1].1));
                self.made(Form::If(test, a, b), &[test, a, b], range, true)
            }
        }
    }

    pub fn binary(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let is_truth = self.facts(a).is_truth();
        match (op, self.form(a), self.form(b)) {
            (_, Form::Undefined, _) | (_, _, Form::Undefined) => Term::UNDEFINED,
            (_, Form::Int(a), Form::Int(b)) => op.apply(a, b).map_or(Term::UNDEFINED, |value| self.int(value)),
            (Binary::Add, ..) => self.sum([a, b]),
            (Binary::Subtract, ..) => {
                let taken = self.scaled(-1, b);
                self.sum([a, taken])
            }
            (Binary::Multiply | Binary::Min | Binary::Max, _, Form::Int(_)) => self.binary(op, b, a),
            (Binary::Multiply, Form::Int(factor), _) => self.scaled(factor, b),
            (Binary::Min | Binary::Max, Form::Int(_), Form::Binary(inner, head, rest))
                if inner == op && self.constant(head).is_some() =>
            {
                let head = self.binary(op, a, head);
                self.binary(op, head, rest)
            }
            (Binary::Remainder, Form::Binary(Binary::Add, head, rest), Form::Int(modulus @ 1..))
                if let Some(head) = self.constant(head).filter(|head| !(0..modulus).contains(head)) =>
            {
                let head = self.int(head.rem_euclid(modulus));
                let reduced = self.sum([head, rest]);
                self.binary(op, reduced, b)
            }
            (_, _, Form::Int(b)) if op.compares() && is_truth => {
                let [no, yes] = [0, 1].map(|a| Term(op.apply(a, b).unwrap_or(0) as u32));
                self.choose(a, yes, no)
            }
            (_, _, Form::Int(_)) => self.plain(op, a, b),
            // Only the difference of the two sides is worth remembering.
            _ if op.compares() => {
                let difference = self.binary(Binary::Subtract, a, b);
                self.binary(op, difference, Term::ZERO)
            }
            _ => self.plain(op, a, b),
        }
    }

    /// `a op b` as it stands, unless their ranges settle it.
    fn plain(&mut self, op: Binary, a: Term, b: Term) -> Term {
        let ((a0, a1), (b0, b1)) = (self.range(a), self.range(b));
        let (size, has_zero) = (a1.max(-a0), (b0..=b1).contains(&0));
        let hull =
            |values: &[i128]| values.iter().fold((i128::MAX, i128::MIN), |hull, &it| (hull.0.min(it), hull.1.max(it)));
        let (range, is_sure) = match op {
            Binary::Add => ((a0 + b0, a1 + b1), true),
            Binary::Subtract => ((a0 - b1, a1 - b0), true),
            Binary::Multiply => (hull(&[a0 * b0, a0 * b1, a1 * b0, a1 * b1]), true),
            Binary::Divide => ((-size, size), !has_zero),
            Binary::Remainder => ((b0.min(0), b1.max(0)), !has_zero),
            Binary::Power => {
                let size = size.max(1).saturating_pow(b1.clamp(0, 128) as u32);
                ((-size, size), b0 >= 0)
            }
            Binary::Min => ((a0.min(b0), a1.min(b1)), true),
            Binary::Max => ((a0.max(b0), a1.max(b1)), true),
            Binary::Equal | Binary::Unequal | Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast => {
                let signs = (a0 - b1).signum() as i64..=(a1 - b0).signum() as i64;
                let outcomes = signs.map(|sign| op.apply(sign, 0).unwrap_or(0).into());
                (hull(&SmallVec::<[_; 3]>::from_iter(outcomes)), true)
            }
        };
        self.made(Form::Binary(op, a, b), &[a, b], range, is_sure)
    }

    pub fn scaled(&mut self, factor: i64, term: Term) -> Term {
        let by = self.int(factor);
        let scale = |this: &mut Self, part| match this.form(part) {
            _ if factor == 1 => part,
            Form::Int(_) | Form::Undefined => this.binary(Binary::Multiply, by, part),
            _ => this.plain(Binary::Multiply, by, part),
        };
        let parts: Parts = self.parts(term).into_iter().map(|part| scale(self, part)).collect();
        self.sum(parts)
    }

    /// The first part of a sum, and the rest.
    pub fn split(&self, sum: Term) -> (Term, Term) {
        if let Form::Binary(Binary::Add, head, rest) = self.form(sum) { (head, rest) } else { (sum, Term::ZERO) }
    }

    /// What a term is the sum of.
    pub fn parts(&self, mut sum: Term) -> Parts {
        let mut parts = Parts::new();
        while sum != Term::ZERO {
            let head;
            (head, sum) = self.split(sum);
            parts.push(head);
        }
        parts
    }

    pub fn sum(&mut self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.sum_onto(terms.into_iter().collect(), Term::ZERO)
    }

    /// The sum of `terms` and of `rest`, which has no constant. What comes after them all in `rest` is not touched.
    fn sum_onto(&mut self, terms: Parts, mut rest: Term) -> Term {
        let (mut parts, mut constant) = (Parts::new(), 0i128);
        for part in terms.into_iter().flat_map(|term| self.parts(term)) {
            match self.form(part) {
                Form::Undefined => return part,
                Form::Int(value) => constant += i128::from(value),
                _ => parts.push(part),
            }
        }
        let rank = |part: &Term| (self.facts(*part).first, *part);
        let latest = parts.iter().map(rank).max();
        while rest != Term::ZERO && Some(rank(&self.split(rest).0)) < latest {
            parts.push(self.split(rest).0);
            rest = self.split(rest).1;
        }
        parts.sort_unstable_by_key(rank);
        let Ok(constant) = constant.try_into() else { return Term::UNDEFINED };
        let heads = parts.into_iter().rev().chain([self.int(constant)]);
        heads.fold(rest, |rest, head| match (head, rest) {
            (_, Term::UNDEFINED) | (Term::ZERO, _) => rest,
            (_, Term::ZERO) => head,
            _ => self.plain(Binary::Add, head, rest),
        })
    }

    /// Adds the forms in `term` to `outline`, outermost first and with no operands. Returns whether there was `room`.
    pub fn outline(&self, term: Term, room: usize, outline: &mut Vec<Form>) -> bool {
        const BLANK: Term = Term::ZERO;
        let (form, operands) = match self.form(term) {
            Form::Unary(op, a) => (Form::Unary(op, BLANK), [Some(a), None, None]),
            Form::Binary(op, a, b) => (Form::Binary(op, BLANK, BLANK), [Some(a), Some(b), None]),
            Form::If(test, a, b) => (Form::If(BLANK, BLANK, BLANK), [test, a, b].map(Some)),
            leaf @ (Form::Int(_) | Form::Undefined | Form::Variable(_)) => (leaf, [None; 3]),
        };
        outline.push(form);
        outline.len() <= room && operands.into_iter().flatten().all(|operand| self.outline(operand, room, outline))
    }

    /// Truths that all hold just where `truth` does, if its form shows any.
    pub fn conjuncts(&mut self, truth: Term) -> Option<Parts> {
        match self.form(truth) {
            _ if !self.facts(truth).is_sure => None,
            Form::If(a, b, Term::ZERO) => Some(Parts::from_slice(&[a, b])),
            // A sum is at its least only if each part is.
            Form::Binary(Binary::Equal | Binary::AtMost, sum, limit)
                if self.constant(limit) == Some(self.facts(sum).least) && self.split(sum).1 != Term::ZERO =>
            {
                let is_least = |this: &mut Self, part| {
                    let least = this.int(this.facts(part).least);
                    this.binary(Binary::Equal, part, least)
                };
                Some(self.parts(sum).into_iter().map(|part| is_least(self, part)).collect())
            }
            _ => None,
        }
    }

    /// What a term is the sum of, with choices and products of sums multiplied out.
    pub fn summands(&mut self, term: Term) -> Vec<Term> {
        let mut summands = Vec::new();
        for part in self.parts(term) {
            let is_sum = |term| self.split(term).1 != Term::ZERO;
            match self.form(part) {
                _ if !self.facts(part).is_sure => summands.push(part),
                Form::If(test, a, b) => {
                    summands.extend(self.summands(a).into_iter().map(|a| self.choose(test, a, Term::ZERO)));
                    summands.extend(self.summands(b).into_iter().map(|b| self.choose(test, Term::ZERO, b)));
                }
                Form::Binary(Binary::Multiply, a, b) if is_sum(a) != is_sum(b) || self.constant(a).is_some() => {
                    let (factor, sum) = if is_sum(a) { (b, a) } else { (a, b) };
                    summands
                        .extend(self.summands(sum).into_iter().map(|own| self.binary(Binary::Multiply, factor, own)));
                }
                _ => summands.push(part),
            }
        }
        summands
    }

    /// What is left of `term` once `variable` has a `value`. It has no earlier variable.
    pub fn residue(&mut self, term: Term, variable: u32, value: Term) -> Term {
        let residue = |this: &mut Self, term| this.residue(term, variable, value);
        match self.form(term) {
            _ if self.facts(term).first != variable => term,
            Form::Int(_) | Form::Undefined | Form::Variable(_) => value,
            Form::Unary(op, a) => {
                let a = residue(self, a);
                self.unary(op, a)
            }
            Form::Binary(Binary::Add, ..) => {
                let (mut changed, mut rest) = (Parts::new(), term);
                while self.facts(rest).first == variable {
                    let head;
                    (head, rest) = self.split(rest);
                    changed.push(residue(self, head));
                }
                self.sum_onto(changed, rest)
            }
            Form::Binary(op, a, b) => {
                let (a, b) = (residue(self, a), residue(self, b));
                self.binary(op, a, b)
            }
            Form::If(test, a, b) => {
                let test = residue(self, test);
                if let Some(holds) = self.constant(test) {
                    return residue(self, if holds != 0 { a } else { b });
                }
                let (a, b) = (residue(self, a), residue(self, b));
                self.choose(test, a, b)
            }
        }
    }
}
