//! The refusals that every format shares.

use std::fmt::Display;

use gridproof_models::error::Error;

pub(super) fn damaged(cause: impl Display) -> Error {
    Error::input(format!("the workbook is damaged or cut short: {cause}"))
        .help("download it again, or open it in a spreadsheet program and save it anew")
}

pub(super) fn protected() -> Error {
    Error::input("the workbook is protected by a password").help("save a copy without the password")
}
