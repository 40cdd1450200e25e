//! Records that a proposal was turned down: one small file each, so that two machines' records always merge.

use super::Decision;
use crate::store::{KEPT, Verb};
use crate::text::{paths, safe};

pub fn keep(note: &str, fingerprints: &[String], reason: &str) -> Decision {
    let is_name = |fingerprint: &&String| fingerprint.bytes().all(|byte| byte.is_ascii_hexdigit());
    let record =
        |fingerprint: &String| (paths::join(KEPT, fingerprint), Some(format!("{}\n", safe::line(note)).into_bytes()));
    Decision {
        edits: fingerprints.iter().filter(is_name).map(record).collect(),
        ..Decision::on(Verb::Keep, note, reason)
    }
}
