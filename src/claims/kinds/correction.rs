//! The edits that give a claim a new spelling.

use std::ops::Range;

use crate::claims::checked::Checked;
use crate::store::Page;
use crate::text::Edit;

pub struct Correction {
    pub new: String,
    pub edits: Vec<Edit>,
}

impl Correction {
    pub(super) fn replacing(page: &Page, range: &Range<usize>, new: String) -> Option<Self> {
        Some(Self { edits: vec![page.edit(range.clone(), &new)?], new })
    }

    /// Puts the fact's successor in place of the claim's `part`.
    pub(super) fn to_successor(page: &Page, checked: &Checked) -> Option<Self> {
        let is_markup = |character: char| "`|<>[]".contains(character) || character.is_control();
        let new = checked.fact.successor.clone().filter(|new| !new.contains(is_markup))?;
        Self::replacing(page, &checked.claim.part, new)
    }
}
