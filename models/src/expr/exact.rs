//! Arithmetic on counts, which is exact at any size. All other numbers have 64 bits.

use num_bigint::{BigInt, Sign};

use super::arithmetic::{Binary, Unary};
use super::{Aggregate, Cause, Eval, Expr, Fault, Leaf, Op, Viewpoint};
use crate::outcome::Value;

/// The most bits in a power of a count.
const LARGEST_POWER: u64 = 1 << 20;

impl Expr {
    /// Whether a count of solutions is among its operands.
    pub fn reads_a_count(&self) -> bool {
        self.reads.queries && self.mentions(|op| matches!(op, Op::Leaf(Leaf::Query(reply)) if reply.counts))
    }
}

impl Eval<'_> {
    /// The value of `expr`, which may be past 64 bits if it reads a count.
    pub fn exact(&self, expr: &Expr, view: &Viewpoint) -> Result<BigInt, Fault> {
        match self.int(expr, view) {
            Err(fault) if fault.cause() == Cause::Overflow && expr.reads_a_count() => self.unbounded(expr, view),
            value => value.map(BigInt::from),
        }
    }

    /// The value of an expression that reads a count, with no bound on its operands.
    pub(super) fn unbounded(&self, expr: &Expr, view: &Viewpoint) -> Result<BigInt, Fault> {
        let fault = |cause| expr.fault(cause, view);
        let operand = |part: &Expr, view: &Viewpoint| {
            if part.reads_a_count() { self.unbounded(part, view) } else { self.int(part, view).map(BigInt::from) }
        };
        let over = |how: Aggregate, members: &mut dyn Iterator<Item = Viewpoint>, each: &Expr| {
            let values = members.map(|member| operand(each, &member)).collect::<Result<Vec<_>, _>>()?;
            match how {
                Aggregate::Sum => Ok(values.into_iter().sum()),
                Aggregate::Product => values.into_iter().try_fold(BigInt::from(1), |so_far, factor| {
                    let product = so_far * factor;
                    if product.bits() <= LARGEST_POWER { Ok(product) } else { Err(fault(Cause::Overflow)) }
                }),
                Aggregate::Best(sense) => sense.best(values).ok_or_else(|| fault(Cause::Empty)),
            }
        };
        match &*expr.op {
            Op::Leaf(Leaf::Query(reply)) if let Value::Big(count) = &*self.reply(view.ask(*reply), expr.span)? => {
                Ok((**count).clone().into())
            }
            Op::At(frame, a) => operand(a, &view.frame(*frame)),
            Op::If(condition, a, b) => operand(if self.holds(condition, view)? { a } else { b }, view),
            Op::Unary(op, a) => unary(*op, operand(a, view)?).map_err(fault),
            Op::Binary(op, a, b) => binary(*op, operand(a, view)?, operand(b, view)?).map_err(fault),
            Op::Over(how, set, each) => {
                over(*how, &mut self.members(set, view)?.into_iter().map(|cell| view.member(cell)), each)
            }
            Op::Each(how, list, each) => over(*how, &mut self.entries(*list, view)?, each),
            Op::Call(function, arguments) => {
                let narrow = |argument| operand(argument, view)?.try_into().map_err(|_| fault(Cause::Overflow));
                (function.apply)(&arguments.iter().map(narrow).collect::<Result<Vec<_>, _>>()?)
                    .map(BigInt::from)
                    .map_err(fault)
            }
            Op::Int(_) | Op::Leaf(_) | Op::In(_) | Op::Connected(..) | Op::Runs(..) => {
                self.int(expr, view).map(BigInt::from)
            }
        }
    }
}

fn unary(op: Unary, a: BigInt) -> Result<BigInt, Cause> {
    match op {
        Unary::Abs => Ok(a.into_parts().1.into()),
        Unary::Sqrt if a.sign() == Sign::Minus => Err(Cause::NegativeRoot),
        Unary::Sqrt => Ok(a.sqrt()),
        Unary::Not => Ok(u8::from(a.sign() == Sign::NoSign).into()),
    }
}

fn binary(op: Binary, a: BigInt, b: BigInt) -> Result<BigInt, Cause> {
    Ok(match op {
        Binary::Add => a + b,
        Binary::Subtract => a - b,
        Binary::Multiply => a * b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Divide | Binary::Remainder if b.sign() == Sign::NoSign => return Err(Cause::DivisionByZero),
        Binary::Remainder => (a % &b + &b) % b,
        Binary::Divide => (&a - (&a % &b + &b) % &b) / b,
        Binary::Power if b.sign() == Sign::Minus => return Err(Cause::NegativePower),
        Binary::Power => {
            let fits = |&exponent: &u32| a.bits().saturating_mul(exponent.into()) <= LARGEST_POWER;
            a.pow(u32::try_from(b).ok().filter(fits).ok_or(Cause::Overflow)?)
        }
        Binary::Equal | Binary::Unequal | Binary::Less | Binary::AtMost | Binary::Greater | Binary::AtLeast => {
            op.apply(a.cmp(&b) as i64, 0)?.into()
        }
    })
}
