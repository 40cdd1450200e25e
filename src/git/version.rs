//! The oldest git that works.

use super::program;
use crate::error::{Error, Result};

/// The first to have `fetch --no-write-fetch-head`.
const OLDEST: [u32; 2] = [2, 29];

pub fn require_recent() -> Result<()> {
    let done = program::attempt(program::clean().arg("version"), &[])?;
    let said = String::from_utf8_lossy(&done.stdout);
    let version = said.split_whitespace().nth(2).unwrap_or_default();
    let numbers = Vec::from_iter(version.split('.').map_while(|number| number.parse::<u32>().ok()));
    if numbers.is_empty() || numbers[..] >= OLDEST[..] {
        return Ok(());
    }
    let [major, minor] = OLDEST;
    Err(Error::new(format!("git {version} is too old"), format!("install git {major}.{minor} or later"))
        .stopping_all(true))
}
