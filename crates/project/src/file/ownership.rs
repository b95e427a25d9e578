//! Tells what Neroli wrote from what a person did.

use neroli::Format;
use neroli_hub::Encoding;

use crate::disk::{Seen, Slot, mark};
use crate::error::Result;
use crate::merge;
use crate::records::Record;

/// Whether replacing the output may lose a person's work. Without proof to the contrary, it may.
///
/// `format` is that of the source, if one is at hand.
pub fn holds_persons_work(
    slot: &Slot,
    seen: &Seen,
    record: Option<&Record>,
    format: Option<Format>,
) -> Result<bool> {
    let output = seen
        .output
        .as_ref()
        .filter(|digest| !digest.is_of_nothing());
    match record {
        Some(whole @ Record::Text(record)) => {
            let bytes = if output.is_some() {
                slot.output_bytes(seen)?
            } else {
                None
            };
            let Ok(text) = bytes
                .map(|bytes| Encoding::default().decode(&bytes))
                .transpose()
            else {
                return Ok(true);
            };
            let format = whole
                .fingerprint()
                .format()
                .or(format)
                .or(Format::from_path(&slot.output));
            let format = format
                .filter(|format| !format.is_package())
                .unwrap_or_default();
            Ok(merge::has_corrections(record, text.as_deref(), format))
        }
        Some(Record::Whole(record)) => {
            let is_edited = output.is_some_and(|own| record.output_sha256.as_ref() != Some(own));
            Ok(is_edited || record.has_corrections())
        }
        None => Ok(output.is_some_and(|own| !mark::proves(&slot.file, own))),
    }
}
