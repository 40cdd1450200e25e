//! The header of a page: how it is read, and how one field is changed.

mod edit;
mod read;

pub use edit::{plain_or_quoted, quoted, remove, set};
pub use read::{Block, Frontmatter, Level};
