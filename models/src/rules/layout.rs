//! The `[input]` table: how a board is written.

pub use super::alphabet::Alphabet;
use super::document::{Node, Table, Value, items};
use super::list::List;
use super::names::Loader;
use super::part::{Part, PartForm, VALUE};
use super::url::UrlForm;
use crate::board::{Board, Face, Kind};
use crate::entry::Entry;
use crate::error::{Result, quoted};
use crate::expr::Expr;

/// How a board is written: header, grid, footer, lists; or header and parts.
#[derive(Debug, Default)]
pub struct Layout {
    /// The parameters that stand before the grid.
    pub header: Vec<usize>,
    /// The parameters that stand after it.
    pub footer: Vec<usize>,
    /// The parameter that gives the number of rows.
    pub rows: Option<usize>,
    /// The parameter that gives the number of columns.
    pub cols: Option<usize>,
    /// The tokens of the grid, if there is one and it is no part.
    pub alphabet: Option<Alphabet>,
    /// The parts, in order.
    pub parts: Vec<Part>,
    /// With parts, the tokens of each name of the header.
    pub header_tokens: Vec<Alphabet>,
    /// Whether the header's last name may be missing.
    pub has_short_header: bool,
    /// If the cells are the corners of the squares, the kind of those in the last row and column.
    pub beyond: Option<Kind>,
    /// The kinds that fills stand for, by colour; `None` is any colour.
    pub fills: Vec<(Option<u32>, Kind)>,
    /// The face that short rows are padded with, if there may be any.
    pub padding: Option<Face>,
    /// The lists, in order.
    pub lists: Vec<List>,
    /// The kind and the count of the only list, if all that the rules can tell of it is which cells it names.
    pub marking: Option<(Kind, usize)>,
    /// The prefix of each answer, if there are several boards. Unless a line ends them, their count comes first.
    pub cases: Option<String>,
    /// The line that ends the boards. An empty one is the end of the input.
    pub until: Option<String>,
    /// How a board is written as a URL.
    pub url: Option<UrlForm>,
    /// What must hold of the whole board.
    pub valid: Vec<Expr>,
}

impl Layout {
    /// The parts of a [spelling](super::spelling::Spelling), among which the usual grid counts as one.
    pub fn spelled(&self) -> Vec<Part> {
        let grid = |alphabet: &Alphabet| Part { alphabet: alphabet.clone(), ..Part::new(VALUE, PartForm::Grid) };
        self.alphabet.iter().map(grid).chain(self.parts.iter().cloned()).collect()
    }

    /// The token of a cell.
    pub fn token(&self, face: Face) -> String {
        self.alphabet.as_ref().map_or_else(String::new, |alphabet| alphabet.token(self.bare(face)))
    }

    /// `face` without the kinds that only a fill or a list gives it.
    pub fn bare(&self, face: Face) -> Face {
        let extra = self.fills.iter().map(|&(_, kind)| kind).chain(self.lists.iter().map(|list| list.kind));
        let bare = extra.clone().fold(face, Face::without);
        // A token may have some of those kinds for its own.
        let tokens = self.alphabet.iter().flat_map(|alphabet| alphabet.tokens.values().copied());
        let numbers = self.alphabet.iter().filter_map(|alphabet| Some(alphabet.numbers?.with_value(face.value()?)));
        let written = || tokens.clone().chain(numbers.clone()).chain(self.padding);
        let is_under = |&own: &Face| {
            extra.clone().fold(own, Face::without) == bare && extra.clone().all(|kind| face.is(kind) || !own.is(kind))
        };
        if face == bare || written().any(|own| own == face) { face } else { written().find(is_under).unwrap_or(bare) }
    }

    /// Whether a cell with this face stands for no token, but pads a short row.
    pub fn is_padding(&self, face: Face) -> bool {
        let is_token = |face| self.alphabet.iter().any(|alphabet| alphabet.tokens.values().any(|&own| own == face));
        self.padding.is_some_and(|padding| self.bare(face) == padding && !is_token(padding))
    }

    /// Whether an input holds several boards.
    pub fn has_cases(&self) -> bool {
        self.cases.is_some() || self.until.is_some()
    }

    /// Whether a board is just a full grid, as a workbook can hold.
    pub fn is_table(&self) -> bool {
        self.alphabet.is_some() && self.lists.is_empty() && self.padding.is_none()
    }

    /// Whether a board's text holds the value of `param`.
    pub fn holds(&self, param: usize) -> bool {
        let leads = |list: &List| list.leads_with_count && list.count == Some(param);
        self.header.contains(&param) || self.footer.contains(&param) || self.lists.iter().any(leads)
    }

    /// Whether `param` is the length of a list.
    pub fn is_count(&self, param: usize) -> bool {
        self.lists.iter().any(|list| list.count == Some(param))
    }

    /// Whether the length of some list is not yet known where the grid is read.
    pub fn has_open_list(&self) -> bool {
        self.lists.iter().any(|list| list.count.is_none() || list.leads_with_count)
    }

