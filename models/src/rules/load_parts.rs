//! From `input.parts` and `input.tokens` to [`Part`]s, and the names that they declare.

use super::alphabet::Alphabet;
use super::document::{Node, Table, Value, items};
use super::layout::Layout;
use super::names::Loader;
use super::part::{Part, PartForm, VALUE};
use super::pattern::TokenPattern;
use crate::board::Face;
use crate::error::{Result, quoted};
use crate::id::LayerId;

use crate::limits;

impl Loader {
    /// The header and the parts, of an `[input]` that has `parts`.
    pub(super) fn parted(&mut self, input: &Table, parts: &Node) -> Result<Layout> {
        if let Some(node) = ["footer", "list", "ragged", "fills"].iter().find_map(|&key| input.get(key)) {
            return Err(self.document.error(node.key, "this key does not go with `parts`"));
        }
        let mut layout = Layout::default();
        self.header(&mut layout, input.get("header"), parts)?;
        items(Some(parts)).iter().try_for_each(|part| self.part(part, input))?;
        if self.parts.is_empty() {
            return Err(self.document.error(parts.span, "expected at least one part"));
        }
        self.points(&mut layout, input.get("points"))?;
        let tables = self.tables(input)?;
        for (name, node) in &tables {
            self.give_table(&mut layout, name, node)?;
        }
        let mut layers = 1;
        for part in &mut self.parts {
            part.layer.id = LayerId::new(layers);
            layers += part.layers();
        }
        limits::within(layers - 1, limits::NAMES, "fields and parts, each part counted twice")?;
        Ok(Layout { parts: self.parts.clone(), ..layout })
    }

    fn header(&mut self, layout: &mut Layout, header: Option<&Node>, parts: &Node) -> Result<()> {
        let usual =
            ["rows", "cols"].map(|name| Node { value: Value::Text(name.into()), span: parts.key, key: parts.key });
        for node in header.map_or(&usual[..], |header| items(Some(header))) {
            let (name, is_optional) = optional(self.document.text(node)?);
            let param = self.param(name, node.span)?;
            let refusals = [
                (layout.header.contains(&param), "this name is read twice"),
                (layout.has_short_header, "only the header's last name may be missing"),
                (is_optional && ["rows", "cols"].contains(&name), "the size cannot be missing"),
            ];
            if let Some(&(_, refusal)) = refusals.iter().find(|refusal| refusal.0) {
                return Err(self.document.error(node.span, refusal));
            }
            layout.header.push(param);
            layout.header_tokens.push(Alphabet::plain());
            layout.has_short_header = is_optional;
        }
        Ok(())
    }

    /// Adds the part that is written `name`, `name: form` or `name?: form`.
    fn part(&mut self, node: &Node, input: &Table) -> Result<()> {
        let text = self.document.text(node)?;
        let (name, form) = text.split_once(':').unwrap_or((text, "grid"));
        let ((name, is_marked), (form, is_marked_last)) = (optional(name), optional(form));
        let (is_optional, error) =
            (is_marked || is_marked_last, |message: &str| self.document.error(node.span, message));
        let unknown = || {
            let forms = PartForm::ALL.map(|form| form.0);
            let error = error(&format!("{} is not a form of a part", quoted(form)));
            error.help(format!("the forms are `{}`", forms.join("`, `"))).suggest(form, forms)
        };
        let form = PartForm::ALL.iter().find(|known| known.0 == form).ok_or_else(unknown)?.1;
        if is_optional && self.parts.iter().any(|part| part.is_optional) {
            return Err(error("only one part may be missing"));
        }
        if is_optional && ["cases", "until"].iter().any(|&key| input.contains_key(key)) {
            return Err(error("no part may be missing where one board follows another"));
        }
        if form == PartForm::Points && !matches!(input.get("points"), Some(Node { value: Value::Bool(true), .. })) {
            return Err(error("this form needs `input.points = true`"));
        }
        self.declare(name, node.span)?;
        self.parts.push(Part { is_optional, ..Part::new(name, form) });
        Ok(())
    }

    fn points(&mut self, layout: &mut Layout, points: Option<&Node>) -> Result<()> {
        let Some(node) = points.filter(|node| !matches!(node.value, Value::Bool(false))) else { return Ok(()) };
        if !matches!(node.value, Value::Bool(true)) {
            return Err(self.document.mismatch(node, "`true` or `false`"));
        }
        // The built-in `rows` and `cols` would count the points.
        if !["rows", "cols"].iter().all(|&name| self.params.iter().any(|param| param.name == name)) {
            return Err(self.document.error(node.key, "with `points`, the header must name both `rows` and `cols`"));
        }
        layout.beyond =
            Some(self.kind(&Node { value: Value::Text("beyond".into()), span: node.key, key: node.key })?);
        Ok(())
    }

