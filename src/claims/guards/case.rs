//! What a guard may look at: one claim and its fact, the other facts of its page, and the project.

use std::cell::OnceCell;

use foldhash::HashSet;

use crate::claims::checked::Checked;
use crate::claims::claim::Claim;
use crate::claims::fact::Fact;
use crate::claims::mark_syntax::{self, Banner};
use crate::claims::sentence::{self, Around};
use crate::claims::wording::Wording;
use crate::git::{Id, Listed};
use crate::project::{Authorship, Project};
use crate::store::Page;
use crate::text;

/// What is the same for all pages.
pub struct World<'a> {
    pub(super) project: Option<&'a Project>,
    pub(super) authorship: Option<&'a Authorship>,
    /// The names of removed files and commands that the code still has in quotes.
    pub(super) still_quoted: HashSet<String>,
}

/// What is the same for all claims of one page. Each part is worked out on first use.
pub(super) struct Sheet<'a> {
    pub wording: Wording<'a>,
    banners: OnceCell<Vec<Banner>>,
    /// The commits whose removals the page calls gone.
    pub known_removals: OnceCell<HashSet<Id>>,
    /// The offset at which it first names another checkout.
    pub other_checkout: OnceCell<Option<usize>>,
    pub names_own_file: OnceCell<bool>,
    pub is_finished_plan: OnceCell<bool>,
}

impl<'a> Sheet<'a> {
    pub fn of(page: &'a Page) -> Self {
        Self {
            wording: Wording::of(page),
            banners: OnceCell::new(),
            known_removals: OnceCell::new(),
            other_checkout: OnceCell::new(),
            names_own_file: OnceCell::new(),
            is_finished_plan: OnceCell::new(),
        }
    }
}

pub(super) struct Case<'a> {
    pub world: &'a World<'a>,
    pub sheet: &'a Sheet<'a>,
    pub page: &'a Page,
    /// All claims of the page, in order. No guard has spoken to them yet.
    pub all: &'a [Checked],
    pub checked: &'a Checked,
    pub claim: &'a Claim,
    pub fact: &'a Fact,
    around: OnceCell<Around>,
}

impl<'a> Case<'a> {
    pub fn of(world: &'a World, sheet: &'a Sheet, page: &'a Page, all: &'a [Checked], checked: &'a Checked) -> Self {
        Self { world, sheet, page, all, checked, claim: &checked.claim, fact: &checked.fact, around: OnceCell::new() }
    }

    /// The case of another claim of the same page.
    pub fn beside(&self, other: &'a Checked) -> Self {
        Self::of(self.world, self.sheet, self.page, self.all, other)
    }

    pub fn start(&self) -> usize {
        self.claim.range.start
    }

    /// Its sentence in plain words: in lower case, and with `§` for any other code.
    pub fn around(&self) -> &Around {
        self.around.get_or_init(|| sentence::around(self.page, &self.claim.range))
    }

    /// Its line, as it is written.
    pub fn line(&self) -> &'a str {
        &self.page.text[text::line_around(&self.page.text, self.start())]
    }

    /// Its line up to the claim.
    pub fn lead(&self) -> &'a str {
        &self.page.text[text::line_around(&self.page.text, self.start()).start..self.start()]
    }

    /// The claims of its line, itself among them.
    pub fn in_line(&self) -> &'a [Checked] {
        let from = &self.all[self.all.partition_point(|other| other.line < self.checked.line)..];
        &from[..from.partition_point(|other| other.line == self.checked.line)]
    }

    /// The file or folder that a path, or an entry of a tree, has turned out to mean.
    pub fn file(&self) -> Option<&'a str> {
        file_of(self.checked)
    }

    /// The commit that proves the fact.
    pub fn change(&self) -> Option<&'a Listed> {
        self.world.project?.history.commit(self.fact.commit?)
    }

    pub fn is_in_instructions(&self) -> bool {
        self.page.loading.is_some()
    }

    /// In a skill, a command or a subagent.
    pub fn is_in_procedure(&self) -> bool {
        self.page.loading.is_some_and(|loading| loading.is_procedure)
    }

    pub fn banners(&self) -> &[Banner] {
        self.sheet.banners.get_or_init(|| mark_syntax::banners(self.page))
    }
}

pub(super) fn file_of(checked: &Checked) -> Option<&str> {
    checked.claim.path_or_entry().and(checked.fact.path())
}
