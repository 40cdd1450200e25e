//! Edits of a file's own bytes, by span. No byte outside a span changes.

use std::ops::Range;

use similar::DiffTag;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Range<usize>,
    /// In the file's encoding.
    pub bytes: Vec<u8>,
}

/// `now` with edits that were made for `then`. `None` where two overlap, or the bytes of one have changed since.
pub fn apply(then: &[u8], now: &[u8], edits: &[Edit]) -> Option<Vec<u8>> {
    let unchanged = if then == now { vec![(0..then.len(), 0)] } else { unchanged_spans(then, now) };
    let mut edits: Vec<&Edit> = edits.iter().collect();
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let (mut edited, mut copied) = (Vec::new(), 0);
    for Edit { span, bytes } in edits {
        let (old, new_start) = unchanged.iter().find(|(old, _)| old.start <= span.start && span.end <= old.end)?;
        let start = new_start + span.start - old.start;
        edited.extend(now.get(copied..start)?);
        edited.extend(bytes);
        copied = start + span.len();
    }
    Some([&edited, &now[copied..]].concat())
}

/// The edits that turn `then` into `now`.
pub fn between(then: &[u8], now: &[u8]) -> Vec<Edit> {
    let (mut edits, mut old, mut new) = (Vec::new(), 0, 0);
    for (span, start) in unchanged_spans(then, now).into_iter().chain([(then.len()..then.len(), now.len())]) {
        edits.extend(
            (old < span.start || new < start).then(|| Edit { span: old..span.start, bytes: now[new..start].to_vec() }),
        );
        (old, new) = (span.end, start + span.len());
    }
    edits
}

/// Each span of `then` that `now` still has, and where it starts there. Paths and words are compared whole.
fn unchanged_spans(then: &[u8], now: &[u8]) -> Vec<(Range<usize>, usize)> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"./_-".contains(byte);
    let [old, new] = [then, now].map(|bytes| Vec::from_iter(bytes.chunk_by(|a, b| is_in_word(a) && is_in_word(b))));
    let (mut spans, mut old_start, mut new_start) = (Vec::new(), 0, 0);
    for step in crate::text::diff::steps(&old, &new) {
        let (tag, old_words, new_words) = step.as_tag_tuple();
        let old_end = old_start + old[old_words].concat().len();
        spans.extend((tag == DiffTag::Equal).then_some((old_start..old_end, new_start)));
        (old_start, new_start) = (old_end, new_start + new[new_words].concat().len());
    }
    spans
}
