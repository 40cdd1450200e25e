//! `@path` in an instruction file, which loads that file from the importing file's folder.

use super::{Finder, Kind, Repair, path};
use crate::claims::{Checked, Checker, Claim, Ruling, Setting, Word};
use crate::store::Page;
use crate::store::instructions::imports_in;
use crate::text::paths;

pub static KIND: Kind = Kind { name: "import", finders: &[Finder::Page(find)], check_in_page, repair, ..Kind::PLAIN };

fn find(page: &Page) -> Vec<Claim> {
    if !page.loading.is_some_and(|loading| loading.has_imports) {
        return Vec::new();
    }
    // Without an extension it is a person or a package.
    let words = imports_in(page).map(|range| Word::at(page, range, Setting::Prose));
    words.filter(|word| paths::extension(word.text).is_some()).map(|word| word.claim(&KIND, word.text)).collect()
}

fn check_in_page(checker: &Checker, page: &Page, claim: &Claim) -> Option<Ruling> {
    match paths::normalize(&paths::join(paths::folder(&page.path), &claim.key)) {
        Some(file) if !paths::is_absolute(&claim.key) => {
            Some(path::check_within(checker.project?, &file, claim.setting, true))
        }
        _ => Some(Ruling::unverifiable("lies outside the project")),
    }
}

fn repair(page: &Page, checked: &Checked) -> Option<Repair> {
    let path = paths::from_folder(paths::folder(&page.path), checked.ruling.proof.moved_to.as_deref()?);
    let new = if checked.text.starts_with("./") && !path.starts_with("../") { format!("./{path}") } else { path };
    let edit = page.edit(checked.claim.range.clone(), &new)?;
    (!new.contains(char::is_whitespace)).then(|| Repair { edits: vec![edit], new })
}
