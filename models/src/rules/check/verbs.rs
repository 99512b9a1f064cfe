//! The keys of each verb, each checked in the scope that it is evaluated in.

use super::checker::{Checker, Derived};
use super::operators::both;
use super::scope::{Level, Scope};
use crate::error::Result;
use crate::expr::arithmetic::Binary;
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Aggregate, Expr, Leaf, Op, Set, SetOp, Shape};
use crate::id::{LayerId, VarId};
use crate::rules::builtins::{Moment, Needs, Sort};
use crate::rules::query::Print;
use crate::rules::verbs::{Blast, Decided, Pieces, Place, Role, Var, Verb, Walk, Walkers};

impl<'a> Checker<'a> {
    /// A condition on the whole board.
    pub fn condition(&mut self, syntax: &Syntax) -> Result<Expr> {
        self.spanning(syntax, Scope::board("valid"))
    }

    /// A truth whose span is all of `syntax`, so that a message can quote it.
    fn spanning(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        Ok(Expr { span: syntax.span, ..self.truth(syntax, scope)? })
    }
    /// The verb of the rules.
    pub fn verb(&mut self) -> Result<Verb> {
        Ok(match self.verb {
            "walk" => Verb::Walk(self.walk()?),
            "place" | "" => Verb::Place(self.place()?),
            _ => Verb::Blast(self.blast()?),
        })
    }

