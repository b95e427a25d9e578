//! Exact int8 products and reproducible float steps for Neroli.
//!
//! Every operation is a method of [`Kernel`], and gives the same bits on every instruction set: integer sums are
//! exact, and float steps are written once, over 16 lanes, in one order and without fused multiply-adds.
//!
//! - `isa`: one module per instruction set, and `choice` between them
//! - `product`: quantising, packing and the integer products
//! - `float`: norms, attention, gates, softmax, and the products of float models
//! - `screen`: the best row of a table, without multiplying by them all
//! - `buffer`, `rows`, `heap`: the memory that they work on
//!
//! Operands of mismatched shapes are a bug in the caller and panic.

#![allow(unsafe_code)]

#[macro_use]
mod kernel;

mod buffer;
mod choice;
#[macro_use]
mod float;
pub mod heap;
mod isa;
mod prefetch;
mod product;
mod rows;
mod screen;
mod vector;

pub use buffer::{AlignedBuffer, Misaligned, Region};
pub use float::{Activation, AttentionScratch, FloatMatrix, FloatTable, KeyValues, Ranking};
pub use kernel::{Kernel, KernelError};
pub use product::{
    ForbiddenWeight, Int8Tensor, PackedMatrix, Projection, QuantizedRows, RectifiedRows, Scaling,
    Selection, SparseMatrix, Sweep, Table,
};
pub use rows::{LANES, Line, Rows};
pub use screen::{Screen, ScreenScratch};
