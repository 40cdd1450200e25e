//! The life of a note: how it is used, and what it should become.

pub mod class;
mod correction;
pub mod document;
pub mod overrides;
pub mod split;
pub mod transcript;
pub mod usage;
