//! The built-ins that go by a cell's four sides, and the letters that puzzlers write for those.

use super::definition::Arguments;
use crate::expr::arithmetic::{Binary, Function};
use crate::expr::{Aggregate, Expr, Leaf, Op, Set, SetOp, Shape};
use crate::grid::Offset;
use crate::id::LayerId;
use crate::text;

pub(super) const COMPASS: [(char, Offset); 4] =
    [('n', Offset::UP), ('s', Offset::DOWN), ('e', Offset::RIGHT), ('w', Offset::LEFT)];

fn lines(side: Offset) -> Expr {
    Expr::leaf(Leaf::Link(LayerId::LINKS, side), Default::default())
}

/// `link(S)`, as a sum over the sides that lead into the set.
pub(super) fn link(x: &mut Arguments) -> Op {
    let set = x.cells();
    let into = |side| match set.stencil() {
        Some(stencil) => stencil.contains(side).then(|| lines(side)),
        None => {
            let beyond = Set::new(Shape::Both(SetOp::Intersection, Set::offsets([side]), set.clone()));
            let members = Expr::new(Op::Over(Aggregate::Sum, beyond, Expr::int(1)), Default::default());
            Some(members.binary(Binary::Greater, Expr::int(0)).choose(lines(side), Expr::int(0)))
        }
    };
    let sum = Offset::SIDES.into_iter().filter_map(into).reduce(|sum, more| sum.binary(Binary::Add, more));
    sum.map_or(Op::Int(0), |sum| *sum.op)
}

/// The text `so_far`, and then the letter of each of the `sides` that has a line.
pub(super) fn ways(sides: &[(char, Offset)], so_far: &str) -> Expr {
    let [(letter, side), rest @ ..] = sides else {
        return Expr::int(text::pack(if so_far.is_empty() { "-" } else { so_far }).expect("four letters are short"));
    };
    let has_line = lines(*side).binary(Binary::Greater, Expr::int(0));
    has_line.choose(ways(rest, &format!("{so_far}{letter}")), ways(rest, so_far))
}

/// `toward(word)`
pub(super) fn toward(x: &mut Arguments) -> Shape {
    fn sum(word: i64, part: fn(Offset) -> i32) -> i64 {
        let word = text::unpack(word);
        COMPASS.iter().map(|&(letter, side)| word.matches(letter).count() as i64 * i64::from(part(side))).sum()
    }
    let word = x.number();
    let read = |name, apply| Expr::new(Op::Call(Function { name, apply }, vec![word.clone()]), word.span);
    let rows = read("rows toward", |x| Ok(sum(x[0], |side| side.rows)));
    let cols = read("columns toward", |x| Ok(sum(x[0], |side| side.cols)));
    Shape::Both(SetOp::Difference, Set::new(Shape::Step(rows, cols)), Set::offsets([Offset::HERE]))
}

/// `sides(word)`
pub(super) fn sides(x: &mut Arguments) -> Shape {
    let word = x.number();
    let apply = |x: &[i64]| Ok(text::unpack(x[0]).contains(char::from(x[1] as u8)).into());
    let named = |(letter, side): (char, Offset)| {
        let is_named = Op::Call(Function { name: "has a letter", apply }, vec![word.clone(), Expr::int(letter as i64)]);
        Set::new(Shape::If(Expr::new(is_named, word.span), Set::offsets([side]), Set::offsets([])))
    };
    let [north, south, east, west] = COMPASS.map(named);
    let both = |a, b| Shape::Both(SetOp::Union, a, b);
    both(Set::new(both(north, south)), Set::new(both(east, west)))
}
