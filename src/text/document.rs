//! A file that is edited line by line; every other byte stays as it was.

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// While a file is open, a byte that is not UTF-8 is the private character this far above it, and so is written back.
const BYTES_FROM: u32 = 0x10ff00;

fn as_character(byte: u8) -> char {
    char::from_u32(BYTES_FROM + u32::from(byte)).unwrap_or_default()
}

fn as_byte(character: char) -> Option<u8> {
    u32::from(character).checked_sub(BYTES_FROM)?.try_into().ok()
}

fn keeping_every_byte(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for part in chunk.valid().split_inclusive(|character| as_byte(character).is_some()) {
            // Such a character in the file itself is kept by its bytes too.
            let plain = part.trim_end_matches(|character| as_byte(character).is_some());
            text.push_str(plain);
            text.extend(part[plain.len()..].bytes().map(as_character));
        }
        text.extend(chunk.invalid().iter().copied().map(as_character));
    }
    text
}

#[derive(Clone)]
struct Line {
    text: String,
    end: &'static str,
}

/// Lines are numbered from 0 here.
#[derive(Clone)]
pub struct Document {
    lines: Vec<Line>,
    /// The file's BOM.
    mark: Vec<u8>,
    encoding: &'static Encoding,
    pub line_end: &'static str,
}

impl Document {
    pub fn open(bytes: &[u8]) -> Self {
        let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
        let wide =
            (encoding != UTF_8).then(|| encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]));
        let mark = bytes[..mark].to_vec();
        let (text, encoding) = match wide.flatten() {
            Some(text) => (text.into_owned(), encoding),
            None => (keeping_every_byte(&bytes[mark.len()..]), UTF_8),
        };
        Self { mark, encoding, ..Self::of_text(&text) }
    }

    /// For lines that come from another document.
    pub fn of_text(mut rest: &str) -> Self {
        let mut lines = Vec::new();
        while !rest.is_empty() {
            let (text, tail) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
            let end = ["\r\n", "\n", "\r"].into_iter().find(|end| tail.starts_with(end)).unwrap_or("");
            lines.push(Line { text: text.to_string(), end });
            rest = &tail[end.len()..];
        }
        let line_end = lines.first().map(|line| line.end).filter(|end| !end.is_empty()).unwrap_or("\n");
        Self { lines, mark: Vec::new(), encoding: UTF_8, line_end }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let text: String = self.lines.iter().flat_map(|line| [&line.text, line.end]).collect();
        [self.mark.clone(), self.encode(&text)].concat()
    }

    /// A text as this file would hold it.
    pub fn encode(&self, text: &str) -> Vec<u8> {
        if self.encoding != UTF_8 {
            let unit = if self.encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            return text.encode_utf16().flat_map(unit).collect();
        }
        let mut bytes = Vec::with_capacity(text.len());
        for part in text.split_inclusive(|character| as_byte(character).is_some()) {
            bytes.extend(part.trim_end_matches(|character| as_byte(character).is_some()).as_bytes());
            bytes.extend(part.chars().next_back().and_then(as_byte));
        }
        bytes
    }

    /// Where each line starts in the file's bytes.
    pub fn line_starts(&self) -> Vec<usize> {
        let lengths = self.lines.iter().map(|line| self.encode(&line.text).len() + self.encode(line.end).len());
        lengths.scan(self.mark.len(), |start, length| Some(std::mem::replace(start, *start + length))).collect()
    }

    /// The text with `\n` after every line.
    pub fn text(&self) -> String {
        self.lines().flat_map(|line| [line, "\n"]).collect()
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn line(&self, number: usize) -> Option<&str> {
        self.lines.get(number).map(|line| line.text.as_str())
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.lines.iter().map(|line| line.text.as_str())
    }

    pub fn replace(&mut self, number: usize, text: &str) {
        if let Some(line) = self.lines.get_mut(number) {
            line.text = text.to_string();
        }
    }

    /// A file without a last line end stays without one.
    pub fn insert(&mut self, number: usize, text: &str) {
        let number = number.min(self.lines.len());
        let mut end = self.line_end;
        if let Some(last) = self.lines[..number].last_mut().filter(|line| line.end.is_empty()) {
            std::mem::swap(&mut last.end, &mut end);
        }
        self.lines.insert(number, Line { text: text.to_string(), end });
    }

    pub fn push(&mut self, text: &str) {
        self.insert(self.lines.len(), text);
    }

    pub fn remove(&mut self, number: usize) {
        if number < self.lines.len()
            && self.lines.remove(number).end.is_empty()
            && let Some(last) = self.lines.last_mut()
        {
            last.end = "";
        }
    }

    /// Makes the document hold `wanted`, and keeps the ends of the lines that stay.
    pub fn become_lines(&mut self, wanted: &[&str]) {
        let current: Vec<&str> = self.lines().collect();
        let steps = crate::text::diff::steps(&current, wanted);
        let mut at = 0;
        for step in steps {
            let (tag, old, new) = step.as_tag_tuple();
            if tag != similar::DiffTag::Equal {
                for (offset, text) in wanted[new.clone()].iter().enumerate() {
                    self.insert(at + offset, text);
                }
                old.for_each(|_| self.remove(at + new.len()));
            }
            at += new.len();
        }
    }
}
