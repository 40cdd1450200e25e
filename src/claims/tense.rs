//! Whether the note itself says that a thing is gone, old, forbidden, planned or an example.

use std::ops::Range;

use crate::store::note::Note;
use crate::text::markdown::{self, Outline, covering};
use crate::text::{self, pattern, words};

pub const SAYS_SO: &str = "the note says that it is gone or old";

pub const AS_EXAMPLE: &str = "the note gives it as a plan or an example";

/// How far from a claim its sentence is read, in bytes.
const REACH: usize = 400;

/// Verbs that say a thing was taken away.
macro_rules! taken_away {
    () => {
        "removed|deleted|dropped|replaced|renamed|moved|retired|deprecated|superseded|eliminated|merged|folded|inlined|split|extracted|migrated|ported|consolidated|relocated|abandoned|reverted|purged|killed|archived|absorbed|collapsed|scrapped|ripped out|decommissioned|converted"
    };
}

/// A note, read once for all of its claims.
pub struct Tense<'a> {
    note: &'a Note,
    outline: Outline,
    sentences: Vec<Range<usize>>,
}

impl<'a> Tense<'a> {
    pub fn of(note: &'a Note) -> Self {
        let body = words::sentences(note.body())
            .into_iter()
            .map(|range| range.start + note.body_start..range.end + note.body_start);
        Self { note, outline: note.outline(), sentences: note.description_range().into_iter().chain(body).collect() }
    }

    pub fn is_struck(&self, range: &Range<usize>) -> bool {
        self.outline.struck.iter().any(|struck| struck.contains(&range.start))
    }

