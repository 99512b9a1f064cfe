//! The result of trying something that may not apply.

use crate::context::Stop;

pub(crate) type Attempt<T> = Result<T, Miss>;

pub(crate) enum Miss {
    /// It does not apply, for this reason, and the next thing may be tried.
    Pass(String),
    Stop(Stop),
}

pub(crate) fn pass(why: impl Into<String>) -> Miss {
    Miss::Pass(why.into())
}

impl<E: Into<Stop>> From<E> for Miss {
    fn from(stop: E) -> Self {
        Self::Stop(stop.into())
    }
}
