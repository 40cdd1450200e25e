//! What git shows of a page's claims, and the lines of the code that decide them.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::code::numbered;
use super::hunks;
use super::sheet::Exhibit;
use super::sources::Sources;
use crate::claims::{About, Checked, Setting, Verdict};
use crate::project::Project;
use crate::store::Page;
use crate::text::{self, secrets};

fn is_open(checked: &Checked) -> bool {
    checked.is_faulted() || checked.has_changed() || checked.is_doubtful()
}

/// What is false or in doubt comes first. What exists shares one row.
pub fn rows(sources: &Sources, page: &Page, claims: &[&Checked]) -> Vec<Exhibit> {
    let (audit, mut seen) = (&sources.audit, HashSet::default());
    let distinct =
        claims.iter().filter(|checked| checked.claim.setting != Setting::Fence && seen.insert(&checked.text));
    let (mut open, rest): (Vec<&Checked>, Vec<&Checked>) = distinct.partition(|checked| is_open(checked));
    open.sort_by_key(|checked| Reverse((checked.is_faulted(), checked.drift())));
    let row = |checked: &Checked| {
        // The outcome for a value gives the value that its file has now.
        let is_closed = |(project, path): (&Project, &String)| project.has_file(path) && !project.may_quote(path);
        let outcome = if audit.project.as_deref().zip(checked.fact.proof.path.as_ref()).is_some_and(is_closed) {
            format!("is {}, by a file that is not shown here", checked.verdict().name())
        } else {
            checked.outcome()
        };
        format!("line {}: {} {outcome}", checked.line, checked.text)
    };
    let is_between_notes =
        |finding: &&crate::rules::Finding| finding.other.as_ref().is_some_and(|other| sources.may_quote(other));
    let between = audit.findings_of(&page.path).filter(is_between_notes).map(|finding| finding.reason());
    // Of a version or a value we may have found only the name, and of `a.b()` only its last part.
    let is_checked_whole = |checked: &&&Checked| match &checked.claim.about {
        About::Path(_) | About::Configured(_) | About::Skill(_) => checked.verdict() == Verdict::Holds,
        About::Name(name) => checked.verdict() == Verdict::Holds && checked.text.trim_end_matches("()") == name.text,
        _ => false,
    };
    let names = Vec::from_iter(rest.iter().filter(is_checked_whole).map(|checked| checked.text.as_str()));
    let existing = (!names.is_empty()).then(|| text::shorten(&format!("These exist: {}", names.join(", ")), 400));
    between
        .chain(open.into_iter().map(row))
        .chain(existing)
        .map(|text| Exhibit { name: "claims".into(), text })
        .collect()
}

/// The hunk that made each claim false, and the lines of the manifest for each version and task.
pub fn deciding(project: &Project, claims: &[&Checked]) -> Vec<Exhibit> {
    let (mut exhibits, mut seen) = (Vec::new(), HashSet::default());
    for checked in claims.iter().filter(|checked| seen.insert(&checked.text)) {
        let (Some(path), thing) = (checked.fact.path(), checked.claim.about.thing()) else { continue };
        if matches!(checked.claim.about, About::Version(_) | About::Configured(_) | About::Tool(_) | About::Value(_)) {
            exhibits.extend(lines_naming(project, path, thing));
        }
        // That a file went or moved is all there is to say of it.
        if let Some(commit) =
            checked.fact.commit.filter(|_| is_open(checked) && checked.claim.path_or_entry().is_none())
            && let Some(change) = project.history.change_to(path, commit)
        {
            exhibits.extend(hunks::about(
                project,
                path,
                [change.old, change.new],
                &format!("{thing} {}", checked.text),
                1,
            ));
        }
    }
    exhibits
}

fn lines_naming(project: &Project, path: &str, thing: &str) -> Option<Exhibit> {
    let code = project.may_quote(path).then(|| project.code(path))??;
    let (masked, wanted) = (secrets::mask(&code.text), thing.to_lowercase());
    // A file such as `.nvmrc` holds nothing but the version.
    let is_wanted = |line: &str| masked.len() < 40 || line.to_lowercase().contains(&wanted);
    let mut lines = Vec::from_iter((1..).zip(masked.lines()).filter(|(_, line)| is_wanted(line)));
    lines.sort_by_key(|(_, line)| line.trim().len());
    let text =
        String::from_iter(lines.into_iter().take(2).map(|(number, line)| format!("{path}:{}", numbered(number, line))));
    (!text.is_empty()).then(|| Exhibit { name: path.to_string(), text })
}
