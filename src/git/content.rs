//! File contents, through the user's filters and line-end settings.

use std::process::Command;

use git2::ObjectType;

use super::attributes::Attributes;
use super::{Entry, Id, Repo, is_id_of, parse_id, program};
use crate::error::{AtPath, Error, Result};

/// A three-way merge of lines; `None` on a conflict, and for what is not text.
pub fn merge_text(base: &[u8], ours: &[u8], theirs: &[u8]) -> Result<Option<Vec<u8>>> {
    let [base, ours, theirs] = [base, ours, theirs].map(|bytes| {
        let mut input = git2::MergeFileInput::new();
        input.content(bytes);
        input
    });
    let merged = git2::merge_file(&base, &ours, &theirs, None)?;
    Ok(merged.is_automergeable().then(|| merged.content().to_vec()))
}

fn has_cr(bytes: &[u8]) -> bool {
    memchr::memchr(b'\r', bytes).is_some()
}

impl Repo {
    /// Whether git changes a path's line ends on the way in or out.
    pub fn converts_line_ends(&self, path: &str) -> Result<bool> {
        let (config, attributes) = (self.config()?, self.attributes(path)?);
        Ok(attributes.text.is_some()
            || attributes.eol.is_some()
            || config.is_on("core.autocrlf")
            || config.get("core.autocrlf").is_some_and(|value| value.eq_ignore_ascii_case("input")))
    }

    /// A blob through the filter of `path`, with the line ends that it is stored with.
    pub fn read(&self, path: &str, id: Id) -> Result<Vec<u8>> {
        if !self.attributes(path)?.is_converted {
            return self.read_raw(id);
        }
        self.smudge(path, id, &["-c", "core.autocrlf=false", "-c", "core.eol=lf"])
    }

    /// A blob as `git checkout` would write it.
    pub fn read_as_checked_out(&self, path: &str, id: Id) -> Result<Vec<u8>> {
        if self.converts_line_ends(path)? { self.smudge(path, id, &[]) } else { self.read(path, id) }
    }

    /// A regular file's bytes; anything else reads as empty.
    pub fn read_entry(&self, path: &str, entry: Option<Entry>) -> Result<Vec<u8>> {
        entry.filter(|entry| entry.is_file()).map_or(Ok(Vec::new()), |entry| self.read(path, entry.id))
    }

    pub fn read_if_there(&self, path: &str, entry: Option<Entry>) -> Result<Option<Vec<u8>>> {
        entry.map(|entry| self.read_entry(path, Some(entry))).transpose()
    }

    fn smudge(&self, path: &str, id: Id, settings: &[&str]) -> Result<Vec<u8>> {
        self.flush_if_batched(id)?;
        // A partial clone fetches it here.
        self.read_raw(id)?;
        let arguments = ["cat-file", "--filters", &format!("--path={path}"), &id.to_string()];
        self.converting(path, "smudge", |command| program::output(command.args(settings).args(arguments), &[]))
    }

    /// Stores bytes as `git add` would store them for `path`.
    pub fn write(&self, path: &str, bytes: &[u8], replaces: Option<Entry>) -> Result<Entry> {
        let id = match self.needs_cleaning(path, bytes, replaces)? {
            true => self.clean(path, bytes, &["-w"])?,
            false => self.write_object(ObjectType::Blob, bytes, path)?,
        };
        Ok(Entry::file(id, replaces))
    }

    fn needs_cleaning(&self, path: &str, bytes: &[u8], replaces: Option<Entry>) -> Result<bool> {
        let attributes = self.attributes(path)?;
        if attributes.is_converted || !has_cr(bytes) || !self.converts_line_ends(path)? {
            return Ok(attributes.is_converted);
        }
        // Where `git add` only guesses that a file is text, it leaves alone one that was committed with CRLF.
        let is_guessed = attributes.text.as_deref().map_or(attributes.eol.is_none(), |text| text == "auto");
        Ok(!(is_guessed && has_cr(&self.read_entry(path, replaces)?)))
    }

