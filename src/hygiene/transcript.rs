//! Streams Claude Code's transcripts for the files that it used and for the user's corrections.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use memchr::memmem;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::correction;
use crate::agents::Search;
use crate::agents::claude::{folder_for, is_managed, projects_dir, recorded_cwd};
use crate::folders;
use crate::store::{Files, Place};

/// A large file is read in parts, so that every core has work.
const PART_BYTES: u64 = 32 << 20;

/// Only an embedded picture or file makes a line this long.
const LONGEST_LINE: u64 = 8 << 20;

/// Times are Unix seconds, and a session is known by its transcript.
#[derive(Default)]
pub struct Seen<'a> {
    /// The last use of each Markdown file in each session.
    pub uses: BTreeMap<(String, &'a Path), i64>,
    pub corrections: Vec<(i64, &'a Path, String)>,
    pub latest: Option<i64>,
    pub skipped: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Event<'a> {
    #[serde(rename = "type", default)]
    kind: String,
    timestamp: Option<String>,
    #[serde(borrow)]
    message: Option<Message<'a>>,
    attachment: Option<Recall>,
    #[serde(default)]
    memories: Vec<Recalled>,
    is_meta: Option<bool>,
    is_sidechain: Option<bool>,
    is_compact_summary: Option<bool>,
}

#[derive(Deserialize)]
struct Message<'a> {
    /// Text, or a list of blocks.
    #[serde(borrow)]
    content: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Recall {
    #[serde(default)]
    memories: Vec<Recalled>,
}

#[derive(Deserialize)]
struct Recalled {
    path: Option<String>,
}

#[derive(Deserialize)]
struct Block {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    input: Option<Input>,
}

#[derive(Deserialize)]
struct Input {
    file_path: Option<String>,
}

/// The transcripts of the store's project that have changed after `since`, in Unix seconds.
/// They are filed by working directory, so subfolders and worktrees have folders of their own.
pub fn find(place: &Place, since: i64) -> Vec<PathBuf> {
    let is_ours = |folder: &PathBuf| match &place.project {
        _ if place.root.starts_with(folders::real(folder)) => true,
        Some(project) => {
            *folder == folder_for(project)
                || recorded_cwd(folder)
                    .is_some_and(|cwd| cwd.starts_with(project) || Search::from(&cwd).main == *project)
        }
        None => !is_managed(&place.root),
    };
    let in_folder = |folder: PathBuf| Files::on_disk(&folder).list().into_iter().map(move |path| folder.join(path));
    let is_new = |file: &PathBuf| {
        file.extension().is_some_and(|end| end == "jsonl")
            && crate::disk::modified(file).is_some_and(|time| time >= since)
    };
    folders::subfolders(&projects_dir()).into_iter().filter(is_ours).flat_map(in_folder).filter(is_new).collect()
}

pub fn read(transcripts: &[PathBuf]) -> Seen<'_> {
    let parts_of = |file: &PathBuf| {
        file.metadata().ok().filter(|about| about.is_file()).map_or(0, |about| about.len().div_ceil(PART_BYTES))
    };
    let parts: Vec<_> = transcripts.iter().flat_map(|file| (0..parts_of(file)).map(move |part| (file, part))).collect();
    let seen = parts.into_par_iter().map(|(file, part)| read_part(file, part));
    seen.map(|seen| seen.unwrap_or_else(|_| Seen { skipped: 1, ..Seen::default() })).reduce(Seen::default, Seen::and)
}

/// The lines that start in one part of a file.
fn read_part(file: &Path, part: u64) -> std::io::Result<Seen<'_>> {
    let mut reader = BufReader::with_capacity(256 << 10, File::open(file)?);
    let (mut seen, mut line, mut at) = (Seen::default(), Vec::new(), 0);
    if part > 0 {
        at = reader.seek(SeekFrom::Start(part * PART_BYTES - 1))? + reader.skip_until(b'\n')? as u64;
    }
    while at < (part + 1) * PART_BYTES {
        line.clear();
        match reader.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            LONGEST_LINE if !line.ends_with(b"\n") => at += LONGEST_LINE + reader.skip_until(b'\n')? as u64,
            length => at += length,
        }
        seen.take_in(&line, file);
    }
    Ok(seen)
}

fn seconds(timestamp: &str) -> Option<i64> {
    chrono::DateTime::parse_from_rfc3339(timestamp).ok().map(|time| time.timestamp())
}

impl<'a> Seen<'a> {
    fn and(mut self, more: Self) -> Self {
        more.uses.into_iter().for_each(|(key, time)| self.record_use(key, time));
        self.corrections.extend(more.corrections);
        Self { latest: self.latest.max(more.latest), skipped: self.skipped + more.skipped, ..self }
    }

    fn record_use(&mut self, key: (String, &'a Path), time: i64) {
        self.uses.entry(key).and_modify(|last| *last = time.max(*last)).or_insert(time);
    }

    /// Most of a transcript is tool output, of which only the time is read.
    fn take_in(&mut self, line: &[u8], session: &'a Path) {
        let line = line.strip_prefix(b"\xef\xbb\xbf").unwrap_or(line).trim_ascii();
        let find = |text: &str| memmem::find(line, text.as_bytes());
        let has = |text: &str| find(text).is_some();
        let is_torn = !line.starts_with(b"{") || !line.ends_with(b"}");
        let may_use_note = || has(".md\"") && (has("\"file_path\"") || has("\"memories\""));
        if is_torn || may_use_note() || (!has("\"tool_result\"") && has("\"user\"")) {
            self.skipped += usize::from(!line.is_empty() && self.parse(line, session).is_none());
        } else if let Some(value) = find("\"timestamp\"").and_then(|at| line[at..].split(|&byte| byte == b'"').nth(3)) {
            self.latest = self.latest.max(str::from_utf8(value).ok().and_then(seconds));
        }
    }

    fn parse(&mut self, line: &[u8], session: &'a Path) -> Option<()> {
        let event: Event = serde_json::from_slice(line).ok()?;
        let recalled =
            event.memories.into_iter().chain(event.attachment.into_iter().flat_map(|recall| recall.memories));
        let mut files: Vec<String> = recalled.filter_map(|memory| memory.path).collect();
        let Some(time) = event.timestamp.as_deref().and_then(seconds) else { return Some(()) };
        self.latest = self.latest.max(Some(time));
        let content = event.message.and_then(|message| message.content).map_or("[]", RawValue::get);
        let blocks: Vec<Block> = match content.starts_with('"') {
            true => vec![Block { kind: "text".into(), text: serde_json::from_str(content).ok(), input: None }],
            false => serde_json::from_str(content).ok()?,
        };
        let is_users = event.kind == "user"
            && ![event.is_meta, event.is_sidechain, event.is_compact_summary].contains(&Some(true));
        for block in blocks {
            if block.kind == "tool_use" {
                files.extend(block.input.and_then(|input| input.file_path));
            }
            let words = block.text.filter(|text| is_users && correction::is_one(text));
            self.corrections.extend(words.map(|text| (time, session, text)));
        }
        files.retain(|file| crate::text::paths::is_markdown(file));
        files.into_iter().for_each(|file| self.record_use((file, session), time));
        Some(())
    }
}
