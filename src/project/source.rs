//! How names stand in source text, in any programming language.

use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::text::{paths, pattern};

/// Larger files are generated, and say nothing of what the project defines.
pub const MOST_SOURCE_BYTES: usize = 2 << 20;

/// Prose, logs, locks and what a build leaves may name what is gone, so they keep nothing alive.
pub fn is_source(path: &str) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let is_unread = match paths::extension(&name) {
        Some("md" | "mdc" | "mdx" | "markdown" | "rst" | "adoc" | "log" | "jsonl" | "patch" | "diff" | "lock") => true,
        Some("map" | "tsbuildinfo" | "pdf" | "zip" | "ttf" | "woff" | "woff2") => true,
        Some("svg" | "png" | "jpg" | "jpeg" | "gif" | "webp" | "ico") => true,
        None | Some("txt") => {
            ["changelog", "changes", "history", "news", "release-notes"].contains(&paths::stem(&name))
                || path.split('/').any(|part| ["doc", "docs"].contains(&part))
        }
        Some(_) => false,
    };
    let is_agents = (name.starts_with('.') && name.ends_with("rules"))
        || (path.contains(".claude/") && name.starts_with("settings."));
    !is_unread && !is_agents && !path.contains(crate::store::RECORDS) && !is_installed(path)
}

/// Tables, notebooks and plain text are large, and nothing else in a project uses what they define.
pub fn is_mostly_data(path: &str) -> bool {
    matches!(paths::extension(path), Some("csv" | "tsv" | "ipynb" | "txt")) && paths::name(path) != "CMakeLists.txt"
}

/// Other people's packages, committed by mistake or for convenience.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| ["node_modules", "site-packages", "bower_components"].contains(&part))
}

pub fn is_test(path: &str) -> bool {
    pattern!(r"(?:^|[/._-])(?:[Tt]ests?|specs?|fixtures|testdata|mocks?)[/._-]|[a-z]Tests?\.").is_match(path)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NameKind {
    Symbol,
    Flag,
    /// Or a tool of an MCP server: a name that is registered in quotes.
    Subcommand,
    Variable,
}

/// The names to look for, each with its place among them.
pub struct Names<'a> {
    places: HashMap<&'a [u8], usize>,
    /// By `sketch`. It turns nearly every word away before it is hashed.
    may_be: Vec<bool>,
    /// One for each name, where they are few enough to be looked for one by one.
    finders: Option<Vec<Finder<'a>>>,
}

const FEW_NAMES: usize = 8;

fn sketch(word: &[u8]) -> usize {
    let (first, last) = (word.first().unwrap_or(&0), word.last().unwrap_or(&0));
    usize::from(first & 63) << 10 | usize::from(last & 31) << 5 | word.len() & 31
}

/// A bit for each of up to 64 bytes that is part of a word. This is the hottest loop of an audit, and has no branch.
fn word_bits(block: &[u8]) -> u64 {
    let mut flags = [0; 64];
    for (flag, byte) in flags.iter_mut().zip(block) {
        *flag = u8::from(((byte | 32).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10) | (*byte == b'_'));
    }
    // The product gathers the low bit of each of eight bytes in its top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

impl<'a> Names<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        let places: HashMap<&[u8], usize> =
            names.map(|name| name.trim_start_matches("--").as_bytes()).zip(0..).collect();
        let mut may_be = vec![false; 1 << 16];
        places.keys().for_each(|name| may_be[sketch(name)] = true);
        let finders = (places.len() <= FEW_NAMES).then(|| places.keys().map(|name| Finder::new(*name)).collect());
        Self { places, may_be, finders }
    }

    /// False where a quick look shows that the text has none of the names.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        self.finders.as_ref().is_none_or(|finders| finders.iter().any(|finder| finder.find(text).is_some()))
    }

    /// Calls `visit` with the number and offset of each whole word that is one of the names.
    pub fn each(&self, text: &[u8], mut visit: impl FnMut(usize, usize)) {
        if text.len() > MOST_SOURCE_BYTES || memchr::memchr(0, &text[..text.len().min(8000)]).is_some() {
            return;
        }
        let mut look_up = |start: usize, end: usize| {
            if self.may_be[sketch(&text[start..end])]
                && let Some(number) = self.places.get(&text[start..end])
            {
                visit(*number, start);
            }
        };
        let (mut start, mut dashed_from, mut carry) = (0, None, 0);
        // The empty block ends a word at the end of the text.
        for (base, block) in (0..).step_by(64).zip(text.chunks(64)).chain([(text.len(), &[][..])]) {
            let bits = word_bits(block);
            let mut edges = bits ^ (bits << 1 | carry);
            carry = bits >> 63;
            while edges != 0 {
                let bit = edges.trailing_zeros();
                let at = base + bit as usize;
                edges &= edges - 1;
                if bits >> bit & 1 == 1 {
                    start = at;
                    continue;
                }
                look_up(start, at);
                if matches!(&text[at..], [b'-', next, ..] if next.is_ascii_alphanumeric() || *next == b'_') {
                    dashed_from.get_or_insert(start);
                } else if let Some(first) = dashed_from.take() {
                    look_up(first, at);
                }
            }
        }
    }
}

/// Whether a text without comments defines the name that stands at `start`. What it only uses is a library's.
pub fn defines(text: &[u8], start: usize, length: usize, kind: NameKind) -> bool {
    // Before a definition stand only keywords and types, which is quick to see.
    let lead = text[..start].iter().rev().take(200).take_while(|byte| **byte != b'\n');
    let is_use = || {
        text[..start].last().is_some_and(|byte| !byte.is_ascii_whitespace())
            || lead.clone().any(|byte| b"=\"':".contains(byte))
    };
    (kind != NameKind::Symbol || !is_use())
        && (Around::at(text, start, length).defines(kind)
            || (matches!(kind, NameKind::Symbol | NameKind::Variable) && is_in_type_definition(text, start)))
}