    /// The table of each name that has one. That of a file stands over that of the file it extends.
    fn tables(&self, input: &Table) -> Result<Table> {
        let cells = input.get("cells").map(|cells| (VALUE.to_owned(), cells.clone()));
        let mut tables = Table::new();
        for (names, node) in cells.into_iter().chain(self.document.entries(input.get("tokens"))?) {
            for name in names.split_whitespace() {
                if tables.insert(name.into(), node.clone()).is_some_and(|other| other.key.source == node.key.source) {
                    return Err(self.document.error(node.key, format!("`{name}` has two tables of tokens")));
                }
            }
        }
        Ok(tables)
    }

    fn give_table(&mut self, layout: &mut Layout, name: &str, node: &Node) -> Result<()> {
        let alphabet = self.table(node)?;
        let header = || layout.header.iter().map(|&param| &self.params[param].name);
        let refuse = |message: String| self.document.error(node.key, message);
        if let Some(place) = header().position(|own| own == name) {
            let mut faces = alphabet.tokens.values().chain(&alphabet.numbers);
            if !alphabet.patterns.is_empty() || faces.any(|&face| Face::BLANK.with_kinds_of(face) != Face::BLANK) {
                return Err(refuse(format!(
                    "`{name}` is in the header, where a token has a value, and no kind or pattern"
                )));
            }
            layout.header_tokens[place] = alphabet;
            return Ok(());
        }
        let Some(place) = self.parts.iter().position(|part| part.name == name) else {
            let error =
                refuse(format!("this is the table of {}, which is no part and not in the header", quoted(name)));
            return Err(error.suggest(name, self.parts.iter().map(|part| &part.name).chain(header())));
        };
        if self.parts[place].form.is_lists() {
            return Err(refuse(format!("`{name}` is lists of integers, and has no tokens")));
        }
        for (pattern, face) in &alphabet.patterns {
            self.pattern_fields(place, pattern, *face, node)?;
        }
        self.parts[place].alphabet = alphabet;
        Ok(())
    }

    /// Declares the fields of a pattern as those of the part at `place`.
    fn pattern_fields(&mut self, place: usize, pattern: &TokenPattern, face: Face, table: &Node) -> Result<()> {
        let span = self.document.entries(Some(table))?[&pattern.key].key;
        let mut taken = Vec::from_iter(face.value().map(|_| VALUE));
        for name in pattern.fields() {
            let field = if self.parts[place].is_own(name) { VALUE } else { name };
            if taken.contains(&field) {
                return Err(self.document.error(span, format!("this entry gives `{name}` two values")));
            }
            taken.push(field);
            if field != VALUE && self.parts[place].layer_of(field).is_none() {
                self.declare(field, span)?;
                self.parts[place].fields.push(field.into());
            }
        }
        Ok(())
    }

    /// A table like `cells`, which may also have patterns, and tokens that stand over its ranges.
    fn table(&mut self, node: &Node) -> Result<Alphabet> {
        let table = match &node.value {
            Value::Table(table) if !table.is_empty() => table,
            _ => return self.alphabet(node),
        };
        let (mut alphabet, mut ranges) = (Alphabet::default(), Alphabet::default());
        for (key, meaning) in table {
            if key.is_empty() || key.contains(char::is_whitespace) {
                return Err(self.document.error(meaning.key, "a token of a part cannot be blank or hold white space"));
            }
            match TokenPattern::parse(key) {
                Some(pattern) => alphabet.patterns.push((pattern, self.face(key, meaning)?)),
                None => {
                    let within = if key.contains("..") { &mut ranges } else { &mut alphabet };
                    self.define(within, key, meaning, table.contains_key("numbers"))?;
                }
            }
        }
        ranges.tokens.into_iter().for_each(|(token, face)| _ = alphabet.tokens.entry(token).or_insert(face));
        Ok(alphabet)
    }
}

/// `text` without a `?` at its end, and whether it had one.
fn optional(text: &str) -> (&str, bool) {
    text.trim().strip_suffix('?').map_or((text.trim(), false), |text| (text.trim(), true))
}
