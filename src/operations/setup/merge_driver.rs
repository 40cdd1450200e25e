//! Tells git how to merge an index. A clone has the attribute, but not this setting.

use crate::error::Result;
use crate::git::Repo;
use crate::review::scaffold::MERGE_DRIVER;

pub fn install(repo: &Repo) -> Result<()> {
    // Without the program git's own merge runs, so a conflict is never hidden.
    let driver = format!(
        "m=git-memtriage; command -v $m >/dev/null || m={}; if command -v \"$m\" >/dev/null; then \"$m\" \
            merge-driver %O %A %B %P; else git merge-file %A %O %B; fi",
        super::program().replace('%', "%%"),
    );
    repo.set_config(&format!("merge.{MERGE_DRIVER}.name"), "git memtriage: merges an index entry by entry")?;
    repo.set_config(&format!("merge.{MERGE_DRIVER}.driver"), &driver)
}
