//! From the merged document to [`Rules`]: the keys, the names they declare, and the overrides.

use super::check::Checker;
use super::compiled::{Example, Rules};
use super::document::{Node, Resolver, Source, TOP, Table, Value, items, merge};
use super::names::Loader;
use super::verbs::Verb;
use super::{generate, plan};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::expr::syntax::Piece;
use crate::limits;

/// Each verb, the keys it takes, and how many of those, from the first, it needs.
const VERBS: [(&str, &[&str], usize); 3] = [
    ("walk", &["start", "moves", "end", "on", "cross", "state", "gain", "allow", "walkers"], 3),
    ("place", &["on", "picks", "gain", "conflict", "require", "links", "regions", "piece", "turns", "flips"], 0),
    ("blast", &["from", "clears", "gain", "wastes", "breaks"], 3),
];

/// The keys of `[input]`.
const INPUT: [&str; 13] = [
    "header", "footer", "cells", "ragged", "fills", "list", "cases", "until", "valid", "parts", "tokens", "points",
    "url",
];

impl Rules {
    /// Loads `source`, on top of what it extends, and under `overrides` of the form `KEY=VALUE`.
    pub fn load(source: Source, overrides: &[String], resolve: Resolver) -> Result<Self> {
        let mut loader = Loader::default();
        let mut top = loader.document.read(source, resolve)?;
        let (files, mut bare) = (loader.document.sources.len(), Vec::new());
        for setting in overrides {
            for (key, node) in loader.setting(setting)? {
                // A parameter or a kind may be called `draw` or `stress`.
                let is_own_name = ["draw", "stress"].contains(&key.as_str()) && !matches!(node.value, Value::Table(_));
                if TOP.contains(&key.as_str()) && key != "extends" && !is_own_name {
                    merge(&mut top, Table::from([(key, node)]), "");
                } else {
                    bare.push((key, node));
                }
            }
        }
        Ok(Self { overrides: overrides.to_vec(), ..loader.rules(top, bare, files)? })
    }

    /// Loads a chain of `files`, each of which extends the next, without looking for any other.
    pub fn of_files(files: &[Source], overrides: &[String]) -> Result<Self> {
        let rest = std::cell::RefCell::new(files.iter().cloned());
        let next = || rest.borrow_mut().next().ok_or_else(|| Error::input("a rules file is missing"));
        Self::load(next()?, overrides, &|_, _| next())
    }

    /// The same rules under more overrides.
    pub fn amended(&self, more: &[String]) -> Result<Self> {
        Self::of_files(&self.sources[..self.files], &[&self.overrides, more].concat())
    }
}

impl Loader {
    /// One override as a table. A value that is not TOML is a string, so `walk.end=stuck` needs no quotes.
    fn setting(&mut self, setting: &str) -> Result<Table> {
        let Some((key, value)) = setting.split_once('=') else {
            return Err(Error::input(format!("--set {} has no value; expected KEY=VALUE", quoted(setting))));
        };
        let source = |value: &str| Source { name: "--set".into(), text: format!("{} = {value}", key.trim()) };
        let as_written = self.document.parse(source(value));
        as_written.or_else(|_| self.document.parse(source(&toml::Value::from(value.trim()).to_string())))
    }

    fn rules(mut self, mut top: Table, bare: Vec<(String, Node)>, files: usize) -> Result<Rules> {
        self.document.only(&top, &TOP)?;
        let mut lets = self.document.entries(top.get("let"))?;
        self.document.define(lets.extract_if(.., |head, _| head.contains('(')).collect())?;
        for (name, default) in self.document.entries(top.get("params"))? {
            let param = self.param(&name, default.key)?;
            self.params[param].default = Some(self.document.int(&default)?);
        }
        let input = self.document.table(top.get("input"), &INPUT)?;
        let verb = self.verb(&top)?;
        let mut layout = self.layout(&input)?;
        bare.into_iter().try_for_each(|(key, node)| self.set(&mut top, key, node))?;
        for (name, body) in lets {
            self.declare(&name, body.key)?;
            self.written.lets.insert(name, self.document.expression(&body)?);
        }
        let answer =
            top.get("answer").ok_or_else(|| self.lacks("an `answer`").help("for example: answer = \"{max}\""))?;
        self.written.answer = self.document.template(answer)?;
        if let [Piece::Text(text)] = &self.written.answer[..]
            && text.split(|c: char| !c.is_alphabetic()).any(|word| ["min", "max", "count"].contains(&word))
        {
            let error = self.document.error(answer.span, "this answer is the same text for every board");
            return Err(error.help("an expression stands in braces, as in \"{max}\""));
        }

        let mut checker = Checker::new(&self, verb)?;
        for condition in items(input.get("valid")) {
            layout.valid.push(checker.condition(&self.document.expression(condition)?)?);
        }
        let mut verb = checker.verb()?;
        let (answer, mut queries) = checker.answer()?;
        layout.marking = layout.plain_list().filter(|_| !checker.reads_entries);
        checker.quoted_parts.iter().for_each(|&part| layout.parts[part].is_quoted = true);
        if let Verb::Place(place) = &mut verb {
            checker.hide_unread(place, &answer);
        }
        let spaces = if let Verb::Walk(walk) = &mut verb {
            checker.add_derived(walk);
            plan::plan(walk, &mut queries)
        } else {
            Vec::new()
        };
        // This comes last, so that nothing that it asks of the checker reaches the rest of the rules.
        let drawings = self.drawings(&top, files, &mut checker)?;
        let words = |key, default: &str| top.get(key).map_or(Ok(default.into()), |node| self.document.words(node));
        Ok(Rules {
            about: words("about", "")?,
            otherwise: words("otherwise", "no solution")?,
            generate: self.guide(top.get("generate"))?,
            statement: self.statement(top.get("stress"))?,
            overrides: Vec::new(),
            files,
            examples: items(top.get("example")).iter().map(|node| self.example(node)).collect::<Result<_>>()?,
            kinds: self.kinds,
            params: self.params,
            written: self.written,
            sources: self.document.sources,
            layout,
            verb,
            answer,
            queries,
            spaces,
            drawings,
        })
    }

