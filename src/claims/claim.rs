//! Something that a page says, and that can be checked.

use std::ops::Range;

use chrono::NaiveDate;

use crate::project::config::Row;
use crate::project::{Name, NameKind};

/// Where a claim stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Prose,
    Code,
    /// The target of a Markdown link.
    Link,
    /// Fences hold examples, so they give hints at most.
    Fence,
}

#[derive(Clone)]
pub struct Claim {
    pub about: About,
    /// Where the page's text spells it.
    pub range: Range<usize>,
    /// The words that a correction replaces.
    pub part: Range<usize>,
    pub setting: Setting,
    /// It may be an ordinary word, and counts only if the project knows it.
    pub is_guess: bool,
}

/// What a claim says. Each has its file in `kinds`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum About {
    /// A file, a folder or a glob.
    Path(String),
    /// The whole path of an entry in a drawn tree.
    TreeEntry(String),
    /// `lib/cart` in `@/lib/cart`.
    Alias(String),
    /// `@path` in an instruction file.
    Import(String),
    /// A glob that says when a rule is loaded, and its part before the first wildcard.
    Scope {
        folder: String,
        glob: String,
    },
    Link(String),
    /// Serena's `mem:name`.
    Memory(String),
    /// Without a file, the line is in that of a symbol beside it.
    Line {
        file: Option<String>,
        number: usize,
    },
    Size {
        file: String,
        lines: usize,
    },
    /// A symbol, a variable or a flag.
    Name(Name),
    /// Without a program, it is a tool of an MCP server.
    Subcommand {
        program: Option<String>,
        name: Name,
    },
    Home(Home),
    Value(Value),
    /// Code in backticks, and its longest word, by which its file is found.
    Quote {
        code: String,
        word: Name,
    },
    /// A path that is said not to exist.
    NoPath(String),
    NoName(Name),
    Unfinished(Work),
    Version(Version),
    Tool(String),
    Configured(Configured),
    /// How many files a folder has.
    Count {
        folder: String,
        number: usize,
    },
    Lack(Lacking),
    Program(String),
    Branch(String),
    Tag(String),
    Commit(String),
    Skill(String),
    Ticket(String),
    Url(String),
    Repository(String),
    /// The last day that the date can mean.
    Deadline(NaiveDate),
    /// A judge's receipt for a sentence. It is read from the store's records, and not from the page.
    Receipt,
    /// A mark or a banner of ours, which says that a claim is false.
    Mark,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Home {
    pub symbol: Name,
    pub file: String,
    /// "Is defined in" is false even where the file still passes the name on.
    pub says_defined: bool,
    /// The file is given for other symbols too, so it cannot be corrected for this one.
    pub is_shared: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Value {
    pub name: Name,
    pub literal: String,
    /// The words plainly give the value to the name. Otherwise only history can show that they do.
    pub is_plain: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Version {
    /// In lower case.
    pub package: String,
    pub number: String,
    /// "20 or later".
    pub is_floor: bool,
    /// The sentence calls it the project's own, and does not only mention it.
    pub is_ours: bool,
}

/// What a note calls unfinished.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Work {
    /// By its number.
    PullRequest(String),
    Branch(String),
    File(String),
}

/// A word that a build, CI or config file defines.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Configured {
    pub row: &'static Row,
    pub name: String,
    pub part: Option<Part>,
}

/// The part of the project that a page names for an entry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Part {
    /// `web` in `make -C web`.
    Path(String),
    /// `shop` in `pnpm --filter shop`.
    Package(String),
    /// A file, from the page's folder.
    Link(String),
}

/// What a project is said to have none of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lacking {
    Tests,
    Ci,
}

