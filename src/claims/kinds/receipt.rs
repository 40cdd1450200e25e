//! A judge's receipt for a sentence. No word of a page makes this claim; it is read from the store's records.

use super::Kind;

pub static KIND: Kind = Kind { name: "receipt", is_anchor: |_| false, ..Kind::PLAIN };
