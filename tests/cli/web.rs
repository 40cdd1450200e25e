use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use crate::world::*;

/// Answers with the status that the path names, and records each request.
fn serve() -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, requests) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(Mutex::new(Vec::new())));
    let seen = requests.clone();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let request = head.first().cloned().unwrap_or_default();
            let status = match request.split(['/', ' ']).nth(2).unwrap_or_default() {
                "picky" if request.starts_with("HEAD") => "405",
                "picky" | "login" => "200",
                status => status,
            };
            write!(stream, "HTTP/1.1 {status} X\r\nLocation: /login\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
                .ok();
            seen.lock().unwrap().push(request);
        }
    });
    (address, requests)
}

#[test]
fn urls_are_fetched_only_when_the_user_allows_it() {
    let (world, (server, requests)) = (World::new(), serve());
    for path in ["200", "404", "410", "403", "500", "302", "picky"] {
        world.note(&format!("reference_{path}.md"), &format!("The page is {server}/{path}"));
    }
    world.write(".memtriage.toml", "online = true\nallow_private_hosts = true\n");
    world.ok("audit").says("ignored `online`");
    world.ok("audit --online");
    assert!(requests.lock().unwrap().is_empty());
    write(world.home.join(".config/memtriage/config.toml"), "online = true\nallow_private_hosts = true\n");
    assert_eq!(world.warnings(), ["dead-reference reference_404.md", "dead-reference reference_410.md"]);
    assert_eq!(
        world.findings(|finding| finding["rule"] == "unproven-reference"),
        ["unproven-reference reference_302.md"]
    );
    assert_eq!(world.json("show reference_picky.md")["claims"][0]["verdict"], "holds");
}
