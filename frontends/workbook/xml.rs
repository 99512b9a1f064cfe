//! Walks XML element by element over `quick_xml`'s events, so that no tree is built and nothing recurses.

use std::str::FromStr;

use gridproof_models::error::{Result, quoted};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::damaged;

const DEEPEST: usize = 256;

pub(super) struct Document<'a> {
    reader: Reader<&'a [u8]>,
    depth: usize,
}

impl<'a> Document<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut reader = Reader::from_str(text);
        reader.config_mut().expand_empty_elements = true;
        Self { reader, depth: 0 }
    }

    pub fn root(&mut self) -> Result<Element<'a, '_>> {
        loop {
            if let Event::Start(tag) = self.next()? {
                return Ok(Element { tag, depth: self.depth, document: self });
            }
        }
    }

    fn next(&mut self) -> Result<Event<'a>> {
        let event = self.reader.read_event().map_err(damaged)?;
        match &event {
            Event::Start(_) if self.depth == DEEPEST => return Err(damaged("its XML is nested too deeply")),
            Event::Start(_) => self.depth += 1,
            Event::End(_) => self.depth = self.depth.saturating_sub(1),
            Event::Eof => return Err(damaged("its XML ends too soon")),
            _ => {}
        }
        Ok(event)
    }
}

/// An element whose contents are read once, in order. Names are matched without their prefixes.
pub(super) struct Element<'a, 'd> {
    tag: BytesStart<'a>,
    depth: usize,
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
        let found = attributes.find(|it| it.key.local_name().into_inner() == name || it.key.into_inner() == name)?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }

    pub fn parse<T: FromStr>(&self, name: &str) -> Result<Option<T>> {
        let parse = |text: String| text.parse().map_err(|_| damaged(format_args!("{name} is {}", quoted(&text))));
        self.get(name).map(parse).transpose()
    }

    pub fn is_set(&self, name: &str) -> bool {
        matches!(self.get(name).as_deref(), Some("1" | "true"))
    }

    /// The next element directly inside this one.
    pub fn child(&mut self) -> Result<Option<Element<'a, '_>>> {
        let depth = self.depth + 1;
        self.seek(|_, found| found == depth)
    }

    /// The next element at any depth inside this one that has one of the `names`.
    pub fn find(&mut self, names: &[&str]) -> Result<Option<Element<'a, '_>>> {
        self.seek(|name, _| names.contains(&name))
    }

    fn seek(&mut self, wanted: impl Fn(&str, usize) -> bool) -> Result<Option<Element<'a, '_>>> {
        while self.document.depth >= self.depth {
            if let Event::Start(tag) = self.document.next()?
                && wanted(tag.local_name().into_inner(), self.document.depth)
            {
                return Ok(Some(Element { tag, depth: self.document.depth, document: self.document }));
            }
        }
        Ok(None)
    }

    /// All the text inside.
    pub fn text(&mut self) -> Result<String> {
        let mut text = String::new();
        while self.document.depth >= self.depth {
            match self.document.next()? {
                Event::Text(part) => text += &part,
                Event::CData(part) => text += &part,
                Event::GeneralRef(name) => {
                    text += &quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(damaged)?;
                }
                // OpenDocument spells white space as elements.
                Event::Start(tag) if matches!(tag.local_name().into_inner(), "s" | "tab" | "line-break") => text += " ",
                _ => {}
            }
        }
        Ok(text)
    }
}
