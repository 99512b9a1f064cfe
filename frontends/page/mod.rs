//! What the web page asks of the engine, and what it is told, as JSON. `web/src/protocol.ts` has the same types.
//!
//! It serves that page alone, and may change in any release.

mod canvas;
mod library;
mod questions;
mod work;

use gridproof_engine::Options;
use gridproof_models::error::{Error, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use self::work::Work;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "lowercase")]
enum Request {
    Library,
    Read { work: Work },
    Solve { work: Work },
    Unique { work: Work },
    Forced { work: Work },
    All { work: Work, most: usize },
    Generate { work: Work, seed: u64 },
    Edit { work: Work, edit: canvas::Edit },
}

/// The reply to a request about the board in `input`. Meanwhile, `tell` hears how a search goes.
pub fn reply(request: &str, input: &[u8], tell: fn(&str)) -> String {
    let options = Options::default().progress(move |progress| {
        let text = |number: Option<i64>| number.map(|number| number.to_string());
        tell(&json!({ "best": text(progress.best), "bound": text(progress.bound) }).to_string());
    });
    let request = serde_json::from_str(request).map_err(|error| Error::input(format!("this is no request: {error}")));
    let reply = request.and_then(|request| serve(request, input, &options, &|news| tell(&news.to_string())));
    reply.map_or_else(|error| json!({ "error": complaint(&error) }), |reply| json!({ "reply": reply })).to_string()
}

/// The news that the engine has panicked with this message.
pub fn panicked(message: &str) -> String {
    json!({ "panic": message }).to_string()
}

fn serve(request: Request, input: &[u8], options: &Options, tell: &dyn Fn(Value)) -> Result<Value> {
    match request {
        Request::Library => library::contents(),
        Request::Read { work } => canvas::reading(&work, input),
        Request::Solve { work } => questions::solve(&work.boards(&work.puzzle()?, input)?.0, options),
        Request::Unique { work } => questions::unique(&work.board(&work.puzzle()?, input)?, options),
        Request::Forced { work } => questions::forced(&work.board(&work.showing()?, input)?, options),
        Request::All { work, most } => questions::all(&work.board(&work.showing()?, input)?, most, options, tell),
        Request::Generate { work, seed } => questions::generate(&work.puzzle()?, seed, options),
        Request::Edit { work, edit } => edit.apply(&work, input),
    }
}

/// An error as the command prints it, and its place if that is in the rules.
fn complaint(error: &Error) -> Value {
    let place = error.place().filter(|place| place.0 == work::RULES).map(|(_, [line, column, length])| {
        let message = error
            .advice()
            .into_iter()
            .fold(error.message().to_owned(), |message, advice| format!("{message}\n{advice}"));
        json!({ "line": line, "column": column, "length": length, "message": message })
    });
    json!({ "text": error.to_string(), "place": place })
}
