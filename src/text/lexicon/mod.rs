//! The words that a note's meaning turns on, in one file for each language.
//!
//! A file gives each [`Cue`] that it knows a regular expression, whole or in pieces that are joined. `{name}` stands
//! for another cue. A cue matches where its expression in any language does.

use std::borrow::Cow;
use std::sync::{LazyLock, OnceLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;
use serde::Deserialize;

macro_rules! files {
    ($($language:ident)*) => { [$(include_str!(concat!(stringify!($language), ".toml"))),*] };
}

const LANGUAGES: &[&str] = &files!(en de es fr id it ja ko nl pl pt ru tr uk vi zh);

/// "Before" and "after" are the two halves of a sentence around a claim, in lower case and with `§` for other code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    // Lists of whole words.
    Negation,
    Filler,
    OwnRepository,
    // Parts of other cues.
    Gone,
    TakenAway,
    List,
    Object,
    Example,
    Outdated,
    Settled,
    Deadline,
    ValueAside,
    ValueVerb,
    Counted,
    Opening,
    // What a sentence says of a thing.
    GoneBefore,
    GoneAfter,
    /// Read from the first words of that half only.
    GoneSoonAfter,
    /// For languages whose grammar is not known here.
    GoneAnywhere,
    SuccessorBefore,
    Loss,
    Change,
    Pronoun,
    PointedAt,
    ForbiddenBefore,
    ForbiddenAfter,
    NamedRepository,
    Elsewhere,
    PlannedBefore,
    PlannedAfter,
    /// These two make a bare name a kind of file, and no one file.
    KindBefore,
    KindAfter,
    /// Read from the whole sentence: "A X, a Y, or a Z".
    OneOfMany,
    /// Leads into a block that shows how things might look.
    Sample,
    SampleHeading,
    Naming,
    /// Read from the words before a name: the sentence tells the agent how to write code.
    Order,
    /// Says of a command that it works on any one file.
    AnyOne,
    /// An order to make the file or folder that follows.
    Making,
    /// Says that a program makes the file that follows.
    Generating,
    /// Starts the reason for what the sentence has said.
    Because,
    /// Says where new files are to go.
    Placing,
    /// What some other text says.
    Reported,
    // What a passage tells of.
    Story,
    PastTense,
    PresentTense,
    PastHeading,
    Banner,
    SettledBanner,
    OnlySoundsPast,
    Subordinate,
    IfClause,
    // What makes a passage a log.
    UpToDate,
    DoneEntry,
    LogName,
    /// These two are read from the words of a note's name or title, with one space between them.
    RecordName,
    PlanName,
    DoneNote,
    DoneInBold,
    DoneOn,
    LogHeading,
    AdviceBefore,
    AdviceEntry,
    // Statements. The first three are read from the words between two claims, as they are written.
    HomeBefore,
    HomeAfter,
    ValueAfter,
    /// Says that a file defines a symbol, and not only that it has it.
    Defining,
    /// Read from the words after a file.
    SetThere,
    /// These two are read from the title of a table's column.
    HomeHeader,
    ValueHeader,
    Assigning,
    Quantity,
    Absolute,
    /// Words for a state of work that is meant to pass.
    Status,
    AbsentBefore,
    AbsentAfter,
    Unqualified,
    Unfinished,
    Uncommitted,
    Edits,
    Finished,
    Condition,
    /// Its group is the tool's name.
    ToolInUse,
    OursBefore,
    OursAfter,
    OtherEnvironment,
    /// Nothing but "the" or "our" stands before the claim.
    SentenceStart,
    MinimumBefore,
    /// These three are read from the page as it is written, and their groups are the words of the claim.
    OwnVersion,
    Count,
    Lacking,
    NotOursNow,
    Stack,
    Exception,
    // What a sentence says of a date.
    DeadlineBefore,
    DeadlineAfter,
    /// Makes a deadline only in a sentence that is also [`Self::Binding`].
    Until,
    Binding,
    Record,
    RecordAfter,
    Reason,
    Recurring,
    Sorting,
    Extended,
    // What a user says to the agent.
    Correction,
    Harmless,
    NeverAgain,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum Expression {
    Whole(String),
    Pieces(Vec<String>),
}

#[derive(Default)]
struct Entry {
    expressions: Vec<String>,
    pattern: OnceLock<Regex>,
    /// The pattern without its limits on length, if it has any.
    loose: OnceLock<Option<Regex>>,
}

#[expect(clippy::expect_used, reason = "the files are part of the program, and a test reads them")]
static CUES: LazyLock<HashMap<Cue, Entry>> = LazyLock::new(|| {
    let mut cues = HashMap::<Cue, Entry>::default();
    for file in LANGUAGES {
        for (cue, expression) in toml::from_str::<HashMap<Cue, Expression>>(file).expect("a valid lexicon") {
            cues.entry(cue).or_default().expressions.push(match expression {
                Expression::Whole(whole) => whole,
                Expression::Pieces(pieces) => pieces.concat(),
            });
        }
    }
    cues
});

impl Cue {
    pub fn pattern(self) -> &'static Regex {
        CUES[&self].pattern.get_or_init(|| super::compile(&self.source()))
    }

    pub fn is_in(self, text: &str) -> bool {
        // A pattern that counts is many times slower to compile and to run, and most texts fail without the counts.
        let loosen = || match super::pattern!(r"\{0,[0-9]{2,}\}").replace_all(&self.source(), "*") {
            Cow::Owned(loose) => Some(super::compile(&loose)),
            Cow::Borrowed(_) => None,
        };
        CUES[&self].loose.get_or_init(loosen).as_ref().is_none_or(|loose| loose.is_match(text))
            && self.pattern().is_match(text)
    }

    pub fn words(self) -> HashSet<&'static str> {
        CUES[&self].expressions.iter().flat_map(|list| list.split('|')).collect()
    }

    fn source(self) -> String {
        let all: Vec<String> = CUES[&self].expressions.iter().map(|expression| format!("(?:{expression})")).collect();
        let part = |found: &regex::Captures| match Self::deserialize(toml::Value::from(&found[1])) {
            Ok(part) => format!("(?:{})", part.source()),
            Err(_) => found[0].to_string(),
        };
        super::pattern!(r"\{([a-z_]+)\}").replace_all(&all.join("|"), part).into_owned()
    }
}

#[test]
fn every_cue_has_a_valid_pattern() {
    assert_eq!(CUES.len(), Cue::NeverAgain as usize + 1);
    assert!(CUES.keys().all(|cue| !cue.pattern().as_str().contains("{gone}")));
}