    /// Why the words at `range` make no claim about the present.
    pub fn excuse(&self, range: &Range<usize>) -> Option<&'static str> {
        let text = &self.note.text;
        if self.is_struck(range) {
            return Some("it is struck through");
        }
        let sentence =
            covering(&self.sentences, range.start).cloned().unwrap_or_else(|| text::line_around(text, range.start));
        let start = (sentence.start.max(range.start.saturating_sub(REACH))..=range.start)
            .find(|&at| text.is_char_boundary(at))?;
        let end =
            (range.end..=sentence.end.min(range.end + REACH).max(range.end)).rfind(|&at| text.is_char_boundary(at))?;
        let (start_of_span, end_of_span) =
            covering(&self.outline.code, range.start).map_or((range.start, range.end), |span| (span.start, span.end));
        let (before, after) =
            (plain(&text[start.min(start_of_span)..start_of_span]), plain(&text[end_of_span..end.max(end_of_span)]));
        let in_span = &text[range.end.min(end_of_span)..end_of_span];
        if is_successor(&before, &after) {
            None
        } else if is_called_past(&before, &after)
            || is_past_in_other_words(&before)
            || is_past_in_other_words(&after)
            || in_span.trim_start().starts_with('→')
        {
            Some(SAYS_SO)
        } else if is_forbidden(&before) {
            Some("the note forbids it")
        } else if is_not_yet(&before, &after) {
            Some(AS_EXAMPLE)
        } else if self.is_anecdote(range.start, &before, &after) {
            Some("the note tells of something that happened, or might")
        } else {
            self.is_under_past_heading(range.start).then_some("it stands in a part about the past")
        }
    }

    /// The headings above it, the line that leads into its list, and the header of its table.
    fn is_under_past_heading(&self, offset: usize) -> bool {
        let text = &self.note.text;
        let line = text::line_around(text, offset);
        let above = text[self.note.body_start.min(line.start)..line.start].lines().rev().take(200);
        let header = above
            .take_while(|row| row.starts_with('|'))
            .last()
            .and_then(|header| header.split('|').nth(text[line.start..offset].matches('|').count()));
        let headings = self.outline.headings_over(offset).into_iter().map(|heading| &text[heading]);
        let past = pattern!(concat!(
            r"\b(?:removed|deleted|retired|deprecated|superseded|eliminated|obsolete|legacy|historical|history|former|formerly|renames|renamed|no longer|gone|changelog|abandoned|reverted)\b",
            r"|^[# ]*(?:(?:old|previous|original|archived?)\b|(?:before|was|from|previously)(?: *$| *[:(/]| the (?:[a-z]+ )?(?:refactor|migration|rewrite|move)))",
        ));
        // "OldThing — removed" speaks of that thing, and its section of what took its place.
        let says_past = |title: &str| {
            let title = plain(&pattern!(r"[A-Z][a-z]+[A-Z*][A-Za-z]*").replace_all(title, "§"));
            past.find(&title).is_some_and(|cue| !title[..cue.start()].contains('§')) || is_past_in_other_words(&title)
        };
        headings.chain(self.lead_in(offset)).chain(header).any(says_past) || self.has_banner()
    }

    /// Whether the line is English that tells of no change, so that its words can be taken as they stand.
    pub fn is_plainly_present(&self, offset: usize) -> bool {
        let line = plain(&self.note.text[text::line_around(&self.note.text, offset)]);
        let is_english = ["the", "and", "for", "with", "in"]
            .iter()
            .filter(|word| self.note.text.contains(&format!(" {word} ")))
            .count()
            >= 2;
        let tells =
            pattern!(concat!(r"\b(?:", taken_away!(), r"|was|were|had|did|old|gone|from|before|now|broke|lost)\b"));
        is_english
            && !tells.is_match(&line)
            && !line.contains(|character: char| character.is_alphabetic() && !character.is_ascii())
    }

    /// Whether the claim is what a list item is about, or what an order names.
    pub fn is_pointed_at(&self, offset: usize) -> bool {
        let before = plain(&self.note.text[text::line_around(&self.note.text, offset).start..offset]);
        pattern!(r"^ *(?:[-+]|[0-9]+\.|file:|location:) *$|(?:^|[:.] +)(?:run|use|see|edit|read) +$").is_match(&before)
    }

    /// Whether the words tell of something that happened, to draw a lesson from it.
    fn is_anecdote(&self, offset: usize, before: &str, after: &str) -> bool {
        let text = &self.note.text;
        let opens_story = pattern!(concat!(
            r"^[-+> ]*(?:(?:first |last )?(?:discovered|observed|seen|found|caught|hit|learned|happened|occurred) (?:during|in|on|when|while|with)\b",
            r"|(?:real |concrete |past )?(?:examples?|instances?|incidents?|occurrences?|cases)\b[^.:]{0,40}:)",
        ));
        let line = text::line_around(text, offset);
        let paragraph = text[..line.start].rfind("\n\n").map_or(self.note.body_start.min(line.start), |end| end + 2);
        let is_in_story = [&text[line], &text[paragraph..offset], before]
            .into_iter()
            .chain(self.lead_in(offset))
            .any(|part| opens_story.is_match(&plain(&text::shorten(part, 120))));
        let sentence = format!("{before} § {after}");
        let is_past = pattern!(r"\b(?:was|were|had|did|didn't|wasn't|broke|failed|caused|crashed|forgot|missed|assumed|tried|wrote|took|got|would)\b").is_match(&sentence);
        is_in_story
            || (is_past
                && !pattern!(r"\b(?:is|are|has|have|now|still|must|always|never|uses?|see|lives?|does)\b")
                    .is_match(&sentence))
    }

    /// The line that ends in a colon and leads into the list around `offset`.
    fn lead_in(&self, offset: usize) -> Option<&str> {
        let (text, line) = (&self.note.text, text::line_around(&self.note.text, offset));
        let is_listed = |line: &str| markdown::is_list_item(line) || line.starts_with([' ', '\t', '|']);
        let mut above = text[self.note.body_start.min(line.start)..line.start].lines().rev().take(200);
        above
            .find(|above| !above.trim().is_empty() && !is_listed(above))
            .filter(|lead| lead.trim_end_matches(['*', ' ']).ends_with([':', '：']) && is_listed(&text[line]))
    }

    /// Whether the note opens by calling its matter settled.
    pub fn is_resolved(&self) -> bool {
        self.opening().any(|line| pattern!(r"^[>#\[( ✅]*(?:status *: *)?(?:resolved|已解决)").is_match(&line))
    }

    fn opening(&self) -> impl Iterator<Item = String> {
        let lines = self.note.body().lines().filter(|line| !line.trim().is_empty()).take(2);
        lines.chain(self.note.front.get("description")).chain(self.note.front.get("status")).map(plain)
    }

    /// Whether the note opens by calling itself a record.
    pub fn has_banner(&self) -> bool {
        let banner = pattern!(
            r"^[>#\[( ⚠️✅❌]*(?:status *: *)?(?:superseded|obsolete|deprecated|historical|retired|archived|outdated|abandoned|已废弃|已过时|历史|폐기)(?:[^a-z ]| +[^a-z ]| (?:by|on|as of|record|note)\b| *$)"
        );
        let is_named_so = pattern!(r"(?i-u)(?:^|[_-])(?:history|changelog|archived?)$").is_match(self.note.stem());
        is_named_so || self.opening().any(|line| banner.is_match(&line))
    }
}

