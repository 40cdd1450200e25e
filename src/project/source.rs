//! How names stand in source text, in any programming language.

use foldhash::HashMap;

use crate::text::{paths, pattern};

/// Larger files are generated, and say nothing of what the project defines.
pub const MOST_SOURCE_BYTES: usize = 2 << 20;

/// Prose, logs and locks may name what is gone, so they keep nothing alive.
pub fn is_source(path: &str) -> bool {
    let name = paths::name(path).to_ascii_lowercase();
    let unread = "md mdc mdx markdown rst adoc log jsonl patch diff lock map svg png jpg gif pdf webp ico woff2 zip";
    let is_prose = paths::extension(&name).is_some_and(|extension| unread.split(' ').any(|known| known == extension));
    let is_changelog = ["changelog", "changes", "history", "news", "release-notes"].contains(&paths::stem(&name))
        && paths::extension(&name).is_none_or(|extension| extension == "txt");
    let is_instructions = name.starts_with('.') && name.ends_with("rules");
    !is_prose && !is_changelog && !is_instructions && !is_installed(path)
}

/// Other people's packages, committed by mistake or for convenience.
pub fn is_installed(path: &str) -> bool {
    path.split('/').any(|part| ["node_modules", "site-packages", "bower_components"].contains(&part))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NameKind {
    Symbol,
    Flag,
    Variable,
}

/// The names to look for, each with its place among them.
pub struct Names<'a>(HashMap<&'a [u8], usize>);

impl<'a> Names<'a> {
    pub fn new(names: impl Iterator<Item = &'a str>) -> Self {
        Self(names.map(|name| name.trim_start_matches("--").as_bytes()).zip(0..).collect())
    }

    /// Calls `visit` with the number and offset of each whole word that is one of the names.
    pub fn each(&self, text: &[u8], mut visit: impl FnMut(usize, usize)) {
        if text.len() > MOST_SOURCE_BYTES || memchr::memchr(0, &text[..text.len().min(8000)]).is_some() {
            return;
        }
        let mut look_up = |start: usize, end: usize| self.0.get(&text[start..end]).map(|number| visit(*number, start));
        let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (mut end, mut dashed_from) = (0, None);
        while let Some(gap) = text[end..].iter().position(is_in_word) {
            let start = end + gap;
            end = start + text[start..].iter().take_while(|byte| is_in_word(byte)).count();
            look_up(start, end);
            if matches!(&text[end..], [b'-', next, ..] if is_in_word(next)) {
                dashed_from.get_or_insert(start);
            } else if let Some(first) = dashed_from.take() {
                look_up(first, end);
            }
        }
    }
}

/// Whether the text defines the name that stands at `start`. What it only uses is a library's, and lives on there.
pub fn defines(text: &[u8], start: usize, length: usize, kind: NameKind) -> bool {
    Around::at(text, start, length).defines(kind) || (kind != NameKind::Flag && is_in_type_definition(text, start))
}

/// The text of a line before and after a name.
pub struct Around {
    before: String,
    after: String,
}

impl Around {
    pub fn at(text: &[u8], start: usize, length: usize) -> Self {
        let (before, after) =
            (&text[start.saturating_sub(200)..start], &text[start + length..text.len().min(start + length + 200)]);
        let line = |part: Option<&[u8]>| String::from_utf8_lossy(part.unwrap_or_default()).into_owned();
        Self {
            before: line(before.rsplit(|&byte| byte == b'\n').next()),
            after: line(after.split(|&byte| byte == b'\n').next()),
        }
    }

    /// "// was `old_name`" does not keep a symbol alive.
    pub fn is_comment(&self) -> bool {
        let line = self.before.trim_start();
        ["//", "/*", "* ", "# ", "-- ", "<!--"].iter().any(|mark| line.starts_with(mark))
    }

    fn defines(&self, kind: NameKind) -> bool {
        let (before, after) = (self.before.trim_start(), self.after.trim_end());
        if kind == NameKind::Flag {
            let declares = pattern!(
                r#"(?i)(?:argument|option|flags?\b|flag\.|\bargv?s?\b|\blong\b|\bcase\b|\$1).*(?:["'` ]--|["'])$"#
            )
            .is_match(before);
            let is_case = pattern!(r#"^(?:-[a-z] *\| *)?["']?--$"#).is_match(before)
                && pattern!(r#"^(?:=\*)?(?: *\|[^)]*)?\)|^["'] *=>|^["'], *(?:action|type|default|help|dest)"#)
                    .is_match(after);
            return !self.is_comment()
                && (declares || is_case)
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
        let is_import = before.contains("import ") || after.contains("require(");
        let is_member = pattern!(concat!(
            r"^(?:(?:pub(?:\([a-z ]+\))?|public|private|protected|internal|static|async|readonly|final",
            r"|override|virtual|export|get|set) +)+(?:[A-Za-z_][A-Za-z0-9_<>\[\],.?]* +)?$",
        ))
        .is_match(before)
            && after.trim_start().starts_with(['(', ':', '=', '{', '<', ';']);
        let is_method = before.is_empty()
            && after.starts_with('(')
            && after.ends_with(['{', '}'])
            && !after.contains("=>")
            && !after.contains("function")
            && after.contains(')');
        let is_global =
            self.before.is_empty() && ["=", "?=", ":=", "() {"].iter().any(|mark| after.trim_start().starts_with(mark));
        !self.is_comment()
            && !is_import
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
