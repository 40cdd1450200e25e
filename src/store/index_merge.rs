//! A three-way merge of an index that never conflicts.
//!
//! Lines are matched by their text, else by a link's target. Both sides' additions survive and a
//! removed line stays removed. A line that both changed is merged word by word; failing that, both stay.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt, HashSet};
use similar::DiffTag;

use super::index_lines;
use crate::text::{Document, differing_lines, digest, links, markdown};

pub fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Vec<u8> {
    if ours == base || ours == theirs {
        return theirs.to_vec();
    }
    if let Some(merged) = without_removed_lines(base, ours, theirs) {
        return merged;
    }
    let [base, mut ours, theirs] = [base, ours, theirs].map(Document::open);
    let [base, our_lines, theirs] = [&base, &ours, &theirs].map(|side| Vec::from_iter(side.lines()));
    let merged = merge_lines(&base, &our_lines, &theirs);
    ours.become_lines(&merged.iter().map(String::as_str).collect::<Vec<_>>());
    ours.bytes()
}

/// The usual case, without a look at each line: they only took out lines, and we have just those, once.
fn without_removed_lines(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let (removed, added) = differing_lines(str::from_utf8(base).ok()?, str::from_utf8(theirs).ok()?);
    let lines = format!("\n{removed}");
    let only_place = |text: &[u8]| {
        let mut places = memchr::memmem::find_iter(text, &lines);
        places.next().filter(|_| places.next().is_none())
    };
    let is_removal = added.is_empty() && removed.ends_with('\n') && !targets(removed).is_empty();
    let at = only_place(base).and(only_place(ours)).filter(|_| is_removal)?;
    Some([&ours[..at], &ours[at + removed.len()..]].concat())
}

fn targets(line: &str) -> Vec<String> {
    links::local(line).into_iter().map(|link| link.target.trim_start_matches("./").to_string()).collect()
}

/// For each line of `side`, the line of `base` that it is a version of.
fn origins(base: &[&str], side: &[&str]) -> Vec<Option<usize>> {
    let mut origins = vec![None; side.len()];
    let mut unmatched = Vec::new();
    for step in crate::text::diff::steps(base, side) {
        match step.as_tag_tuple() {
            (DiffTag::Equal, old, new) => old.zip(new).for_each(|(old, new)| origins[new] = Some(old)),
            (_, old, _) => unmatched.extend(old),
        }
    }
    let mut by_target: HashMap<String, Vec<usize>> = HashMap::new();
    for &old in &unmatched {
        targets(base[old]).into_iter().for_each(|target| by_target.entry(target).or_default().push(old));
    }
    let mut taken = vec![false; base.len()];
    for (origin, line) in origins.iter_mut().zip(side).filter(|(origin, _)| origin.is_none() && !by_target.is_empty()) {
        *origin =
            targets(line).iter().filter_map(|target| by_target.get(target)).flatten().copied().find(|&old| !taken[old]);
        if let Some(old) = *origin {
            taken[old] = true;
        }
    }
    // A line whose only link was taken out still reads much the same.
    for new in 0..side.len() {
        let next = if new == 0 { Some(0) } else { origins[new - 1].map(|old| old + 1) };
        let is_free = |old: &usize| origins[new].is_none() && unmatched.binary_search(old).is_ok() && !taken[*old];
        let Some(old) = next.filter(is_free) else { continue };
        let one_has_no_link = targets(base[old]).is_empty() || targets(side[new]).is_empty();
        if one_has_no_link && !side[new].trim().is_empty() && unlinked(base[old]) == unlinked(side[new]) {
            (origins[new], taken[old]) = (Some(old), true);
        }
    }
    origins
}

fn unlinked(line: &str) -> String {
    let mut plain = line.to_string();
    links::local(line).into_iter().rev().for_each(|link| plain.replace_range(link.range, &line[link.label]));
    plain
}

/// What makes a line that one side added the same as one that the other added: the note that it newly lists, or a
/// heading's text. Any other line is the same only with its whole paragraph, under the same heading.
fn identities(side: &[&str], origins: &[Option<usize>], listed: &HashSet<String>) -> Vec<Vec<String>> {
    let own_identity = |line: &str| {
        let is_entry = links::local(line).first().is_some_and(|link| index_lines::is_entry(line, link));
        let new_notes =
            Some(targets(line)).filter(|found| is_entry && found.iter().any(|target| !listed.contains(target)));
        new_notes.or_else(|| {
            (line.trim().is_empty() || markdown::heading(line).is_some()).then(|| vec![String::new(), line.to_string()])
        })
    };
    let own = side.iter().zip(origins).map(|(line, origin)| origin.map(|_| Vec::new()).or_else(|| own_identity(line)));
    let own: Vec<_> = own.collect();
    let (mut identities, mut heading) = (Vec::new(), "");
    for run in own.chunk_by(|one, other| one.is_none() && other.is_none()) {
        let lines = &side[identities.len()..][..run.len()];
        heading = lines.iter().copied().find(|line| markdown::heading(line).is_some()).unwrap_or(heading);
        match run {
            [Some(identity)] => identities.push(identity.clone()),
            _ => {
                let paragraph = digest(&[heading, &lines.join("\n")], 20);
                identities
                    .extend((0..run.len()).map(|offset| vec![String::new(), paragraph.clone(), offset.to_string()]));
            }
        }
    }
    identities
}

