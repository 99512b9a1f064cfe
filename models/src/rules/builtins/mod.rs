//! The built-in names and calls. The checker, its suggestions and the manual's reference all read [`all`].

mod compass;
mod definition;
mod table;

pub(super) use definition::{Arguments, Checked, Meaning, Meeting, Moment, Needs, Param, Solutions};
pub use definition::{Builtin, OWN, Sort};

/// Every built-in. Those of one name are tried in this order.
pub fn all() -> impl Iterator<Item = &'static Builtin> + Clone {
    table::SECTIONS.iter().flat_map(|section| section.1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reference() -> String {
        let mut page = include_str!("legend.md").to_owned();
        for (title, builtins) in table::SECTIONS {
            page += &format!("\n## {title}\n\n| written | gives | meaning |\n|---|---|---|\n");
            for Builtin { usage, gives, doc, .. } in *builtins {
                let gives = gives.map_or("either", Sort::noun);
                page += &format!("| `{usage}` | {gives} | {} |\n", doc.replace('|', "\\|"));
            }
        }
        page
    }

    #[test]
    fn the_manual_lists_the_table() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/builtins.md");
        if std::fs::read_to_string(path).ok() != Some(reference()) {
            std::fs::write(path, reference()).unwrap();
            panic!("docs/builtins.md was out of date, and has been written anew");
        }
    }
}
