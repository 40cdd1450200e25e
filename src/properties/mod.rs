//! What must hold for any bytes, in each parser of our own. The fuzz targets and the property tests both call these.

#[cfg(test)]
mod tests;

use crate::claims::Checked;
use crate::debt::diary as debt_diary;
use crate::operations::report::{saved, sweep};
use crate::settings::Settings;
use crate::store::frontmatter::{self as front, Level};
use crate::store::index::{self, Listing};
use crate::store::{Budget, IndexEdit, Page, index_merge};
use crate::text::{Document, encoding, safe};

/// A file survives being opened, and a stamp leaves the body as it was.
pub fn frontmatter(bytes: &[u8]) {
    let (before, mut document) = (Page::from_bytes("a.md", bytes), Document::open(bytes));
    assert_eq!(document.bytes(), bytes);
    _ = (before.title(), before.description(), before.description_range(), before.date("last_verified"));
    for level in [Level::Top, Level::Metadata] {
        front::set(&mut document, level, "confidence", "high");
    }
    front::remove(&mut document, "confidence");
    let after = Page::from_bytes("a.md", &document.bytes());
    if before.fault.is_none() && before.secrets.is_empty() && after.secrets.is_empty() {
        assert_eq!(after.body().trim_end(), before.body().trim_end());
    }
}

/// Any index can be edited, and a merge in which only one side changed gives that side.
pub fn index(bytes: &[u8]) {
    let note = Page::from_bytes("MEMORY.md", bytes);
    Budget::of(&note);
    let mut index = Document::open(bytes);
    index::apply(&mut index, &IndexEdit::Add(Listing::of(&Page::from_bytes("new.md", bytes), "MEMORY.md")));
    for (number, link) in note.links.iter().take(6).enumerate() {
        let target = link.target.clone();
        index::apply(
            &mut index,
            &match number % 4 {
                0 => IndexEdit::Remove(target),
                1 => IndexEdit::Repoint(target, "other name.md".into()),
                2 => IndexEdit::Suffix(target, "(more)".into()),
                _ => IndexEdit::Relist(note.links[0].target.clone(), bytes.to_vec()),
            },
        );
    }
    assert_eq!(index_merge::merge(bytes, bytes, &index.bytes()), index.bytes());
    index_merge::merge(bytes, &index.bytes(), &bytes[bytes.len() / 3..]);
}

/// Each claim lies in its note, and every reader of a note's prose takes any text.
pub fn claims(bytes: &[u8]) {
    let note = Page::from_bytes("project_a.md", bytes);
    let wording = crate::claims::Wording::of(&note);
    for claim in crate::claims::claims_in(&note) {
        let spelled = &note.text[claim.range.clone()];
        if let Some(edit) = note.edit(claim.range.clone(), spelled).filter(|_| !spelled.contains('\n')) {
            assert_eq!(bytes[edit.span], edit.bytes);
        }
        wording.is_plainly_present(claim.range.start);
    }
    for strict in [false, true] {
        let settings = Settings { strict, ..Settings::default() };
        crate::rules::validate(&note, &settings);
        crate::rules::secret::masked_text(&note, &settings);
    }
    crate::hygiene::document::draft(&Page::from_bytes("feedback_a.md", bytes));
    assert!(!safe::line(&note.text).contains(safe::is_harmful));
}

/// Statements are in order and apart, and each is found again by any of its offsets.
pub fn statements(bytes: &[u8]) {
    let note = Page::from_bytes("project_a.md", bytes);
    let mut end = 0;
    for statement in note.statements() {
        assert!(end <= statement.span.start && !statement.text().is_empty());
        end = statement.span.end;
        assert_eq!(note.statement_at(end - 1).map(|found| found.digest()), Some(statement.digest()));
        for cell in statement.cells() {
            assert!(note.text[cell.start..].starts_with(cell.text));
        }
    }
}

/// Any text can be read as a report, and gives no more entries than it has lines.
pub fn report(bytes: &[u8]) {
    let text = encoding::plain(bytes);
    assert!(saved::read(&text).unwrap_or_default().len() <= text.lines().count());
    sweep::read_scores(&text);
}

/// Ticking a proposal adds and removes no line, and leaves one proposal fewer.
pub fn diary(bytes: &[u8]) {
    let page = Page::from_bytes("diary.md", bytes);
    let proposals = debt_diary::read(&page);
    for proposal in proposals.iter().filter(|proposal| proposal.has_box).take(3) {
        let ticked = crate::text::splice::apply(bytes, bytes, &debt_diary::settle(&page, proposal, "APPLIED"));
        let diary = Page::from_bytes("diary.md", &ticked.unwrap_or_default());
        assert_eq!(diary.text.lines().count(), page.text.lines().count());
        assert_eq!(debt_diary::read(&diary).len(), proposals.len() - 1);
        crate::debt::target::says(&diary.text, &proposal.text);
    }
}

/// Any text can be read as a judge's answer, and gives no more verdicts than it has commas and one.
pub fn answer(bytes: &[u8]) {
    let text = encoding::plain(bytes);
    let verdicts = crate::operations::judge::answer::read(&text).unwrap_or_default();
    assert!(verdicts.len() <= text.matches(',').count() + 1);
    verdicts.iter().flatten().flat_map(|verdict| verdict.receipts()).for_each(|receipt| _ = receipt.to_string());
}

/// With every claim gone, marks and banners only add to a note: each of its bytes stays, in order.
pub fn repair(bytes: &[u8]) {
    let note = Page::from_bytes("project_a.md", bytes);
    let claims = Vec::from_iter(crate::claims::claims_in(&note).into_iter().map(|claim| Checked::gone(&note, claim)));
    let repaired = crate::decision::repair::repaired(&note, &Vec::from_iter(&claims), Some(&|_| true)).page;
    let mut rest = repaired.bytes.iter();
    assert!(bytes.iter().all(|byte| rest.any(|kept| kept == byte)));
    assert_eq!(
        (repaired.links.len(), repaired.outline().fences.len()),
        (note.links.len(), note.outline().fences.len())
    );
}
