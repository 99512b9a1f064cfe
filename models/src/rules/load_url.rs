//! From `input.url` to a [`UrlForm`].

use super::document::{Node, items};
use super::layout::Layout;
use super::names::Loader;
use super::part::{Part, PartForm};
use super::url::{Clues, Code, Piece, UrlForm};
use crate::error::{Result, quoted};

const CODES: [(&str, Code); 8] = [
    ("number16", Code::Number16),
    ("number36", Code::Number36),
    ("4cell", Code::FourCell),
    ("1cell", Code::OneCell),
    ("bits", Code::Bits),
    ("circles", Code::Circles),
    ("arrows", Code::Arrows),
    ("sums", Code::Sums),
];

impl Loader {
    pub(super) fn url(&self, node: &Node, layout: &Layout) -> Result<UrlForm> {
        let malformed = || {
            let error = self.document.error(node.span, "expected the site's names for the genre, and then its pieces");
            error.help("for example: [\"heyawake\", \"room: borders\", \"clue: room numbers\"]")
        };
        let [names, pieces @ ..] = items(Some(node)) else { return Err(malformed()) };
        let names = self.document.text(names)?;
        let (names, flags) = names.split_once('/').unwrap_or((names, ""));
        let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | ' ');
        if pieces.is_empty() || names.trim().is_empty() || !names.chars().chain(flags.chars()).all(is_plain) {
            return Err(malformed());
        }
        let names = names.split_whitespace().map(String::from).collect();
        let (mut form, parts) = (UrlForm { names, flags: flags.into(), pieces: Vec::new() }, layout.spelled());
        for node in pieces {
            let piece = self.piece(node, &parts, layout)?;
            if let Some(refusal) = misfit(&piece, &form.pieces, &parts) {
                return Err(self.document.error(node.span, refusal));
            }
            form.pieces.push(piece);
        }
        Ok(form)
    }

    /// The piece that is written `names: code symbol=token …`.
    fn piece(&self, node: &Node, parts: &[Part], layout: &Layout) -> Result<Piece> {
        let error = |message: &str| self.document.error(node.span, message);
        let (names, how) = self.document.text(node)?.split_once(':').ok_or_else(|| error("expected `name: piece`"))?;
        let is_optional = names.trim_end().ends_with('?');
        let names = names.trim().trim_end_matches('?');
        let (renamed, words): (Vec<&str>, Vec<&str>) = how.split_whitespace().partition(|word| word.contains('='));
        let renamed = renamed.iter().filter_map(|word| word.split_once('='));
        let renamed: Vec<_> = renamed.map(|(symbol, token)| (symbol.to_owned(), token.to_owned())).collect();
        let param = || {
            let param = self.params.iter().position(|param| param.name == names);
            let param = param.filter(|&param| ![layout.rows, layout.cols].contains(&Some(param)));
            param.ok_or_else(|| error("this piece is for one parameter, other than the size"))
        };
        let part = |name: &str| {
            let unknown =
                || error(&format!("{} is no part", quoted(name))).suggest(name, parts.iter().map(|p| &p.name));
            parts.iter().position(|part| part.name == name).ok_or_else(unknown)
        };
        let code = match words[..] {
            ["count" | "side" | "borders", ..] if is_optional || !renamed.is_empty() => {
                return Err(error("this piece cannot be missing, and has no symbols"));
            }
            ["count"] => return param().map(Piece::Count),
            ["side"] => return Ok(Piece::Side(param()?, 0)),
            ["side", "-", less] if let Ok(less) = less.parse() => return Ok(Piece::Side(param()?, less)),
            ["borders"] => return part(names).map(Piece::Borders),
            ["room", "numbers"] => Some(Code::Number16),
            ["gaps", first] => first.parse::<char>().ok().and_then(|first| first.to_digit(36)).map(Code::Gaps),
            _ => CODES.iter().find(|code| words == [code.0]).map(|code| code.1),
        };
        let code = code.ok_or_else(|| {
            let known = CODES.map(|code| code.0).join("`, `");
            error(&format!("{} is no piece of a URL", quoted(&words.join(" "))))
                .help(format!("the pieces are `{known}`, `gaps a`, `borders`, `room numbers`, `count` and `side`"))
        })?;
        let parts = names.split_whitespace().map(part).collect::<Result<_>>()?;
        Ok(Piece::Clues(Clues { parts, code, is_by_room: words[0] == "room", is_optional, renamed }))
    }
}

/// Why `piece` cannot follow the `earlier` ones, if it cannot.
fn misfit(piece: &Piece, earlier: &[Piece], parts: &[Part]) -> Option<&'static str> {
    let named = |piece: &Piece| match piece {
        Piece::Count(_) | Piece::Side(..) => Vec::new(),
        Piece::Borders(part) => vec![*part],
        Piece::Clues(clues) => clues.parts.clone(),
    };
    let forms: Vec<PartForm> = named(piece).iter().map(|&part| parts[part].form).collect();
    let mut all: Vec<usize> = earlier.iter().chain([piece]).flat_map(named).collect();
    all.sort_unstable();
    let has_borders = earlier.iter().any(|piece| matches!(piece, Piece::Borders(_)));
    Some(match piece {
        _ if all.windows(2).any(|pair| pair[0] == pair[1]) => "a part is in the URL twice",
        _ if matches!(earlier.last(), Some(Piece::Clues(Clues { is_optional: true, .. }))) => {
            "only the last piece may be missing"
        }
        Piece::Borders(_) if !matches!(forms[..], [PartForm::Grid | PartForm::Labels]) => "borders are those of a grid",
        Piece::Clues(_) if forms.is_empty() => "expected the name of a part before the colon",
        Piece::Clues(_) if forms.contains(&PartForm::Labels) => "labels are written as `borders`",
        Piece::Clues(clues) if (clues.is_by_room || clues.code == Code::Sums) && forms != [PartForm::Grid] => {
            "this piece is for one grid"
        }
        Piece::Clues(clues) if clues.is_by_room && !has_borders => "`room numbers` must follow `borders`",
        Piece::Count(_) | Piece::Side(..) | Piece::Borders(_) | Piece::Clues(_) => return None,
    })
}
