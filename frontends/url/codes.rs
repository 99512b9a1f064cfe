//! Rows of symbols as characters, and back.

use gridproof_models::error::Result;
use gridproof_models::rules::url::Code;

use super::cursor::{BLANK, Cursor, UNKNOWN, digit};

/// The directions, in the order in which the site numbers them from 1.
const ARROWS: [char; 4] = ['n', 's', 'w', 'e'];

/// The base of a code that packs several symbols into a character, and how many.
fn packing(code: Code) -> Option<(u32, usize)> {
    [(Code::Bits, (2, 5)), (Code::Circles, (3, 3))].into_iter().find(|own| own.0 == code).map(|own| own.1)
}

/// The digit that stands for one blank. The next stands for two, and so on up to `z`.
fn first_gap(code: Code) -> u32 {
    match code {
        Code::Arrows => 10,
        Code::Number16 | Code::FourCell => 16,
        Code::OneCell => 18,
        Code::Sums => 20,
        Code::Gaps(first) => first,
        Code::Number36 | Code::Bits | Code::Circles => 36,
    }
}

/// The next `count` symbols.
pub(super) fn read(code: Code, cursor: &mut Cursor, count: usize) -> Result<Vec<String>> {
    let mut symbols = Vec::new();
    while symbols.len() < count {
        let start = cursor.rest;
        // A character that stands for several symbols may be filled up with blanks.
        let mut padding = 0;
        if let Some(gap) = cursor.take_digit(first_gap(code)..36) {
            symbols.extend((first_gap(code)..=gap).map(|_| BLANK.into()));
        } else if let Some((base, width)) = packing(code) {
            let digits = 0..base.pow(width as u32);
            let packed = cursor.take_digit(digits).ok_or_else(|| cursor.unexpected("more of the board"))?;
            let values = (0..width as u32).rev().map(|place| packed / base.pow(place) % base);
            symbols.extend(values.map(|value| if value == 0 { BLANK.into() } else { value.to_string() }));
            padding = width;
        } else {
            let (symbol, blanks) = clue(code, cursor)?.ok_or_else(|| cursor.unexpected("more of the board"))?;
            symbols.extend([symbol].into_iter().chain((0..blanks).map(|_| BLANK.into())));
            padding = if code == Code::FourCell { 2 } else { 0 };
        }
        if symbols.len() > count + padding || symbols.iter().skip(count).any(|symbol| symbol != BLANK) {
            return Err(cursor.error(&start[..1], "this runs past the end of the board"));
        }
    }
    symbols.truncate(count);
    Ok(symbols)
}

/// The next symbol, if there is one, and the blanks after it that its characters stand for too.
fn clue(code: Code, cursor: &mut Cursor) -> Result<Option<(String, u32)>> {
    let number = match code {
        Code::Number16 | Code::FourCell | Code::Gaps(_) if cursor.take('.') => return Ok(Some((UNKNOWN.into(), 0))),
        Code::Number16 if cursor.take('-') => Some(cursor.number(16, 2)?),
        Code::Number16 if cursor.take('+') => Some(cursor.number(16, 3)?),
        Code::Number16 => cursor.take_digit(0..16),
        Code::Number36 if cursor.take('.') => return Ok(Some((BLANK.into(), 0))),
        Code::Number36 if cursor.take('@') || cursor.take('%') => return Ok(Some((UNKNOWN.into(), 0))),
        Code::Number36 if cursor.take('-') => Some(cursor.number(36, 2)?),
        Code::Number36 => cursor.take_digit(0..36),
        Code::FourCell => return Ok(cursor.take_digit(0..15).map(|digit| ((digit % 5).to_string(), digit / 5))),
        Code::OneCell => return Ok(cursor.take_digit(0..18).map(|blanks| ("1".into(), blanks))),
        Code::Gaps(first) => return Ok(cursor.take_digit(0..first).map(|own| (digit(own).into(), 0))),
        Code::Arrows => return Ok(Some((arrow(cursor)?, 0))),
        Code::Sums if cursor.take('.') => return Ok(Some((",".into(), 0))),
        Code::Sums => return Ok(Some((format!("{},{}", sum(cursor)?, sum(cursor)?), 0))),
        Code::Bits | Code::Circles => None,
    };
    Ok(number.map(|number| (number.to_string(), 0)))
}

/// A number with its direction. One that lacks either says nothing, and is unknown.
fn arrow(cursor: &mut Cursor) -> Result<String> {
    if cursor.take('+') {
        return Ok(UNKNOWN.into());
    }
    let is_long = cursor.take('-');
    let first = cursor.take_digit(0..if is_long { 5 } else { 10 });
    let first = first.ok_or_else(|| cursor.unexpected("more of the board"))? as usize;
    let length = if is_long { 3 } else { 1 + first / 5 };
    let number = if length == 1 && cursor.take('.') { None } else { Some(cursor.number(16, length)?) };
    let arrow = number.zip((first % 5).checked_sub(1));
    Ok(arrow.map_or(UNKNOWN.into(), |(number, way)| format!("{number}{}", ARROWS[way])))
}

/// One sum of a cell, or an empty text for none.
pub(super) fn sum(cursor: &mut Cursor) -> Result<String> {
    let large = |cursor: &mut Cursor| ('A'..='Z').zip(20..).find(|&(letter, _)| cursor.take(letter)).map(|own| own.1);
    let sum = cursor.take_digit(0..20).or_else(|| large(cursor)).or_else(|| cursor.take('-').then_some(0));
    let sum = sum.ok_or_else(|| cursor.unexpected("a sum"))?;
    Ok(if sum == 0 { String::new() } else { sum.to_string() })
}

