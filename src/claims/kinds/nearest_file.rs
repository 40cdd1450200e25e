//! The file that a line number or a length belongs to.

use crate::claims::claim::Claim;
use crate::store::Page;
use crate::text::file_kind::is_file_name;

/// How many claims back it may stand.
const REACH: usize = 20;

/// The nearest of the claims before an offset, in its paragraph, that is a file.
pub(super) fn file_before<'a>(page: &Page, claims: &'a [Claim], offset: usize) -> Option<&'a Claim> {
    let before = &claims[..claims.partition_point(|claim| claim.range.end <= offset)];
    let file = before.iter().rev().take(REACH).find(|claim| claim.path_or_entry().is_some_and(is_file_name))?;
    (!page.text[file.range.end.min(offset)..offset].contains("\n\n")).then_some(file)
}
