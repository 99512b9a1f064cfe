//! The events of an XML document, as a reader that knows no vendor's extensions is meant to see them.
//!
//! Office Open XML lets an extension stand anywhere, or offer itself as an alternative to anything (ECMA-376 Part 3).
//! That is settled here, below every reader, so that none can count a wrapper as an entry or read both branches.

use gridproof_models::error::Result;
use quick_xml::NsReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::{QName, ResolveResult};

use super::fault::damaged;

const DEEPEST: usize = 256;
/// How the namespaces of the standard begin, in its transitional and its strict form.
const STANDARD: [&str; 2] = ["http://schemas.openxmlformats.org/", "http://purl.oclc.org/ooxml/"];

/// What becomes of an element.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fate {
    Kept,
    /// Its contents stand in its place.
    Unwrapped,
    /// `AlternateContent`, until one of its branches is taken.
    Choosing,
    /// It goes, with its contents.
    Dropped,
}

pub(super) struct Markup<'a> {
    reader: NsReader<&'a [u8]>,
    /// The elements that are open, from the root.
    open: Vec<Fate>,
    /// Whether the root is of Office Open XML. Nothing is taken for an extension otherwise.
    is_standard: bool,
    /// The extensions whose contents count, as `ProcessContent` names them: `prefix:name` or `prefix:*`.
    processed: Vec<String>,
}

impl<'a> Markup<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = NsReader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, open: Vec::new(), is_standard: false, processed: Vec::new() }
    }

    pub fn next(&mut self) -> Result<Event<'a>> {
        loop {
            let event = self.reader.read_event().map_err(damaged)?;
            let fate = match &event {
                Event::Start(_) if self.open.len() == DEEPEST => return Err(damaged("its XML is nested too deeply")),
                Event::Start(tag) => {
                    let fate = self.fate(tag);
                    self.open.push(fate);
                    Some(fate)
                }
                Event::End(_) => self.open.pop(),
                Event::Eof => return Err(damaged("its XML ends too soon")),
                _ => self.open.last().copied().filter(|&fate| fate != Fate::Unwrapped),
            };
            if fate.is_none_or(|fate| fate == Fate::Kept) {
                return Ok(event);
            }
        }
    }

    /// Whether the attribute `name` belongs to an extension.
    pub fn is_extension(&self, name: QName) -> bool {
        self.is_standard && standing(self.reader.resolver().resolve_attribute(name).0) == Some(false)
    }

    fn fate(&mut self, tag: &BytesStart) -> Fate {
        let standing = standing(self.reader.resolver().resolve_element(tag.name()).0);
        self.processed.extend(list(tag, "ProcessContent").into_iter().take(DEEPEST - self.processed.len()));
        match (self.open.last(), tag.local_name().into_inner()) {
            (None, _) => {
                self.is_standard = standing == Some(true);
                Fate::Kept
            }
            (Some(Fate::Dropped), _) => Fate::Dropped,
            (Some(Fate::Choosing), name) if name == "Fallback" || name == "Choice" && self.understands(tag) => {
                // The branches after this one are not read.
                self.open.pop();
                self.open.push(Fate::Dropped);
                Fate::Unwrapped
            }
            (Some(Fate::Choosing), _) => Fate::Dropped,
            (_, "AlternateContent") => Fate::Choosing,
            _ if !self.is_standard || standing != Some(false) => Fate::Kept,
            _ if self.is_processed(tag.name().into_inner()) => Fate::Unwrapped,
            _ => Fate::Dropped,
        }
    }

    fn understands(&self, choice: &BytesStart) -> bool {
        list(choice, "Requires").iter().all(|prefix| {
            standing(self.reader.resolver().resolve_element(QName(&format!("{prefix}:any"))).0) == Some(true)
        })
    }

    fn is_processed(&self, name: &str) -> bool {
        self.processed.iter().any(|it| it.strip_suffix('*').map_or(it == name, |prefix| name.starts_with(prefix)))
    }
}

/// Whether a namespace is the standard's own, if there is one.
fn standing(namespace: ResolveResult) -> Option<bool> {
    let ResolveResult::Bound(namespace) = namespace else { return None };
    Some(STANDARD.iter().any(|start| namespace.into_inner().starts_with(start)))
}

/// The words of the attribute `name`.
fn list(tag: &BytesStart, name: &str) -> Vec<String> {
    let mut attributes = tag.attributes();
    let mut attributes = attributes.with_checks(false).map_while(Result::ok);
    let found = attributes.find(|it| it.key.local_name().into_inner() == name);
    found.iter().flat_map(|it| it.value.split_whitespace()).map(str::to_owned).collect()
}
