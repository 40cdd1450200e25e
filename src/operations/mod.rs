//! What each command does. An operation takes values and returns one: it knows no flag and prints nothing.

pub mod setup;
pub mod stranded;
