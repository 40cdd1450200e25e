//! The rules under `## Hard Overrides` in the user's `CLAUDE.md`, and the log of how they got there.

use std::ops::Range;

use chrono::NaiveDate;

use super::document::Parts;
use crate::agents::claude::OVERRIDES_HEADING;
use crate::store::Page;
use crate::text::words::{Bag, capitalized};
use crate::text::{Document, dates, markdown, paths, safe};

pub struct Overrides {
    pub rules: Document,
    pub log: Document,
}

pub fn block_for(note: &Page, reason: &str) -> [String; 4] {
    let parts = Parts::of(note);
    let category = note.front.get("category").or(note.kind().map(|kind| kind.name())).unwrap_or("rule");
    [
        format!("### {} — {}", capitalized(category), note.title()),
        format!("{}.", capitalized(parts.rule().trim_start_matches(['#', '@']))),
        format!("**Why:** {}", parts.why.as_deref().unwrap_or(reason)),
        format!("**How to apply:** {}", parts.how.as_deref().unwrap_or("Whenever the situation comes up.")),
    ]
    .map(|line| safe::line(&crate::text::shorten(&line, 600)).into_owned())
}

impl Overrides {
    pub fn read(rules: Option<&[u8]>, log: &[u8]) -> Self {
        Self { rules: Document::open(rules.unwrap_or_default()), log: Document::open(log) }
    }

    /// The line and level of each heading outside a fence.
    fn headings(&self) -> Vec<(usize, usize, &str)> {
        let lines = markdown::outside_fences(self.rules.lines());
        Vec::from_iter(lines.filter_map(|(at, line)| markdown::heading(line).map(|(level, title)| (at, level, title))))
    }

    /// From a heading to its last line that is not blank.
    fn extent(&self, start: usize, level: usize) -> Range<usize> {
        let next = self.headings().into_iter().find(|(number, other, _)| *number > start && *other <= level);
        let mut lines = start..next.map_or(self.rules.len(), |(number, ..)| number);
        let last = lines.rfind(|&number| self.rules.line(number).is_some_and(|line| !line.trim().is_empty()));
        start..last.unwrap_or(start) + 1
    }

    pub fn section(&self) -> Option<Range<usize>> {
        let wanted = OVERRIDES_HEADING.trim_start_matches(['#', ' ']).to_lowercase();
        let is_wanted =
            |(_, level, title): &(usize, usize, &str)| *level == 2 && title.to_lowercase().starts_with(&wanted);
        self.headings().into_iter().find(is_wanted).map(|(start, level, _)| self.extent(start, level))
    }

    pub fn block_of(&self, note: &Page) -> Option<Range<usize>> {
        let section = self.section()?;
        let is_its = |heading: &str| {
            let title = heading.split_once(" — ").map_or(heading, |(_, title)| title);
            title.eq_ignore_ascii_case(&safe::line(note.title()))
                || self.log_lines(note).any(|line| line.contains(&format!("\"{heading}\"")))
        };
        let mut blocks =
            self.headings().into_iter().filter(|(number, level, _)| section.contains(number) && *level == 3);
        let (start, level, _) = blocks.find(|(_, _, heading)| is_its(heading))?;
        // A block ends with its last field; what the user wrote below it is theirs.
        let whole = self.extent(start, level);
        let text_at = |number: usize| self.rules.line(number).unwrap_or_default();
        let last_field = whole.clone().rfind(|&number| text_at(number).starts_with("**How to apply"));
        Some(start..last_field.map_or(whole.end, |field| field + 1))
    }

    fn log_lines<'a>(&'a self, note: &'a Page) -> impl Iterator<Item = &'a str> {
        let names_it = |line: &&str| {
            line.split(|character: char| character.is_whitespace() || "`|()[]:,\"".contains(character))
                .any(|word| [&note.path, paths::name(&note.path), note.stem()].contains(&word))
        };
        self.log.lines().filter(move |line| names_it(line) || line.contains(&format!(" {} ", note.path)))
    }

    /// The day of the note's last promotion or demotion.
    pub fn logged_on(&self, note: &Page) -> Option<NaiveDate> {
        self.log_lines(note).filter_map(|line| Some(dates::find(line).first()?.latest)).max()
    }

    pub fn is_related(&self, lesson: &Page, rule: &Page) -> bool {
        lesson.text.contains(rule.stem())
            || super::correction::subject(lesson.description(), &[("", Bag::of(rule.description()))]).is_some()
    }

    pub fn add(&mut self, block: &[String]) {
        let end = self.section().map(|section| section.end).unwrap_or_else(|| {
            if self.rules.lines().next_back().is_some_and(|last| !last.trim().is_empty()) {
                self.rules.push("");
            }
            self.rules.push(OVERRIDES_HEADING);
            self.rules.len()
        });
        block.iter().rev().map(String::as_str).chain([""]).for_each(|line| self.rules.insert(end, line));
    }

    pub fn remove(&mut self, block: Range<usize>) {
        let above = block.start.checked_sub(1).and_then(|above| self.rules.line(above));
        let start = block.start - usize::from(above.is_some_and(|line| line.trim().is_empty()));
        (start..block.end).for_each(|_| self.rules.remove(start));
    }

    pub fn record(&mut self, day: NaiveDate, event: &str) {
        if self.log.len() == 0 {
            ["# Enforce log", ""].iter().for_each(|line| self.log.push(line));
        }
        self.log.push(&safe::line(&crate::text::shorten(&format!("- {day} {event}"), 600)));
    }
}
