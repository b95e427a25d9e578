//! Native messaging's frames: a length in this machine's byte order, and that much JSON.

use std::io::{self, ErrorKind, Read, Write};

use serde_json::{Value, json};

use crate::failure::Failure;

/// As in translateLocally.
const MOST_REQUEST_BYTES: usize = 10 << 20;
/// A browser ends the connection over anything longer.
const MOST_BYTES_FOR_A_BROWSER: usize = 1 << 20;

/// `None` at the end of the input.
pub fn read(input: &mut impl Read) -> Result<Option<Vec<u8>>, Failure> {
    let refuse = |cause: String| Failure::Input {
        name: "standard input".to_owned(),
        cause,
    };
    let mut length = [0; 4];
    match input.read_exact(&mut length) {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => return Ok(None),
        result => result.map_err(Failure::read("standard input"))?,
    }
    let length = u32::from_ne_bytes(length) as usize;
    if length < 2 {
        return Ok(None);
    }
    if length >= MOST_REQUEST_BYTES {
        return Err(refuse(format!(
            "a message of {length} bytes passes the limit of 10 MiB; put its length before each"
        )));
    }
    let mut message = vec![0; length];
    input
        .read_exact(&mut message)
        .map_err(|_| refuse(format!("it ends within a message of {length} bytes")))?;
    Ok(Some(message))
}

/// Where the answers to one request go.
#[derive(Clone, Copy)]
pub struct Answer {
    pub id: i64,
    pub is_for_browser: bool,
}

impl Answer {
    pub fn update(self, data: Value) {
        send(&json!({ "id": self.id, "update": true, "data": data }).to_string());
    }

    pub fn finish(self, result: Result<Value, String>) {
        let message = match result {
            Ok(data) => json!({ "id": self.id, "success": true, "data": data }).to_string(),
            Err(error) => json!({ "id": self.id, "success": false, "error": error }).to_string(),
        };
        if self.is_for_browser && message.len() > MOST_BYTES_FOR_A_BROWSER {
            return self.finish(Err(
                "The answer passes the browser's limit of 1 MiB. Send less at a time.".to_owned(),
            ));
        }
        send(&message);
    }
}

/// If the client has gone, its end of the input closes too, and that ends the program.
fn send(message: &str) {
    let mut output = io::stdout().lock();
    let frame = [&(message.len() as u32).to_ne_bytes(), message.as_bytes()].concat();
    if let Err(error) = output.write_all(&frame).and_then(|()| output.flush()) {
        log::info!("cannot answer: {error}");
    }
}
