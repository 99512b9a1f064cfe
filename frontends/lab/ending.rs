//! How the run of somebody's solver ended, be it a program or a closure.

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    /// It exited with 0, and this is its standard output.
    Printed(String),
    /// It ended in another way: how, and on further lines the tail of its standard error.
    Crashed(String),
    /// It gave a solution that is not legal, for this reason.
    Illegal(String),
    TimedOut,
    /// It printed more than is kept.
    Flooded,
    /// It took more memory than it may.
    Swollen,
    /// gridproof was told to stop, and so stopped it.
    Interrupted,
}
