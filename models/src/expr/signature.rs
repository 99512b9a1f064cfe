//! What tells a rule at one cell from the same rule at another. All cells of a group often ask the same of it.

use smallvec::SmallVec;

use super::{Eval, Expr, Op, Viewpoint};

/// The address of an expression, and all that it takes from a cell.
pub type Signature = SmallVec<[i64; 4]>;

impl Eval<'_> {
    /// The signature of an expression that reads the placement, if it takes only numbers and groups from the cell at hand.
    pub fn signature(&self, expr: &Expr, view: &Viewpoint) -> Option<Signature> {
        let mut signature = Signature::from_slice(&[std::ptr::from_ref::<Op>(&expr.op).addr() as i64]);
        self.sign(expr, view, &mut signature).map(|()| signature)
    }

    fn sign(&self, expr: &Expr, view: &Viewpoint, signature: &mut Signature) -> Option<()> {
        if expr.reads.cells == 0 {
            return Some(());
        } else if !expr.reads.picks {
            signature.push(self.int(expr, view).ok()?);
        } else if expr.op.is_arithmetic() {
            expr.op.operands().try_for_each(|operand| self.sign(operand, view, signature))?;
        } else {
            signature.push(expr.groups()?.of[view.cell.index()].map_or(-1, i64::from));
        }
        Some(())
    }
}
