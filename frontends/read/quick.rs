//! Large grids as programs write them: a row to a line, and nothing odd. Anything else is `None` here, and is left
//! to the careful reader, which is far slower.

use gridproof_models::board::{Codes, Face, Faces};
use gridproof_models::grid::Size;
use gridproof_models::parallel;
use gridproof_models::rules::layout::Alphabet;

/// The grid whose rows are all of `lines`.
pub(super) fn grid(alphabet: &Alphabet, lines: &[&[u8]]) -> Option<(Size, Faces)> {
    let first = *lines.first()?;
    let separator = first.iter().copied().find(|byte| b" ,;\t".contains(byte)).unwrap_or(b' ');
    let cols = if alphabet.is_compact() { first.len() } else { first.split(|&byte| byte == separator).count() };
    let size =
        Size::checked(lines.len() as i64, cols as i64).ok().filter(|_| lines.iter().all(|line| line.len() >= cols))?;
    let faces = match alphabet.numbers {
        None if alphabet.is_compact() => characters(alphabet, lines, size),
        Some(kinds) if alphabet.tokens.is_empty() => {
            bytes(kinds, lines, size, separator).or_else(|| integers(kinds, lines, size, separator))
        }
        _ => None,
    };
    Some((size, faces?))
}

/// Fills a cell for each of `size` by reading bands of lines side by side; returns what each band's reader returns.
fn by_bands<T: Copy + Default + Send, R: Send>(
    lines: &[&[u8]],
    size: Size,
    read: impl Fn(&mut dyn Iterator<Item = (&[u8], &mut [T])>) -> Option<R> + Sync + Send,
) -> Option<(Vec<T>, Vec<R>)> {
    let mut cells = vec![T::default(); size.area()];
    let height = size.rows.div_ceil(parallel::pieces(size.area()));
    let bands = lines.chunks(height).zip(cells.chunks_mut(height * size.cols)).collect();
    let results = parallel::map(size.area(), bands, |(lines, cells)| {
        read(&mut lines.iter().copied().zip(cells.chunks_mut(size.cols)))
    });
    Some((cells, results.into_iter().collect::<Option<_>>()?))
}

fn characters(alphabet: &Alphabet, lines: &[&[u8]], size: Size) -> Option<Faces> {
    const UNKNOWN: u8 = u8::MAX;
    let tokens = alphabet.tokens.iter().filter(|(token, _)| token.len() == 1);
    let (bytes, palette): (Vec<u8>, Vec<Face>) = tokens.map(|(token, &face)| (token.as_bytes()[0], face)).unzip();
    let mut table = [UNKNOWN; 256];
    bytes.iter().zip(0..).for_each(|(&byte, code)| table[usize::from(byte)] = code);
    let (codes, _) = by_bands(lines, size, |rows| {
        for (line, codes) in rows {
            if bytes.len() <= 6 {
                // A few comparisons vectorise, and a look-up does not.
                codes.fill(UNKNOWN);
                for (&token, own) in bytes.iter().zip(0..) {
                    codes
                        .iter_mut()
                        .zip(line)
                        .for_each(|(code, &byte)| *code &= if byte == token { own } else { UNKNOWN });
                }
            } else {
                codes.iter_mut().zip(line).for_each(|(code, &byte)| *code = table[usize::from(byte)]);
            }
            (line.len() == codes.len() && codes.iter().fold(0, |most, &code| code.max(most)) != UNKNOWN)
                .then_some(())?;
        }
        Some(())
    })?;
    Some(Faces { palette, codes: Codes::Narrow(codes) })
}

/// Numbers from 0 to 255.
///
/// The lengths of numbers are unpredictable, so nothing branches on them: one vectorised pass works out at every byte
/// the number that would end there, and a second keeps those where one does.
fn bytes(kinds: Face, lines: &[&[u8]], size: Size, separator: u8) -> Option<Faces> {
    let (mut codes, ranges) = by_bands(lines, size, |rows| {
        let (mut digits, mut endings, mut kept, mut range) = (Vec::new(), Vec::<u16>::new(), Vec::new(), (u8::MAX, 0));
        let gap = separator.wrapping_sub(b'0');
        for (line, codes) in rows {
            digits.clear();
            digits.extend([gap; 4].into_iter().chain(line.iter().map(|byte| byte.wrapping_sub(b'0'))).chain([gap]));
            let length = line.len() + 1;
            endings.resize(length, 0);
            let odd = parallel::vectorised(
                #[inline(always)]
                || end_numbers(&digits, gap, &mut endings),
            );
            kept.resize(length + 1, 0);
            let count = endings.iter().fold(0, |count, &ending| {
                kept[count] = ending as u8;
                count + usize::from(ending >> 8 != 0)
            });
            (!odd && count == codes.len()).then(|| codes.copy_from_slice(&kept[..count]))?;
            range = codes.iter().fold(range, |(least, most), &code| (least.min(code), most.max(code)));
        }
        Some(range)
    })?;
    let (least, most) = ranges.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    codes.iter_mut().for_each(|code| *code -= least);
    let palette = (least..=most).map(|value| kinds.with_value(value.into())).collect();
    Some(Faces { palette, codes: Codes::Narrow(codes) })
}

/// Writes the number that would end before each of `digits[4..]`, with bit 8 set where one does. Says whether
/// anything is odd: a stray byte, an empty field, a number too large.
#[inline(always)]
fn end_numbers(digits: &[u8], gap: u8, endings: &mut [u16]) -> bool {
    let [fourth, third, second, last, next] = [0, 1, 2, 3, 4].map(|from| &digits[from..from + endings.len()]);
    let mut odd = false;
    for (at, ending) in endings.iter_mut().enumerate() {
        let (one, two) = (last[at] < 10, (last[at] < 10) & (second[at] < 10));
        let (three, ends) = (two & (third[at] < 10), next[at] == gap);
        let part = |digit: u8, counts: bool| u16::from(if counts { digit } else { 0 });
        let value = part(last[at], one) + 10 * part(second[at], two) + 100 * part(third[at], three);
        odd |= (value > 255) | three & (fourth[at] < 10) | (next[at] >= 10) & !(ends & one);
        *ending = value | u16::from(ends) << 8;
    }
    odd
}

fn integers(kinds: Face, lines: &[&[u8]], size: Size, separator: u8) -> Option<Faces> {
    let (values, _) = by_bands::<i64, _>(lines, size, |rows| {
        for (line, values) in rows {
            let mut fields = line.split(|&byte| byte == separator);
            for value in values {
                let field = fields.next()?;
                let digits = field.strip_prefix(b"-").unwrap_or(field);
                (1..=18).contains(&digits.len()).then_some(())?;
                let size = digits
                    .iter()
                    .try_fold(0, |size, &digit| digit.is_ascii_digit().then(|| size * 10 + i64::from(digit - b'0')))?;
                *value = if digits.len() < field.len() { -size } else { size };
            }
            fields.next().is_none().then_some(())?;
        }
        Some(())
    })?;
    let (least, most) =
        values.iter().fold((i64::MAX, i64::MIN), |(least, most), &value| (least.min(value), most.max(value)));
    if most.abs_diff(least) > size.area().min(1 << 16) as u64 {
        return Some(values.into_iter().map(|value| kinds.with_value(value)).collect());
    }
    let codes = values.iter().map(|value| (value - least) as u32);
    let codes = if most - least < 256 {
        Codes::Narrow(codes.map(|code| code as u8).collect())
    } else {
        Codes::Wide(codes.collect())
    };
    Some(Faces { palette: (least..=most).map(|value| kinds.with_value(value)).collect(), codes })
}