/// In lower case, with each code span or path as `§`, so that no word inside one is a cue.
fn plain(text: &str) -> String {
    let coded = pattern!(r"`[^`\n]*`|[A-Za-z0-9_.-]*[a-z0-9][_/.][A-Za-z_][A-Za-z0-9_./-]*[A-Za-z0-9/]").replace_all(
        text,
        |groups: &regex::Captures| {
            if ["e.g", "i.e"].contains(&&groups[0]) { groups[0].to_string() } else { "§".to_string() }
        },
    );
    coded.to_lowercase().replace(['*', '`', '"'], "").replace('\n', " ").replace('’', "'")
}

/// "Replaced by X" and the steps of "A → B → C" speak of what is there now.
fn is_successor(before: &str, after: &str) -> bool {
    let names_new =
        pattern!(r"\b(?:(?:replaced|superseded) (?:by|with)|(?:renamed|moved) to|(?:is|are) now)(?: the)?[ :(§+/]*$")
            .is_match(before);
    let is_step = pattern!(r"^ *(?:→|->) *§ *(?:→|->)").is_match(after)
        || (pattern!(r"(?:→|->) *$").is_match(before) && pattern!(r"^ *(?:→|->)").is_match(after));
    (names_new && !pattern!(concat!(r"\b(?:", taken_away!(), r"|gone|no longer)\b")).is_match(after)) || is_step
}

fn is_called_past(before: &str, after: &str) -> bool {
    let leads = pattern!(concat!(
        r"(?:\b(?:removed|deleted|dropped|replaced|renamed|moved|retired|deprecated|superseded|eliminated|killed|scrapped|purged|ripped out|got rid of",
        r"|removing|deleting|dropping|replacing|renaming|retiring|replaces|supersedes|(?:removal|deletion|rename) of|rename|instead of|rather than|no more|there is no|there's no",
        r"|old|older|legacy|former|previous|prior|original|obsolete|stale|dead|defunct|late|nonexistent|non-existent)\b(?: +(?:the|a|an|all|both|old|its|our|unused|orphaned|dead|duplicate|redundant|[a-z-]+ (?:file|script|module|function|folder|class)s?|files?|scripts?|modules?|functions?|folders?|director(?:y|ies)|class|flag|name|path|helper|components?|types?|systems?))*",
        r"|\b(?:",
        taken_away!(),
        r"|switched|changed|came|inherited)\b[^.;]{0,80}\b(?:from|out of|off)(?: the)?(?: old)?",
        r"|\b(?:formerly|previously|originally|used to|no longer|once lived|legacy)\b[^.;]{0,90}|删",
        r"|(?:^|[(,;—] *)(?:was|were|ex|not|no)(?: (?:in|at|called|named|under))?|\b(?:was|were) (?:called|named))",
        r"(?:[ :(\[,/+&§-]|\b(?:and|or)\b)*$",
    ));
    let follows = pattern!(concat!(
        r"^(?:[ :(\[,/+&§|—–)-]|\b(?:and|or|is|are|was|were|has|have|been|got|all|both|now|since|later|also|then|itself|file|folder|script|function|module|already|being|be|will|set|type|system|component|helper|class|flag|directory|test)s?\b)*",
        r"(?:(?:",
        taken_away!(),
        r"|gone|obsolete|legacy|dead|stale|became|now (?:in|at|part|lives?|called|under|§)|is now|are now|used to)\b|now §|→|->|=>)",
        r"|^[ )]*(?:[a-z]+ )?(?:removal|deletion|rename|elimination|retirement)\b",
        r"|^[^.;]{0,120}\b(?:no longer\b(?: *$|[^ ]| +(?:[a-z]+(?:ed|nt|ble|ary)|exists?|there|here|in|an?|the|part|lives?|works?|valid|runs?|applies|matters|with|ships?|built|run|read|set|be)\b)|(?:do|does|did)(?: not|n't) exist|never existed|not exist|anymore|any more)",
        r"|^.{0,160}\b(?:was|were|been|is|are|got|now|since|later|being)(?: [a-z]+ly| all| both| now| since| later)? (?:",
        taken_away!(),
        r"|gone|obsolete)\b",
    ));
    leads.is_match(before) || follows.is_match(after)
}

