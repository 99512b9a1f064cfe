//! The table of built-ins: how each is written, its sort, what it needs at hand, its meaning, and its line in the
//! manual. `legend.md` says what the name of each argument stands for.

use super::compass::{COMPASS, link, sides, toward, ways};
use super::definition::Meaning::{Best, Choice, Count, Defined, Offsets, Printed};
use super::definition::Needs::{
    Answer, Cell, Links, Move, Nothing, Placement, Regions, Route, Routes, Solution, Stop, Visit,
};
use super::definition::Sort::{Cells, Entries, Number, Solutions, Text, Truth};
use super::definition::{Arguments, Builtin, Meaning, Meeting, Moment, Needs, Sort};
use crate::entry::Field;
use crate::expr::arithmetic::{self, Binary, Sense, Unary};
use crate::expr::{Aggregate, Cause, Expr, Leaf, Op, Set, Shape};
use crate::grid::Offset;
use crate::id::{LayerId, VarId};
use crate::layer::Layer;
use crate::rules::query::{Pool, Stage};
use crate::stencil::Figure;

pub(super) const SECTIONS: &[(&str, &[Builtin])] = &[
    ("Solutions", SOLUTIONS),
    ("Over entries", OVER_ENTRIES),
    ("Over cells", OVER_CELLS),
    ("Over any set", OVER_ANY),
    ("Numbers", NUMBERS),
    ("The cell at hand", CELL),
    ("Shapes", SHAPES),
    ("A route", ROUTE),
    ("A placement", PLACEMENT),
    ("Links and regions", LINKS),
    ("Printing", PRINTING),
];

const fn row(usage: &'static str, gives: Sort, needs: Needs, meaning: Meaning, doc: &'static str) -> Builtin {
    Builtin { usage, gives: Some(gives), needs, meaning, doc }
}

#[rustfmt::skip]
const SOLUTIONS: &[Builtin] = &[
    row("solutions", Solutions, Answer, Meaning::Solutions(|_| (Pool::Solutions, Vec::new())), "all solutions"),
    row("starting", Solutions, Routes, Meaning::Routes(Meeting::Starts),
        "the routes that start at the cell at hand"),
    row("ending", Solutions, Routes, Meaning::Routes(Meeting::Ends),
        "the routes that end at the cell at hand"),
    row("passing", Solutions, Routes, Meaning::Routes(Meeting::Passes),
        "the routes that land on the cell at hand, first and last included"),
    row("where(R, p)", Solutions, Answer, Meaning::Solutions(|x| x.narrowed(Stage::Filter)), "those where `p` holds"),
    row("argmin(R, e)", Solutions, Answer, Meaning::Solutions(least), "those where `e` is least, all ties kept"),
    row("argmax(R, e)", Solutions, Answer, Meaning::Solutions(most), "those where `e` is greatest, all ties kept"),
    row("count(R)", Number, Answer, Count(Arguments::solutions), "how many there are"),
    row("count(R, p)", Number, Answer, Count(|x| x.narrowed(Stage::Filter)), "how many there are where `p` holds"),
    row("min(R, e)", Number, Answer, Best(least), "the least `e`"),
    row("max(R, e)", Number, Answer, Best(most), "the greatest `e`"),
    row("min", Number, Answer, Defined("min(solutions, total)"), "the least total of any solution"),
    row("max", Number, Answer, Defined("max(solutions, total)"), "the greatest total of any solution"),
    row("total", Number, Solution, Meaning::Number(|x| x.shared(x.total.clone())), "the sum of a solution's gains"),
];

#[rustfmt::skip]
const OVER_ENTRIES: &[Builtin] = &[
    row("each(kind)", Entries, Nothing, Meaning::Entries,
        "the entries of that list. Each has its own fields, and the names of the cell at its `row` and `col`"),
    row("count(L)", Number, Nothing, Meaning::Number(|x| Op::Each(Aggregate::Sum, x.entries(), Expr::int(1))),
        "the number of entries"),
    row("count(L, p)", Number, Nothing, Meaning::Number(|x| each(Aggregate::Sum, x)),
        "the number of entries where `p` holds"),
    row("sum(L, e)", Number, Nothing, Meaning::Number(|x| each(Aggregate::Sum, x)), "the sum of `e`"),
    row("min(L, e)", Number, Nothing, Meaning::Number(|x| each(Aggregate::Best(Sense::Min), x)), "the least `e`"),
    row("max(L, e)", Number, Nothing, Meaning::Number(|x| each(Aggregate::Best(Sense::Max), x)), "the greatest `e`"),
    row("entry", Number, Cell, Meaning::Field(Field::Place),
        "an entry's place in its list, from 1. With only one list, a cell or an edge has that of its first entry"),
    row("row2", Number, Cell, Meaning::Field(Field::Row2), "the row of an entry's second cell, from 1"),
    row("col2", Number, Cell, Meaning::Field(Field::Col2), "the column of that cell, from 1"),
];

