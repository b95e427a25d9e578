//! One binary for all tests, since each takes seconds to link.

mod charset;
mod common;
mod html;
mod limits;
mod markdown;
mod plain;
mod po;
mod soup;
mod subtitles;
