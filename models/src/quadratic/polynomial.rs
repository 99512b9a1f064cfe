//! Polynomials of degree at most 2, in variables that are 0 or 1. Of those of one site, at most one is 1.

use smallvec::{SmallVec, smallvec};

use crate::obstacle::Obstacle;

/// Stands in a monomial for a variable that it lacks. As the state of a site, it says that none of its variables is 1.
pub(super) const NONE: u32 = u32::MAX;
pub(super) const NOT_PAIRS: Obstacle = Obstacle::Form("a rule is neither a weighted sum nor about pairs of cells");

/// Two variables in order, and a factor.
pub(super) type Monomial = ([u32; 2], i64);

/// The states of a site: each of some of its variables, and last [`NONE`].
pub(super) type States = SmallVec<[u32; 4]>;

/// A sum of monomials, of which several may have the same variables.
#[derive(Clone, Debug, Default)]
pub(super) struct Polynomial(pub SmallVec<[Monomial; 10]>);

/// Sorts monomials, joins those with the same variables, and moves those that are left to the front. Returns how many.
pub(super) fn collect(monomials: &mut [Monomial]) -> Result<usize, Obstacle> {
    monomials.sort_by_key(|&([first, second], _)| u64::from(first) << 32 | u64::from(second));
    let mut kept = 0;
    for index in 0..monomials.len() {
        let (variables, factor) = monomials[index];
        match monomials.get_mut(index + 1).filter(|next| next.0 == variables) {
            Some(next) => next.1 = next.1.checked_add(factor).ok_or(Obstacle::TOO_GREAT)?,
            None if factor != 0 => (monomials[kept], kept) = ((variables, factor), kept + 1),
            None => {}
        }
    }
    Ok(kept)
}

impl Polynomial {
    #[inline]
    pub fn constant(value: i64) -> Self {
        Self(if value == 0 { smallvec![] } else { smallvec![([NONE; 2], value)] })
    }

    /// The sum of some variables, each with its factor.
    #[inline]
    pub fn linear(terms: impl IntoIterator<Item = (u32, i64)>) -> Self {
        Self(terms.into_iter().map(|(variable, factor)| ([variable, NONE], factor)).collect())
    }

    /// The value, if it plainly is a constant.
    #[inline]
    pub fn value(&self) -> Option<i64> {
        self.0.iter().try_fold(0i64, |sum, &([first, _], factor)| sum.checked_add(factor).filter(|_| first == NONE))
    }

    pub fn tidied(mut self) -> Result<Self, Obstacle> {
        collect(&mut self.0).map(|kept| self.0.truncate(kept)).map(|()| self)
    }

    /// Adds `other`.
    #[inline]
    pub fn absorb(&mut self, other: Self) {
        if self.0.is_empty() { *self = other } else { self.0.extend_from_slice(&other.0) }
    }

    /// Whether no monomial has two variables.
    pub fn is_linear(&self) -> bool {
        self.0.iter().all(|monomial| monomial.0[1] == NONE)
    }

    /// `self + factor * other`
    #[inline]
    pub fn plus(mut self, factor: i64, other: &Self) -> Result<Self, Obstacle> {
        for &(variables, own) in &other.0 {
            self.0.push((variables, own.checked_mul(factor).ok_or(Obstacle::TOO_GREAT)?));
        }
        Ok(self)
    }

    /// `1 - self`
    pub fn negated(&self) -> Result<Self, Obstacle> {
        Self::constant(1).plus(-1, self)
    }

    /// The product, where each site has room for `stride` variables.
    pub fn times(&self, other: &Self, stride: u32) -> Result<Self, Obstacle> {
        let mut product = Self::default();
        for (&([a, b], factor), &([c, d], by)) in
            self.0.iter().flat_map(|own| other.0.iter().map(move |other| (own, other)))
        {
            let mut all = [a, b, c, d];
            all.sort_unstable();
            let second = all.into_iter().find(|&variable| variable != all[0]).unwrap_or(NONE);
            if stride > 1 && all.array_windows().any(|&[a, b]| a != b && b != NONE && a / stride == b / stride) {
                continue;
            } else if all.iter().any(|&variable| variable > second && variable != NONE) {
                return Err(NOT_PAIRS);
            }
            product.0.push(([all[0], second], factor.checked_mul(by).ok_or(Obstacle::TOO_GREAT)?));
        }
        Ok(product)
    }

    /// The value where just these two variables are 1.
    pub fn at(&self, state: [u32; 2]) -> Result<i64, Obstacle> {
        let counts =
            self.0.iter().filter(|own| own.0.iter().all(|variable| *variable == NONE || state.contains(variable)));
        counts.map(|own| i128::from(own.1)).sum::<i128>().try_into().map_err(|_| Obstacle::TOO_GREAT)
    }

    /// Any function of polynomials, from its value in each state of their two [`sites`].
    pub fn of_function(
        operands: &[&Self],
        [first, second]: &[States; 2],
        apply: impl Fn(&[i64]) -> Option<i64>,
    ) -> Result<Self, Obstacle> {
        let at = |state| -> Result<i128, Obstacle> {
            let values = operands.iter().map(|operand| operand.at(state)).collect::<Result<SmallVec<[_; 4]>, _>>()?;
            apply(&values).map(i128::from).ok_or(Obstacle::NO_VALUE)
        };
        let (mut whole, bare) = (Self::default(), at([NONE; 2])?);
        for [a, b] in first.iter().flat_map(|&a| second.iter().map(move |&b| [a, b])) {
            let factor = match [a, b] {
                [NONE, NONE] => bare,
                [NONE, _] | [_, NONE] => at([a, b])? - bare,
                _ => at([a, b])? - at([a, NONE])? - at([NONE, b])? + bare,
            };
            let factor = i64::try_from(factor).map_err(|_| Obstacle::TOO_GREAT)?;
            whole.0.extend((factor != 0).then_some(([a.min(b), a.max(b)], factor)));
        }
        Ok(whole)
    }
}

/// The states of each of the two sites that `polynomials` are about, with just their variables.
pub(super) fn sites(polynomials: &[&Polynomial], stride: u32) -> Result<[States; 2], Obstacle> {
    let mut sites = [States::new(), States::new()];
    for variable in polynomials.iter().flat_map(|own| &own.0).flat_map(|own| own.0).filter(|&own| own != NONE) {
        let site = sites.iter_mut().find(|site| site.first().is_none_or(|first| first / stride == variable / stride));
        let site = site.ok_or(NOT_PAIRS)?;
        site.push(variable);
    }
    for site in &mut sites {
        site.push(NONE);
        site.sort_unstable();
        site.dedup();
    }
    Ok(sites)
}
