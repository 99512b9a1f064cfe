//! What somebody's output shows of a solution.
//!
//! The output is read along the pieces of the answer. What every solution prints must stand there as it is. A grid or
//! a list about a placement becomes truths that the placement must have, and a route the strides that it must take.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::answer::{Printer, print};
use super::existence::Existence;
use super::forks::Forks;
use super::outline::prints;
use super::words::{Words, evened};
use crate::cell_set::CellSet;
use crate::error::quoted;
use crate::expr::arithmetic::Binary;
use crate::expr::{Aggregate, Cause, Eval, Expr, Fault, Op, Set, Shape, Span, Viewpoint};
use crate::grid::{Cell, Offset};
use crate::id::QueryId;
use crate::outcome::Replies;
use crate::rules::Verb;
use crate::rules::query::Print;

/// What an output shows of the solution of one query.
#[derive(Debug, Default)]
pub struct Showing {
    /// What its placement must have.
    pub signs: Vec<Sign>,
    /// Its route, once for each time that it is printed.
    pub routes: Vec<Vec<Stride>>,
}

/// A truth about a placement.
#[derive(Debug)]
pub struct Sign {
    /// Where it is read.
    pub cell: Cell,
    /// The truth.
    pub truth: Expr,
    /// What the output prints for that cell; `None` if it leaves the cell out of a list.
    pub text: Option<String>,
}

/// The way to the next cell of a route.
#[derive(Clone, Debug)]
pub enum Stride {
    /// A walker starts, at a cell that the output does not tell.
    Anywhere,
    /// A move.
    By(Offset),
    /// A move or a start, onto one of these cells.
    Onto(Vec<Cell>),
}

/// Why an output shows no solution.
#[derive(Debug)]
pub enum Misreading {
    /// It is wrong, in this way.
    Wrong(String),
    /// The answer is printed in a way that cannot be read back, for this reason.
    Illegible(&'static str),
    /// The answer has no value.
    Fault(Fault),
}

impl From<Fault> for Misreading {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl From<String> for Misreading {
    fn from(complaint: String) -> Self {
        Self::Wrong(complaint)
    }
}

/// What must come after a piece: this text, and perhaps then the end of the output.
#[derive(Clone, Copy, Debug)]
pub struct Sequel<'s> {
    /// The text.
    pub text: &'s str,
    /// What comes after that in a right output, as far as all begin alike.
    pub opening: &'s str,
    /// Whether the output ends there.
    pub is_last: bool,
}

/// A piece that is not printed in just one way, with the query whose placement it is about.
type Free<'a> = (Option<QueryId>, &'a Print);

impl Printer<'_> {
    /// The text that every right answer begins with.
    pub fn opening(&self, replies: &Replies) -> String {
        let (eval, mut texts) = (Eval::new(self.game.env()).replying(replies), vec![String::new()]);
        let sorted = self.pieces.iter().try_for_each(|piece| sort(piece, &eval, replies, &mut texts, &mut Vec::new()));
        // The answer may yet turn out to be `otherwise`.
        let is_sure = sorted.is_ok() && Existence::of(self.game.rules, self.game.board, replies) != Existence::Absent;
        if is_sure { texts.swap_remove(0) } else { String::new() }
    }

    /// Reads one answer off `words`, up to the `sequel`. The `replies` must give an answer that is not `otherwise`.
    pub fn read(
        &self,
        replies: &Replies,
        words: &mut Words,
        sequel: Sequel,
        forks: &mut Forks,
    ) -> Result<Vec<(QueryId, Showing)>, Misreading> {
        let eval = Eval::new(self.game.env()).replying(replies);
        let mut reader = Reader { printer: self, eval, replies, words: *words, forks, shown: Vec::new() };
        // There is a text before and after each free piece.
        let (mut texts, mut pieces) = (vec![String::new()], Vec::new());
        self.pieces.iter().try_for_each(|piece| sort(piece, &reader.eval, replies, &mut texts, &mut pieces))?;
        texts[pieces.len()].push('\n');
        reader.words.expect(&texts[0])?;
        for (place, (piece, text)) in pieces.iter().zip(&texts[1..]).enumerate() {
            let (text, whole) = (text.as_str(), format!("{text}{}", sequel.text));
            let is_final = place + 1 == pieces.len();
            reader.piece(
                *piece,
                if is_final { Sequel { text: &whole, ..sequel } } else { Sequel { text, opening: "", is_last: false } },
            )?;
            reader.words.expect(text)?;
        }
        *words = reader.words;
        Ok(reader.shown)
    }
}

