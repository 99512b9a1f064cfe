//! The start of a URL, as in `https://puzz.link/p?yajilin/b/7/7/`: any site, the genre, flags and the size.

use gridproof_models::error::{Error, Result, quoted};
use gridproof_models::grid::Size;
use gridproof_models::rules::url::UrlForm;
use gridproof_models::rules::{Rules, Source};

use super::cursor::Cursor;
use crate::catalogue;

/// The words of `text`, less what a message puts round a link.
fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let words = words.filter(|word| !word.starts_with("```") || word.contains('?'));
    words.map(|word| word.trim_matches(['<', '>', '"', '\'', '`'])).filter(|word| !word.is_empty())
}

/// Whether `text` is meant as a URL rather than as a board.
pub(crate) fn is_url(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(200)];
    let is_site = |site: &str| site.contains('.') && site.contains(|c: char| c.is_ascii_lowercase());
    words(start).next().is_some_and(|word| {
        ["http://", "https://"].iter().any(|scheme| word.starts_with(scheme))
            || ["/p?", "/p.html?"].iter().any(|page| word.split_once(page).is_some_and(|(site, _)| is_site(site)))
    })
}

/// The start of the URL of a board.
pub(super) fn write(form: &UrlForm, size: Size) -> String {
    format!("https://puzz.link/p?{}/{}/{}/", form.names[0], size.cols - form.margin(), size.rows - form.margin())
}

/// Reads up to the first piece, and leaves only the pieces to be read.
pub(super) fn read<'r>(rules: &'r Rules, cursor: &mut Cursor) -> Result<(&'r UrlForm, Size)> {
    cursor.rest = query(cursor)?;
    let genre = genre(cursor);
    let form = rules.layout.url.as_ref().filter(|form| form.names.iter().any(|name| name == genre));
    let form = form.ok_or_else(|| foreign(rules, cursor, genre))?;
    while cursor.rest.starts_with(|c: char| !c.is_ascii_digit()) {
        let flags = cursor.field();
        if flags.starts_with("v:") || !flags.chars().all(|flag| form.flags.contains(flag)) {
            let error = cursor.error(flags, format!("the flag {} may change the rules of the genre", quoted(flags)));
            return Err(error.help("take it out of the URL to go by these rules as they are"));
        }
    }
    let (start, margin) = (cursor.rest, form.margin() as i64);
    let (cols, rows) = (cursor.count("the number of columns")?, cursor.count("the number of rows")?);
    let size = Size::checked(rows, cols).and_then(|_| Size::checked(rows + margin, cols + margin));
    let size = size.and_then(|size| rules.cells_for(size).map(|_| size));
    let start = start.as_ptr().addr() - cursor.text.as_ptr().addr();
    Ok((form, size.map_err(|error| error.at(cursor.file, cursor.text, start..start + 1))?))
}

/// What follows the `?`, less the `key=value` pairs that sites add on either side.
fn query<'a>(cursor: &Cursor<'a>) -> Result<&'a str> {
    let mut words = words(cursor.text);
    let url = words.next().unwrap_or(cursor.text);
    if let Some(word) = words.next() {
        return Err(cursor.error(word, format!("found {} after a URL; expected the end of the input", quoted(word))));
    }
    let query = url.split('#').next().and_then(|url| url.split_once('?')).map_or("", |(_, query)| query);
    let is_board = |item: &&str| item.split_once('/').is_some_and(|(genre, _)| !genre.contains('='));
    query.split('&').find(is_board).ok_or_else(|| {
        let error = cursor.error(url, "this URL holds no board, and nothing is fetched");
        error.help("expected one of puzz.link, such as https://puzz.link/p?nurikabe/3/2/2i1g")
    })
}

/// The error for a URL of a `genre` that the rules do not read.
fn foreign(rules: &Rules, cursor: &Cursor, genre: &str) -> Error {
    let own = match &rules.layout.url {
        Some(form) => format!("are those of `{}`", form.names[0]),
        None => "have no `input.url`".into(),
    };
    let error = cursor.error(genre, format!("this is a URL of {}, and these rules {own}", quoted(genre)));
    match puzzle_of(genre) {
        Some(name) => error.help(format!("the puzzle `{name}` reads it")),
        None => error.help("no puzzle of the catalogue reads it"),
    }
}

/// The puzzle of the catalogue that reads the URL in `text`, if that is one.
#[cfg(feature = "page")]
pub(crate) fn reader(text: &str) -> Option<String> {
    let mut cursor = Cursor { file: "", text, rest: text };
    cursor.rest = query(&cursor).ok().filter(|_| is_url(text))?;
    puzzle_of(genre(&mut cursor))
}

/// Reads the site's name for the genre.
fn genre<'a>(cursor: &mut Cursor<'a>) -> &'a str {
    let genre = cursor.field().trim_start_matches("m+");
    ["_edit", "_play"].iter().find_map(|mode| genre.strip_suffix(mode)).unwrap_or(genre)
}

fn puzzle_of(genre: &str) -> Option<String> {
    let resolve = |name: &str, _: &Source| catalogue::find(name).ok_or_else(|| Error::input(name));
    let reads = |(name, text): &(String, &str)| {
        let loaded = || Rules::load(Source { name: name.clone(), text: (*text).into() }, &[], &resolve).ok();
        // Loading every puzzle would take a noticeable time, so only those are loaded that look as if they name it.
        let names_it = |line: &str| line.contains("url") && line.split(['"', ' ']).any(|word| word == genre);
        let form =
            (!genre.is_empty() && text.lines().any(names_it)).then(loaded).flatten().and_then(|rules| rules.layout.url);
        form.is_some_and(|form| form.names.iter().any(|name| name == genre))
    };
    catalogue::all().find(reads).map(|puzzle| puzzle.0)
}
