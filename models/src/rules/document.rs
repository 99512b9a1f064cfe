//! A rules file, the files it extends and the overrides, merged into one tree that remembers where each part stood.
//!
//! The tree is read by hand and not by serde, which would lose the places in the merge.

use std::ops::Range;

use indexmap::IndexMap;
use toml::de::{DeTable, DeValue};

use super::functions::Functions;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::expr::Span;
use crate::expr::syntax::{Form, Mistake, Piece, Reader, Syntax};
use crate::limits;

/// The format of rules files that this release reads.
pub const FORMAT: i64 = 1;

/// The keys that stand in no table.
pub(super) const TOP: [&str; 15] = [
    "about",
    "answer",
    "otherwise",
    "input",
    "walk",
    "place",
    "blast",
    "params",
    "let",
    "generate",
    "stress",
    "draw",
    "example",
    "format",
    "extends",
];

/// A text that rules are loaded from.
#[derive(Clone, Debug)]
pub struct Source {
    /// What to call it in a message.
    pub name: String,
    /// The TOML.
    pub text: String,
}

/// Finds the file that `extends` names, given that name and the file that says so.
pub type Resolver<'a> = &'a dyn Fn(&str, &Source) -> Result<Source>;

pub(super) type Table = IndexMap<String, Node>;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub value: Value,
    pub span: Span,
    /// Where its key stands.
    pub key: Span,
}

#[derive(Clone, Debug)]
pub(super) enum Value {
    Text(String),
    Int(i64),
    Float(f64),
    Bool(bool),
    List(Vec<Node>),
    Table(Table),
}

/// What is written at `span`.
pub(super) fn written_at(sources: &[Source], span: Span) -> &str {
    sources.get(span.source as usize).and_then(|source| source.text.get(span.range())).unwrap_or_default()
}

pub(super) fn point(sources: &[Source], span: Span, error: Error) -> Error {
    match sources.get(span.source as usize) {
        Some(source) if span != Span::default() => error.at(&source.name, &source.text, span.range()),
        _ => error,
    }
}

/// The texts read so far.
#[derive(Debug, Default)]
pub(super) struct Document {
    pub sources: Vec<Source>,
    functions: Functions,
}

impl Document {
    pub fn error(&self, span: Span, message: impl Into<String>) -> Error {
        point(&self.sources, span, Error::new(ErrorKind::Rules, message))
    }

    /// Reads `source` on top of the files that it extends.
    pub fn read(&mut self, source: Source, resolve: Resolver) -> Result<Table> {
        let mut table = self.parse(source)?;
        if let Some(format) = table.get("format")
            && let found = self.int(format)?
            && found != FORMAT
        {
            let message = format!("these rules are in format {found}, and this gridproof reads format {}", FORMAT);
            return Err(self.error(format.span, message).help("a newer gridproof may read them"));
        }
        let Some(extends) = table.shift_remove("extends") else { return Ok(table) };
        let child = &self.sources[extends.span.source as usize];
        let parent = resolve(self.text(&extends)?, child).map_err(|error| point(&self.sources, extends.span, error))?;
        if self.sources.iter().any(|source| source.text == parent.text) {
            return Err(self.error(extends.span, format!("{} ends up extending itself", quoted(&parent.name))));
        }
        if self.sources.len() >= limits::EXTENDS {
            return Err(self.error(extends.span, format!("`extends` chains more than {} files", limits::EXTENDS)));
        }
        let mut base = self.read(parent, resolve)?;
        base.shift_remove("example");
        // A URL names its genre and a promise is one statement's, and other rules are another genre and statement.
        for (name, key) in [("input", "url"), ("stress", "promise")] {
            if let Some(Node { value: Value::Table(inner), .. }) = base.get_mut(name) {
                inner.shift_remove(key);
            }
        }
        merge(&mut base, table, "");
        Ok(base)
    }

