//! `neroli serve`, on loopback: the server and the client that its tests share.

mod glossaries;
mod memories;
mod operation;
mod origins;
mod requests;
mod shares;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, ChildStderr};
use std::time::{Duration, Instant};

use neroli_testkit::real_model;
use serde_json::{Value, json};

const FORM: &str = "application/x-www-form-urlencoded";

struct Server {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

struct Answer {
    status: u16,
    head: String,
    body: String,
}

impl Answer {
    fn read(mut stream: TcpStream) -> Self {
        let mut text = String::new();
        stream.read_to_string(&mut text).unwrap();
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Self {
            status: head[9..12].parse().unwrap(),
            head: head.to_owned(),
            body: body.to_owned(),
        }
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or(json!(self.body))
    }
}

impl Server {
    fn start(arguments: &[&str]) -> Self {
        let mut command = crate::common::command(&[&["serve", "--port", "0"], arguments].concat());
        let models = real_model("");
        let mut child = command
            .env("NEROLI_MODELS", &models)
            .env("NEROLI_REGISTRY", models.join("none"))
            .spawn()
            .unwrap();
        let mut log = BufReader::new(child.stderr.take().unwrap());
        let address = log
            .by_ref()
            .lines()
            .find_map(|line| Some(line.unwrap().split_once("http://")?.1.to_owned()));
        // A prefix may follow the port.
        let address = address.unwrap().split('/').next().unwrap().to_owned();
        Self {
            child,
            log,
            address,
        }
    }

    fn send(&self, line: &str, media_type: &str, body: &str, len: usize) -> TcpStream {
        self.send_with(line, "", media_type, body, len)
    }

    /// `headers` are lines, of which the first may give another `Host`.
    fn send_with(
        &self,
        line: &str,
        headers: &str,
        media_type: &str,
        body: &str,
        len: usize,
    ) -> TcpStream {
        let mut head =
            format!("{line} HTTP/1.1\r\nConnection: close\r\nContent-Type: {media_type}\r\n");
        if !headers.starts_with("Host:") {
            head += &format!("Host: {}\r\n", self.address);
        }
        headers
            .lines()
            .for_each(|header| head += &format!("{header}\r\n"));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream
            .write_all(format!("{head}Content-Length: {len}\r\n\r\n{body}").as_bytes())
            .unwrap();
        stream
    }

    fn exchange(&self, line: &str, headers: &str, media_type: &str, body: &str) -> Answer {
        Answer::read(self.send_with(line, headers, media_type, body, body.len()))
    }

    fn begin(&self, body: &Value) -> TcpStream {
        self.send(
            "POST /translate",
            "application/json",
            &body.to_string(),
            body.to_string().len(),
        )
    }

    fn ask(&self, line: &str, media_type: &str, body: &str) -> (u16, Value) {
        reply(self.send(line, media_type, body, body.len()))
    }

    fn translate(&self, body: Value) -> (u16, Value) {
        reply(self.begin(&body))
    }

    #[cfg(unix)]
    fn hang_up(&mut self, logged: &str) {
        std::process::Command::new("kill")
            .args(["-HUP", &self.child.id().to_string()])
            .status()
            .unwrap();
        self.await_log(logged);
    }

    fn await_log(&mut self, words: &str) {
        assert!(
            self.log
                .by_ref()
                .lines()
                .any(|line| line.unwrap().contains(words)),
            "no {words}"
        );
    }

    fn await_metric(&self, line: &str) {
        let start = Instant::now();
        while !self
            .ask("GET /metrics", "", "")
            .1
            .as_str()
            .unwrap()
            .contains(&format!("\nneroli_{line}\n"))
        {
            assert!(start.elapsed() < Duration::from_secs(60), "no {line}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

fn reply(stream: TcpStream) -> (u16, Value) {
    let answer = Answer::read(stream);
    (answer.status, answer.json())
}

/// The media type and the body.
fn upload_form(name: &str, content: &str) -> (&'static str, String) {
    let body = format!(
        "--b\r\nContent-Disposition: form-data; name=file; filename={name}\r\n\r\n{content}\r\n--b--"
    );
    ("multipart/form-data; boundary=b", body)
}

fn english(q: impl Into<Value>) -> Value {
    json!({ "q": q.into(), "source": "en", "target": "pt" })
}

fn with(mut request: Value, name: &str, value: impl Into<Value>) -> Value {
    request[name] = value.into();
    request
}

fn book(lines: usize) -> Value {
    english(
        (0..lines)
            .map(|number| format!("There were {number} people in the room.\n"))
            .collect::<String>(),
    )
}
