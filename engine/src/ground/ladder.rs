//! A choice among cases in order, in unary: a *rung* between each two classes of cases holds if the choice is past it.

use gridproof_models::generic::Literal;

use super::formula::Formula;
use super::model::Meaning;

/// What each rung stands for.
pub(crate) fn meanings<'c>(classes: impl Iterator<Item = &'c [Literal]> + Clone) -> impl Iterator<Item = Meaning> {
    let past = move |rung| classes.clone().skip(rung).flatten().copied().map(Formula::Literal).collect();
    (1..).map(past).take_while(|cases: &Vec<_>| !cases.is_empty()).map(|cases| Meaning::Formula(Formula::Any(cases)))
}

/// Hands `add` the clauses that tie the `rungs` to the classes, of whose cases exactly one holds.
pub(crate) fn tie<'c>(
    classes: impl Iterator<Item = &'c [Literal]>,
    rungs: &[Literal],
    mut add: impl FnMut(Vec<Literal>),
) {
    for (place, class) in classes.enumerate() {
        let (below, above) = (place.checked_sub(1).map(|below| rungs[below]), rungs.get(place).map(|&above| !above));
        let bounds = Vec::from_iter(below.into_iter().chain(above));
        class.iter().for_each(|&case| bounds.iter().for_each(|&bound| add(vec![!case, bound])));
        add(bounds.iter().map(|&bound| !bound).chain(class.iter().copied()).collect());
        if bounds.len() == 2 {
            add(bounds);
        }
    }
}