/// Adds `piece` to the last of the `texts`; or, if it is free, to the `pieces`, with a new text after it.
fn sort<'a>(
    piece: &'a Print,
    eval: &Eval,
    replies: &Replies,
    texts: &mut Vec<String>,
    pieces: &mut Vec<Free<'a>>,
) -> Result<(), Fault> {
    pieces.push(match piece {
        Print::If(condition, a, b) => {
            return sort(
                if eval.holds(condition, &Viewpoint::default())? { a } else { b },
                eval,
                replies,
                texts,
                pieces,
            );
        }
        Print::Placing(query, shown) => (Some(*query), shown),
        Print::Grid(..) | Print::Route(..) | Print::Moves(..) => (None, piece),
        Print::Text(_) | Print::Number(_) | Print::Word(_) | Print::Cells(..) | Print::Entries(..) => {
            let text = texts.last_mut().expect("there is always a text");
            return print(piece, eval, replies, &Viewpoint::default(), text);
        }
    });
    texts.push(String::new());
    Ok(())
}

struct Reader<'a, 't> {
    printer: &'a Printer<'a>,
    eval: Eval<'a>,
    replies: &'a Replies,
    words: Words<'t>,
    forks: &'a mut Forks,
    shown: Vec<(QueryId, Showing)>,
}

impl<'a, 't> Reader<'a, 't> {
    /// What `pieces` print of the solution that the replies hold.
    fn own(&self, query: Option<QueryId>, pieces: &[Print], view: &Viewpoint) -> Result<String, Fault> {
        let mut text = String::new();
        match query.and_then(|query| self.replies.placement(query)) {
            Some(placement) => {
                let eval = self.eval.placing(placement);
                pieces.iter().try_for_each(|piece| print(piece, &eval, self.replies, view, &mut text))
            }
            None => pieces.iter().try_for_each(|piece| print(piece, &self.eval, self.replies, view, &mut text)),
        }?;
        Ok(text)
    }

    fn own_at(&self, query: Option<QueryId>, piece: &Print, cell: Cell) -> Result<String, Fault> {
        self.own(query, std::slice::from_ref(piece), &Viewpoint::default().member(cell))
    }

    fn showing(&mut self, query: QueryId) -> &mut Showing {
        let place = self.shown.iter().position(|shown| shown.0 == query).unwrap_or(self.shown.len());
        self.shown.extend((place == self.shown.len()).then(|| (query, Showing::default())));
        &mut self.shown[place].1
    }

    fn piece(&mut self, (query, piece): Free, sequel: Sequel) -> Result<(), Misreading> {
        let own = self.own(query, std::slice::from_ref(piece), &Viewpoint::default())?;
        match (piece, query) {
            (Print::Grid(each, gap), _) => self.grid(query, each, gap, sequel)?,
            (Print::Cells(set, pieces), Some(query)) => {
                let lines = self.lines(pieces)?;
                let lines = self.enough(lines, own.lines().count(), sequel);
                let signs = self.listing(set, lines)?;
                self.showing(query).signs.extend(signs);
            }
            (Print::Route(query, pieces), _) => {
                let lines = self.lines(pieces)?;
                let lines = self.enough(lines, own.lines().count(), sequel).into_iter();
                let strides = lines.map(|line| Stride::Onto(line.iter().map(|sign| sign.cell).collect()));
                self.showing(*query).routes.push(strides.collect());
            }
            (Print::Moves(query, letters, _), _) => {
                let strides = self.moves(letters, own.chars().filter(|&letter| letter != '\n').count(), sequel);
                self.showing(*query).routes.push(strides);
            }
            _ => return Err(Misreading::Illegible("it lists entries by what is placed on them")),
        }
        Ok(())
    }

