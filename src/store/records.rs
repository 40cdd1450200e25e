//! Where our own tracked records lie, in a store or at a project's root.

pub const RECORDS: &str = ".memtriage";
pub const KEPT: &str = ".memtriage/kept";
pub const RECEIPTS: &str = ".memtriage/receipts";