    /// Reads one text, on its own.
    pub fn parse(&mut self, mut source: Source) -> Result<Table> {
        limits::within(source.text.len(), limits::RULES_BYTES, "bytes in a rules file")
            .map_err(|e| e.about(&source.name))?;
        // Text copied from a web page has no-break spaces, which TOML takes only inside strings.
        if source.text.contains('\u{a0}') && DeTable::parse(&source.text).is_err() {
            source.text = source.text.replace('\u{a0}', " ");
        }
        let index = self.sources.len();
        self.sources.push(source);
        let Source { name, text } = &self.sources[index];
        let table = DeTable::parse(text).map_err(|mistake| {
            let error = Error::new(ErrorKind::Rules, format!("this is not TOML: {}", mistake.message()));
            let span = mistake.span().unwrap_or_default();
            let curly = text[..text.ceil_char_boundary(span.end + 1)]
                .lines()
                .last()
                .is_some_and(|line| line.contains(['“', '”', '«']));
            if curly { error.help("use straight quotes: \"…\"") } else { error }.at(name, text, span)
        })?;
        self.own(table.into_inner(), index as u32)
    }

    fn own(&self, table: DeTable, source: u32) -> Result<Table> {
        let entries = table.into_iter().map(|(key, value)| {
            let node = self.node(value, span(source, key.span()))?;
            Ok((key.into_inner().into_owned(), node))
        });
        entries.collect()
    }

    fn node(&self, value: toml::Spanned<DeValue>, key: Span) -> Result<Node> {
        let span = span(key.source, value.span());
        let out_of_range = || self.error(span, "this number does not fit in 64 bits");
        let value = match value.into_inner() {
            DeValue::String(text) => Value::Text(text.into_owned()),
            DeValue::Integer(int) => {
                Value::Int(i64::from_str_radix(int.as_str(), int.radix()).map_err(|_| out_of_range())?)
            }
            DeValue::Float(float) => Value::Float(float.as_str().parse().map_err(|_| out_of_range())?),
            DeValue::Boolean(truth) => Value::Bool(truth),
            DeValue::Datetime(_) => return Err(self.error(span, "no key of the rules takes a date")),
            DeValue::Array(items) => {
                Value::List(items.into_iter().map(|item| self.node(item, key)).collect::<Result<_>>()?)
            }
            DeValue::Table(table) => Value::Table(self.own(table, key.source)?),
        };
        Ok(Node { value, span, key })
    }

    pub fn mismatch(&self, node: &Node, expected: &str) -> Error {
        let found = match node.value {
            Value::Text(_) => "a string",
            Value::Int(_) => "an integer",
            Value::Float(_) => "a fraction",
            Value::Bool(_) => "a truth",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        };
        self.error(node.span, format!("expected {expected}, found {found}"))
    }

