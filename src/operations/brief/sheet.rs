//! The evidence of a brief, within its size limit.

use crate::text::{count, safe, secrets};

/// Of a whole brief.
pub const MOST_BYTES: usize = 96 << 10;

/// What decides a claim or a doubt gets up to this much.
const ROOM_TO_DECIDE: usize = 20 << 10;

/// All other evidence gets this much, and half the length of the text to judge, up to the most.
const LEAST_ROOM: usize = 2500;
const MOST_ROOM: usize = 12 << 10;

/// One piece of evidence.
pub struct Exhibit {
    /// What the list of all that was left out calls it.
    pub name: String,
    pub text: String,
}

pub struct Sheet {
    text: String,
    room_to_decide: usize,
    room: usize,
    pub left_out: Vec<String>,
}

impl Sheet {
    pub fn for_text_of(bytes: usize) -> Self {
        let room = (LEAST_ROOM + bytes / 2).min(MOST_ROOM);
        Self { text: String::new(), room_to_decide: ROOM_TO_DECIDE, room, left_out: Vec::new() }
    }

    /// Evidence that decides comes first, and has room of its own.
    pub fn deciding(&mut self, title: &str, exhibits: Vec<Exhibit>) {
        self.room_to_decide -= self.section(title, self.room_to_decide * 2 / 3, exhibits);
    }

    /// Takes what fits in one `share`th of the room that is left.
    pub fn further(&mut self, title: &str, share: usize, exhibits: Vec<Exhibit>) {
        self.room -= self.section(title, self.room / share, exhibits);
    }

    /// Returns how much of the room it took.
    fn section(&mut self, title: &str, room: usize, exhibits: Vec<Exhibit>) -> usize {
        let (mut body, mut skipped) = (String::new(), Vec::new());
        for Exhibit { name, text } in exhibits {
            let text = format!("{}\n", secrets::mask(text.trim_end()));
            match body.len() + text.len() <= room {
                _ if body.contains(&text) => {}
                true => body += &text,
                false => skipped.push(name),
            }
        }
        if !skipped.is_empty() {
            let number = count(skipped.len(), "part");
            skipped.dedup();
            self.left_out.push(crate::text::shorten(&format!("{number} of \"{title}\": {}", skipped.join(", ")), 160));
        }
        if !body.is_empty() {
            self.text += &format!("\n## {title}\n\n{}", fenced(&body));
        }
        body.len()
    }

    pub fn text(&self) -> String {
        let left_out = match self.left_out.is_empty() {
            true => String::new(),
            false => format!("\n## Left out for size\n\n{}", fenced(&self.left_out.join("\n"))),
        };
        let limit = format!("A brief has at most {} KB, from committed files, with secrets masked.", MOST_BYTES >> 10);
        format!("{}{left_out}\n{limit} It may miss the file that matters. Now give your verdicts.\n", self.text)
    }
}

/// In a fence that nothing in the text can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(3) + 1);
    format!("{fence}\n{}\n{fence}\n", safe::lines(text).trim_end())
}
