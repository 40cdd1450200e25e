//! Promote, demote and graduate.

use std::path::PathBuf;

use super::{Decision, Drafter, Outside};
use crate::advice;
use crate::claims::claims_in;
use crate::error::{Error, Result};
use crate::folders;
use crate::hygiene::overrides::{self, Overrides};
use crate::store::frontmatter::{self, Level};
use crate::store::{IndexEdit, Page, Type, Verb};
use crate::text::{paths, safe};

impl Drafter<'_> {
    /// `rules` is the user's `CLAUDE.md` as the open review has it.
    pub fn overrides(&self, rules: Option<&[u8]>) -> Result<Overrides> {
        Ok(Overrides::read(rules, &self.files.read_or_empty(&self.store.place.settings.enforce_log)?))
    }

    pub fn list_lesson(&self, lesson: &Page, reason: &str) -> Decision {
        Decision {
            index_edits: Vec::from_iter(self.listing(lesson)),
            assumes: vec![(lesson.path.clone(), true)],
            ..Decision::on(Verb::Promote, &lesson.path, reason)
        }
    }

    pub fn promote(&self, note: &Page, rules: Option<Vec<u8>>, reason: &str) -> Result<Decision> {
        self.require_sound(note)?;
        let mut overrides = self.overrides(rules.as_deref())?;
        if overrides.block_of(note).is_some() {
            return Ok(Decision::on(Verb::Promote, &note.path, reason));
        }
        let block = overrides::block_for(note, reason);
        overrides.add(&block);
        let heading = block[0].trim_start_matches("### ");
        overrides.record(self.clock.today, &format!("promoted {} as \"{heading}\": {reason}", note.path));
        let decision =
            Decision { assumes: vec![(note.path.clone(), true)], ..Decision::on(Verb::Promote, &note.path, reason) };
        Ok(self.changing_rules(decision, rules, &overrides))
    }

    pub fn demote(&self, note: &Page, rules: Option<Vec<u8>>, reason: &str) -> Result<Decision> {
        let mut overrides = self.overrides(rules.as_deref())?;
        let file = folders::abbreviate(&self.store.place.rules_file());
        let cause = format!("{} has no block under Hard Overrides in {file}", note.path);
        let missing = Error::new(
            cause,
            format!("`{classify}` shows which rules stand there", classify = advice::command("classify")),
        );
        overrides.remove(overrides.block_of(note).ok_or(missing)?);
        overrides.record(self.clock.today, &format!("demoted {}: {reason}", note.path));
        Ok(self.changing_rules(Decision::on(Verb::Demote, &note.path, reason), rules, &overrides))
    }

    fn changing_rules(&self, mut decision: Decision, before: Option<Vec<u8>>, overrides: &Overrides) -> Decision {
        let place = &self.store.place;
        decision.outside.push(Outside {
            file: folders::real(&place.rules_file()),
            before,
            after: overrides.rules.bytes(),
        });
        decision.writing(&place.settings.enforce_log, overrides.log.bytes())
    }

    fn require_sound(&self, note: &Page) -> Result<()> {
        self.require_changeable(&note.path)?;
        if self.store.is_index(&note.path) {
            return Err(Error::new(format!("{} is the index", note.path), "name a note"));
        }
        self.require_valid(&note.path, &self.read(&note.path)?)
    }

    pub fn require_lasting(&self, note: &Page) -> Result<()> {
        self.require_sound(note)?;
        let Some(date) = claims_in(note).into_iter().find(|claim| claim.is_deadline()) else { return Ok(()) };
        let cause = format!("{} has a deadline ({}), so it is not for keeping", note.path, &note.text[date.range]);
        Err(Error::new(cause, "graduate a note that stays true"))
    }

    /// The file for a note's document, before any number that sets it apart from another.
    pub fn document_file(&self, note: &Page) -> PathBuf {
        let place = &self.store.place;
        let folder = match place.settings.graduated_dir.as_str() {
            "" if place.workspace().join("sources").is_dir() => "sources",
            "" => "memory-graduated",
            folder => folder,
        };
        let parts = note.stem().split(|character: char| !character.is_alphanumeric()).filter(|part| !part.is_empty());
        let slug: String = Vec::from_iter(parts).join("-").to_lowercase().chars().take(60).collect();
        let name = format!("memory-graduate-{}-{slug}.md", self.clock.today);
        place.workspace().join(folders::expand_home(folder)).join(name)
    }

    pub fn graduate(&self, note: &Page, file: PathBuf, body: &str, reasons: [String; 2]) -> Result<Decision> {
        let today = self.clock.today;
        let origin = folders::abbreviate(&self.store.place.root.join(&note.path));
        let [title, origin] = [note.title(), &origin].map(|text| {
            if text.starts_with("~/") && !text.contains([':', '#']) {
                text.to_string()
            } else {
                frontmatter::plain_or_quoted(&safe::line(text))
            }
        });
        let kind = note.kind().unwrap_or(Type::Reference).name();
        let head = format!(
            "---\ntitle: {title}\nsource_type: auto-memory\nmemory_type: {kind}\ngraduated_at: {today}\norigin_file: \
                {origin}\nauthority_prior: high\nimmutable: false\n---\n\n"
        );
        let mut tagged = self.open(&note.path)?;
        frontmatter::set(&mut tagged, Level::Top, "graduated", &today.to_string());
        let suffix = |(index, target): &(String, String)| {
            (index.clone(), IndexEdit::Suffix(target.clone(), format!("(graduated {today})")))
        };
        let decision = Decision {
            reasons: [&reasons[..], &[format!("The document is {}.", paths::name(&file.to_string_lossy()))]].concat(),
            outside: vec![Outside { file, before: None, after: (head + &safe::lines(body)).into_bytes() }],
            index_edits: self.store.listings_of(&note.path).iter().map(suffix).collect(),
            ..Decision::on(Verb::Graduate, &note.path, "")
        };
        Ok(decision.writing(&note.path, tagged.bytes()))
    }
}
