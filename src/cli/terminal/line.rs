//! One line of output, in parts that each have a colour.

use console::{Style, measure_text_width};

use crate::text::safe;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Name,
    Good,
    Warning,
    Bad,
    /// The words of a line that a change puts in.
    Added,
    Removed,
}

#[derive(Clone, Default)]
pub struct Line(Vec<(Tone, String)>);

impl<Text: AsRef<str>> From<Text> for Line {
    fn from(text: Text) -> Self {
        Self::of(Tone::Plain, text)
    }
}

impl Line {
    pub fn of(tone: Tone, text: impl AsRef<str>) -> Self {
        Self::default().and(tone, text)
    }

    pub fn and(mut self, tone: Tone, text: impl AsRef<str>) -> Self {
        self.0.push((tone, safe::line(text.as_ref()).into_owned()));
        self
    }

    pub fn then(mut self, more: Self) -> Self {
        self.0.extend(more.0);
        self
    }

    pub(super) fn width(&self) -> usize {
        self.0.iter().map(|(_, text)| measure_text_width(text)).sum()
    }

    pub(super) fn padded(mut self, width: usize) -> Self {
        self.0.push((Tone::Plain, " ".repeat(width.saturating_sub(self.width()))));
        self
    }

    /// Breaks the line at spaces.
    pub(super) fn wrapped(&self, width: usize) -> Vec<Self> {
        let (mut lines, mut current) = (Vec::new(), Self::default());
        for (tone, word) in self.0.iter().flat_map(|(tone, text)| text.split_inclusive(' ').map(|word| (*tone, word))) {
            if current.width() > 0 && current.width() + measure_text_width(word.trim_end()) >= width {
                lines.push(std::mem::take(&mut current));
            }
            current.0.push((tone, word.to_string()));
        }
        lines.extend((current.width() > 0).then_some(current));
        lines
    }

    pub(super) fn painted(&self, in_color: bool) -> String {
        let paint = |(tone, text): &(Tone, String)| {
            let style = Style::new().force_styling(in_color);
            let style = match tone {
                Tone::Plain => return text.clone(),
                Tone::Strong => style.bold(),
                Tone::Dim => style.dim(),
                Tone::Name => style.cyan(),
                Tone::Good => style.green(),
                Tone::Warning => style.yellow(),
                Tone::Bad => style.red(),
                Tone::Added => style.green().reverse(),
                Tone::Removed => style.red().reverse(),
            };
            style.apply_to(text).to_string()
        };
        self.0.iter().map(paint).collect()
    }
}
