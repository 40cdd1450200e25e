//! A project's memory as pages and statements: a store's notes and indexes, and the instruction files.

mod budget;
pub mod census;
mod files;
mod follow;
pub mod frontmatter;
pub mod git_dir;
mod imported;
pub mod index;
mod index_lines;
pub mod index_merge;
pub mod instructions;
pub mod loads;
pub mod locate;
pub mod page;
mod pages;
mod place;
pub mod policy;
mod records;
mod silence;
mod statement;
mod tracking;
pub mod trailers;

pub use crate::agents::{INDEX, is_index};
pub use budget::Budget;
pub use files::Files;
pub use follow::Target;
pub use index::IndexEdit;
pub use page::{Page, Type};
pub use pages::Store;
pub use place::{Place, QUARANTINED};
pub use records::{KEPT, RECEIPTS, RECORDS};
pub use statement::Statement;
pub use trailers::{Trailers, Verb};
