//! What a kept finding is known by. The names are a stored format.

use super::finding::Finding;
use super::{duplicate, injection, invalid, orphan_note, over_budget, redundant, secret, stale};
use crate::claims::marks;
use crate::settings::{Settings, levels};
use crate::store::Page;
use crate::text::{self, digest, pattern};

/// A digest of the words that a finding is about. Another part of the page may change, and leave it the same.
pub(super) fn basis_of(page: &Page, finding: &Finding) -> String {
    let is_any = |rules: &[&super::rule::Rule]| rules.iter().any(|rule| finding.is(rule));
    let offset = finding
        .span
        .as_ref()
        .map_or_else(|| text::start_of_line(&page.text, finding.line.max(1) - 1), |span| span.start);
    let line = &page.text[text::line_around(&page.text, offset)];
    let words = if is_any(&[&orphan_note::RULE, &over_budget::RULE]) {
        String::new()
    } else if is_any(&[&duplicate::RULE, &stale::RULE, &redundant::RULE]) || finding.other.is_some() {
        page.body().to_string()
    } else if finding.is(&invalid::RULE) || injection::names_first_only(finding) {
        page.text.clone()
    } else if finding.is(&injection::RULE) || finding.span.is_none() {
        line.to_string()
    } else {
        plain_words(page.statement_at(offset).map_or(line, |statement| statement.text()))
    };
    digest(&[&text::unspaced(&words)], 12)
}

/// Without marks, code, paths and numbers. A repair of another claim in the sentence changes only those.
fn plain_words(statement: &str) -> String {
    let code = pattern!(r"`[^`]*`|[A-Za-z0-9_./:@*-]*(?:[0-9_/]|\.[A-Za-z]|[a-z][A-Z])[A-Za-z0-9_./:@*-]*");
    code.replace_all(&marks::pattern().replace_all(statement, ""), "").into_owned()
}

/// The name of the keep which says that these characters are no secret.
pub fn name_for_secret(secret: &str) -> String {
    digest(&["not a secret", secret], 20)
}

impl Finding {
    /// Changes when its own statement or its evidence does, and then a kept finding comes back.
    pub(crate) fn fingerprint(&self) -> String {
        self.fingerprint_with(&self.basis)
    }

    /// Formats 1 and 2 bound a finding to the whole body of its note, and to nothing of an index.
    pub(crate) fn fingerprint_in_format_2(&self, note: Option<&Page>) -> String {
        self.fingerprint_with(note.map_or("", |note| note.body().trim()))
    }

    fn fingerprint_with(&self, words: &str) -> String {
        let proof = [&self.evidence.commit, &self.evidence.moved_to].map(|part| part.as_deref().unwrap_or_default());
        digest(&[self.rule, &self.note, &self.subject, words, proof[0], proof[1]], 20)
    }

    /// Whether only `keep ID --reason` silences it.
    pub(crate) fn is_guarded(&self) -> bool {
        levels::GUARDED.contains(&self.rule)
    }

    /// The keeps that silence it together. Those of a guarded rule are no fingerprints, so `drop` writes none.
    pub(crate) fn keep_names(&self, page: Option<&Page>, settings: &Settings) -> Vec<String> {
        if self.is(&secret::RULE) {
            let secrets = page.map(|page| secret::texts_of_kind(page, settings, &self.subject)).unwrap_or_default();
            secrets.iter().map(|secret| name_for_secret(secret)).collect()
        } else if self.is_guarded() {
            vec![digest(&["excused", &self.fingerprint()], 20)]
        } else {
            vec![self.fingerprint()]
        }
    }

    /// `keeps` says whether the store has a keep of some name.
    pub(crate) fn is_kept(&self, page: Option<&Page>, settings: &Settings, keeps: impl Fn(&str) -> bool) -> bool {
        let names = self.keep_names(page, settings);
        let note = page.filter(|page| !crate::store::is_index(&page.path));
        let could_be_kept_before = !self.is_guarded() || self.is(&injection::RULE);
        (!names.is_empty() && names.iter().all(|name| keeps(name)))
            || (could_be_kept_before && keeps(&self.fingerprint_in_format_2(note)))
    }
}