#[rustfmt::skip]
const OVER_ANY: &[Builtin] = &[
    row("any(X)", Truth, Nothing, Defined("count(X) > 0"), "whether it has a member"),
    row("any(X, p)", Truth, Nothing, Defined("count(X, p) > 0"), "whether `p` holds of some member"),
    row("all(X, p)", Truth, Nothing, Defined("count(X, !p) == 0"), "whether it holds of every member, if any"),
];

#[rustfmt::skip]
const OVER_CELLS: &[Builtin] = &[
    row("count(S)", Number, Nothing, Meaning::Number(|x| Op::Over(Aggregate::Sum, x.cells(), Expr::int(1))),
        "the number of members"),
    row("count(S, p)", Number, Nothing, Meaning::Number(|x| over(Aggregate::Sum, x)),
        "the number of members where `p` holds"),
    row("sum(S, e)", Number, Nothing, Meaning::Number(|x| over(Aggregate::Sum, x)), "the sum of `e`"),
    row("product(S, e)", Number, Nothing, Meaning::Number(|x| over(Aggregate::Product, x)),
        "the product of `e`, which is 1 over no cells"),
    row("min(S, e)", Number, Nothing, Meaning::Number(|x| over(Aggregate::Best(Sense::Min), x)), "the least `e`"),
    row("max(S, e)", Number, Nothing, Meaning::Number(|x| over(Aggregate::Best(Sense::Max), x)), "the greatest `e`"),
    row("where(S, p)", Cells, Nothing, Meaning::Shape(|x| Shape::Where(x.cells(), x.number())),
        "the members where `p` holds"),
    row("argmin(S, e)", Cells, Nothing, Meaning::Shape(|x| Shape::Best(Sense::Min, x.cells(), x.number())),
        "the members where `e` is least, all ties kept"),
    row("argmax(S, e)", Cells, Nothing, Meaning::Shape(|x| Shape::Best(Sense::Max, x.cells(), x.number())),
        "the members where `e` is greatest, all ties kept"),
    row("connected(S)", Truth, Nothing, Defined("connected(S, sides)"),
        "whether the members, if any, are joined by sides"),
    row("connected(S, sight)", Truth, Nothing, Meaning::Number(|x| Op::Connected(x.cells(), x.cells())),
        "the same, but two members are joined if either sees the other: `connected(placed, sides | corners)`"),
    row("runs(S, p, list)", Truth, Cell, Meaning::Number(|x| Op::Runs(x.cells(), x.number(), x.numbers())),
        "whether the members, in reading order, have unbroken runs of `p` of just those lengths. A 0 is no run"),
    row("label(S)", Number, Nothing, Defined("min(S, (row - 1) * cols + col)"),
        "the number of its first member, counting the board's cells from 1 in reading order"),
];

