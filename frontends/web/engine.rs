//! The engine's one entry for JavaScript. `gridproof::page` says what can be asked.

use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen]
extern "C" {
    /// The worker's own function, which passes news on to the page.
    #[wasm_bindgen(js_name = gridproofNews)]
    fn news(json: &str);
}

/// The reply to a request, both in JSON, about the board whose text or file is `input`.
#[wasm_bindgen]
pub fn reply(request: &str, input: &[u8]) -> String {
    // A panic and a lack of memory both end in a trap, and only this tells them apart.
    std::panic::set_hook(Box::new(|panic| news(&gridproof::page::panicked(&panic.to_string()))));
    gridproof::page::reply(request, input, news)
}
