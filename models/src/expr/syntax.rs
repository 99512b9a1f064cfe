//! The syntax of expressions and of the answer's text.

use std::convert::Infallible;
use std::ops::Range;
use std::sync::Arc;

use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{alt, delimited, opt, preceded};
use winnow::error::ParserError;
use winnow::stream::{LocatingSlice, Location};
use winnow::token::{one_of, take_till, take_while};
use winnow::{Parser, Result};

use super::arithmetic::Binary;
use super::fault::Span;
use crate::error::quoted;
use crate::limits;

/// An expression as it was written.
#[derive(Clone, Debug)]
pub struct Syntax {
    /// What it is.
    pub form: Arc<Form>,
    /// Where it stands.
    pub span: Span,
    depth: usize,
    size: usize,
}

/// The forms that an expression takes.
#[derive(Debug)]
pub enum Form {
    /// `12`
    Int(i64),
    /// `'x'`
    Text(String),
    /// `'{row} {col}'`, as the text of a `list`: its plain pieces and its expressions, in order.
    Template(Vec<Syntax>),
    /// `value`
    Name(String),
    /// `prev.value`
    Of(String, Syntax),
    /// `leap(1, 2)`
    Call(String, Vec<Syntax>),
    /// `-a`
    Negate(Syntax),
    /// `!a`
    Not(Syntax),
    /// `a + b`
    Infix(Infix, Syntax, Syntax),
}

/// The operators that stand between two operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Infix {
    /// `->`
    Implies,
    /// `||`
    Or,
    /// `&&`
    And,
    /// `|`
    Union,
    /// `&`
    Intersection,
    /// Arithmetic or a comparison. `-` is also the difference of sets.
    Binary(Binary),
}

/// A piece of the answer.
#[derive(Clone, Debug)]
pub enum Piece {
    /// Text to print as it is.
    Text(String),
    /// An expression in braces.
    Hole(Syntax),
}

impl Syntax {
    /// The expression `form`, which stands at `span`.
    pub fn new(form: Form, span: Span) -> Self {
        let depth = 1 + form.children().map(|child| child.depth).max().unwrap_or(0);
        let size = form.children().fold(1usize, |size, child| size.saturating_add(child.size));
        Self { form: Arc::new(form), span, depth, size }
    }

    /// How deep it nests.
    pub(crate) fn depth(&self) -> usize {
        self.depth
    }

    /// The number of its parts.
    pub(crate) fn size(&self) -> usize {
        self.size
    }
    /// The same expression, with each name replaced by what `replace` gives for it.
    pub fn with_names(&self, replace: &dyn Fn(&str, Span) -> Self) -> Self {
        if let Form::Name(name) = &*self.form {
            return replace(name, self.span);
        }
        let Ok(replaced) = self.with_children(|child| Ok::<_, Infallible>(child.with_names(replace)));
        replaced
    }

    /// The same form, around what `map` makes of each of its children.
    pub(crate) fn with_children<E>(&self, mut map: impl FnMut(&Self) -> Result<Self, E>) -> Result<Self, E> {
        let form = match &*self.form {
            Form::Int(_) | Form::Text(_) | Form::Name(_) => return Ok(self.clone()),
            Form::Of(frame, a) => Form::Of(frame.clone(), map(a)?),
            Form::Call(name, arguments) => {
                Form::Call(name.clone(), arguments.iter().map(map).collect::<Result<_, _>>()?)
            }
            Form::Template(pieces) => Form::Template(pieces.iter().map(map).collect::<Result<_, _>>()?),
            Form::Negate(a) => Form::Negate(map(a)?),
            Form::Not(a) => Form::Not(map(a)?),
            Form::Infix(op, a, b) => Form::Infix(*op, map(a)?, map(b)?),
        };
        Ok(Self::new(form, self.span))
    }
}

