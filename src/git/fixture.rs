//! A repository for a test of a later layer.

use std::fmt::Write;
use std::path::Path;

use super::program;

/// One commit for each list of files, 40 days apart. A file without a text is removed.
pub fn repository(folder: &Path, commits: &[Vec<(&str, &str)>]) {
    let mut stream = String::new();
    for (number, files) in commits.iter().enumerate() {
        let time = 1_767_225_600 + number * 40 * 24 * 3600;
        writeln!(stream, "commit refs/heads/main\ncommitter T <t@example.com> {time} +0000\ndata 6\nChange").unwrap();
        for (path, text) in files {
            match text.len() {
                0 => writeln!(stream, "D {path}").unwrap(),
                length => writeln!(stream, "M 100644 inline {path}\ndata {length}\n{text}").unwrap(),
            }
        }
    }
    for (arguments, input) in [("init -q -b main", ""), ("fast-import --quiet", &stream), ("reset -q --hard", "")] {
        let mut command = program::clean();
        command.current_dir(folder).env("HOME", folder).env("GIT_CONFIG_NOSYSTEM", "1").args(arguments.split(' '));
        program::output(&mut command, input.as_bytes()).unwrap();
    }
}
