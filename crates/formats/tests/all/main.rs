//! One binary for all tests, since each takes seconds to link.

mod catalogues;
mod charset;
mod common;
mod csv;
mod html;
mod kinds;
mod limits;
mod markdown;
mod messages;
mod myst;
mod places;
mod plain;
mod po;
mod sites;
mod soup;
mod subtitles;
mod tagged;
