//! Instructions use symbols and bare file names to show how to name things and how to write code.

use crate::claims::Checked;
use crate::claims::kinds::{name, path};
use crate::claims::wording::{halves, plain};
use crate::store::Page;
use crate::text::markdown::{self, covering};
use crate::text::{self, Cue};

/// A name is surely meant where its line is about it, gives its file, or orders a plain call of it.
pub(super) fn may_be_shown(page: &Page, all: &[Checked], checked: &Checked) -> bool {
    let (claim, range) = (&checked.claim, &checked.claim.range);
    let is_bare_file = claim.is(&path::KIND) && !claim.key.trim_start_matches("./").trim_end_matches('/').contains('/');
    if !is_bare_file && !claim.is(&name::KIND) {
        return false;
    }
    let lead = &page.text[text::line_around(&page.text, range.start).start..range.start];
    let opens_line = markdown::item_text(lead).unwrap_or(lead).trim_matches([' ', '`', '*', '#', '|']).is_empty();
    let is_its_file = |other: &Checked| other.line == checked.line && other.claim.is(&path::KIND) && !is_bare_file;
    let code = covering(&page.outline().code, range.start).map_or("", |code| &page.text[code.clone()]);
    let is_in_snippet = code.len() > range.len() + 4;
    let before = halves(page, range).0;
    let is_ordered = Cue::Order.is_in(&before) && !code.ends_with("()`");
    page.outline().headings_over(range.start).into_iter().any(|heading| Cue::Naming.is_in(&plain(&page.text[heading])))
        || Cue::Naming.is_in(&before)
        || (!opens_line && !all.iter().any(is_its_file) && (is_in_snippet || is_ordered))
}