    fn grid(&mut self, query: Option<QueryId>, each: &Print, gap: &str, sequel: Sequel) -> Result<(), Misreading> {
        let (board, squares) = (self.printer.game.board, self.printer.game.board.squares());
        let cells =
            squares.cells().map(|square| squares.position(square)).map(|(row, col)| (col, board.size().cell(row, col)));
        let own = cells.clone().map(|(_, cell)| self.own_at(query, each, cell)).collect::<Result<Vec<_>, _>>()?;
        let is_word = |text: &String| !text.is_empty() && !text.contains(char::is_whitespace);
        let (has_letters, stop) = (own.iter().all(|text| text.chars().count() == 1), gap.trim().chars().next());
        let mut rows = self.words.rest().split(' ').take(squares.rows);
        let looks_unspaced = stop.is_none() && has_letters && rows.all(|row| row.chars().count() == squares.cols);
        let is_unspaced = looks_unspaced && self.forks.choose(&[true, false]);
        if !own.iter().all(is_word) || gap.is_empty() && !has_letters {
            return Err(Misreading::Illegible("the cells of its grid cannot be told apart"));
        }
        for (place, ((col, cell), own)) in cells.zip(own).enumerate() {
            match col {
                _ if place == 0 || is_unspaced && col > 0 => {}
                1.. if stop.is_some() => self.words.expect(gap)?,
                _ => self.words.expect(" ")?,
            }
            let stop = if place + 1 == squares.area() { sequel.text.chars().next() } else { stop };
            let text = if is_unspaced { self.words.letter().unwrap_or_default() } else { self.words.until(stop) };
            match query {
                _ if text.is_empty() => {
                    return Err(self.words.instead(&format!("the cell {}", board.name(cell))).into());
                }
                Some(query) => {
                    self.showing(query).signs.push(Sign { cell, truth: prints(each, text), text: Some(text.into()) })
                }
                None if text == own => {}
                None => {
                    return Err(
                        format!("expected {} at {}, found {}", quoted(&own), board.name(cell), quoted(text)).into()
                    );
                }
            }
        }
        Ok(())
    }

    /// As many lines as can be read, each with the cells that might print it, and the place after it.
    fn lines(&self, pieces: &[Print]) -> Result<Vec<(Vec<Sign>, Words<'t>)>, Fault> {
        let lead = &pieces[..pieces.iter().take_while(|piece| !piece.reads_picks()).count()];
        let mut cells: HashMap<String, Vec<Cell>> = HashMap::new();
        for cell in self.printer.game.board.size().cells() {
            self.eval.clock().tick(16)?;
            // A cell whose line has no value is in no list.
            match self.own(None, lead, &Viewpoint::default().member(cell)) {
                Ok(text) => cells.entry(evened(&text)).or_default().push(cell),
                Err(fault) if matches!(fault.cause(), Cause::Expired(_)) => return Err(fault),
                Err(_) => {}
            }
        }
        let (lengths, mut lines, mut words) =
            (BTreeSet::from_iter(cells.keys().map(String::len)), Vec::new(), self.words);
        while lines.is_empty() || words.gap() {
            let leads = lengths.iter().filter_map(|&length| cells.get(words.rest().get(..length)?));
            let mut read: Vec<_> = leads.flatten().filter_map(|&cell| self.line(pieces, cell, words)).collect();
            self.eval.clock().tick(16 * read.len())?;
            let ends = read.iter().map(|line| line.1).filter(|&end| end != words);
            let Some(end) = ends.min_by_key(|end| end.rest().len()) else { break };
            read.retain(|line| line.1 == end);
            lines.push((read.into_iter().map(|line| line.0).collect(), end));
            words = end;
        }
        Ok(lines)
    }

    /// The truth that `cell` prints the line at `start`, and the place after that line.
    fn line(&self, pieces: &[Print], cell: Cell, start: Words<'t>) -> Option<(Sign, Words<'t>)> {
        let (mut truth, mut words) = (Expr::int(1), start);
        for (place, piece) in pieces.iter().enumerate() {
            if piece.reads_picks() {
                let stop = if let Some(Print::Text(next)) = pieces.get(place + 1) { next.chars().next() } else { None };
                truth = truth.and(prints(piece, words.until(stop)));
            } else {
                words.take(&self.own_at(None, piece, cell).ok()?).ok()?;
            }
        }
        let text = &start.rest()[..start.rest().len() - words.rest().len()];
        // A number must not be taken for the start of a longer one.
        let splits_number = text.ends_with(char::is_numeric) && words.rest().starts_with(char::is_numeric);
        (!splits_number).then(|| (Sign { cell, truth, text: Some(text.trim().into()) }, words))
    }

