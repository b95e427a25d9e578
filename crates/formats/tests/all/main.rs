//! One binary for all tests, since each takes seconds to link.

mod common;
mod html;
mod markdown;
mod po;
mod soup;
mod subtitles;
