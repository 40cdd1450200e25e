//! The kinds of claim. Each file says how its kind is found, checked and corrected.

pub mod absence;
pub mod alias;
pub mod command;
pub mod configured;
pub mod count;
pub mod deadline;
pub mod entry;
pub mod git_ref;
pub mod home;
pub mod import;
pub mod lack;
pub mod line;
pub mod link;
pub mod name;
pub mod path;
pub mod quote;
pub mod scope;
pub mod size;
pub mod skill;
pub mod status;
pub mod subcommand;
pub mod ticket;
pub mod tool;
pub mod url;
pub mod value;
pub mod version;

mod correction;
mod literal;
mod nearest_file;

use super::checked::Checked;
use super::checker::Checker;
use super::claim::{About, Claim};
use super::fact::Fact;
use crate::store::Page;
use correction::Correction;

/// What the project proves of a claim; `None` where it says nothing.
pub fn check(checker: &Checker, page: &Page, claim: &Claim) -> Option<Fact> {
    match &claim.about {
        About::Path(path) => Some(path::check(checker, page, claim, path)),
        About::TreeEntry(path) => entry::check(checker.project?, page, claim, path),
        About::Alias(module) => alias::check(checker.project?, module),
        About::Import(path) => import::check(checker.project?, page, claim, path),
        About::Scope { folder, glob } => Some(scope::check(checker.project?, page, claim, folder, glob)),
        About::Link(target) => link::check(checker, page, claim, target),
        About::Memory(name) => Some(link::check_memory(checker.store, name)),
        About::Line { file, number } => line::check(checker, page, claim, file.as_deref(), *number),
        About::Size { file, lines } => size::check(checker, page, claim, file, *lines),
        About::Name(name) => Some(name::check(checker, page, claim, name)),
        About::Subcommand { program, name } => subcommand::check(checker, claim, program.as_deref(), name),
        About::Home(home) => home::check(checker, page, claim, home),
        About::Value(value) => value::check(checker, page, claim, value),
        About::Quote { code, word } => quote::check(checker, page, claim, code, word),
        About::NoPath(path) => absence::check_path(checker, page, claim, path),
        About::NoName(name) => absence::check_name(checker, page, claim, name),
        About::Unfinished(work) => status::check(checker, page, claim, work),
        About::Version(version) => version::check(checker, page, claim, version),
        About::Tool(name) => tool::check(checker, name),
        About::Configured(entry) => configured::check(checker, page, claim, entry),
        About::Count { folder, number } => count::check(checker, page, claim, folder, *number),
        About::Lack(lacking) => lack::check(checker, page, claim, *lacking),
        About::Program(name) => Some(checker.once(claim, || command::check_program(name))),
        About::Branch(name) => git_ref::check(checker, claim, name, git_ref::BRANCHES),
        About::Tag(name) => git_ref::check(checker, claim, name, git_ref::TAGS),
        About::Commit(id) => git_ref::check_commit(checker.project?, id),
        About::Skill(name) => Some(checker.once(claim, || skill::check(checker.project, name))),
        About::Url(_) | About::Repository(_) => Some(url::check(checker, claim)),
        About::Deadline(day) => Some(deadline::check(checker, *day)),
        About::Ticket(_) | About::Receipt | About::Mark => None,
    }
}

/// How to make a claim true again, if it has one successor and no guard objects.
pub fn correction(page: &Page, checked: &Checked) -> Option<Correction> {
    match &checked.claim.about {
        _ if !checked.may_be_corrected() => None,
        About::Path(path) | About::Scope { folder: path, .. } => path::correction(page, checked, path),
        About::Link(target) => link::correction(page, checked, target),
        About::Import(_) => import::correction(page, checked),
        _ => Correction::to_successor(page, checked),
    }
}