/// Without the grammar of each language, a cue anywhere in the sentence counts.
fn is_past_in_other_words(text: &str) -> bool {
    const CUES: &str = "gelöscht|entfernt|umbenannt|ersetzt|verschoben|veraltet|früher|ehemal|nicht mehr|supprim|renomm|remplac|déplac|obsolète|ancien |ancienne|n'existe plus|eliminad|eliminó|eliminamos|borrad|borró|renombr|reemplaz|movid|obsolet|ya no|antigu|removid|removemos|excluíd|renomead|substituíd|não existe mais|rimoss|eliminat|rinominat|sostituit|verwijderd|hernoemd|vervangen|usunię|silindi|kaldırıldı|đã xóa|dihapus|удал|переимен|замен|перенес|устарел|больше не|видален|删除|已删|删掉|删了|移除|废弃|弃用|退役|改名|更名|重命名|取代|替代|替换|迁移|迁至|迁到|移至|移到|拆分|并入|不再|不存在|原来|原先|旧|曾经|刪除|廢棄|舊|削除|廃止|移動|置き換え|改名|以前|삭제|제거|폐기|이전|대체|이름 변경|더 이상|옮겼|이동";
    let english = ["obsolete", "eliminate", "eliminating", "elimination"];
    CUES.split('|').any(|cue| {
        text.contains(cue)
            && !(cue.is_ascii() && english.iter().any(|word| word.starts_with(cue) && text.contains(word)))
    })
}

fn is_forbidden(before: &str) -> bool {
    let forbids = pattern!(concat!(
        r"(?:\b(?:never|don't|do not|must not|should not|shouldn't|stop|avoid)(?: ever)?",
        r"(?: (?:us(?:e|ing)|call(?:ing)?|run(?:ning)?|import|add|re-?add|create|re-?create|re-?introduce|restore|revive|bring back|look for|search for|reference|cite|suggest|flag|commit)\b[^.;,—]{0,30})?",
        r"|不要(?:再|使用|用)|禁止使用|别用)(?:[ :,/§]|\b(?:and|or|the)\b)*$",
    ));
    forbids.is_match(before)
}

fn is_not_yet(before: &str, after: &str) -> bool {
    let leads = pattern!(concat!(
        r"(?:\be\.g\.?|\b(?:for example|for instance|such as|examples?|something like|names? like|hypothetical|imagine)\b|例如|比如|예를 들어)[^.;)]{0,40}$",
        r"|\b(?:will|would|plan to|plans to|planning to|going to|todo:?|propos(?:e|ed|al:?)|planned:?)(?: be)? ?(?:add|create|write|introduce|live in|go in|a new|new)?[a-z ]{0,12}$",
    ));
    let follows = pattern!(
        r"^[ (,:—-]*(?:(?:is|are) )?(?:planned|proposed|to be (?:created|added|written)|will be (?:created|added|written)|not yet|for example|is an example)\b"
    );
    leads.is_match(before) || follows.is_match(after)
}