/// The text of a line before and after a name.
struct Around {
    before: String,
    after: String,
    length: usize,
    is_capitalized: bool,
}

impl Around {
    fn at(text: &[u8], start: usize, length: usize) -> Self {
        let (before, after) =
            (&text[start.saturating_sub(200)..start], &text[start + length..text.len().min(start + length + 200)]);
        let line = |part: Option<&[u8]>| String::from_utf8_lossy(part.unwrap_or_default()).into_owned();
        Self {
            length,
            is_capitalized: text[start].is_ascii_uppercase(),
            before: line(before.rsplit(|&byte| byte == b'\n').next()),
            after: line(after.split(|&byte| byte == b'\n').next()),
        }
    }

    fn defines(&self, kind: NameKind) -> bool {
        let (before, after) = (self.before.trim_start(), self.after.trim_end());
        if kind == NameKind::Subcommand {
            let registers =
                pattern!(r#"(?i)(?:(?:command|add_parser|tool)(?:::new)?\(|\b(?:use|name) *[:=]|\bcase) *["'`]$"#);
            return registers.is_match(before) && after.starts_with(['"', '\'', '`', ' ']);
        }
        if kind == NameKind::Flag {
            let declares = pattern!(
                r#"(?i)(?:argument|option|flags?\b|flag\.|\bargv?s?\b|\blong\b|\bcase\b|\$1).*(?:["'` ]--|["'])$"#
            )
            .is_match(before);
            let is_case = pattern!(r#"^(?:-[a-z] *\| *)?["']?--$"#).is_match(before)
                && pattern!(r#"^(?:=\*)?(?: *\|[^)]*)?\)|^["'] *=>|^["'], *(?:action|type|default|help|dest)"#)
                    .is_match(after);
            return (declares || is_case)
                && after.starts_with(['"', '\'', ')', '|', '=', ' '])
                && (before.ends_with("--") || before.to_lowercase().contains("flag"));
        }
        let reads_environment = kind == NameKind::Variable
            && pattern!(r#"(?i)(?:env|environ|getenv|env::var|env::var_os|environ\.get|variable)[.(\[]["']?$"#)
                .is_match(before);
        let has_keyword = pattern!(concat!(
            r"(?:\b(?:fn|def|function\*?|class|struct|enum|trait|interface|type|func|fun|mod|module|record",
            r"|union|protocol|object|namespace|message|model|TABLE(?: IF NOT EXISTS)?)",
            r"|^(?:pub(?:\([a-z ]+\))? |export )?(?:const|static|var|val|let)(?: mut)?|macro_rules!",
            r"|#define|^func \([^)]*\)) +$",
        ));
        // A short local variable is one function's own, and its name is anyone's.
        let is_local = self.before.starts_with([' ', '\t']) && ["const ", "let ", "let mut ", "var "].contains(&before);
        if is_local
            && self.length < 14
            && !after.contains("=>")
            && !after.contains("function")
            && kind != NameKind::Variable
        {
            return false;
        }
        let is_import = before.contains("import ") || after.contains("require(");
        let is_member = pattern!(concat!(
            r"^(?:(?:pub(?:\([a-z ]+\))?|public|private|protected|internal|static|async|readonly|final",
            r"|override|virtual|export|get|set) +)+(?:[A-Za-z_][A-Za-z0-9_<>\[\],.?]* +)?$",
        ))
        .is_match(before)
            && after.trim_start().starts_with(['(', ':', '=', '{', '<', ';']);
        // `Column(spacing: 8) {` calls a view of Swift or Kotlin.
        let is_method = before.is_empty()
            && !self.is_capitalized
            && after.starts_with('(')
            && after.ends_with(['{', '}'])
            && !after.contains("=>")
            && !after.contains("function")
            && after.contains(')');
        let is_global =
            self.before.is_empty() && ["=", "?=", ":=", "() {"].iter().any(|mark| after.trim_start().starts_with(mark));
        !is_import
            && (reads_environment
                || (kind == NameKind::Variable && before.trim_end_matches('{').ends_with('$'))
                || has_keyword.is_match(before)
                || is_member
                || is_method
                || is_global)
    }
}

/// Whether a line at `start` is a variant or a field of an `enum` or `struct` that the text defines.
fn is_in_type_definition(text: &[u8], start: usize) -> bool {
    let mut lines = text[start.saturating_sub(6000)..start].rsplit(|&byte| byte == b'\n');
    let Some(indent) = lines.next().filter(|own| !own.is_empty() && own.trim_ascii().is_empty()).map(<[u8]>::len)
    else {
        return false;
    };
    let opener = lines
        .find(|line| !line.trim_ascii().is_empty() && line.len() - line.trim_ascii_start().len() < indent)
        .map(String::from_utf8_lossy);
    opener.is_some_and(|line| {
        pattern!(r"^[ \t]*(?:[a-z]+(?:\([a-z ]+\))? )*(?:enum|struct|interface|class|type) [A-Za-z][^{]*[{:]\s*$")
            .is_match(&line)
    })
}

#[test]
fn words_are_found_across_blocks_and_at_the_end() {
    let names = Names::new(["cart_total", "--dry-run"].into_iter());
    for padding in 0..140 {
        let (text, mut found) = (format!("{}é dry-run xcart_total cart_total", " ".repeat(padding)), Vec::new());
        names.each(text.as_bytes(), |number, start| found.push((number, start - padding)));
        assert_eq!(found, [(1, 3), (0, 23)]);
    }
}
