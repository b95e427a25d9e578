//! A JSON reply that is written a piece at a time.
//!
//! Word links and scores can be thirty times the size of their text. So a reply is never a tree of values, and
//! whatever passes a block waits compressed until the client takes it.

use std::io::{self, Read, Write};

use axum::body::{Body, Bytes};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use serde::Serialize;

const BLOCK_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Reply {
    packed: Vec<Vec<u8>>,
    rest: Vec<u8>,
    len: usize,
}

impl Reply {
    pub fn of(value: &impl Serialize) -> Self {
        let mut reply = Self::default();
        reply.value(value);
        reply
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn value(&mut self, value: &impl Serialize) {
        serde_json::to_writer(self, value)
            .expect("replies have strings for keys, and memory takes every write");
    }

    /// Adds JSON's own punctuation, or a name that needs no escaping.
    pub fn syntax(&mut self, syntax: &str) {
        self.push(syntax.as_bytes());
    }

    /// Adds an array without holding its items together.
    pub fn array(&mut self, items: impl Iterator<Item = impl Serialize>) {
        self.syntax("[");
        for (index, item) in items.enumerate() {
            self.syntax(if index > 0 { "," } else { "" });
            self.value(&item);
        }
        self.syntax("]");
    }

    pub fn append(&mut self, mut other: Self) {
        if !other.packed.is_empty() {
            self.pack();
            self.packed.append(&mut other.packed);
        }
        self.len += other.len - other.rest.len();
        self.push(&other.rest);
    }

    /// `held` is dropped when the last byte has gone, or the client has.
    pub fn send(mut self, held: impl Send + 'static) -> Response {
        self.syntax("\n");
        let unpack = |packed: Vec<u8>| {
            let mut block = Vec::with_capacity(BLOCK_BYTES);
            DeflateDecoder::new(packed.as_slice())
                .read_to_end(&mut block)
                .map(|_| Bytes::from(block))
        };
        let blocks = self
            .packed
            .into_iter()
            .map(unpack)
            .chain([Ok(Bytes::from_owner(LastBlock(self.rest, held)))]);
        let headers = [
            (header::CONTENT_TYPE, "application/json"),
            (header::CONTENT_LENGTH, &self.len.to_string()),
        ];
        (
            headers,
            Body::from_stream(futures_util::stream::iter(blocks)),
        )
            .into_response()
    }

    fn push(&mut self, bytes: &[u8]) {
        self.len += bytes.len();
        for part in bytes.chunks(BLOCK_BYTES) {
            if self.rest.len() + part.len() > BLOCK_BYTES {
                self.pack();
            }
            self.rest.extend_from_slice(part);
        }
    }

    fn pack(&mut self) {
        let mut packed = Vec::new();
        let mut encoder = DeflateEncoder::new(self.rest.as_slice(), Compression::new(2));
        encoder
            .read_to_end(&mut packed)
            .expect("memory gives every read");
        packed.shrink_to_fit();
        self.packed.push(packed);
        self.rest.clear();
    }
}

impl Write for Reply {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.push(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct LastBlock<T>(Vec<u8>, T);

impl<T> AsRef<[u8]> for LastBlock<T> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use http_body_util::BodyExt;

    use super::*;

    #[tokio::test]
    async fn a_reply_of_any_size_arrives_as_written() {
        for (first, second) in [(0, 3), (3, 400_000), (400_000, 3), (300_000, 300_000)] {
            let (mut reply, mut other) = (Reply::default(), Reply::default());
            reply.array(0..first);
            other.array(0..second);
            reply.append(other);
            let response = reply.send(());
            let declared: usize = response.headers()[header::CONTENT_LENGTH]
                .to_str()
                .unwrap()
                .parse()
                .unwrap();
            let json = |count| serde_json::to_string(&Vec::from_iter(0..count)).unwrap();
            let expected = format!("{}{}\n", json(first), json(second));
            assert!(
                response.collect().await.unwrap().to_bytes() == expected
                    && declared == expected.len()
            );
        }
    }
}
