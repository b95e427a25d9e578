//! A synthetic registry in Mozilla's schema, as a folder and as a loopback server that misbehaves on request.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::model::Shape;
use crate::write_model;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn sha256(bytes: &[u8]) -> String {
    format!("{:x}", Sha256::digest(bytes))
}

/// A folder with `models.json` and the files that it lists.
pub struct Mirror {
    folder: tempfile::TempDir,
    list: Value,
}

impl Mirror {
    /// Offers a released tiny model for each pair, such as `de-en`.
    pub fn new(pairs: &[&str]) -> Self {
        let list = json!({"generated": "2026-01-01T00:00:00Z", "note": "synthetic", "models": {}});
        let mut mirror = Self {
            folder: tempfile::tempdir().unwrap(),
            list,
        };
        mirror.edit(|_| {});
        pairs
            .iter()
            .for_each(|pair| mirror.add(pair, "tiny", json!("Release")));
        mirror
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    pub fn add(&mut self, pair: &str, architecture: &str, status: Value) {
        let (source, target) = pair.split_once('-').unwrap();
        // An entry that is added again has other weights, at another path.
        let mut run = format!("{pair}/{architecture}");
        while self.path().join(&run).exists() {
            run.push('2');
        }
        let folder = self.path().join(&run);
        write_model(&folder, Shape::SMALL, run.bytes().map(u64::from).sum()).unwrap();
        let publish = |name: &str, as_name: String| {
            let bytes = fs::read(folder.join(name)).unwrap();
            fs::remove_file(folder.join(name)).unwrap();
            fs::write(folder.join(&as_name), gzip(&bytes)).unwrap();
            (format!("{run}/{as_name}"), bytes)
        };
        let (model, weights) = publish(
            "model.bin",
            format!("model.{source}{target}.intgemm.alphas.bin.gz"),
        );
        let entry = json!({
            "sourceLanguage": source, "targetLanguage": target, "architecture": architecture, "releaseStatus": status,
            "files": {
                "model": {"path": model, "uncompressedSize": weights.len(), "uncompressedHash": sha256(&weights)},
                "lexicalShortlist": {"path": publish("lex.bin", format!("lex.50.50.{source}{target}.s2t.bin.gz")).0},
                "vocab": {"path": publish("vocab.spm", format!("vocab.{source}{target}.spm.gz")).0},
            },
            "modelStatistics": null, "aFieldFromTheFuture": [1, {"x": 2}],
        });
        self.edit(|list| match list["models"][pair].as_array_mut() {
            Some(entries) => entries.push(entry),
            None => list["models"][pair] = json!([entry]),
        });
    }

    pub fn edit(&mut self, change: impl FnOnce(&mut Value)) {
        change(&mut self.list);
        fs::write(self.path().join("models.json"), self.list.to_string()).unwrap();
    }
}

/// What a [`Server`] does in place of answering properly.
#[derive(Clone, Copy, Debug)]
pub enum Fault {
    Status(u16),
    /// Closes the connection after this many bytes of the body.
    Cut(usize),
    /// Falls silent after this many bytes of the body.
    Stall(usize),
    /// Sends the whole file, whatever part was asked for.
    IgnoreRange,
}

#[derive(Default)]
struct Script {
    faults: Vec<(&'static str, Fault)>,
    requests: Vec<String>,
}

/// Serves a folder on a free loopback port, for as long as the process runs.
pub struct Server {
    pub url: String,
    script: Arc<Mutex<Script>>,
}

impl Server {
    pub fn new(folder: &Path) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self {
            url: format!("http://{}", listener.local_addr().unwrap()),
            script: Arc::default(),
        };
        let (folder, script) = (folder.to_owned(), Arc::clone(&server.script));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (folder, script) = (folder.clone(), Arc::clone(&script));
                thread::spawn(move || answer(stream, folder, &script));
            }
        });
        server
    }

    /// Spoils the next requests whose path contains `part`, one for each fault.
    pub fn spoil(&self, part: &'static str, faults: &[Fault]) {
        self.script
            .lock()
            .unwrap()
            .faults
            .extend(faults.iter().map(|&fault| (part, fault)));
    }

    /// The heads of the requests so far, in lower case, that contain `part`.
    pub fn requests(&self, part: &str) -> Vec<String> {
        self.script
            .lock()
            .unwrap()
            .requests
            .iter()
            .filter(|head| head.contains(part))
            .cloned()
            .collect()
    }
}

fn answer(mut stream: TcpStream, folder: PathBuf, script: &Mutex<Script>) -> Option<()> {
    let lines = BufReader::new(&stream)
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty());
    let head = lines.collect::<Vec<_>>().join("\n");
    let path = head.split(' ').nth(1)?;
    let mut script = script.lock().unwrap();
    script.requests.push(head.to_lowercase());
    let fault = script
        .faults
        .iter()
        .position(|(part, _)| path.contains(part))
        .map(|at| script.faults.remove(at).1);
    drop(script);

    let offset = || {
        head.to_lowercase()
            .split_once("range: bytes=")?
            .1
            .split('-')
            .next()?
            .parse::<usize>()
            .ok()
    };
    let (status, range, body) = match (fault, fs::read(folder.join(&path[1..])), offset()) {
        (Some(Fault::Status(status)), ..) => {
            (status, String::new(), b"<html>Sorry</html>".to_vec())
        }
        (_, Err(_), _) => (404, String::new(), Vec::new()),
        (Some(Fault::IgnoreRange), Ok(bytes), _) | (_, Ok(bytes), None) => {
            (200, String::new(), bytes)
        }
        (_, Ok(bytes), Some(at)) => (
            206,
            format!(
                "Content-Range: bytes {at}-{}/{}\r\n",
                bytes.len() - 1,
                bytes.len()
            ),
            bytes[at..].to_vec(),
        ),
    };
    write!(
        stream,
        "HTTP/1.1 {status} Status\r\nContent-Length: {}\r\n{range}Connection: close\r\n\r\n",
        body.len()
    )
    .ok()?;
    let sent = if let Some(Fault::Cut(count) | Fault::Stall(count)) = fault {
        count
    } else {
        usize::MAX
    };
    stream.write_all(&body[..sent.min(body.len())]).ok()?;
    if let Some(Fault::Stall(_)) = fault {
        thread::sleep(Duration::from_secs(60));
    }
    Some(())
}
