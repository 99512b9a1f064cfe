//! Excel's ways to name a colour, resolved to `0xRRGGBB`.

const WHITE: u32 = 0xFF_FFFF;

/// What a cell is filled with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fill {
    /// The colour that is `shown`, and the nearest in the `palette`, which is all that older programs see of an .xls.
    Colour { shown: u32, palette: u32 },
    /// A colour of a theme that the workbook has lost.
    Unknown,
}

impl Fill {
    pub(super) fn exactly(colour: u32) -> Self {
        Self::Colour { shown: colour, palette: colour }
    }

    pub(super) fn is_white(self) -> bool {
        matches!(self, Self::Colour { shown: WHITE, .. })
    }
}

/// The indexed colours of a workbook that does not redefine them.
#[rustfmt::skip]
pub(super) const PALETTE: [u32; 64] = [
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF,
    0x000000, 0xFFFFFF, 0xFF0000, 0x00FF00, 0x0000FF, 0xFFFF00, 0xFF00FF, 0x00FFFF,
    0x800000, 0x008000, 0x000080, 0x808000, 0x800080, 0x008080, 0xC0C0C0, 0x808080,
    0x9999FF, 0x993366, 0xFFFFCC, 0xCCFFFF, 0x660066, 0xFF8080, 0x0066CC, 0xCCCCFF,
    0x000080, 0xFF00FF, 0xFFFF00, 0x00FFFF, 0x800080, 0x800000, 0x008080, 0x0000FF,
    0x00CCFF, 0xCCFFFF, 0xCCFFCC, 0xFFFF99, 0x99CCFF, 0xFF99CC, 0xCC99FF, 0xFFCC99,
    0x3366FF, 0x33CCCC, 0x99CC00, 0xFFCC00, 0xFF9900, 0xFF6600, 0x666699, 0x969696,
    0x003366, 0x339966, 0x003300, 0x333300, 0x993300, 0x993366, 0x333399, 0x333333,
];

/// The colour at `index`. The two past the palette are the window's text and background.
pub(super) fn indexed(palette: &[u32], index: usize) -> Option<u32> {
    palette.get(index).or(PALETTE.get(index)).copied().or((index == PALETTE.len()).then_some(0))
}

/// Reads `RRGGBB`, `AARRGGBB` or `#RRGGBB`.
pub(super) fn hex(text: &str) -> Option<u32> {
    u32::from_str_radix(text.trim_start_matches('#'), 16).ok().map(|colour| colour & WHITE)
}

/// Moves the lightness towards white (`tint` up to 1) or black (down to -1), keeping hue and saturation.
pub(super) fn tinted(colour: u32, tint: f64) -> u32 {
    let channels = [16, 8, 0].map(|shift| f64::from(colour >> shift & 0xFF) / 255.0);
    let light = (channels.into_iter().fold(0.0, f64::max) + channels.into_iter().fold(1.0, f64::min)) / 2.0;
    let tinted = if tint < 0.0 { light * (1.0 + tint) } else { light + (1.0 - light) * tint };
    let room = |light: f64| light.min(1.0 - light);
    let scale = if room(light) > 0.0 { room(tinted) / room(light) } else { 0.0 };
    let bytes = channels.map(|channel| ((tinted + (channel - light) * scale) * 255.0).round() as u8);
    u32::from_be_bytes([0, bytes[0], bytes[1], bytes[2]])
}
