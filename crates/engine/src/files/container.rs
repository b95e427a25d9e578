//! Marian's binary container: a table of items, their names, their shapes, and their data.

use std::io::{Read, Seek, SeekFrom};

use neroli_kernels::{Kernel, Region};

use super::Reader;
use super::intake::Intake;
use super::tensors::{Element, Tensor, Tensors};
use crate::FormatError;
use crate::error::malformed;

const VERSION: u64 = 1;
const MAX_RANK: u64 = 4;
/// The table of a model of 40 layers fits in this.
const TABLE_BYTES: u64 = 128 << 10;

struct Item {
    name: String,
    element: Element,
    shape: Vec<usize>,
    len: usize,
}

/// Cuts `file` into its tensors, without copying them.
pub(crate) fn read_container(mut file: Region) -> Result<Tensors, FormatError> {
    let (items, data_start) = read_table(&file)?;
    let mut reader = Reader::new(&file);
    reader.take(data_start as u64, 1, "the table")?;
    for item in &items {
        reader.take(item.len as u64, 1, &format!("the tensor {:?}", item.name))?;
    }
    if reader.position() < file.len() {
        malformed!(
            "its tensors end at byte {}, but it has {} bytes",
            reader.position(),
            file.len()
        );
    }
    file.split_front(data_start);
    let mut tensors = Tensors::default();
    for Item {
        name,
        element,
        shape,
        len,
    } in items
    {
        tensors.insert(
            name,
            Tensor {
                element,
                shape,
                data: file.split_front(len),
            },
        )?;
    }
    Ok(tensors)
}

/// Reads and quantises a tensor at a time. It is `None` unless the file is in float, and its table is sound.
pub(crate) fn stream_container(
    mut file: impl Read + Seek,
    len: u64,
    kernel: Kernel,
) -> Result<Option<Tensors>, FormatError> {
    let mut buffer = Vec::new();
    let read = file
        .rewind()
        .and_then(|()| file.by_ref().take(TABLE_BYTES).read_to_end(&mut buffer));
    let (Ok(_), Ok((items, data_start))) = (read, read_table(&buffer)) else {
        return Ok(None);
    };
    let end = items.iter().fold(data_start as u64, |end, item| {
        end.saturating_add(item.len as u64)
    });
    let is_int8 = items.iter().any(|item| item.element == Element::Int8);
    if is_int8 || end != len || file.seek(SeekFrom::Start(data_start as u64)).is_err() {
        return Ok(None);
    }
    buffer.clear();
    let mut intake = Intake::new(Some(kernel), len);
    for Item {
        name,
        element,
        shape,
        len,
    } in items
    {
        buffer.reserve_exact(len);
        if let Err(error) = file.by_ref().take(len as u64).read_to_end(&mut buffer) {
            malformed!("the tensor {name:?} cannot be read: {error}");
        }
        intake.add(name, (element, shape), &mut buffer, 0)?;
    }
    Ok(Some(intake.finish()))
}

fn read_table(file: &[u8]) -> Result<(Vec<Item>, usize), FormatError> {
    let mut reader = Reader::new(file);
    let version = reader.u64("the header")?;
    if version != VERSION {
        malformed!(
            "it is not a Marian model: its first 8 bytes should give version {VERSION}, but give {version}"
        );
    }
    let count = reader.u64("the header")?;
    let table = reader.take(count, 32, &format!("the table of {count} tensors"))?;
    let headers: Vec<[u64; 4]> = table
        .chunks_exact(32)
        .map(bytemuck::pod_read_unaligned)
        .collect();

    let mut items = Vec::new();
    for &[name_len, type_code, _, len] in &headers {
        let name = reader.take(name_len, 1, "the names of the tensors")?;
        let Some(name) = name
            .strip_suffix(&[0])
            .and_then(|name| str::from_utf8(name).ok())
        else {
            malformed!(
                "the name of a tensor, ending at byte {}, is not text",
                reader.position()
            );
        };
        let (element, len) = (
            element(type_code, name)?,
            usize::try_from(len).unwrap_or(usize::MAX),
        );
        items.push(Item {
            name: name.to_owned(),
            element,
            shape: Vec::new(),
            len,
        });
    }
    for (item, &[_, _, rank, _]) in items.iter_mut().zip(&headers) {
        for &size in reader
            .take(rank, 4, "the shapes of the tensors")?
            .as_chunks()
            .0
        {
            match usize::try_from(i32::from_le_bytes(size)) {
                Ok(size) if rank <= MAX_RANK => item.shape.push(size),
                _ => malformed!("the tensor {:?} has an impossible shape", item.name),
            }
        }
    }
    let padding = reader.u64("the padding before the tensors")?;
    reader.take(padding, 1, "the padding before the tensors")?;

    Ok((items, reader.position()))
}

fn element(type_code: u64, name: &str) -> Result<Element, FormatError> {
    let kind = match type_code {
        0x0404 => return Ok(Element::Float),
        0x0101 => return Ok(Element::Byte),
        0x4101 => return Ok(Element::Int8),
        0x0402 => "float16",
        0x0408 => "float64",
        0x4102 => "intgemm16",
        0x0102..=0x0108 | 0x0201..=0x0208 => "plain integer",
        0x0802 | 0x1801 | 0x2801 => "FBGEMM-packed",
        0x10001..=0x18002 => "upstream Marian's intgemm",
        _ => malformed!("the tensor {name:?} has the unknown type {type_code:#x}"),
    };
    Ok(Element::Other(kind))
}
