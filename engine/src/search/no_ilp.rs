//! Stands in for `ilp` in a build without that feature.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use gridproof_models::error::{Error, Result};
use gridproof_models::generic::LinearModel;

use super::event::Event;
use crate::options::Budget;

pub(super) const NAME: &str = "good_lp";

pub(super) enum Worker {}

impl Worker {
    pub const IS_PARALLEL: bool = false;

    pub fn start(_: &LinearModel, _: &Budget, _: Duration) -> Result<Self> {
        Err(Error::unsupported("this gridproof was built without the `ilp` feature"))
    }

    pub fn has_news(&self) -> Arc<AtomicBool> {
        match *self {}
    }

    pub fn news(&self, _: Duration) -> std::iter::Empty<Event> {
        match *self {}
    }
}
