//! The lines and exit codes of the old validator script.

use crate::cli::terminal;
use crate::error::Exit;
use crate::rules::strict::{self, Defect, Grade};
use crate::store::{Page, is_index};
use crate::text::paths;

pub fn print(notes: &[Page], has_summary: bool) -> Exit {
    let grades: Vec<Option<Grade>> = notes.iter().filter_map(print_one).collect();
    let counted = |wanted: &[Option<Grade>]| grades.iter().filter(|grade| wanted.contains(grade)).count();
    let (warned, failed) = (counted(&[Some(Grade::Semantic)]), counted(&[Some(Grade::Structure), Some(Grade::Format)]));
    if has_summary {
        terminal::say("");
        terminal::say(format!("Summary: {} pass, {warned} warn, {failed} fail", counted(&[None])));
    }
    // The script's codes are 1, 2 and 3; for several files any failure is 1.
    match grades.into_iter().flatten().min() {
        None => Exit::Done,
        Some(Grade::Format) if !has_summary => Exit::CannotRun,
        Some(Grade::Structure | Grade::Format) => Exit::Findings,
        Some(Grade::Semantic) => Exit::Conflict,
    }
}

/// The note's worst grade; `None` for a file that is skipped.
fn print_one(note: &Page) -> Option<Option<Grade>> {
    let say_result = |result: &str| terminal::say(format!("{:<50} {result}", paths::name(&note.path)));
    if is_index(&note.path) || note.is_immutable() {
        say_result("SKIPPED");
        return None;
    }
    let unreadable = "the file is not there, or cannot be read as text";
    let mut defects = match &note.fault {
        Some(_) => vec![Defect { grade: Grade::Structure, line: 1, subject: "file", message: unreadable.into() }],
        None => strict::defects(note),
    };
    defects.sort_by_key(|defect| defect.grade);
    let worst = defects.first().map(|defect| defect.grade);
    say_result(match worst {
        None => "PASS",
        Some(Grade::Structure) => "FAIL-STRUCT",
        Some(Grade::Format) => "FAIL-FORMAT",
        Some(Grade::Semantic) => "WARN-SEMANTIC",
    });
    for defect in defects {
        terminal::say(format!("    [{}] {}", if defect.grade == Grade::Semantic { 'W' } else { 'E' }, defect.message));
    }
    Some(worst)
}
