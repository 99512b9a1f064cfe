//! The characters that stand for marks.

use anstyle::{AnsiColor, Style};
use gridproof_models::grid::Offset;
use gridproof_models::rules::drawing::Mark;

use crate::draw::scene::Highlight;
use crate::draw::sheet::Square;

/// The joints of lines. A bit of the index is set for an arm up, down, left and right, from the lowest.
pub(super) const THIN: &str = " │││─┘┐┤─└┌├─┴┬┼";
pub(super) const THICK: &str = "•╹╻┃╸┛┓┫╺┗┏┣━┻┳╋";
pub(super) const DOUBLE: &str = "•║║║═╝╗╣═╚╔╠═╩╦╬";

/// The one of `joints` whose arms are those that pass `test`.
pub(super) fn joint(joints: &str, test: impl Fn(Offset) -> bool) -> char {
    let arms = [Offset::RIGHT, Offset::LEFT, Offset::DOWN, Offset::UP];
    joints.chars().nth(arms.into_iter().fold(0, |index, arm| index * 2 + usize::from(test(arm)))).unwrap_or(' ')
}

/// The one of nine `glyphs` that lies along `step` from the middle one.
pub(super) fn pointing(glyphs: &str, step: Offset) -> char {
    glyphs.chars().nth((3 * step.rows + step.cols + 4) as usize).unwrap_or(' ')
}

pub(super) fn look(highlight: Highlight) -> (char, char, Style) {
    let (open, close, colour) = match highlight {
        Highlight::Route(index) => ('[', ']', [AnsiColor::Red, AnsiColor::Blue, AnsiColor::Green][index % 3]),
        Highlight::Won => ('[', ']', AnsiColor::Green),
        Highlight::Lost => ('(', ')', AnsiColor::Red),
        Highlight::Blast => ('*', '*', AnsiColor::Blue),
        Highlight::Differs => ('<', '>', AnsiColor::Magenta),
    };
    (open, close, colour.on_default().bold())
}

pub(super) fn ink(is_given: bool) -> Style {
    if is_given { Style::new() } else { AnsiColor::Cyan.on_default() }
}

/// What covers a square, and whether that is given.
pub(super) fn ground(square: &Square) -> Option<(char, bool)> {
    match square.ground().map(|drawn| (drawn.mark, drawn.is_given)) {
        Some((Mark::Gap, _)) => None,
        Some((Mark::Black, is_given)) => Some(('█', is_given)),
        Some((Mark::Shade, is_given)) => Some(('▒', is_given)),
        Some((_, is_given)) => Some(('░', is_given)),
        None => square.fill.map(|_| ('░', true)),
    }
}

/// What stands in the middle of a square, and whether all of that is given.
pub(super) fn face(square: &Square) -> (String, bool) {
    let (text, mut face, mut is_given) = (square.text(Mark::Text), String::new(), true);
    let mut add = |glyphs: &str, is_own_given: bool| {
        face += glyphs;
        is_given &= is_own_given;
    };
    if let Some(figure) = square.figure() {
        let glyph = match (figure.mark, text.is_empty()) {
            (Mark::Disc, _) => "●",
            (Mark::Circle, true) => "○",
            (Mark::Coin, true) => "$",
            _ => "",
        };
        add(glyph, figure.is_given);
    }
    if let Some(drawn) = square.get(Mark::Text) {
        add(&if text == "/" { "╱".into() } else { text.replace('\\', "╲") }, drawn.is_given);
    }
    if let Some(arrows) = square.get(Mark::Arrow) {
        add(&arrows.steps.iter().map(|&step| pointing("↖↑↗←•→↙↓↘", step)).collect::<String>(), arrows.is_given);
    }
    (face, is_given)
}