#[rustfmt::skip]
const NUMBERS: &[Builtin] = &[
    row("true", Truth, Nothing, Meaning::Number(|_| Op::Int(1)), "as a set, every cell"),
    row("false", Truth, Nothing, Meaning::Number(|_| Op::Int(0)), "as a set, no cell"),
    row("rows", Number, Nothing, Meaning::Leaf(Leaf::Rows), "the board's height"),
    row("cols", Number, Nothing, Meaning::Leaf(Leaf::Cols), "the board's width"),
    row("abs(a)", Number, Nothing, Meaning::Number(|x| Op::Unary(Unary::Abs, x.number())), "the absolute value"),
    row("sqrt(a)", Number, Nothing, Meaning::Number(|x| Op::Unary(Unary::Sqrt, x.number())),
        "the square root, rounded down"),
    row("pow(a, b)", Number, Nothing, Meaning::Number(|x| fold(Binary::Power, x)), "`a` to the power of `b`"),
    row("gcd(a, b)", Number, Nothing, Meaning::Function(gcd), "the greatest common divisor, never negative"),
    row("min(a, b, …)", Number, Nothing, Meaning::Number(|x| fold(Binary::Min, x)), "the least of up to 16 numbers"),
    row("max(a, b, …)", Number, Nothing, Meaning::Number(|x| fold(Binary::Max, x)), "the greatest"),
    Builtin { usage: "if(test, this, that)", gives: None, needs: Nothing, meaning: Choice,
        doc: "one of two numbers, truths, sets of cells or texts. Only that one is evaluated" },
    Builtin { usage: "nth(i, this, that, …)", gives: None, needs: Nothing, meaning: Meaning::Nth,
        doc: "likewise one of up to 100: the first if `i` is 1, and so on. Any other `i` is an error" },
];

#[rustfmt::skip]
const CELL: &[Builtin] = &[
    row("value", Number, Cell, Meaning::Leaf(Leaf::Value(Layer::GRID)), "its value"),
    row("has(name)", Truth, Nothing, Meaning::Has, "whether `value`, or that part, field or name of the header, has a value here"),
    row("row", Number, Cell, Meaning::Leaf(Leaf::Row), "its row, from 1 at the top"),
    row("col", Number, Cell, Meaning::Leaf(Leaf::Col), "its column, from 1 on the left"),
    row("top_left", Truth, Cell, Defined("row == 1 && col == 1"), "whether it is that corner"),
    row("top_right", Truth, Cell, Defined("row == 1 && col == cols"), "likewise"),
    row("bottom_left", Truth, Cell, Defined("row == rows && col == 1"), "likewise"),
    row("bottom_right", Truth, Cell, Defined("row == rows && col == cols"), "likewise"),
    row("rim", Truth, Cell, Defined("count(sides) < 4"), "whether it is at the edge of the board"),
    row("token(part)", Text, Cell, Meaning::Number(|x| *x.number().op), "the token that this part gives it, as written"),
    row("token", Text, Cell, Defined("token(value)"), "that of the part `value`"),
    row("wall(sides)", Truth, Cell, Meaning::Number(wall),
        "whether a wall or the outer edge is on any of those sides, as in `wall(up | left)`"),
];