impl About {
    /// What `show` calls it.
    pub fn label(&self) -> &'static str {
        match self {
            Self::Path(_) | Self::TreeEntry(_) => "path",
            Self::Alias(_) => "alias",
            Self::Import(_) => "import",
            Self::Scope { .. } => "scope",
            Self::Link(_) | Self::Memory(_) => "link",
            Self::Line { .. } => "line",
            Self::Size { .. } => "size",
            Self::Name(Name { kind: NameKind::Flag, .. }) => "flag",
            Self::Name(Name { kind: NameKind::Variable, .. }) => "env",
            Self::Name(_) => "symbol",
            Self::Subcommand { .. } => "subcommand",
            Self::Home(_) => "home",
            Self::Value(_) => "value",
            Self::Quote { .. } => "quote",
            Self::NoPath(_) | Self::NoName(_) | Self::Lack(_) => "absence",
            Self::Unfinished(_) => "status",
            Self::Version(Version { is_ours: true, .. }) => "version",
            Self::Version(_) => "version-mention",
            Self::Tool(_) => "tool",
            Self::Configured(entry) => &entry.row.label,
            Self::Count { .. } => "count",
            Self::Program(_) => "command",
            Self::Branch(_) => "branch",
            Self::Tag(_) => "tag",
            Self::Commit(_) => "commit",
            Self::Skill(_) => "skill",
            Self::Ticket(_) => "ticket",
            Self::Url(_) => "url",
            Self::Repository(_) => "repository",
            Self::Deadline(_) => "date",
            Self::Receipt => "receipt",
            Self::Mark => "mark",
        }
    }

    /// The thing that it is about, without the page's decoration. A date, a lack, a receipt and a mark have none.
    pub fn thing(&self) -> &str {
        match self {
            Self::Path(thing) | Self::TreeEntry(thing) | Self::Alias(thing) | Self::Import(thing) => thing,
            Self::Link(thing) | Self::Memory(thing) | Self::NoPath(thing) | Self::Scope { folder: thing, .. } => thing,
            Self::Tool(thing) | Self::Program(thing) | Self::Count { folder: thing, .. } => thing,
            Self::Configured(entry) => &entry.name,
            Self::Branch(thing) | Self::Tag(thing) | Self::Commit(thing) | Self::Skill(thing) => thing,
            Self::Ticket(thing) | Self::Url(thing) | Self::Repository(thing) | Self::Size { file: thing, .. } => thing,
            Self::Unfinished(Work::PullRequest(thing) | Work::Branch(thing) | Work::File(thing)) => thing,
            Self::Name(name) | Self::NoName(name) | Self::Subcommand { name, .. } | Self::Quote { word: name, .. } => {
                &name.text
            }
            Self::Home(Home { symbol: name, .. }) | Self::Value(Value { name, .. }) => &name.text,
            Self::Version(version) => &version.package,
            Self::Line { file, .. } => file.as_deref().unwrap_or_default(),
            Self::Deadline(_) | Self::Lack(_) | Self::Receipt | Self::Mark => "",
        }
    }
}

impl Claim {
    /// The path that it spells, outside a drawn tree.
    pub fn path(&self) -> Option<&str> {
        if let About::Path(path) = &self.about { Some(path) } else { None }
    }

    /// Its path, also in a drawn tree.
    pub fn path_or_entry(&self) -> Option<&str> {
        if let About::Path(path) | About::TreeEntry(path) = &self.about { Some(path) } else { None }
    }

    pub fn name(&self) -> Option<&Name> {
        if let About::Name(name) = &self.about { Some(name) } else { None }
    }

    pub fn is_task(&self) -> bool {
        matches!(&self.about, About::Configured(entry) if entry.row.is_of_tasks())
    }

    pub fn is_link(&self) -> bool {
        matches!(self.about, About::Link(_) | About::Memory(_))
    }

    pub fn is_deadline(&self) -> bool {
        matches!(self.about, About::Deadline(_))
    }

    pub(super) fn guessed(self, is_guess: bool) -> Self {
        Self { is_guess, ..self }
    }

    pub(super) fn correcting(self, part: Range<usize>) -> Self {
        Self { part, ..self }
    }
}
