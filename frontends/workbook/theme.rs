//! The colour scheme of an Excel workbook. An .xls embeds the same XML that an .xlsx has as a part.

use gridproof_models::error::Result;

use super::colour;
use super::xml::Document;

/// The colours in the order in which styles number them. The default has none, and stands for a theme that is lost.
#[derive(Default)]
pub(super) struct Theme(Vec<Option<u32>>);

impl Theme {
    /// That of Office 2007, which a workbook need not spell out.
    pub fn office() -> Self {
        let plain = [0xFFFFFF, 0x000000, 0xEEECE1, 0x1F497D];
        let accents = [0x4F81BD, 0xC0504D, 0x9BBB59, 0x8064A2, 0x4BACC6, 0xF79646];
        let links = [0x0000FF, 0x800080];
        Self(plain.into_iter().chain(accents).chain(links).map(Some).collect())
    }

    pub fn read(text: &str) -> Result<Self> {
        let mut document = Document::new(text);
        let mut root = document.root()?;
        let Some(mut scheme) = root.find(&["themeElements"], &["clrScheme"])? else { return Ok(Self::default()) };
        let mut colours = scheme
            .each(|slot| Ok(slot.child()?.and_then(|it| colour::hex(&it.get("lastClr").or_else(|| it.get("val"))?))))?;
        // The theme lists dark before light, and styles count light before dark.
        colours.chunks_exact_mut(2).take(2).for_each(<[_]>::reverse);
        Ok(Self(colours))
    }

    pub fn colour(&self, slot: usize) -> Option<u32> {
        *self.0.get(slot)?
    }
}
