//! Texts that are worked out and compared, and `nth`, which chooses among values of any sort.

use super::checker::Checker;
use super::scope::Scope;
use crate::error::{Result, quoted};
use crate::expr::arithmetic::{Binary, Function};
use crate::expr::syntax::{Form, Syntax};
use crate::expr::{Cause, Expr, Op};
use crate::rules::builtins::{Checked, Sort};
use crate::text;

impl Checker<'_> {
    /// A text, [packed](text::pack).
    pub(super) fn word(&mut self, syntax: &Syntax, scope: Scope) -> Result<Expr> {
        self.node(syntax, |this, syntax| match (&*syntax.form, this.sort(syntax)?) {
            (Form::Text(word), _) => text::pack(word).map(Expr::int).ok_or_else(|| {
                let error = this.error(syntax, format!("{} is too long for anything but printing", quoted(word)));
                error.help(format!("a text that is compared has at most {} bytes", text::LONGEST))
            }),
            (Form::Of(frame, inner), Sort::Text) => {
                this.framed(frame, syntax, scope, |this, scope| this.word(inner, scope))
            }
            (Form::Name(_) | Form::Call(..), Sort::Text) if let Checked::Number(word) = this.call(syntax, scope)? => {
                Ok(word)
            }
            _ => Err(this.mismatch(syntax, Sort::Text)),
        })
    }

    /// Refuses to compare `ways` with a text that it never is, such as `'es'`.
    pub(super) fn may_be_ways(&self, name: &Syntax, ways: &Expr, other: &Syntax, word: &Expr) -> Result<()> {
        match word.constant().filter(|_| self.resolved(name).form.name() == Some("ways")) {
            Some(word) if !ways.mentions(|op| *op == Op::Int(word)) => {
                let error = self.error(other, format!("`ways` is never {}", quoted(&text::unpack(word))));
                Err(error.help("its letters come in the order n s e w, and with none it is '-'"))
            }
            _ => Ok(()),
        }
    }

    /// `nth`, as a balanced tree of choices. `check` makes each of its leaves, and `choose` a fork.
    pub(super) fn nth<T>(
        &mut self,
        call: &Syntax,
        scope: Scope,
        check: impl Fn(&mut Self, &Syntax) -> Result<T>,
        choose: fn(Expr, T, T) -> T,
    ) -> Result<T> {
        let mut arguments = call.form.children();
        let index = self.number(arguments.next().expect("`nth` takes a number"), scope)?;
        let choices = arguments.map(|choice| check(self, choice)).collect::<Result<Vec<_>>>()?;
        let within = Function {
            name: "nth",
            apply: |x| if (1..=x[1]).contains(&x[0]) { Ok(x[0]) } else { Err(Cause::NoSuchChoice) },
        };
        let checked = Expr::new(Op::Call(within, vec![index.clone(), Expr::int(choices.len() as i64)]), call.span);
        Ok(forks(&checked, &index, 1, choices, choose))
    }
}

/// The choices from the `first` on. The fork at the top reads `top`, and those below it `index`.
fn forks<T>(top: &Expr, index: &Expr, first: usize, mut choices: Vec<T>, choose: fn(Expr, T, T) -> T) -> T {
    if choices.len() == 1 {
        return choices.remove(0);
    }
    let later = choices.split_off(choices.len() / 2);
    let middle = first + choices.len();
    let is_earlier = top.clone().binary(Binary::Less, Expr::int(middle as i64));
    choose(is_earlier, forks(index, index, first, choices, choose), forks(index, index, middle, later, choose))
}