fn merge_lines(base: &[&str], ours: &[&str], theirs: &[&str]) -> Vec<String> {
    let (our_origins, their_origins) = (origins(base, ours), origins(base, theirs));
    let versions = |origins: &[Option<usize>]| {
        let mut versions = vec![None; base.len()];
        origins.iter().enumerate().for_each(|(new, old)| old.iter().for_each(|&old| versions[old] = Some(new)));
        versions
    };
    let (our_versions, their_versions) = (versions(&our_origins), versions(&their_origins));
    // Slot 0 is the top of the file; slot n + 1 holds our line n and what they added below it.
    let mut slots: Vec<Vec<String>> = vec![Vec::new()];
    let mut our_additions: HashMap<Vec<String>, usize> = HashMap::new();
    // Only a line that holds the target of an added one matters, and parsing all the others is slow.
    let added = [(ours, &our_origins), (theirs, &their_origins)].into_iter().flat_map(|(side, origins)| {
        side.iter().zip(origins).filter(|(_, origin)| origin.is_none()).flat_map(|(line, _)| targets(line))
    });
    let finder = aho_corasick::AhoCorasick::new(added).ok();
    let may_list =
        |line: &&&str| finder.as_ref().is_none_or(|finder| finder.is_match(**line)) || line.contains(['%', '\\']);
    let listed: HashSet<String> = base.iter().filter(may_list).flat_map(|line| targets(line)).collect();
    let (mut our_identities, their_identities) =
        (identities(ours, &our_origins, &listed), identities(theirs, &their_origins, &listed));
    for (number, line) in ours.iter().enumerate() {
        slots.push(match our_origins[number] {
            Some(old) => merge_line(base[old], Some(line), their_versions[old].map(|new| theirs[new])),
            None => {
                our_additions.entry(std::mem::take(&mut our_identities[number])).or_insert(number + 1);
                vec![line.to_string()]
            }
        });
    }
    let below_our_additions =
        |slot: usize| slot + our_origins[slot..].iter().take_while(|origin| origin.is_none()).count();
    let (mut slot, mut follows_twin) = (below_our_additions(0), false);
    for ((line, origin), identity) in theirs.iter().zip(their_origins).zip(their_identities) {
        let is_blank = line.trim().is_empty();
        let twin = if origin.is_none() && !is_blank { our_additions.get(&identity).copied() } else { None };
        match (origin.map(|old| (old, our_versions[old])), twin) {
            (Some((_, Some(our_line))), _) => slot = below_our_additions(our_line + 1),
            (Some((old, None)), _) => slots[slot].extend(merge_line(base[old], None, Some(line))),
            (None, Some(twin)) => {
                // The same note, listed on both sides: the fuller wording stays.
                let is_shorter = |kept: &&mut String| (kept.len(), kept.as_str()) < (line.len(), line);
                if let Some(kept) = slots[twin].first_mut().filter(is_shorter) {
                    *kept = line.to_string();
                }
                slot = below_our_additions(twin);
            }
            (None, None)
                if is_blank && (follows_twin || slots[slot].last().is_some_and(|last| last.trim().is_empty())) => {}
            (None, None) => slots[slot].push(line.to_string()),
        }
        follows_twin = twin.is_some();
    }
    slots.concat()
}

/// `None` is a side that removed the line.
fn merge_line(base: &str, ours: Option<&str>, theirs: Option<&str>) -> Vec<String> {
    match (ours, theirs) {
        (Some(ours), Some(theirs)) if theirs == base || theirs == ours => vec![ours.into()],
        (Some(ours), Some(theirs)) if ours == base => vec![theirs.into()],
        (Some(ours), Some(theirs)) => {
            merge_words(base, ours, theirs).map_or_else(|| vec![ours.into(), theirs.into()], |line| vec![line])
        }
        (Some(kept), None) | (None, Some(kept)) if kept != base => {
            // The line's old links stay removed; one that was added to it meanwhile is not lost.
            let old = targets(base);
            let mut line = Document::of_text(kept);
            if targets(kept).iter().all(|target| old.contains(target)) {
                return Vec::new();
            }
            old.into_iter().for_each(|target| index_lines::remove(&mut line, &target));
            line.lines().map(String::from).collect()
        }
        _ => Vec::new(),
    }
}

/// Links and words whole, anything else a character at a time.
fn tokens(line: &str) -> Vec<&str> {
    let mut links = links::local(line).into_iter().peekable();
    let (mut tokens, mut start) = (Vec::new(), 0);
    while let Some(first) = line[start..].chars().next() {
        let word = line[start..].find(|character: char| !character.is_alphanumeric()).unwrap_or(line.len() - start);
        let link = links.next_if(|link| link.range.start == start);
        let end = link.map_or(start + word.max(first.len_utf8()), |link| link.range.end);
        tokens.push(&line[start..end]);
        start = end;
    }
    tokens
}

fn merge_words(base: &str, ours: &str, theirs: &str) -> Option<String> {
    let base = tokens(base);
    let edits = |side: &str| -> Vec<(Range<usize>, String)> {
        let side = tokens(side);
        let steps = crate::text::diff::steps(&base, &side).into_iter().map(|step| step.as_tag_tuple());
        steps.filter(|(tag, ..)| *tag != DiffTag::Equal).map(|(_, old, new)| (old, side[new].concat())).collect()
    };
    let mut all = [edits(ours), edits(theirs)].concat();
    all.sort_by_key(|(range, text)| (range.start, range.end, text.clone()));
    all.dedup();
    let (mut merged, mut copied, mut last_wrote) = (String::new(), 0, false);
    for (range, text) in all {
        if range.start < copied && last_wrote && !text.is_empty() {
            return None;
        }
        merged.extend(base.get(copied..range.start).unwrap_or_default().iter().copied());
        merged.push_str(&text);
        (copied, last_wrote) = (copied.max(range.end), !text.is_empty());
    }
    Some(merged + &base[copied..].concat())
}
