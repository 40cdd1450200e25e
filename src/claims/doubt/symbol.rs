//! A symbol may be a library's, or another part's, and have had a namesake here by chance.

use crate::agents::instructions::owner_of;
use crate::claims::Checked;
use crate::claims::kinds::{name, path};
use crate::project::source;
use crate::store::Page;
use crate::text::{paths, pattern};

/// `Context` or a bare user_id is in every library, and was in this project by chance.
pub(super) fn is_plain_word(checked: &Checked) -> bool {
    let claim = &checked.claim;
    claim.label == name::KIND.name
        && (pattern!("^[A-Z][a-z]+$").is_match(&claim.key)
            || (claim.is_guess && !claim.key.contains(char::is_uppercase)))
}

/// Whether what left was in a test, in a file of data, or in a part of the project that the page is not for.
pub(super) fn was_a_namesake(page: &Page, checked: &Checked) -> bool {
    let is_meant = |home: &str| {
        let owner = owner_of(&page.path);
        let is_code = path::is_program_text(home) || paths::name(home).starts_with(".env");
        is_code && !source::is_test(home) && (owner.is_empty() || paths::is_within(home, owner))
    };
    checked.claim.is(&name::KIND)
        && checked.verdict().is_false()
        && !checked.ruling.proof.path.as_deref().is_some_and(is_meant)
}