    fn lacks(&self, what: &str) -> Error {
        Error::new(ErrorKind::Rules, format!("{}: the rules need {what}", self.document.sources[0].name))
    }

    /// An override by a bare name: a parameter's value, or a key of `[generate]`.
    fn set(&mut self, top: &mut Table, key: String, node: Node) -> Result<()> {
        let is_guided = self.kinds.contains(&key) || self.is_field(&key) || generate::KEYS.contains(&key.as_str());
        let param = self.params.iter_mut().find(|param| param.name == key);
        match (param, &node.value) {
            (Some(param), &Value::Int(value)) => param.pinned = Some(value),
            (Some(_), Value::Text(_) | Value::Float(_) | Value::Bool(_)) => {
                return Err(self.document.mismatch(&node, "an integer"));
            }
            (None, _) if !is_guided => {
                let error =
                    self.document.error(node.key, format!("{} is not a parameter or a key of the rules", quoted(&key)));
                if let Some((verb, ..)) =
                    VERBS.iter().find(|(verb, keys, _)| top.contains_key(*verb) && keys.contains(&key.as_str()))
                {
                    return Err(error.help(format!("did you mean `{verb}.{key}`?")));
                }
                let names = self.declared.keys().map(String::as_str);
                return Err(error.suggest(&key, names.chain(TOP).chain(generate::KEYS)));
            }
            _ => {
                let generate = Node { span: node.span, key: node.key, value: Value::Table(Table::from([(key, node)])) };
                merge(top, Table::from([("generate".into(), generate)]), "");
            }
        }
        Ok(())
    }

    /// Parses the keys of the one verb, and returns its name: none, for a question about the board alone.
    fn verb(&mut self, top: &Table) -> Result<&'static str> {
        let mut given = VERBS.iter().filter_map(|verb| Some((verb, top.get(verb.0)?)));
        let Some((&(verb, keys, needed), node)) = given.next() else { return Ok("") };
        self.written.has_verb = true;
        if let Some((other, node)) = given.next() {
            return Err(self
                .document
                .error(node.key, format!("the rules have both [{verb}] and [{}]; expected one verb", other.0)));
        }
        let mut table = self.document.table(Some(node), keys)?;
        keys[..needed].iter().try_for_each(|key| self.document.required(&table, key, node).map(drop))?;
        for (name, node) in self.document.entries(table.shift_remove("state").as_ref())? {
            self.declare(&name, node.key)?;
            limits::within(self.written.state.len() + 1, limits::NAMES, "state variables")?;
            let parts = self.document.table(Some(&node), &["start", "next"])?;
            let part = |key| self.document.expression(self.document.required(&parts, key, &node)?);
            self.written.state.insert(name, [part("start")?, part("next")?]);
        }
        for (key, node) in &table {
            let list = items(Some(node));
            match (key.as_str(), &node.value) {
                ("picks", _) if list.len() != 2 => return Err(self.document.mismatch(node, "[low, high]")),
                ("walkers", _) if !(1..=2).contains(&list.len()) => {
                    return Err(self.document.mismatch(node, "a number, or [least, most]"));
                }
                ("piece", _) if list.is_empty() => {
                    return Err(self.document.mismatch(node, "a shape, or a list of shapes"));
                }
                ("picks" | "regions" | "conflict", _) if table.contains_key("piece") => {
                    let error = self.document.error(node.key, format!("`{key}` cannot stand beside `piece`"));
                    return Err(error.help(
                        "pieces are picks and regions already, and never overlap; `require` can keep them apart",
                    ));
                }
                ("turns" | "flips", _) if !table.contains_key("piece") => {
                    return Err(self.document.error(node.key, format!("`{key}` is about `piece`, which is not given")));
                }
                ("picks" | "walkers" | "moves" | "require" | "conflict" | "piece", _) => {}
                (_, Value::List(_)) => return Err(self.document.mismatch(node, "one expression")),
                _ => {}
            }
            let list = list.iter().map(|item| self.document.expression(item)).collect::<Result<_>>()?;
            self.written.keys.insert(key.clone(), list);
        }
        Ok(verb)
    }

    fn example(&self, node: &Node) -> Result<Example> {
        let table = self.document.table(Some(node), &["input", "answer"])?;
        let words = |key| self.document.words(self.document.required(&table, key, node)?);
        Ok(Example { input: words("input")?, answer: words("answer")? })
    }
}