#[rustfmt::skip]
const SHAPES: &[Builtin] = &[
    row("board", Cells, Nothing, Meaning::Shape(|_| Shape::Board), "every cell"),
    row("here", Cells, Cell, Offsets(&[Offset::HERE]), "the cell at hand alone"),
    row("up", Cells, Cell, Offsets(&[Offset::UP]), "that neighbour, if the board has it"),
    row("down", Cells, Cell, Offsets(&[Offset::DOWN]), "likewise"),
    row("left", Cells, Cell, Offsets(&[Offset::LEFT]), "likewise"),
    row("right", Cells, Cell, Offsets(&[Offset::RIGHT]), "likewise"),
    row("up_left", Cells, Cell, Offsets(&[Offset::new(-1, -1)]), "likewise"),
    row("up_right", Cells, Cell, Offsets(&[Offset::new(-1, 1)]), "likewise"),
    row("down_left", Cells, Cell, Offsets(&[Offset::new(1, -1)]), "likewise"),
    row("down_right", Cells, Cell, Offsets(&[Offset::new(1, 1)]), "likewise"),
    row("sides", Cells, Cell, Offsets(&Offset::SIDES), "the four neighbours that share a side"),
    row("sides(word)", Cells, Cell, Meaning::Shape(sides),
        "those whose letters, `n e s w`, are in the text: `'ne'` is `up | right`"),
    row("corners", Cells, Cell, Defined("up_left | up_right | down_left | down_right"), "the four diagonal neighbours"),
    row("square(k)", Cells, Cell, Meaning::Shape(|x| Shape::Figure(Figure::Square, x.number())),
        "the cells within `k` rows and columns, this one too"),
    row("diamond(k)", Cells, Cell, Meaning::Shape(|x| Shape::Figure(Figure::Diamond, x.number())),
        "the cells within `k` side steps, this one too"),
    row("cross(k)", Cells, Cell, Meaning::Shape(|x| Shape::Figure(Figure::Cross, x.number())),
        "the cells within `k` along the row or column, this one too"),
    row("block(h, w)", Cells, Cell, Meaning::Shape(|x| Shape::Block(x.number(), x.number())),
        "`h` rows and `w` columns, with this cell at the top left. None if either is below 1"),
    row("step(a, b)", Cells, Cell, Meaning::Shape(|x| Shape::Step(x.number(), x.number())),
        "the cell `a` rows down and `b` columns right. They may be computed: `step(0, value)`"),
    row("leap(a, b)", Cells, Cell, Meaning::Shape(|x| Shape::Leap(x.number(), x.number())),
        "that offset, all eight ways"),
    row("toward(word)", Cells, Cell, Meaning::Shape(toward),
        "one step, the sum of the letters `n e s w` in the text: `'2s'` is `down`, `'ne'` is `up_right`. Or no cell"),
    row("same(e)", Cells, Cell, Meaning::Shape(|x| Shape::Same(x.number())),
        "the cells where `e` has a value, the same as here, this one too: `same(row)`, `same(value)`"),
    row("ray(D, p)", Cells, Cell, Meaning::Shape(|x| Shape::Ray(x.cells(), x.number())),
        "each of the offsets repeated, stopping before the first cell that fails `p`. Not this cell"),
    row("rook(p)", Cells, Cell, Defined("ray(sides, p)"), "`ray(sides, p)`"),
    row("bishop(p)", Cells, Cell, Defined("ray(corners, p)"), "`ray(corners, p)`"),
    row("hit(D, p)", Cells, Cell, Meaning::Shape(|x| Shape::Hit(x.cells(), x.number())),
        "along each of the offsets repeated, the first cell where `p` holds, if any. Not this cell"),
    row("reach(S)", Cells, Cell, Meaning::Shape(|x| Shape::Reach(x.cells())),
        "this cell, those that it sees through `S`, those that they see, and so on. `S` is seen from each in turn"),
    row("group(e)", Cells, Cell, Defined("reach(sides & same(e)) & same(e)"),
        "the cells of `same(e)` that are joined to this one by sides within it. None if `e` has no value here"),
];

#[rustfmt::skip]
const ROUTE: &[Builtin] = &[
    row("steps", Number, Route, Meaning::Number(|x| x.shared(Op::Leaf(Leaf::Var(VarId::STEPS)))),
        "the moves made, the one in hand included"),
    row("first", Truth, Route, Meaning::Number(first), "holds at the start"),
    row("visited", Truth, Visit, Meaning::Leaf(Leaf::Visited),
        "whether the cell has been landed on. The landing in hand counts once `allow` has passed"),
    row("walkers", Number, Needs::Walkers, Meaning::Walkers, "the routes begun, the one in hand included"),
    row("walled", Truth, Move, Meaning::Number(|x| x.once_moved(Op::Leaf(Leaf::Walled))),
        "a move along a row or column crosses a wall; a one-cell diagonal has a wall on both detours; no other does"),
    row("stuck", Truth, Stop, Meaning::Leaf(Leaf::Stuck), "in `end`: no move is legal from this cell with this state"),
];

#[rustfmt::skip]
const PLACEMENT: &[Builtin] = &[
    row("placed", Truth, Placement, Meaning::Leaf(Leaf::Placed(LayerId::PICKS)), "whether the cell holds a piece; of one with several cells, whether it is laid from here"),
    row("pick", Number, Placement, Meaning::Leaf(Leaf::Pick(LayerId::PICKS)), "the number of its piece, or 0"),
    row("covered", Truth, Needs::Pieces, Meaning::Leaf(Leaf::Covered), "whether a `piece` lies on the cell"),
    row("piece", Number, Needs::Pieces, Meaning::Leaf(Leaf::Piece), "which of those listed that is, from 1, however it is turned; or 0"),
];