    /// `board` with the entries of each list. A list that `entries` does not reach is empty.
    pub fn with_lists(&self, board: Board, entries: Vec<Vec<Entry>>) -> Board {
        let entries = entries.into_iter().chain(std::iter::repeat(Vec::new()));
        self.lists.iter().zip(entries).fold(board, |board, (list, entries)| list.lay(board, entries))
    }

    /// What [`marking`](Self::marking) is, if the rules read no entry.
    pub(super) fn plain_list(&self) -> Option<(Kind, usize)> {
        let [list] = &self.lists[..] else { return None };
        let count = list.count.filter(|&count| ![self.rows, self.cols].contains(&Some(count)))?;
        (list.columns.len() == 2).then_some((list.kind, count))
    }
}

/// The longest range of tokens.
const RANGE: i64 = 4096;

impl Loader {
    /// All of `[input]` but `valid`, which needs the names that this declares.
    pub(super) fn layout(&mut self, input: &Table) -> Result<Layout> {
        let mut layout = match input.get("parts") {
            Some(parts) => self.parted(input, parts)?,
            None => self.unparted(input)?,
        };
        layout.until = input.get("until").map(|line| self.document.words(line)).transpose()?;
        layout.cases = input.get("cases").map(|prefix| self.document.words(prefix)).transpose()?;
        self.size(&mut layout, input)?;
        layout.url = input.get("url").map(|url| self.url(url, &layout)).transpose()?;
        Ok(layout)
    }

    fn unparted(&mut self, input: &Table) -> Result<Layout> {
        if let Some(node) = input.get("tokens").or(input.get("points")) {
            let error = self.document.error(node.key, "this key needs `input.parts`");
            return Err(error.help("the usual grid is `parts = [\"value\"]`"));
        }
        let header = self.fields(input.get("header"), &[])?;
        let mut layout = Layout { footer: self.fields(input.get("footer"), &header)?, header, ..Layout::default() };
        layout.alphabet = input.get("cells").map(|cells| self.alphabet(cells)).transpose()?;
        for (colour, kind) in self.document.entries(input.get("fills"))? {
            let digits = colour.strip_prefix('#').unwrap_or(&colour);
            let colour = match u32::from_str_radix(digits, 16) {
                _ if colour == "any" => None,
                Ok(0xFF_FFFF) => return Err(self.document.error(kind.key, "white is no fill")),
                Ok(rgb) if digits.len() == 6 => Some(rgb),
                _ => return Err(self.document.error(kind.key, "expected a colour such as \"969696\", or `any`")),
            };
            layout.fills.push((colour, self.kind(&kind)?));
        }
        if let Some(ragged) = input.get("ragged") {
            if layout.alphabet.is_none() {
                return Err(self.document.error(ragged.key, "without `cells` no grid is read, and so no short row"));
            }
            layout.padding = Some(Face::BLANK.with(self.kind(ragged)?));
        }
        items(input.get("list")).iter().try_for_each(|list| self.list(list))?;
        layout.lists = self.lists.clone();
        Ok(layout)
    }

    fn size(&self, layout: &mut Layout, input: &Table) -> Result<()> {
        let find = |name: &str| self.params.iter().position(|param| param.name == name);
        let sizes = |param: &usize| layout.header.contains(param) || layout.alphabet.is_none() && !layout.holds(*param);
        let (mut rows, mut cols) = (find("rows"), find("cols"));
        // What the board says of its size stands over the defaults in `params`.
        let is_default = |param: Option<usize>| param.is_some_and(|param| !layout.holds(param));
        if find("n").is_some_and(|side| layout.header.contains(&side)) && is_default(rows) && is_default(cols) {
            (rows, cols) = (None, None);
        }
        if let Some(&param) = [rows, cols].iter().flatten().find(|param| !sizes(param)) {
            let name = &self.params[param].name;
            return Err(self
                .document
                .error(self.declared[name], format!("`{name}` sizes the grid, so it belongs in `header`")));
        }
        let side = find("n").filter(sizes);
        (layout.rows, layout.cols) = if rows.or(cols).is_some() { (rows, cols) } else { (side, side) };
        if layout.alphabet.is_none() && (layout.rows.is_none() || layout.cols.is_none()) {
            let span = input.values().next().map(|node| node.key).unwrap_or_default();
            let error =
                self.document.error(span, "nothing gives the board a size").about(&self.document.sources[0].name);
            let other = if layout.parts.is_empty() { "give `input.cells`, or " } else { "" };
            return Err(error.help(format!("{other}name `n`, or `rows` and `cols`, in `input.header`")));
        }
        Ok(())
    }

    fn fields(&mut self, names: Option<&Node>, taken: &[usize]) -> Result<Vec<usize>> {
        let mut fields = Vec::new();
        for node in items(names) {
            let param = self.param(self.document.text(node)?, node.span)?;
            if fields.contains(&param) || taken.contains(&param) {
                return Err(self.document.error(node.span, "this name is read twice"));
            }
            fields.push(param);
        }
        Ok(fields)
    }

