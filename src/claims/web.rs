//! URLs and repositories, with `--online` only. No credentials go out, and no private address is reached.

use std::collections::BTreeMap;
use std::net::{IpAddr, ToSocketAddrs};
use std::time::Duration;

use foldhash::HashMap;
use rayon::prelude::*;
use ureq::unversioned::resolver::{DefaultResolver, ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{DefaultConnector, NextTimeout};
use url::Url;

use super::claim::About;
use super::fact::{Fact, Proof, Verdict};
use crate::clock::Stopwatch;
use crate::git;

const PER_REQUEST: Duration = Duration::from_secs(5);
const IN_ALL: Duration = Duration::from_secs(60);
const MOST_PER_HOST: usize = 25;
const MOST_REDIRECTS: usize = 5;
const HOSTS_AT_ONCE: usize = 8;

/// Refuses at the moment of connecting, so that neither a redirect nor a second DNS answer gets past it.
#[derive(Debug)]
struct PublicOnly {
    allows_private: bool,
}

impl Resolver for PublicOnly {
    fn resolve(
        &self,
        uri: &ureq::http::Uri,
        config: &ureq::config::Config,
        timeout: NextTimeout,
    ) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let addresses = DefaultResolver::default().resolve(uri, config, timeout)?;
        if self.allows_private || addresses.iter().all(|address| is_public(address.ip())) {
            Ok(addresses)
        } else {
            Err(ureq::Error::HostNotFound)
        }
    }
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => {
            let [first, second, ..] = address.octets();
            let is_carrier = first == 100 && (64..128).contains(&second);
            !(address.is_private()
                || address.is_loopback()
                || address.is_link_local()
                || is_carrier
                || first == 0
                || first >= 224)
        }
        // Only 2000::/3 is global, and 6to4 can wrap a private address.
        IpAddr::V6(address) => address.segments()[0] & 0xe000 == 0x2000 && address.segments()[0] != 0x2002,
    }
}

/// The answer for each of the claims that is an address.
pub fn check<'a>(claims: impl Iterator<Item = &'a About>, allows_private: bool) -> HashMap<About, Fact> {
    let mut by_host: BTreeMap<String, BTreeMap<Url, &About>> = BTreeMap::new();
    for about in claims.filter(|about| matches!(about, About::Url(_) | About::Repository(_))) {
        if let Ok(url) = Url::parse(about.thing()) {
            by_host.entry(url.host_str().unwrap_or_default().to_string()).or_default().insert(url, about);
        }
    }
    #[expect(
        deprecated,
        reason = "ring builds without CMake, and these requests carry no secret to protect for decades"
    )]
    let tls = ureq::tls::TlsConfig::builder()
        .unversioned_rustls_crypto_provider(rustls::crypto::ring::default_provider().into())
        .build();
    let config = ureq::Agent::config_builder()
        .tls_config(tls)
        .proxy(None)
        .max_redirects(0)
        .http_status_as_error(false)
        .timeout_global(Some(PER_REQUEST))
        .user_agent("git-memtriage");
    let agent = ureq::Agent::with_parts(config.build(), DefaultConnector::default(), PublicOnly { allows_private });
    let watch = Stopwatch::start();
    let ask = |url: &Url, about: &About| {
        if !url.username().is_empty() || url.password().is_some() || about.thing().contains(['{', '$', '*', '…']) {
            Fact::unverifiable("holds credentials or a placeholder, and was not fetched")
        } else if let About::Repository(_) = about {
            ask_for_repository(url, allows_private)
        } else {
            ask_for_page(&agent, url.clone())
        }
    };
    let ask_host = |urls: &BTreeMap<Url, &About>| -> Vec<(About, Fact)> {
        let in_time = urls.iter().take(MOST_PER_HOST).take_while(|_| !watch.has_run(IN_ALL));
        in_time.map(|(url, &about)| (about.clone(), ask(url, about))).collect()
    };
    let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(HOSTS_AT_ONCE).build() else {
        return HashMap::default();
    };
    pool.install(|| by_host.par_iter().flat_map_iter(|(_, urls)| ask_host(urls)).collect())
}

fn ask_for_page(agent: &ureq::Agent, mut url: Url) -> Fact {
    url.set_fragment(None);
    for _ in 0..=MOST_REDIRECTS {
        // Some servers answer HEAD wrongly, so only GET may condemn a page.
        let answer = match agent.head(url.as_str()).call() {
            Ok(answer) if answer.status().as_u16() >= 400 && answer.status() != 429 => agent.get(url.as_str()).call(),
            other => other,
        };
        let Ok(answer) = answer else { return Fact::unverifiable("gave no answer, or is a private address") };
        let status = answer.status().as_u16();
        let next = answer.headers().get("location").and_then(|location| url.join(location.to_str().ok()?).ok());
        match (status, next) {
            (200..300, _) => return Fact::holds(format!("answers {status}")),
            (404 | 410, _) => return Fact::new(Verdict::Gone, Proof::saying(format!("answers {status}"))),
            (300..400, Some(next)) if is_login(&next) && !is_login(&url) => {
                return Fact::doubtful("redirects to a login page");
            }
            (300..400, Some(next)) if next.username().is_empty() && next.password().is_none() => url = next,
            _ => return Fact::unverifiable(format!("answers {status}")),
        }
    }
    Fact::unverifiable("redirects too often")
}

fn is_login(url: &Url) -> bool {
    let place = format!("{}{}", url.host_str().unwrap_or_default(), url.path()).to_lowercase().replace(['-', '_'], "");
    place.split(['/', '.']).any(|part| {
        ["login", "signin", "sso", "auth", "oauth", "oauth2", "authorize", "accounts", "servicelogin"].contains(&part)
    })
}

fn ask_for_repository(url: &Url, allows_private: bool) -> Fact {
    let host = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(443));
    let may_ask = allows_private
        || host.to_socket_addrs().is_ok_and(|mut addresses| addresses.all(|address| is_public(address.ip())));
    match may_ask.then(|| git::has_remote_ref(url.as_str(), "HEAD", PER_REQUEST)).flatten() {
        Some(true) => Fact::holds("answers"),
        Some(false) => Fact::doubtful("is missing or private"),
        None => Fact::unverifiable("gave no answer, or is a private address"),
    }
}

#[test]
fn only_global_addresses_are_public() {
    let is_public = |address: &str| is_public(address.parse().unwrap());
    for address in "10.1.2.3 127.0.0.1 169.254.0.9 100.64.0.1 0.0.0.0 ::1 fe80::1 fd00::1 ::ffff:192.168.0.1".split(' ')
    {
        assert!(!is_public(address), "{address}");
    }
    assert!(is_public("203.0.114.7") && is_public("2a00::7"));
}