impl Form {
    /// The name that it is, or that it calls, or that stands before its dot.
    pub fn name(&self) -> Option<&str> {
        if let Self::Name(name) | Self::Call(name, _) | Self::Of(name, _) = self { Some(name) } else { None }
    }
    /// The expressions directly inside this one.
    pub fn children(&self) -> impl Iterator<Item = &Syntax> {
        let (list, last): (&[Syntax], _) = match self {
            Self::Int(_) | Self::Text(_) | Self::Name(_) => (&[], None),
            Self::Of(_, inner) | Self::Negate(inner) | Self::Not(inner) => (&[], Some(inner)),
            Self::Call(_, arguments) | Self::Template(arguments) => (arguments, None),
            Self::Infix(_, left, right) => (std::slice::from_ref(left), Some(right)),
        };
        list.iter().chain(last)
    }
}

/// What is wrong with a text, and at which of its bytes.
#[derive(Debug)]
pub(crate) struct Mistake {
    pub at: usize,
    pub message: String,
}

type Input<'a> = LocatingSlice<&'a str>;

impl ParserError<Input<'_>> for Mistake {
    type Inner = Self;

    fn from_input(input: &Input<'_>) -> Self {
        Self { at: input.current_token_start(), message: String::new() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

fn expected(input: &Input<'_>, what: &str) -> Mistake {
    let found = input.chars().next().map_or("the end".to_owned(), |next| quoted(&next.to_string()));
    let hint = match input.split_whitespace().next() {
        Some("and") => " (write `&&` for `and`)",
        Some("or") => " (write `||` for `or`)",
        Some(word) if word.starts_with('=') => " (write `==` to compare)",
        Some(word) if word.starts_with('^') => " (write `pow(a, b)` for a power)",
        Some(word) if word.starts_with('?') => " (write `if(test, a, b)` to choose)",
        _ => "",
    };
    Mistake { at: input.current_token_start(), message: format!("expected {what}, found {found}{hint}") }
}

/// How tightly `!` and the comparisons bind, among the powers that [`infix`] gives.
const NOT: u8 = 6;
const COMPARISON: u8 = 7;
const TIGHTEST: u8 = 10;

fn infix(input: &mut Input<'_>) -> Result<(Infix, u8), Mistake> {
    let binary = |op, power| (Infix::Binary(op), power);
    let logic = alt((
        "->".value((Infix::Implies, 1)),
        "||".value((Infix::Or, 2)),
        "&&".value((Infix::And, 3)),
        "|".value((Infix::Union, 4)),
        "&".value((Infix::Intersection, 5)),
    ));
    let comparison = alt((
        "==".value(Binary::Equal),
        alt(("!=", "≠")).value(Binary::Unequal),
        alt(("<=", "≤")).value(Binary::AtMost),
        alt((">=", "≥")).value(Binary::AtLeast),
        "<".value(Binary::Less),
        ">".value(Binary::Greater),
    ));
    let sum = alt(('+'.value(Binary::Add), one_of(MINUS).value(Binary::Subtract)));
    let product = alt(('*'.value(Binary::Multiply), '/'.value(Binary::Divide), '%'.value(Binary::Remainder)));
    alt((
        logic,
        comparison.map(|op| binary(op, COMPARISON)),
        sum.map(|op| binary(op, 8)),
        product.map(|op| binary(op, 9)),
    ))
    .parse_next(input)
}

/// The hyphen, and what word processors turn it into.
const MINUS: [char; 3] = ['-', '−', '–'];

fn name<'a>(input: &mut Input<'a>) -> Result<&'a str, Mistake> {
    let rest = take_while(0.., |c: char| c.is_alphanumeric() || c == '_');
    (one_of(|c: char| c.is_alphabetic() || c == '_'), rest).take().parse_next(input)
}

/// Whether `text` can be a name in an expression.
pub(crate) fn is_name(text: &str) -> bool {
    name.parse(Input::new(text)).is_ok()
}

/// Skips white space, then takes `symbol` if it comes next.
fn eat(input: &mut Input<'_>, symbol: char) -> Result<bool, Mistake> {
    Ok(preceded(multispace0, opt(symbol)).parse_next(input)?.is_some())
}

/// Parses the texts of one string of a rules file; `locate` turns its byte ranges into spans.
pub(crate) struct Reader<'a> {
    pub locate: &'a dyn Fn(Range<usize>) -> Span,
}

