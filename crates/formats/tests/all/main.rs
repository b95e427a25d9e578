//! One binary for all tests, since each takes seconds to link.

mod charset;
mod common;
mod csv;
mod html;
mod kinds;
mod limits;
mod markdown;
mod packages;
mod plain;
mod po;
mod soup;
mod subtitles;
