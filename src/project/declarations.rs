//! Whether a line declares a name, by its look. This picks the files that are worth parsing, and it is all that is
//! known of flags, subcommands, environment variables and the languages that have no parser.

use std::borrow::Cow;

use super::NameKind;
use crate::text::pattern;

/// How much of a line is read on each side of a name, in bytes.
const REACH: usize = 200;

/// How far above a field its type may start, in bytes.
const LONGEST_TYPE: usize = 6000;

/// A short local variable is one function's own, and its name is anyone's.
pub const SHORTEST_LOCAL: usize = 14;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Sign {
    None,
    /// Only a parser can tell it from a use, as in `int reserve(int sku) {`.
    Possible,
    Likely,
}

/// One place of a name in a text.
pub struct Site<'a> {
    text: &'a [u8],
    start: usize,
    length: usize,
    /// Its line, before and after it.
    before: Cow<'a, str>,
    after: Cow<'a, str>,
}

impl<'a> Site<'a> {
    pub fn at(text: &'a [u8], start: usize, length: usize) -> Self {
        let before = &text[start.saturating_sub(REACH)..start];
        let after = &text[start + length..text.len().min(start + length + REACH)];
        let before = &before[memchr::memrchr(b'\n', before).map_or(0, |line_end| line_end + 1)..];
        let after = &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())];
        Self { text, start, length, before: String::from_utf8_lossy(before), after: String::from_utf8_lossy(after) }
    }

    /// For a symbol.
    pub fn sign(&self, has_parser: bool) -> Sign {
        if self.declares(NameKind::Symbol) {
            Sign::Likely
        } else if has_parser && self.may_define() {
            Sign::Possible
        } else {
            Sign::None
        }
    }

    pub fn declares(&self, kind: NameKind) -> bool {
        match kind {
            NameKind::Symbol => !self.is_in_expression() && !self.is_short_local() && self.defines(),
            NameKind::Variable => self.reads_environment() || self.defines(),
            NameKind::Flag => self.declares_flag(),
            NameKind::Subcommand => self.registers_command(),
        }
    }

    /// A tool of an MCP server is written like a symbol, and registered like a subcommand.
    pub fn registers_tool(&self) -> bool {
        self.before.ends_with('"') && self.text[self.start..][..self.length].contains(&b'_') && self.registers_command()
    }

    pub fn is_commented_out(&self) -> bool {
        ["//", "# ", "/*", "* ", "-- "].iter().any(|sign| self.before.trim_start().starts_with(sign))
    }

    pub fn is_import(&self) -> bool {
        pattern!(r"^\s*(?:pub )?(?:import|use|from|using|require)\b").is_match(&self.before)
            || self.after.contains("require(")
    }

    /// Before a definition stand only keywords and types.
    fn is_in_expression(&self) -> bool {
        self.before.ends_with(|last: char| !last.is_whitespace()) || self.before.contains(['=', '"', '\'', ':'])
    }

    fn is_short_local(&self) -> bool {
        self.before.starts_with([' ', '\t'])
            && ["const ", "let ", "let mut ", "var "].contains(&self.before.trim_start())
            && self.length < SHORTEST_LOCAL
            && !self.is_function_value()
    }

    fn is_function_value(&self) -> bool {
        self.after.contains("=>") || self.after.contains("function")
    }

    fn defines(&self) -> bool {
        !self.before.contains("import ")
            && !self.after.contains("require(")
            && (self.follows_keyword() || self.is_member() || self.is_method() || self.is_global() || self.is_field())
    }

    fn follows_keyword(&self) -> bool {
        pattern!(concat!(
            r"(?:\b(?:fn|def|function\*?|class|struct|enum|trait|interface|type|func|fun|mod|module|record",
            r"|union|protocol|object|namespace|message|model|TABLE(?: IF NOT EXISTS)?)",
            r"|^(?:pub(?:\([a-z ]+\))? |export )?(?:const|static|var|val|let)(?: mut)?|macro_rules!",
            r"|#define|^func \([^)]*\)) +$",
        ))
        .is_match(self.before.trim_start())
    }

    fn is_member(&self) -> bool {
        let modifiers = pattern!(concat!(
            r"^(?:(?:pub(?:\([a-z ]+\))?|public|private|protected|internal|static|async|readonly|final",
            r"|override|virtual|export|get|set) +)+(?:[A-Za-z_][A-Za-z0-9_<>\[\],.?]* +)?$",
        ));
        self.after.trim_start().starts_with(['(', ':', '=', '{', '<', ';'])
            && modifiers.is_match(self.before.trim_start())
    }

    /// `total(lines) {`. With a capital, `Column(spacing: 8) {` calls a view of Swift or Kotlin.
    fn is_method(&self) -> bool {
        self.before.trim().is_empty()
            && !self.text[self.start].is_ascii_uppercase()
            && self.after.starts_with('(')
            && self.after.contains(')')
            && self.after.trim_end().ends_with(['{', '}'])
            && !self.is_function_value()
    }

    fn is_global(&self) -> bool {
        self.before.is_empty() && ["=", "?=", ":=", "() {"].iter().any(|mark| self.after.trim_start().starts_with(mark))
    }

    /// Whether it starts a line of an `enum`, a `struct` or a class.
    fn is_field(&self) -> bool {
        if self.before.is_empty() || !self.before.trim().is_empty() {
            return false;
        }
        let above = self.text[self.start.saturating_sub(LONGEST_TYPE)..self.start].rsplit(|&byte| byte == b'\n');
        let is_further_out = |line: &&[u8]| {
            !line.trim_ascii().is_empty() && line.len() - line.trim_ascii_start().len() < self.before.len()
        };
        above.skip(1).find(is_further_out).is_some_and(|opener| {
            pattern!(r"^[ \t]*(?:[a-z]+(?:\([a-z ]+\))? )*(?:enum|struct|interface|class|type) [A-Za-z][^{]*[{:]\s*$")
                .is_match(&String::from_utf8_lossy(opener))
        })
    }

    fn reads_environment(&self) -> bool {
        self.before.trim_end_matches('{').ends_with('$')
            || pattern!(r#"(?i)(?:env|environ|getenv|env::var|env::var_os|environ\.get|variable)[.(\[]["']?$"#)
                .is_match(&self.before)
    }

    fn registers_command(&self) -> bool {
        self.after.starts_with(['"', '\'', '`', ' '])
            && pattern!(r#"(?i)(?:(?:command|add_parser|tool)(?:::new)?\(|\b(?:use|name) *[:=]|\bcase) *["'`]$"#)
                .is_match(&self.before)
    }

    fn declares_flag(&self) -> bool {
        let (before, after) = (self.before.trim_start(), self.after.trim_end());
        if !after.starts_with(['"', '\'', ')', '|', '=', ' '])
            || !(before.ends_with("--") || before.to_lowercase().contains("flag"))
        {
            return false;
        }
        let is_in_parser = pattern!(
            r#"(?i)(?:argument|option|flags?\b|flag\.|\bargv?s?\b|\blong\b|\bcase\b|\$1).*(?:["'` ]--|["'])$"#
        );
        let starts_case = pattern!(r#"^(?:-[a-z] *\| *)?["']?--$"#);
        let ends_case = pattern!(r#"^(?:=\*)?(?: *\|[^)]*)?\)|^["'] *=>|^["'], *(?:action|type|default|help|dest)"#);
        is_in_parser.is_match(before) || (starts_case.is_match(before) && ends_case.is_match(after))
    }

    /// Whether nothing but types and modifiers stand before it in its statement, or it is an alias.
    fn may_define(&self) -> bool {
        let lead = self.before.rsplit(['{', '}', ';']).next().unwrap_or_default().trim_start();
        let after = self.after.trim_end();
        if lead.ends_with(" as ") {
            return self.is_import() || self.before.contains("export") || after.is_empty() || after == ",";
        }
        // C may have the type on the line above, and the brace on the line below.
        if self.before.is_empty() && after.starts_with('(') && after.ends_with([')', ',']) {
            return true;
        }
        if lead.is_empty() {
            return pattern!(r"^(?: ?=[^=>]|[?!]?: .*(?:=|;$|function)|(?:<.*>)?\(.*[{:]$|\($| +[\w*\[]|,|;$|$)")
                .is_match(after);
        }
        let is_declaration = pattern!(
            r"^(?:@\w+(?:\([^()]*\))? |[\w:<>,\[\]*&?.$~ ]|\(crate\)|\([\w ,<>]+\) )*(?:[ *&$]|::|(?:self|exports|prototype)\.)$"
        );
        let is_statement = pattern!(
            r"^(?:return|await|throw|raise|yield|if|elif|else|for|while|with|new|case|assert|import|from|use|impl)\b"
        );
        let is_call = after.starts_with('(') && after.ends_with(';') && !lead.contains(' ');
        !is_call
            && (after.is_empty() || after.trim_start().starts_with(['(', '=', '{', ';', ':', '<', ',', '[', '}']))
            && is_declaration.is_match(lead)
            && !is_statement.is_match(lead)
    }
}
