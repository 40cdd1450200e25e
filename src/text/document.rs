//! A file that is edited line by line; every other byte stays as it was.

use super::encoding::{self, Encoding};

#[derive(Clone)]
struct Line {
    text: String,
    end: &'static str,
}

/// Lines are numbered from 0 here.
#[derive(Clone)]
pub struct Document {
    lines: Vec<Line>,
    encoding: Encoding,
    line_end: &'static str,
}

impl Document {
    pub fn open(bytes: &[u8]) -> Self {
        let (text, encoding) = encoding::decode(bytes);
        let mut lines = Vec::new();
        let mut rest = text.as_ref();
        while !rest.is_empty() {
            let (text, tail) = rest.split_at(memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len()));
            let end = ["\r\n", "\n", "\r"].into_iter().find(|end| tail.starts_with(end)).unwrap_or("");
            lines.push(Line { text: text.to_string(), end });
            rest = &tail[end.len()..];
        }
        let line_end = lines.first().map(|line| line.end).filter(|end| !end.is_empty()).unwrap_or("\n");
        Self { lines, encoding, line_end }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut text = String::with_capacity(self.lines.iter().map(|line| line.text.len() + 2).sum());
        for line in &self.lines {
            text.push_str(&line.text);
            text.push_str(line.end);
        }
        self.encoding.encode(&text)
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
        let steps = similar::capture_diff_slices(similar::Algorithm::Myers, &current, wanted);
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
