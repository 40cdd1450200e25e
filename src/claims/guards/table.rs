//! Every guard. To mend a false alarm, change the guard that should have spoken, or add a row here and a case to `tests.rs`.

use super::case::Case;
use super::{correction, history, instructions, meaning, sample, section, words};
use crate::claims::checked::{Cap, FINISHED_PLAN, MARKED, Objection};
use crate::claims::claim::Setting;

pub(super) struct Guard {
    /// As `show` gives it.
    pub name: &'static str,
    pub applies: fn(&Case) -> bool,
    pub cap: Cap,
    pub reach: Reach,
    /// For a hint it starts the message: "a.rs stands in a code block, and was deleted". Otherwise it follows "but".
    pub reason: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reach {
    /// Only the claim that it applies to.
    Claim,
    /// Each claim of the page about the same thing. A note that calls a file gone in one place knows it in all.
    Thing,
}

impl Guard {
    pub fn objection(&self) -> Objection {
        Objection { guard: self.name, cap: self.cap, reason: self.reason }
    }
}

/// Of the guards that speak, the strongest cap counts, and the first with that cap gives the reason.
pub(super) static GUARDS: &[Guard] = &[
    // The user has said no.
    Guard {
        name: "ignored",
        applies: |case| case.page.is_silenced_at(case.start()),
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "a comment or a setting says to ignore it",
    },
    // The page knows that the thing is gone.
    Guard {
        name: MARKED,
        applies: words::is_marked,
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "it is marked so",
    },
    Guard {
        name: "struck",
        applies: words::is_struck,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "it is struck through",
    },
    Guard {
        name: "called-gone",
        applies: words::is_called_gone,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note says that it is gone or old",
    },
    Guard {
        name: "forbidden",
        applies: words::is_forbidden,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note forbids it",
    },
    Guard {
        name: "elsewhere",
        applies: words::is_elsewhere,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note speaks of another repository or branch",
    },
    Guard {
        name: "example",
        applies: |case| case.claim.name().is_none() && words::is_example(case),
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note gives it as a plan or an example",
    },
    Guard {
        name: "example-name",
        applies: |case| case.claim.name().is_some() && words::is_example(case),
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "the note gives it as a plan or an example",
    },
    Guard {
        name: "story",
        applies: section::is_story,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note tells of something that happened, or might",
    },
    Guard {
        name: "past-section",
        applies: section::is_about_past,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "it stands in a part about the past",
    },
    Guard {
        name: "quotation",
        applies: words::is_quoted,
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "it stands in a quotation",
    },
    Guard {
        name: "log",
        applies: section::is_in_log,
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "it stands in a log, which tells of its day",
    },
    Guard {
        name: FINISHED_PLAN,
        applies: history::is_in_finished_plan,
        cap: Cap::Historical,
        reach: Reach::Claim,
        reason: "it stands in a plan that was carried out",
    },
    Guard {
        name: "names-new-place",
        applies: history::names_new_place,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the line names its new place too",
    },
    Guard {
        name: "written-after",
        applies: history::is_written_after,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the line was written after the change",
    },
    Guard {
        name: "went-along",
        applies: history::went_with_known_removal,
        cap: Cap::Historical,
        reach: Reach::Thing,
        reason: "the note knows of the change that removed it",
    },
    // The page may mean something else.
    Guard {
        name: "other-checkout",
        applies: meaning::follows_other_checkout,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "it may be about the other checkout that the note names",
    },
    Guard {
        name: "generated",
        applies: |case| meaning::may_be_generated(case) || meaning::is_said_to_be_made(case),
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may be generated now",
    },
    Guard {
        name: "dependency",
        applies: meaning::names_dependency,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "it is also the name of a dependency",
    },
    Guard {
        name: "stand-in",
        applies: meaning::is_in_invented_file,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "it stands in a file that the project never had",
    },
    Guard {
        name: "other-folder",
        applies: meaning::is_relative_to_other_folder,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "its command runs in another folder",
    },
    Guard {
        name: "still-used",
        applies: meaning::is_still_used,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "the code still uses it",
    },
    Guard {
        name: "other-part",
        applies: instructions::was_in_other_part,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "that was in another part of the project",
    },
    Guard {
        name: "said-more-exactly",
        applies: meaning::has_statement_of_its_own,
        cap: Cap::Unverifiable,
        reach: Reach::Claim,
        reason: "a value, a quotation or a command around it says more",
    },
    // It may not be about this project at all.
    Guard {
        name: "code-block",
        applies: |case| case.claim.setting == Setting::Fence,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "stands in a code block",
    },
    Guard {
        name: "plain-word",
        applies: instructions::is_plain_word,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may mean any project's",
    },
    Guard {
        name: "any-project",
        applies: instructions::may_be_any_projects,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may mean any project's",
    },
    Guard {
        name: "other-symbol",
        applies: instructions::may_mean_other_symbol,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may mean another of that name",
    },
    Guard {
        name: "output",
        applies: instructions::is_output,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may be made when it is needed",
    },
    Guard {
        name: "sample",
        applies: sample::is_sample,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may only be an example",
    },
    Guard {
        name: "form",
        applies: sample::may_show_form,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may only be an example",
    },
    Guard {
        name: "other-file",
        applies: instructions::may_mean_other_file,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may mean any file of that name",
    },
    Guard {
        name: "empty-folder",
        applies: instructions::may_be_empty_folder,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "may be a folder that is empty for now",
    },
    Guard {
        name: "comes-and-goes",
        applies: history::comes_and_goes,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "has come and gone before",
    },
    Guard {
        name: "older-than-file",
        applies: history::is_older_than_its_file,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "was written before there was such a file",
    },
    Guard {
        name: "newer-than-change",
        applies: history::is_newer_than_its_end,
        cap: Cap::Hint,
        reach: Reach::Claim,
        reason: "was written after the change",
    },
    // It is false, and the new name in its place would make the sentence worse.
    Guard {
        name: "folder-for-file",
        applies: correction::needs_a_file,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "the sentence needs a file, and that became a folder",
    },
    Guard {
        name: "split-folder",
        applies: |case| case.fact.is_split,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "the folder was split",
    },
    Guard {
        name: "put-away",
        applies: correction::was_put_away,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "it was put away",
    },
    Guard {
        name: "any-folder",
        applies: correction::may_mean_any_folder,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "one word may have meant any folder of that name",
    },
    Guard {
        name: "tells-of-move",
        applies: correction::tells_of_move,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "the page has the new name too",
    },
    Guard {
        name: "reasoned",
        applies: correction::gives_reason_for_number,
        cap: Cap::NoCorrection,
        reach: Reach::Claim,
        reason: "the sentence gives a reason for the old number",
    },
];
