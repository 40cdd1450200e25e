//! Build, CI and config files, read as names and values. What is particular to a tool is a row of `tools.toml`.

mod lookup;
mod read;
mod table;
#[cfg(test)]
mod tests;

pub(super) use lookup::ReadFiles;
pub use lookup::{Ending, Standing};
pub use read::Entry;
pub use table::{Call, Row, canonical_name, row, rows};