    fn clean(&self, path: &str, bytes: &[u8], flags: &[&str]) -> Result<Id> {
        let arguments = ["hash-object", "--stdin", &format!("--path={path}")];
        let answer =
            self.converting(path, "clean", |command| program::text(command.args(arguments).args(flags), bytes));
        parse_id(&answer?)
    }

    /// Runs git so that the filter of `path` is applied, and so that its failure is git's too: by default git would
    /// go on with the plain text.
    fn converting<Answer>(
        &self,
        path: &str,
        direction: &str,
        run: impl FnOnce(&mut Command) -> Result<Answer>,
    ) -> Result<Answer> {
        let (mut command, attributes, config) = (self.git(), self.attributes(path)?, self.config()?);
        let Attributes { filter: Some(filter), is_coming, .. } = &*attributes else { return run(&mut command) };
        if [direction, "process"].iter().any(|key| config.get(&format!("filter.{filter}.{key}")).is_some()) {
            command.args(["-c", &format!("filter.{filter}.required=true")]);
        }
        if !is_coming {
            return run(&mut command);
        }
        let folder = super::scratch_folder()?;
        let file = folder.path().join("attributes");
        std::fs::write(&file, format!("* filter={filter}\n")).at(&file)?;
        let setting = ["-c".to_string(), format!("core.attributesFile={}", file.display())];
        // That file is the last that git looks at.
        let answer = program::text(self.git().args(&setting).args(["check-attr", "filter", "--", path]), &[])?;
        if !answer.ends_with(&format!(": {filter}")) {
            let cause = format!("your attributes keep the filter {filter} from {path}");
            return Err(Error::new(cause, format!("give that path filter={filter} in .gitattributes")));
        }
        command.args(setting);
        run(&mut command)
    }

    /// Whether a working file holds this blob. It writes nothing, and allows for a filter that never gives the same
    /// bytes twice.
    pub fn holds(&self, path: &str, bytes: &[u8], id: Id) -> Result<bool> {
        if is_id_of(id, bytes)? {
            return Ok(true);
        }
        let stored = self.read(path, id)?;
        let differs_in_ends =
            || bytes.iter().filter(|byte| **byte != b'\r').eq(stored.iter().filter(|byte| **byte != b'\r'));
        if stored == bytes || (self.converts_line_ends(path)? && differs_in_ends()) {
            return Ok(true);
        }
        Ok(self.attributes(path)?.is_converted && self.clean(path, bytes, &[])? == id)
    }

    /// Whether the filter of a path shows that it did not write a blob: it refuses the blob, or leaves it as it is.
    pub fn is_foreign_to_filter(&self, path: &str, id: Id) -> Result<bool> {
        if self.cipher_of(path)?.is_none() {
            return Ok(false);
        }
        let raw = self.read_raw(id)?;
        // A filter that cannot read the blob did not write it.
        let is_plain = self.read(path, id).map_or(true, |smudged| smudged == raw);
        Ok(is_plain && self.clean(path, &raw, &[])? != id)
    }

    /// Whether the filter of a path "decrypts" even plain text, as a stream cipher without a header does.
    pub fn decrypts_anything(&self, path: &str) -> Result<bool> {
        const PLAIN: &[u8] = b"These words were never encrypted.\n";
        let blob = self.write_raw(PLAIN)?;
        Ok(self.read(path, blob).is_ok_and(|read| read != PLAIN))
    }

    /// Runs `merge` on the plain text of stored versions, as git hands them to a merge driver.
    pub fn through_filter(
        &self,
        path: &str,
        stored: [Vec<u8>; 3],
        merge: impl FnOnce([Vec<u8>; 3]) -> Option<Vec<u8>>,
    ) -> Result<Option<Vec<u8>>> {
        if self.cipher_of(path)?.is_none() {
            return Ok(merge(stored));
        }
        let [base, ours, theirs] =
            stored.map(|bytes| if bytes.is_empty() { Ok(bytes) } else { self.read(path, self.write_raw(&bytes)?) });
        merge([base?, ours?, theirs?]).map(|merged| self.read_raw(self.write(path, &merged, None)?.id)).transpose()
    }
}
