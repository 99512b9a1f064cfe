//! Walks XML element by element over `quick_xml`'s events, so that no tree is built and nothing recurses.

use std::io::Read;
use std::str::FromStr;

use gridproof_models::error::{Result, quoted};
use quick_xml::XmlVersion;
use quick_xml::encoding::DecodingReader;
use quick_xml::events::{BytesStart, Event};
use quick_xml::name::QName;

use super::fault::damaged;
use super::markup::Markup;

/// The text of a document in UTF-8 or UTF-16.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let mut text = String::new();
    DecodingReader::new(bytes).read_to_string(&mut text).map_err(damaged)?;
    Ok(text)
}

pub(super) struct Document<'a> {
    markup: Markup<'a>,
    depth: usize,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { markup: Markup::new(text), depth: 0 }
    }

    pub fn root(&mut self) -> Result<Element<'a, '_>> {
        loop {
            if let Event::Start(tag) = self.next()? {
                return Ok(Element { tag, depth: self.depth, lent: None, document: self });
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>> {
        let event = self.markup.next()?;
        match &event {
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        Ok(event)
    }

    /// Reads on to the end of the element that is open at `depth`.
    fn leave(&mut self, depth: usize) -> Result<()> {
        while self.depth >= depth {
            self.next()?;
        }
        Ok(())
    }
}

/// An element whose contents are read once, in order. Names are matched without their prefixes.
pub(super) struct Element<'a, 'd> {
    tag: BytesStart<'a>,
    depth: usize,
    /// The depth of the last element that was handed out from inside this one, which may not have been read.
    lent: Option<usize>,
    document: &'d mut Document<'a>,
}

impl<'a> Element<'a, '_> {
    pub fn name(&self) -> &str {
        self.tag.local_name().into_inner()
    }

    /// The first attribute called `name`, with or without its prefix.
    pub fn get(&self, name: &str) -> Option<String> {
        let mut attributes = self.tag.attributes();
        let mut attributes = attributes.with_checks(false).map_while(Result::ok);
        let is_named = |key: QName| key.local_name().into_inner() == name || key.into_inner() == name;
        let found = attributes.find(|it| is_named(it.key) && !self.document.markup.is_extension(it.key))?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    /// An empty attribute counts as absent, as it does in spreadsheet programs.
    pub fn parse<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse =
            |text: String| text.trim().parse().map_err(|_| damaged(format_args!("{name} is {}", quoted(&text))));
        self.get(name).filter(|text| !text.trim().is_empty()).map(parse).transpose()
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    /// The next element directly inside this one.
    pub fn child(&mut self) -> Result<Option<Element<'a, '_>>> {
        self.seek(&[], |_| true)
    }

    /// Reads each child.
    pub fn each<T>(&mut self, mut read: impl FnMut(&mut Element) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while let Some(mut item) = self.child()? {
            items.push(read(&mut item)?);
        }
        Ok(items)
    }

    /// The next element that has one of the `names`, directly inside this one or inside any nest of `groups`. Nothing
    /// else is entered, since a chart or a comment may hold elements of the same names.
    pub fn find(&mut self, groups: &[&str], names: &[&str]) -> Result<Option<Element<'a, '_>>> {
        self.seek(groups, |name| names.contains(&name))
    }

    fn seek(&mut self, groups: &[&str], wanted: impl Fn(&str) -> bool) -> Result<Option<Element<'a, '_>>> {
        if let Some(depth) = self.lent.take() {
            self.document.leave(depth)?;
        }
        while self.document.depth >= self.depth {
            let Event::Start(tag) = self.document.next()? else { continue };
            let (name, depth) = (tag.local_name().into_inner(), self.document.depth);
            if wanted(name) {
                self.lent = Some(depth);
                return Ok(Some(Element { tag, depth, lent: None, document: self.document }));
            }
            if !groups.contains(&name) {
                self.document.leave(depth)?;
            }
        }
        Ok(None)
    }

    /// The text inside, without that of any drawing, comment or footnote that is anchored in it.
    pub fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while self.document.depth >= self.depth {
            match self.document.next()? {
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(name) => {
                    text += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?;
                }
                Event::Start(tag) => match tag.local_name().into_inner() {
                    // OpenDocument spells white space as elements.
                    "s" | "tab" | "line-break" => text += " ",
                    name if matches!(name, "note" | "ruby-text") || tag.name().prefix() != self.tag.name().prefix() => {
                        self.document.leave(self.document.depth)?;
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        Ok(text)
    }
}
