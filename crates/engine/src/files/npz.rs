//! NumPy's archive of arrays, in which Marian saves float models.

use std::io::{Read, Seek};

use neroli_kernels::Kernel;
use zip::ZipArchive;

use super::Reader;
use super::intake::Intake;
use super::tensors::{Element, Tensors};
use crate::FormatError;
use crate::error::malformed;

/// Weights hardly compress, so an archive that claims to unpack to this many times its size is not a model.
const MAX_EXPANSION: u64 = 32;

pub(crate) fn read_npz(
    file: impl Read + Seek,
    len: u64,
    quantizer: Option<Kernel>,
) -> Result<Tensors, FormatError> {
    // The list of an archive's members is at its end.
    let mut archive = ZipArchive::new(file).map_err(|_| FormatError::Truncated {
        len: len as usize,
        place: "an archive, before its list of members".to_owned(),
    })?;
    let (mut budget, mut bytes) = (MAX_EXPANSION * len, Vec::new());
    let unpacked = archive
        .decompressed_size()
        .map_or(len, |size| size.min(budget.into()) as u64);
    let mut intake = Intake::new(quantizer, unpacked);
    for index in 0..archive.len() {
        let mut member = archive
            .by_index(index)
            .or_else(|error| malformed!("member {index} cannot be read: {error}"))?;
        let name = String::from_utf8_lossy(member.name_raw())
            .trim_end_matches(".npy")
            .to_owned();
        let Some(rest) = budget.checked_sub(member.size()) else {
            malformed!("it unpacks to more than {MAX_EXPANSION} times its size");
        };
        budget = rest;
        let size = member.size();
        member
            .by_ref()
            .take(size + 1)
            .read_to_end(&mut bytes)
            .or_else(|error| malformed!("{name:?} cannot be unpacked: {error}"))?;
        let (element, shape, start) = read_header(&name, &bytes)?;
        intake.add(name, (element, shape), &mut bytes, start)?;
    }
    Ok(intake.finish())
}

/// An array's header is a Python dictionary: `{'descr': '<f4', 'fortran_order': False, 'shape': (1, 256), }`.
fn read_header(name: &str, bytes: &[u8]) -> Result<(Element, Vec<usize>, usize), FormatError> {
    let (mut reader, place) = (Reader::new(bytes), &format!("the header of {name:?}"));
    let length_size = match reader.take(8, 1, place)? {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => 2,
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _] => 4,
        _ => malformed!("{name:?} is not a NumPy array"),
    };
    let length = reader
        .take(length_size, 1, place)?
        .iter()
        .rev()
        .fold(0, |length, &byte| length << 8 | u64::from(byte));
    let header = String::from_utf8_lossy(reader.take(length, 1, place)?)
        .replace([' ', 'L'], "")
        .replace('"', "'");
    let field = |start: &str, end: char| {
        header
            .split_once(start)
            .and_then(|(_, rest)| rest.split(end).next())
    };
    let shape =
        field("'shape':(", ')').map(|sizes| sizes.split_terminator(',').map(str::parse).collect());
    let (Some(kind), Some(Ok(shape))) = (field("'descr':'", '\''), shape) else {
        malformed!("{place} gives no type or no shape");
    };
    let element = match kind {
        _ if header.contains("'fortran_order':True") => Element::Other("column-major"),
        "<f4" => Element::Float,
        "|i1" | "<i1" | "|u1" | "<u1" => Element::Byte,
        "<f2" => Element::Other("float16"),
        "<f8" => Element::Other("float64"),
        _ => Element::Other("neither float32 nor int8"),
    };
    Ok((element, shape, reader.position()))
}