    fn written(&self, key: &str) -> &'a [Syntax] {
        self.loader.written.keys.get(key).map_or(&[], Vec::as_slice)
    }

    fn truth_key(&mut self, key: &'static str, moment: Moment, default: bool) -> Result<Expr> {
        self.written(key)
            .first()
            .map_or(Ok(Expr::int(default.into())), |syntax| self.spanning(syntax, Scope::cell(key, moment)))
    }

    fn gain(&mut self, moment: Moment, default: i64) -> Result<Expr> {
        self.gain_in(Scope::cell("gain", moment), default)
    }

    fn gain_in(&mut self, scope: Scope, default: i64) -> Result<Expr> {
        let Some(syntax) = self.written("gain").first() else { return Ok(Expr::int(default)) };
        Ok(Expr { span: syntax.span, ..self.number(syntax, scope)? })
    }

    /// The union of the shapes under `key`.
    fn shapes(&mut self, key: &'static str, moment: Moment) -> Result<Set> {
        let (shapes, scope) = (self.written(key), Scope::cell(key, moment));
        shapes.iter().try_fold(Set::offsets([]), |all, syntax| {
            let shape = self.cells(syntax, scope)?;
            self.chooses_plainly(syntax, scope)?;
            Ok(both(SetOp::Union, all, shape))
        })
    }

    fn walk(&mut self) -> Result<Walk> {
        let gain = self.gain(Moment::Moving, 0)?;
        let var = |var| Expr::leaf(Leaf::Var(var), gain.span);
        let mut vars = vec![
            Var {
                name: "total".into(),
                start: self.gain(Moment::First, 0)?,
                next: var(VarId::TOTAL).binary(Binary::Add, gain.clone()),
                remainder_of: None,
            },
            Var {
                name: "steps".into(),
                start: Expr::int(0),
                next: var(VarId::STEPS).binary(Binary::Add, Expr::int(1)),
                remainder_of: None,
            },
        ];
        for (name, [start, next]) in &self.loader.written.state {
            let is_truth = self.sort(start)? == Sort::Truth;
            let check = if is_truth { Self::truth } else { Self::number };
            if is_truth && self.sort(next)? == Sort::Number {
                return Err(self
                    .error(next, format!("`{name}` starts as a truth, and this is a number"))
                    .help("to count, start with a number, as in `0 + gold`"));
            }
            let start = check(self, start, Scope::cell("start", Moment::Opening))?;
            vars.push(Var {
                name: name.as_str().into(),
                start,
                next: check(self, next, Scope::cell("next", Moment::Moving))?,
                remainder_of: None,
            });
        }
        let mut walk = Walk {
            start: self.truth_key("start", Moment::Nowhere, false)?,
            moves: self.shapes("moves", Moment::Standing)?,
            on: self.truth_key("on", Moment::Nowhere, true)?,
            cross: self.truth_key("cross", Moment::Moving, false)?,
            allow: self.truth_key("allow", Moment::Moving, true)?,
            end: self.truth_key("end", Moment::Stopping, false)?,
            gain,
            vars,
            walkers: self.walkers()?,
            contacts: Vec::new(),
        };
        if walk.on.reads.vars != 0 {
            (walk.start, walk.allow) = (walk.on.clone().and(walk.start), walk.on.clone().and(walk.allow));
            walk.on = walk.on.without_vars(true);
        }
        Ok(walk)
    }

    fn walkers(&mut self) -> Result<Option<Walkers>> {
        let (Some(count), written @ [least, ..]) = (self.of_walkers(Derived::Walkers), self.written("walkers")) else {
            return Ok(None);
        };
        let [least, most] =
            [least, written.last().unwrap_or(least)].map(|end| self.number(end, Scope::board("walkers")));
        Ok(Some(Walkers { range: [least?, most?], count }))
    }

    fn place(&mut self) -> Result<Place> {
        let cell = Scope::cell("gain", Moment::Nowhere);
        let gain = self.gain_in(Scope { level: Level { picks: true, ..cell.level }, ..cell }, 1)?;
        self.joins_only(&gain, false)?;
        let placed =
            Set::new(Shape::Where(Set::new(Shape::Board), Expr::leaf(Leaf::Placed(LayerId::PICKS), gain.span)));
        self.placed_total = Some(Expr::new(Op::Over(Aggregate::Sum, placed, gain.clone()), gain.span));
        let picks = match self.written("picks") {
            [low, high] => [self.number(low, Scope::board("picks"))?, self.number(high, Scope::board("picks"))?],
            _ => [Expr::int(1), Expr::int(1)],
        };
        let mut require = Vec::new();
        for syntax in self.written("require") {
            let requirement = self.spanning(syntax, Scope::cell("require", Moment::Nowhere).placing())?;
            self.joins_only(&requirement, true)?;
            require.push(requirement);
        }
        let of_links = self.of_links()?;
        let shapes = self.pieces()?;
        let has_pieces = of_links.is_empty() || shapes.is_some() || !self.written("picks").is_empty();
        let on = self.truth_key("on", Moment::Nowhere, has_pieces)?;
        let pieces = Decided { role: Role::Pieces, is_shown: true, on, range: picks };
        let (decided, conflict) = ([vec![pieces], of_links].concat(), self.shapes("conflict", Moment::Nowhere)?);
        Ok(Place { decided, shapes, conflict, require })
    }

    /// What `piece`, `turns` and `flips` say.
    fn pieces(&mut self) -> Result<Option<Pieces>> {
        let mut shapes = Vec::new();
        for syntax in self.written("piece") {
            let shape = self.cells(syntax, Scope::cell("piece", Moment::Nowhere))?;
            let mut is_fixed = shape.is_steps();
            shape.visit(&mut |number| {
                is_fixed &= number.reads.is_constant();
                false
            });
            if !is_fixed {
                let expected =
                    "expected offsets that are the same at every cell, such as `here | right` or `block(2, 3)`";
                return Err(self.error(syntax, expected));
            }
            shapes.push((shape, syntax.span));
        }
        let [turns, flips] = ["turns", "flips"].map(|key| {
            self.written(key).first().map_or(Ok(Expr::int(0)), |syntax| self.truth(syntax, Scope::board(key)))
        });
        Ok(Some(Pieces { shapes, turns: turns?, flips: flips? }).filter(|pieces| !pieces.shapes.is_empty()))
    }

    /// The layers that `links` and `regions` decide.
    fn of_links(&mut self) -> Result<Vec<Decided>> {
        let layer = |role, most| Decided { role, is_shown: true, on: Expr::int(1), range: [Expr::int(1), most] };
        let mut layers = Vec::new();
        if let [most] = self.written("links") {
            layers.push(layer(Role::Links, Expr { span: most.span, ..self.number(most, Scope::board("links"))? }));
        }
        if let [form] = self.written("regions") {
            let rectangles = match form.form.name().filter(|_| matches!(*form.form, Form::Name(_))) {
                Some("any") => false,
                Some("rectangles") => true,
                _ => return Err(self.error(form, "expected \"any\" or \"rectangles\"")),
            };
            layers.push(layer(Role::Joins { rectangles }, Expr::int(1)));
        }
        Ok(layers)
    }

    /// Hides the layers that the answer does not read, if it draws a solution. It must have been checked.
    pub fn hide_unread(&self, place: &mut Place, answer: &[Print]) {
        for layer in place.decided.iter_mut().skip(1).filter(|_| answer.iter().any(Print::draws_a_solution)) {
            layer.is_shown =
                self.shown.contains(if layer.role == Role::Links { &Needs::Links } else { &Needs::Regions });
        }
    }

    fn blast(&mut self) -> Result<Blast> {
        Ok(Blast {
            from: self.truth_key("from", Moment::Nowhere, false)?,
            clears: self.shapes("clears", Moment::Nowhere)?,
            wastes: self.shapes("wastes", Moment::Nowhere)?,
            breaks: self.truth_key("breaks", Moment::Nowhere, true)?,
            gain: self.gain(Moment::Nowhere, 0)?,
        })
    }

    /// Refuses a `connected` of the placement anywhere but where it is `wanted` to hold: cuts can only join cells.
    pub(super) fn joins_only(&self, expr: &Expr, wanted: bool) -> Result<()> {
        let joins = |expr: &Expr| {
            expr.mentions(|op| matches!(op, Op::Connected(set, sight) if set.reads.picks || sight.reads.picks))
        };
        match (&*expr.op, wanted) {
            _ if !joins(expr) => Ok(()),
            (Op::Connected(set, sight), true) => {
                let mut inside = Ok(());
                for set in [set, sight] {
                    set.visit(&mut |part| {
                        inside = std::mem::replace(&mut inside, Ok(())).and_then(|()| self.joins_only(part, false));
                        false
                    });
                }
                inside
            }
            // `a && b` and `a || b`: the whole can only gain if `a` holds.
            (Op::If(condition, a, b), true)
                if !joins(condition) || a.constant() == Some(1) || b.constant() == Some(0) =>
            {
                [condition, a, b].into_iter().try_for_each(|part| self.joins_only(part, true))
            }
            _ => {
                let error = self
                    .loader
                    .document
                    .error(expr.span, "`connected` can be required of a placement, but not forbidden or counted");
                Err(error.help("write it on its own, after `->`, or joined by `&&` and `||`"))
            }
        }
    }
}