#[rustfmt::skip]
const LINKS: &[Builtin] = &[
    row("link(S)", Number, Links, Meaning::Number(link), "the lines from this cell to members of `S`: `link(up | down)`"),
    row("linked", Cells, Links, Meaning::Shape(|_| Shape::Linked(LayerId::LINKS)),
        "the neighbours to which there is a line"),
    row("degree", Number, Links, Defined("link(sides)"), "the lines that leave this cell"),
    row("turn", Truth, Links, Defined("link(left | right) == 1 && link(up | down) == 1"),
        "whether just two do, at a right angle"),
    row("straight", Truth, Links, Defined("degree == 2 && !turn"), "whether just two do, and do not turn"),
    row("loop", Truth, Links,
        Defined("(degree == 0 || degree == 2) && any(board, degree > 0) && connected(degree > 0, linked)"),
        "holds at every cell if the lines are one closed loop, which neither branches nor crosses itself"),
    row("arm(D)", Cells, Links,
        Defined("ray(D & up, link(down) > 0) | ray(D & down, link(up) > 0) \
            | ray(D & left, link(right) > 0) | ray(D & right, link(left) > 0)"),
        "along each of those sides, the cells that are reached while a line leads straight on. Not this cell"),
    row("ways", Text, Links, Meaning::Number(|_| *ways(&COMPASS, "").op),
        "the sides that have a line, in the order `n s e w`; or `-`"),
    row("region", Cells, Regions, Meaning::Shape(region), "the cells of this cell's region, or of the `piece` that lies on it"),
];

#[rustfmt::skip]
const PRINTING: &[Builtin] = &[
    row("grid(text)", Text, Answer, Printed,
        "a number or a text for every cell, a line a row. In a placement, it reads one `max` solution"),
    row("grid(R, text)", Text, Answer, Printed, "the same, of one of those placements that has the greatest total"),
    row("grid(text, gap)", Text, Answer, Printed, "with the text `gap` between cells, and not a space: `grid(value, '')`"),
    row("grid(R, text, gap)", Text, Answer, Printed, "likewise"),
    row("moves(R, letters)", Text, Answer, Printed,
        "one of those routes, as a letter for each side step: `'UDLR'` are up, down, left and right. A line a walker"),
    row("list(R, line)", Text, Answer, Printed, "a line for each cell of one of those routes, in order"),
    row("list(L, line)", Text, Answer, Printed,
        "a line for each entry in order: a text in quotes with expressions in braces, such as `'{row} {col}'`"),
    row("list(S, line)", Text, Answer, Printed,
        "the same for each cell, in reading order. In a placement, a list reads one `max` solution"),
];

fn least(x: &mut Arguments) -> (Pool, Vec<Stage>) {
    x.narrowed(|each| Stage::Best(Sense::Min, each))
}

fn most(x: &mut Arguments) -> (Pool, Vec<Stage>) {
    x.narrowed(|each| Stage::Best(Sense::Max, each))
}

fn over(how: Aggregate, x: &mut Arguments) -> Op {
    Op::Over(how, x.cells(), x.number())
}

fn each(how: Aggregate, x: &mut Arguments) -> Op {
    Op::Each(how, x.entries(), x.number())
}

fn fold(op: Binary, x: &mut Arguments) -> Op {
    let first = x.number();
    *(0..x.checked.len()).fold(first, |so_far, _| so_far.binary(op, x.number())).op
}

fn gcd(x: &[i64]) -> Result<i64, Cause> {
    arithmetic::gcd(x[0].unsigned_abs(), x[1].unsigned_abs()).try_into().map_err(|_| Cause::Overflow)
}

fn region(x: &mut Arguments) -> Shape {
    x.joins.map_or(Shape::Linked(LayerId::PICKS), |joins| Shape::Reach(Set::new(Shape::Linked(joins))))
}

fn wall(x: &mut Arguments) -> Op {
    let sides = x.cells();
    let closed = sides.stencil().into_iter().flat_map(|sides| sides.offsets()).map(Leaf::Closed);
    *closed.fold(Expr::int(0), |any, side| any.or(Expr::leaf(side, Default::default()))).op
}

fn first(x: &mut Arguments) -> Op {
    match x.moment {
        Moment::Opening | Moment::First => Op::Int(1),
        Moment::Moving => Op::Int(0),
        Moment::Standing | Moment::Stopping if let Some(first) = x.first => Op::Leaf(Leaf::Var(first)),
        Moment::Nowhere | Moment::Standing | Moment::Stopping => {
            Op::Binary(Binary::Equal, Expr::leaf(Leaf::Var(VarId::STEPS), Default::default()), Expr::int(0))
        }
    }
}