    pub(super) fn alphabet(&mut self, cells: &Node) -> Result<Alphabet> {
        let mut alphabet = Alphabet::default();
        match &cells.value {
            Value::Text(name) if name == "numbers" => alphabet.numbers = Some(Face::BLANK),
            Value::Text(name) if name == "digits" => {
                alphabet.tokens = (0..10).map(|digit| (digit.to_string(), Face::BLANK.with_value(digit))).collect();
            }
            Value::Text(name) => {
                let error = self.document.error(cells.span, format!("{} is not a way to write cells", quoted(name)));
                return Err(error.suggest(name, ["numbers", "digits"]));
            }
            Value::Table(table) if table.keys().any(|token| !token.is_empty()) => {
                let has_numbers = table.contains_key("numbers");
                table
                    .iter()
                    .try_for_each(|(token, meaning)| self.define(&mut alphabet, token, meaning, has_numbers))?;
            }
            _ => return Err(self.document.mismatch(cells, "\"numbers\", \"digits\" or a table with a token in it")),
        }
        Ok(alphabet)
    }

    /// The kinds and the value that the entry for `token` gives.
    pub(super) fn face(&mut self, token: &str, meaning: &Node) -> Result<Face> {
        let mut face = Face::BLANK;
        for part in items(Some(meaning)) {
            face = match part.value {
                Value::Int(value) if face.value().is_none() && token != "numbers" => face.with_value(value),
                Value::Text(_) => face.with(self.kind(part)?),
                _ if token == "numbers" => {
                    return Err(self.document.mismatch(part, "a kind, as each number is its own value"));
                }
                _ => return Err(self.document.mismatch(part, "a kind, a value, or [kind, value]")),
            };
        }
        Ok(face)
    }

    pub(super) fn define(
        &mut self,
        alphabet: &mut Alphabet,
        token: &str,
        meaning: &Node,
        has_numbers: bool,
    ) -> Result<()> {
        let face = self.face(token, meaning)?;
        if token == "numbers" {
            alphabet.numbers = Some(face);
            return Ok(());
        }
        let refuse = |message: String| Err(self.document.error(meaning.key, message));
        if token.contains(char::is_whitespace) && token != " " {
            return refuse("a token cannot hold white space".into());
        }
        let tokens = match range(token) {
            None if is_mistyped_range(token, has_numbers) => {
                let error = self.document.error(meaning.key, format!("{} is not a range", quoted(token)));
                return Err(
                    error.help("join two integers, or two characters of one sort, by two points: `1..12`, `a..z`")
                );
            }
            None => vec![(token.trim().to_owned(), None)],
            Some(tokens) if tokens.is_empty() => return refuse(format!("a range must rise, by less than {RANGE}")),
            Some(tokens) => tokens,
        };
        for (index, (token, own_value)) in tokens.into_iter().enumerate() {
            let value = face.value().map(|first| first.checked_add(index as i64));
            let face = match value.or(own_value.map(Some)) {
                Some(None) => return refuse("the values of this range do not fit in 64 bits".into()),
                value => value.flatten().map_or(face, |value| face.with_value(value)),
            };
            if alphabet.tokens.insert(token.clone(), face).is_some() {
                return refuse(format!("the token {} is defined twice", quoted(&token)));
            }
        }
        Ok(())
    }
}

/// The tokens of `a..z` or `1..12`, each with its value if it is a number. Empty if the range is no good.
fn range(token: &str) -> Option<Vec<(String, Option<i64>)>> {
    let (first, last) = token.split_once("..")?;
    let short = |first: i64, last: i64| last.saturating_sub(first) < RANGE;
    if let (Ok(first), Ok(last)) = (first.parse::<i64>(), last.parse::<i64>()) {
        return Some((first..=last).take_while(|_| short(first, last)).map(|n| (n.to_string(), Some(n))).collect());
    }
    let (first, last) = (first.parse::<char>().ok()?, last.parse::<char>().ok()?);
    // `0..F` and `A..z` would take in the punctuation between their halves, and shift the values after it.
    let sort = |c: char| (c.is_ascii(), c.is_numeric(), c.is_uppercase());
    if first.is_alphanumeric() && last.is_alphanumeric() && sort(first) != sort(last) {
        return None;
    }
    Some((first..=last).take_while(|_| short(first as i64, last as i64)).map(|c| (c.to_string(), None)).collect())
}

/// Whether `token`, which is no range, was meant as one. `...` and `#..` are tokens like any other.
fn is_mistyped_range(token: &str, has_numbers: bool) -> bool {
    let number = |end: &str| end.trim_matches('.').parse::<i64>().ok();
    let is_named = |end: &str| end.contains(char::is_alphanumeric);
    if let Some((first, last)) = token.split_once("..").or(token.split_once(['…', '‥'])) {
        return is_named(first) && is_named(last) || number(first).or(number(last)).is_some();
    }
    // `1-5` can be a token. But beside `numbers`, no board would show that it is not.
    let ends = token.split_once(['-', '–', '—']).and_then(|(first, last)| number(first).zip(number(last)));
    has_numbers && ends.is_some_and(|(first, last)| first < last)
}
