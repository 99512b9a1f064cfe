//! The result of trying something that may not apply.

use gridproof_models::obstacle::Obstacle;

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

impl From<Obstacle> for Miss {
    fn from(obstacle: Obstacle) -> Self {
        match obstacle {
            Obstacle::Form(why) => pass(why),
            Obstacle::Fault(fault) => fault.into(),
            Obstacle::Error(error) => error.into(),
        }
    }
}

impl<E: Into<Stop>> From<E> for Miss {
    fn from(stop: E) -> Self {
        Self::Stop(stop.into())
    }
}
