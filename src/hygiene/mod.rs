//! How each note is used, and whether it should be kept, promoted or archived.

pub mod class;
mod correction;
pub mod document;
pub mod overrides;
pub mod split;
pub mod transcript;
pub mod usage;
