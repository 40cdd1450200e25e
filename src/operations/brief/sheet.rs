//! The evidence of a brief, within its size limit.

use crate::text::{count, safe, secrets};

/// Of a whole brief.
pub const MOST_BYTES: usize = 96 << 10;

/// The evidence gets this much, and twice the note's length, up to the most.
const LEAST_ROOM: usize = 9 << 10;
const MOST_ROOM: usize = 32 << 10;

pub struct Sheet {
    text: String,
    room: usize,
    pub left_out: Vec<String>,
}

impl Sheet {
    pub fn for_note_of(bytes: usize) -> Self {
        Self { text: String::new(), room: (LEAST_ROOM + 2 * bytes).min(MOST_ROOM), left_out: Vec::new() }
    }

    /// Takes the parts, each with its name, that fit in one `share`th of the room that is left.
    pub fn section(&mut self, title: &str, share: usize, parts: Vec<(String, String)>) {
        let (mut body, mut skipped) = (String::new(), Vec::new());
        for (name, part) in parts {
            if body.len() + part.len() < self.room / share {
                body += &format!("{}\n", secrets::mask(part.trim_end()));
            } else {
                skipped.push(name);
            }
        }
        if !skipped.is_empty() {
            let number = count(skipped.len(), "part");
            skipped.dedup();
            self.left_out.push(crate::text::shorten(&format!("{number} of \"{title}\": {}", skipped.join(", ")), 300));
        }
        if !body.is_empty() {
            self.room = self.room.saturating_sub(body.len());
            self.text += &format!("\n## {title}\n\n{}", fenced(&body));
        }
    }

    pub fn text(&self) -> String {
        let left_out = if self.left_out.is_empty() { "Nothing.".into() } else { fenced(&self.left_out.join("\n")) };
        let limit = format!(
            "A brief has at most {} KB, from committed files only, with secrets masked. It may miss the file that matters.",
            MOST_BYTES >> 10
        );
        format!("{}\n## Left out for size\n\n{}\n\n{limit} Now give your verdicts.\n", self.text, left_out.trim_end())
    }
}

/// In a fence that nothing in the text can close.
pub fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(3) + 1);
    format!("{fence}\n{}\n{fence}\n", safe::lines(text).trim_end())
}
