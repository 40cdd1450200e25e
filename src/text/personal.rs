//! Personal data that a shared store should not carry.

use std::ops::Range;

use super::pattern;

/// `own` lists the user's own login names and addresses, which are no one else's data.
pub fn find(text: &str, own: &[String]) -> Vec<(&'static str, Range<usize>)> {
    let is_own = |name: &str| own.iter().any(|known| known.eq_ignore_ascii_case(name));
    let mut found = Vec::new();
    if text.contains('@') {
        let addresses = pattern!(r"[A-Za-z0-9._%+-]+@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)*\.[A-Za-z]{2,}").find_iter(text);
        let is_impersonal = |address: &str| address.starts_with("git@") || address.contains("noreply");
        found.extend(
            addresses
                .filter(|address| !is_own(address.as_str()) && !is_impersonal(address.as_str()))
                .map(|address| ("an e-mail address", address.range())),
        );
    }
    if ["10.", "192.168.", "172."].iter().any(|start| text.contains(start)) {
        let addresses =
            pattern!(r"\b(?:10\.[0-9]{1,3}|192\.168|172\.(?:1[6-9]|2[0-9]|3[01]))\.[0-9]{1,3}\.[0-9]{1,3}\b")
                .find_iter(text);
        found.extend(addresses.map(|address| ("a private IP address", address.range())));
    }
    if text.contains("/home/") || text.contains("Users") {
        let names = pattern!(r"(?:^|[^A-Za-z0-9._-])[/\\](?:home|Users)[/\\]([A-Za-z0-9._-]+)")
            .captures_iter(text)
            .filter_map(|groups| groups.get(1));
        found.extend(
            names.filter(|name| !is_own(name.as_str())).map(|name| ("another person's home folder", name.range())),
        );
    }
    if text.contains("SHA256:") {
        found.extend(
            pattern!(r"SHA256:[A-Za-z0-9+/]{43}").find_iter(text).map(|print| ("an SSH fingerprint", print.range())),
        );
    }
    found
}