impl Reader<'_> {
    /// A text that is one expression.
    pub fn expression(&self, text: &str) -> Result<Syntax, Mistake> {
        let input = &mut Input::new(text);
        let syntax = self.operation(input, 0, 0)?;
        multispace0.parse_next(input)?;
        if input.is_empty() { Ok(syntax) } else { Err(expected(input, "an operator or the end")) }
    }

    /// A text with expressions in braces. `{{` and `}}` stand for the braces themselves.
    pub fn template(&self, text: &str) -> Result<Vec<Piece>, Mistake> {
        self.pieces(&mut Input::new(text), None, 0)
    }

    /// The text of a `list`, from its opening quote on. An expression in it may hold quotes of its own.
    fn quoted_template(&self, input: &mut Input<'_>, depth: usize) -> Result<Syntax, Mistake> {
        multispace0.parse_next(input)?;
        let start = input.current_token_start();
        if !eat(input, '\'')? {
            return Err(expected(input, "the text of a line in quotes, such as '{row} {col}'"));
        }
        let pieces = self.pieces(input, Some('\''), depth + 1)?;
        if !eat(input, '\'')? {
            return Err(Mistake { at: start, message: "this quote is never closed".into() });
        }
        let span = (self.locate)(start..input.current_token_start());
        let syntax = |piece| match piece {
            Piece::Text(text) => Syntax::new(Form::Text(text), span),
            Piece::Hole(syntax) => syntax,
        };
        Ok(Syntax::new(Form::Template(pieces.into_iter().map(syntax).collect()), span))
    }

    /// The pieces up to the end, or up to a `quote` that stands in no braces.
    fn pieces(&self, input: &mut Input<'_>, quote: Option<char>, depth: usize) -> Result<Vec<Piece>, Mistake> {
        let (mut pieces, is_quote) = (Vec::new(), |c| Some(c) == quote);
        while !input.is_empty() && !input.starts_with(is_quote) {
            let words = take_till(1.., |c| c == '{' || c == '}' || is_quote(c));
            if let Some(text) = opt(alt(("{{".value("{"), "}}".value("}"), words))).parse_next(input)? {
                pieces.push(Piece::Text(text.to_owned()));
                continue;
            }
            if !eat(input, '{')? {
                return Err(expected(input, "text or `{`"));
            }
            pieces.push(Piece::Hole(self.operation(input, 0, depth)?));
            if !eat(input, '}')? {
                return Err(expected(input, "an operator or `}`"));
            }
        }
        Ok(pieces)
    }

    /// An expression whose operators all bind at least as tightly as `power`.
    fn operation(&self, input: &mut Input<'_>, power: u8, depth: usize) -> Result<Syntax, Mistake> {
        multispace0.parse_next(input)?;
        let start = input.current_token_start();
        let too_deep =
            || Mistake { at: start, message: format!("the expression nests more than {} deep", limits::DEPTH) };
        if depth > limits::DEPTH {
            return Err(too_deep());
        }
        let mut left = self.operand(input, power, depth + 1)?;
        let mut compared = false;
        while left.depth <= limits::DEPTH {
            let mut operator = opt(preceded(multispace0, infix).verify(|&(_, binds)| binds >= power));
            let Some((op, binds)) = operator.parse_next(input)? else { return Ok(left) };
            if binds == COMPARISON && std::mem::replace(&mut compared, true) {
                return Err(Mistake { at: start, message: "comparisons do not chain; write `a < b && b < c`".into() });
            }
            let right = self.operation(input, binds + u8::from(op != Infix::Implies), depth + 1)?;
            left = Syntax::new(Form::Infix(op, left, right), (self.locate)(start..input.current_token_start()));
        }
        Err(too_deep())
    }

    fn operand(&self, input: &mut Input<'_>, power: u8, depth: usize) -> Result<Syntax, Mistake> {
        let start = input.current_token_start();
        let form = if eat(input, '(')? {
            let inner = self.operation(input, 0, depth)?;
            return if eat(input, ')')? { Ok(inner) } else { Err(expected(input, "an operator or `)`")) };
        } else if eat(input, '!')? {
            // `!a == b` negates the comparison, but in `x + !a + 1` the sum goes on.
            Form::Not(self.operation(input, if power > NOT { TIGHTEST } else { NOT }, depth)?)
        } else if opt(one_of(MINUS)).parse_next(input)?.is_some() {
            Form::Negate(self.operation(input, TIGHTEST, depth)?)
        } else if let Some(digits) = opt(digit1).parse_next(input)? {
            let too_large = |_| Mistake { at: start, message: format!("{} does not fit in 64 bits", quoted(digits)) };
            Form::Int(digits.parse().map_err(too_large)?)
        } else if let Some(text) = opt(delimited('\'', take_till(0.., '\''), '\'')).parse_next(input)? {
            Form::Text(text.to_owned())
        } else if let Some(name) = opt(name).parse_next(input)? {
            self.after_name(input, name.to_owned(), depth)?
        } else {
            return Err(expected(input, "a number, a name or `(`"));
        };
        Ok(Syntax::new(form, (self.locate)(start..input.current_token_start())))
    }

    fn after_name(&self, input: &mut Input<'_>, name: String, depth: usize) -> Result<Form, Mistake> {
        if opt('.').parse_next(input)?.is_some() {
            return Ok(Form::Of(name, self.operation(input, TIGHTEST, depth)?));
        }
        if opt((multispace0, '(')).parse_next(input)?.is_none() {
            return Ok(Form::Name(name));
        }
        let mut arguments = vec![self.operation(input, 0, depth)?];
        while eat(input, ',')? {
            // In any other text, a brace is just a brace.
            let is_line = name == "list" && arguments.len() == 1;
            arguments.push(if is_line { self.quoted_template(input, depth) } else { self.operation(input, 0, depth) }?);
        }
        if eat(input, ')')? { Ok(Form::Call(name, arguments)) } else { Err(expected(input, "`,` or `)`")) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> Result<String, String> {
        fn show(syntax: &Syntax) -> String {
            let inner = syntax.form.children().map(show).collect::<Vec<_>>().join(" ");
            match &*syntax.form {
                Form::Int(value) => value.to_string(),
                Form::Text(name) | Form::Name(name) => name.clone(),
                Form::Of(name, _) | Form::Call(name, _) => format!("({name} {inner})"),
                Form::Template(_) => format!("[{inner}]"),
                Form::Negate(_) => format!("(- {inner})"),
                Form::Not(_) => format!("(! {inner})"),
                Form::Infix(Infix::Binary(op), ..) => format!("({op:?} {inner})"),
                Form::Infix(op, ..) => format!("({op:?} {inner})"),
            }
        }
        let reader = Reader { locate: &|_| Span::default() };
        reader.expression(text).map(|syntax| show(&syntax)).map_err(|mistake| mistake.message)
    }

    #[test]
    fn operators_bind_as_the_manual_says() {
        for (text, tree) in [
            ("1 - 2 - 3 * -4", "(Subtract (Subtract 1 2) (Multiply 3 (- 4)))"),
            ("!a == b && c", "(And (! (Equal a b)) c)"),
            ("a -> b -> c || d", "(Implies a (Implies b (Or c d)))"),
            ("!a & !b | c & v > 1", "(Union (Intersection (! a) (! b)) (Intersection c (Greater v 1)))"),
            ("x + !a + 1", "(Add (Add x (! a)) 1)"),
            ("list(a, '{row - 1},{{{if(b, '}', '{')}')", "(list a [(Subtract row 1) , { (if b } {)])"),
            ("prev.wall(up) * 2", "(Multiply (prev (wall up)) 2)"),
        ] {
            assert_eq!(parsed(text).as_deref(), Ok(tree));
        }
    }

    #[test]
    fn mistakes_say_what_was_expected() {
        for (text, message) in [("1 +", "found the end"), ("a = 1", "write `==`"), ("1 < a < 3", "do not chain")] {
            assert!(parsed(text).unwrap_err().contains(message), "{text}");
        }
        for deep in [
            "(".repeat(100_000),
            "1+".repeat(100_000) + "1",
            "!".repeat(100_000),
            "a.".repeat(100_000),
            "list(a, '{".repeat(100_000),
        ] {
            assert!(parsed(&deep).unwrap_err().contains("nests more than"));
        }
    }
}