    /// Steps over as many of the `items` as leave the `sequel` to come: as many as there are of our `own` if that will
    /// do, and else the most. Other readings take each other number after which a right output could go on.
    fn enough<T>(&mut self, mut items: Vec<(T, Words<'t>)>, own: usize, sequel: Sequel) -> Vec<T> {
        let end = |count: usize| count.checked_sub(1).map_or(self.words, |last| items[last].1);
        let mut counts = Some(own).filter(|&own| own <= items.len()).into_iter().chain((0..=items.len()).rev());
        let count = counts.find(|&count| end(count).goes_on_with(sequel.text, sequel.is_last)).unwrap_or(items.len());
        let whole = [sequel.text, sequel.opening].concat();
        let others =
            (0..=items.len()).filter(|&other| other != count && end(other).goes_on_with(&whole, sequel.is_last));
        let counts = Vec::from_iter([count].into_iter().chain(others));
        let count = self.forks.choose(&counts);
        self.words = end(count);
        items.drain(..count).map(|item| item.0).collect()
    }

    /// The truths that `set` is listed as these `lines`. If each tells its cell they may come in any order.
    fn listing(&self, set: &Set, mut lines: Vec<Vec<Sign>>) -> Result<Vec<Sign>, Misreading> {
        let (size, is_listed) = (self.printer.game.board.size(), Expr::new(Op::In(set.clone()), Span::default()));
        let unlisted = |cell| Sign { cell, truth: is_listed.clone().negated(), text: None };
        let mut signs: Vec<Sign> = size.cells().map(unlisted).collect();
        if lines.iter().all(|line| line.len() == 1) {
            for sign in lines.into_iter().flatten() {
                let place = sign.cell.index();
                if let Some(text) = &signs[place].text {
                    return Err(format!("{} is listed twice", quoted(text)).into());
                }
                signs[place] = Sign { truth: is_listed.clone().and(sign.truth), ..sign };
            }
            return Ok(signs);
        }
        // Else a listed cell prints the line of its rank, and there are as many such cells as lines.
        let count_is = |before: usize, count: usize| {
            let mut cells = CellSet::empty(size);
            size.cells().take(before).for_each(|cell| _ = cells.insert(cell));
            let sum = Op::Over(Aggregate::Sum, Set::new(Shape::Fixed(Arc::new(cells))), is_listed.clone());
            Expr::new(sum, Span::default()).binary(Binary::Equal, Expr::int(count as i64))
        };
        for (rank, line) in lines.iter_mut().enumerate() {
            for Sign { cell, truth, text } in line.drain(..) {
                let truth = signs[cell.index()].truth.clone().or(truth.and(count_is(cell.index(), rank)));
                signs[cell.index()] = Sign { cell, truth, text };
            }
        }
        signs[0].truth = signs[0].truth.clone().and(count_is(size.area(), lines.len()));
        Ok(signs)
    }

    /// The letters of a route. Those of several walkers have a word each; those of one may be spaced.
    fn moves(&mut self, letters: &[char; 4], own: usize, sequel: Sequel) -> Vec<Stride> {
        let has_walkers = matches!(&self.printer.game.verb, Verb::Walk(walk) if walk.walkers.is_some());
        let (mut moves, mut words) = (Vec::new(), self.words);
        loop {
            let starts = (words.gap() || moves.is_empty()) && has_walkers;
            let side = words.letter().and_then(|letter| letters.iter().position(|&own| letter.starts_with(own)));
            let Some(side) = side else { break };
            moves.push(((starts, [Offset::UP, Offset::DOWN, Offset::LEFT, Offset::RIGHT][side]), words));
        }
        let strides =
            |(starts, step): (bool, _)| starts.then_some(Stride::Anywhere).into_iter().chain([Stride::By(step)]);
        let moves = self.enough(moves, own, sequel).into_iter().flat_map(strides);
        (!has_walkers).then_some(Stride::Anywhere).into_iter().chain(moves).collect()
    }
}
