//! Graphviz's DOT language.

use gridproof_engine::export::{Graph, Named};

use super::remark::remark;

type Edge = (u32, u32, String);

/// The label of each node, and the edges. A clique of more than two, and the start and the end, are nodes too.
fn drawing(graph: &Graph, names: &[String]) -> (Vec<String>, Vec<Edge>) {
    let with = |gains: &[i64]| Vec::from_iter(names.iter().zip(gains).map(|(name, gain)| format!("{name} ({gain})")));
    let (start, end) = (names.len() as u32, names.len() as u32 + 1);
    match graph {
        Graph::Paths(graph, ..) => {
            let starts = graph.starts.iter().map(|&(node, length)| (start, node.0, length));
            let arcs = graph.all_arcs().map(|(tail, arc)| (tail.0, arc.head.0, arc.length));
            let edges = starts.chain(arcs).chain(graph.ends.iter().map(|&(node, length)| (node.0, end, length)));
            (
                [names, &["start".into(), "end".into()]].concat(),
                edges.map(|(tail, head, length)| (tail, head, length.to_string())).collect(),
            )
        }
        Graph::Blasts(graph) => {
            let mut edges: Vec<Edge> = graph.starts.iter().map(|&node| (start, node.0, String::new())).collect();
            for (lists, effect) in [(&graph.collects, "collects"), (&graph.wastes, "wastes")] {
                for (others, node) in lists.iter().zip(0..) {
                    edges.extend(others.iter().map(|&other| (node, other.0, effect.to_owned())));
                }
            }
            ([with(&graph.gains), vec!["start".into()]].concat(), edges)
        }
        Graph::Conflicts(graph, _) => {
            let (mut names, mut edges) = (with(&graph.gains), Vec::new());
            for clique in graph.cliques.iter() {
                if let [a, b] = *clique {
                    edges.push((a.0, b.0, String::new()));
                } else {
                    edges.extend(clique.iter().map(|&node| (names.len() as u32, node.0, String::new())));
                    names.push("at most one".into());
                }
            }
            (names, edges)
        }
    }
}

pub(super) fn text(Named { model, names, meaning }: &Named<Graph>) -> String {
    let (kind, link) = if matches!(model, Graph::Conflicts(..)) { ("graph", "--") } else { ("digraph", "->") };
    let (names, edges) = drawing(model, names);
    let mut text = format!("{kind} model {{\n  {};\n", label(meaning));
    text.extend(names.iter().enumerate().map(|(node, name)| format!("  n{node} [{}];\n", label(name))));
    text.extend(edges.iter().map(|(tail, head, words)| match words.as_str() {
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
