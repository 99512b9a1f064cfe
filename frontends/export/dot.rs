//! Graphviz's DOT language.

use gridproof_engine::export::{Drawing, Named};

use super::remark::remark;

pub(super) fn text(Named { model, names, meaning }: &Named<Drawing>) -> String {
    let (kind, link) = if model.directed { ("digraph", "->") } else { ("graph", "--") };
    let mut text = format!("{kind} model {{\n  {};\n", label(meaning));
    text.extend(names.iter().enumerate().map(|(node, name)| format!("  n{node} [{}];\n", label(name))));
    text.extend(model.edges.iter().map(|(tail, head, words)| match words.as_str() {
        "" => format!("  n{tail} {link} n{head};\n"),
        words => format!("  n{tail} {link} n{head} [{}];\n", label(words)),
    }));
    text + "}\n"
}

/// Graphviz reads both backslash escapes and HTML entities in a quoted label.
fn label(words: &str) -> String {
    format!("label=\"{}\"", remark(words).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_stays_inside_its_quotes() {
        assert_eq!(super::label("a\"]\n\\N &lt;"), r#"label="a\"] \\N &amp;lt;""#);
    }
}
