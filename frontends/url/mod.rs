//! Boards as the URLs of puzz.link and its kin. Nothing is fetched: such a URL holds the whole board.
//!
//! After its `address` comes a stretch for each piece of `input.url`. The `codes` turn it into the site's symbols, and
//! a `glossary` turns those into the tokens of a part. Each way to write is beside the way to read it.

mod address;
mod borders;
mod codes;
mod cursor;
mod glossary;
mod read;
mod sums;
mod write;

pub(crate) use self::address::is_url;
#[cfg(feature = "page")]
pub(crate) use self::address::reader;
pub(crate) use self::read::board;
pub(crate) use self::write::text;