/// The character of one sum, if it has one.
pub(super) fn spell_sum(sum: &str) -> Option<char> {
    match sum.parse() {
        Ok(small @ 1..20) => Some(digit(small)),
        Ok(large @ 20..=45) => Some(digit(large - 10).to_ascii_uppercase()),
        _ => sum.is_empty().then_some('0'),
    }
}

/// The characters of a symbol that is not blank, if the code has it. A code that packs symbols has their digits.
pub(super) fn spell(code: Code, symbol: &str) -> Option<String> {
    Some(match (code, symbol, symbol.parse::<u32>().ok()) {
        (Code::Number16 | Code::FourCell | Code::Gaps(_), UNKNOWN, _) | (Code::Sums, ",", _) => ".".into(),
        (Code::Number16, _, Some(number @ ..0x10)) => format!("{number:x}"),
        (Code::Number16, _, Some(number @ ..0x100)) => format!("-{number:x}"),
        (Code::Number16, _, Some(number @ ..0x1000)) => format!("+{number:x}"),
        (Code::Number36, UNKNOWN, _) => "@".into(),
        (Code::Number36, _, Some(number @ ..36)) => digit(number).into(),
        (Code::Number36, _, Some(number @ ..1296)) => format!("-{}{}", digit(number / 36), digit(number % 36)),
        (Code::FourCell, _, Some(number @ ..5))
        | (Code::OneCell | Code::Bits, _, Some(number @ 1))
        | (Code::Circles, _, Some(number @ 1..=2)) => number.to_string(),
        (Code::Gaps(first), ..) => (0..first).map(|own| digit(own).to_string()).find(|own| own == symbol)?,
        (Code::Arrows, UNKNOWN, _) => "0.".into(),
        (Code::Arrows, ..) => {
            let (number, way) = ARROWS.iter().zip(1..).find_map(|(&c, way)| Some((symbol.strip_suffix(c)?, way)))?;
            match number.parse::<u32>().ok()? {
                number @ ..0x10 => format!("{way}{number:x}"),
                number @ ..0x100 => format!("{}{number:x}", way + 5),
                number @ ..0x1000 => format!("-{way}{number:x}"),
                _ => return None,
            }
        }
        (Code::Sums, ..) => {
            let (down, across) = symbol.split_once(',')?;
            String::from_iter([spell_sum(down)?, spell_sum(across)?])
        }
        _ => return None,
    })
}

/// Adds `symbols`, each of which is blank or can be [`spell`]ed, in as few characters as the site takes.
pub(super) fn write(code: Code, symbols: &[String], text: &mut String) {
    if let Some((base, width)) = packing(code) {
        let value = |group: &[String], at: usize| group.get(at).and_then(|symbol| symbol.parse().ok()).unwrap_or(0);
        let packed = |group| digit((0..width).fold(0, |packed, at| packed * base + value(group, at)));
        return text.extend(symbols.chunks(width).map(packed));
    }
    let blanks = |symbols: &[String], most: u32| symbols.iter().take(most as usize).take_while(|s| *s == BLANK).count();
    let mut rest = symbols;
    while let Some((symbol, after)) = rest.split_first() {
        let (spelled, taken) = match (code, symbol.as_str()) {
            (Code::Number36, BLANK) => (".".into(), 0),
            (_, BLANK) => {
                let more = blanks(after, 35 - first_gap(code));
                (digit(first_gap(code) + more as u32).into(), more)
            }
            (Code::OneCell, _) => (digit(blanks(after, 17) as u32).into(), blanks(after, 17)),
            (Code::FourCell, _) if let Ok(number) = symbol.parse::<u32>() => {
                // The site takes what lies past the last cell for blanks.
                let taken = blanks(after, 2);
                (digit(number + 5 * if taken == after.len() { 2 } else { taken as u32 }).into(), taken)
            }
            _ => (spell(code, symbol).expect("the glossary gives only symbols of the code"), 0),
        };
        *text += &spelled;
        rest = &after[taken..];
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_code_reads_what_it_writes() {
        let cases = [
            (Code::Number16, "0 15 - - 16 255 256 ?", "0fh-10-ff+100."),
            (Code::Number36, "9 - 35 36 ?", "9.z-10@"),
            (Code::FourCell, "0 1 - 2 - - - ? - 4", "06cg.ge"),
            (Code::OneCell, "- - 1 1 - - -", "j03"),
            (Code::Bits, "1 - - - 1 1", "hg"),
            (Code::Circles, "1 2 - 2", "fi"),
            (Code::Arrows, "3n - 0s 16w ? 256e", "13a208100.-4100"),
            (Code::Sums, ", - - 3, ,19 20,45", ".l300jAZ"),
            (Code::Gaps(6), "5 - - - 0 ?", "580."),
            (Code::Gaps(34), "a - - - - -", "azzy"),
        ];
        for (code, symbols, expected) in cases {
            let (symbols, mut text) = (Vec::from_iter(symbols.split(' ').map(String::from)), String::new());
            write(code, &symbols, &mut text);
            assert_eq!(text, expected);
            let mut cursor = Cursor { file: "", text: &text, rest: &text };
            assert_eq!((read(code, &mut cursor, symbols.len()).unwrap(), cursor.rest), (symbols, ""));
        }
    }
}
