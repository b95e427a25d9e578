//! Finds, downloads and stores translation models, and routes any pair of languages through them.
//!
//! A [`Hub`] lists, downloads and removes models. A [`Translator`] takes a text or a file and two languages, and does
//! the rest:
//!
//! ```no_run
//! use neroli::{Format, Options};
//! use neroli_hub::{Direction, Translator};
//!
//! let translator = Translator::builder().build()?;
//! let direction = Direction::new("de".parse()?, "French".parse()?);
//! let job = translator.translate_text(&direction, "Guten Morgen", Format::Text, &Options::new())?;
//! println!("{}", job.wait()?.target);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! An installed model never needs the network, and no text is ever sent anywhere.

#![warn(missing_docs)]

mod builder;
mod choice;
mod detect;
mod error;
mod hub;
mod info;
mod language;
mod lock_file;
mod mirror;
mod parse_language;
mod registry;
mod store;
mod transfer;
mod translator;
mod update;

pub use builder::{HubBuilder, data_folder};
pub use detect::{Detection, detect};
pub use error::{Error, Result};
pub use hub::Hub;
pub use info::{ModelInfo, Status, Update};
pub use language::Language;
pub use neroli_text::{DecodeError, Encoding, UnknownEncoding};
pub use transfer::Progress;
pub use translator::{Direction, Job, Plan, SourceFile, Translator, TranslatorBuilder};