    pub fn text<'a>(&self, node: &'a Node) -> Result<&'a str> {
        if let Value::Text(text) = &node.value { Ok(text) } else { Err(self.mismatch(node, "a string")) }
    }

    /// A string, or an integer standing for its digits.
    pub fn words(&self, node: &Node) -> Result<String> {
        if let Value::Int(int) = node.value { Ok(int.to_string()) } else { self.text(node).map(str::to_owned) }
    }

    pub fn int(&self, node: &Node) -> Result<i64> {
        if let Value::Int(int) = node.value { Ok(int) } else { Err(self.mismatch(node, "an integer")) }
    }

    /// A table with any keys; an absent one is empty.
    pub fn entries(&self, node: Option<&Node>) -> Result<Table> {
        match node {
            None => Ok(Table::new()),
            Some(Node { value: Value::Table(table), .. }) => Ok(table.clone()),
            Some(node) => Err(self.mismatch(node, "a table")),
        }
    }

    /// A table whose keys are all `known`.
    pub fn table(&self, node: Option<&Node>, known: &[&str]) -> Result<Table> {
        let table = self.entries(node)?;
        self.only(&table, known)?;
        Ok(table)
    }

    pub fn only(&self, table: &Table, known: &[&str]) -> Result<()> {
        match table.iter().find(|(key, _)| !known.contains(&key.as_str())) {
            Some((key, node)) => {
                let error = self.error(node.key, format!("unknown key {}", quoted(key)));
                Err(if TOP.contains(&key.as_str()) {
                    error.help("it belongs to no table: move it above the first [table] of the file")
                } else {
                    error.suggest(key, known)
                })
            }
            None => Ok(()),
        }
    }

    /// The value of a key that `owner` must have.
    pub fn required<'a>(&self, table: &'a Table, key: &str, owner: &Node) -> Result<&'a Node> {
        table.get(key).ok_or_else(|| self.error(owner.key, format!("this table needs the key `{key}`")))
    }

    /// Takes in the file's own calls, each under its head, such as `f(a, b)`.
    pub fn define(&mut self, calls: Table) -> Result<()> {
        for (head, body) in calls {
            let head = Reader { locate: &|_| body.key }.expression(&head);
            let (head, body) = (head.map_err(|mistake| self.error(body.key, mistake.message))?, self.parsed(&body)?);
            self.functions.define(&head, body).map_err(|(span, why)| self.error(span, why))?;
        }
        self.functions.check().map_err(|(span, why)| self.error(span, why))
    }

    fn written_out(&self, syntax: &Syntax) -> Result<Syntax> {
        self.functions.written_out(syntax).map_err(|(span, why)| self.error(span, why))
    }

    /// An expression: a string, or a bare integer or truth. The file's own calls are written out.
    pub fn expression(&self, node: &Node) -> Result<Syntax> {
        self.written_out(&self.parsed(node)?)
    }

    fn parsed(&self, node: &Node) -> Result<Syntax> {
        match &node.value {
            Value::Int(int) => Ok(Syntax::new(Form::Int(*int), node.span)),
            Value::Bool(truth) => Ok(Syntax::new(Form::Name(truth.to_string()), node.span)),
            Value::Text(_) => self.inside(node, |reader, text| reader.expression(text)),
            _ => Err(self.mismatch(node, "an expression in quotes")),
        }
    }

    pub fn template(&self, node: &Node) -> Result<Vec<Piece>> {
        let written_out = |piece| match piece {
            Piece::Hole(syntax) => self.written_out(&syntax).map(Piece::Hole),
            text @ Piece::Text(_) => Ok(text),
        };
        self.inside(node, |reader, text| reader.template(text))?.into_iter().map(written_out).collect()
    }

    fn inside<T>(&self, node: &Node, parse: impl Fn(&Reader, &str) -> Result<T, Mistake>) -> Result<T> {
        let text = self.text(node)?;
        let raw = &self.sources[node.span.source as usize].text[node.span.range()];
        let (start, escapes) = (node.span.start as usize, escapes(raw, text));
        let locate = |part: Range<usize>| {
            let Some((first, escapes)) = &escapes else { return node.span };
            let place = |at: usize| start + first + at + escapes.partition_point(|&escape| escape < at);
            span(node.span.source, place(part.start)..place(part.end))
        };
        parse(&Reader { locate: &locate }, text)
            .map_err(|Mistake { at, message }| self.error(locate(at..at + 1), message))
    }
}

/// Where `text` begins in the string `raw`, and which of its bytes are written there as two, such as `\n`. With any
/// other escape it is `None`, and the parts of the text all point at the whole string.
fn escapes(raw: &str, text: &str) -> Option<(usize, Vec<usize>)> {
    raw.rfind(text).map(|first| (first, Vec::new())).or_else(|| {
        let escaped = ['\\', '"', '\n', '\t'];
        let written = text.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n").replace('\t', r"\t");
        Some((raw.rfind(&written)?, text.match_indices(escaped).map(|(at, _)| at).collect()))
    })
}

/// The items of a list; anything else is a list of one, and an absent key of none.
pub(super) fn items(node: Option<&Node>) -> &[Node] {
    match node {
        None => &[],
        Some(Node { value: Value::List(items), .. }) => items,
        Some(node) => std::slice::from_ref(node),
    }
}

fn span(source: u32, range: Range<usize>) -> Span {
    Span { source, start: range.start as u32, end: range.end as u32 }
}

/// Lays `over` on `base`, a table called `name`: tables merge, and all else is replaced whole.
pub(super) fn merge(base: &mut Table, over: Table, name: &str) {
    for (key, node) in over {
        match (base.get_mut(&key), node) {
            (Some(Node { value: Value::Table(inner), .. }), Node { value: Value::Table(over), .. })
                if !matches!((name, key.as_str()), ("input", "cells") | ("stress", "limits") | ("tokens", _)) =>
            {
                merge(inner, over, &key);
            }
            (_, node) => drop(base.insert(key, node)),
        }
    }
}
