//! Models, from bytes that JavaScript writes into the module's memory.

use std::mem::take;

use neroli::{AlignedBuffer, Bundle, Config, Model, Route};
use wasm_bindgen::prelude::*;

/// Room for one file.
#[wasm_bindgen]
pub struct Bytes(AlignedBuffer);

#[wasm_bindgen]
impl Bytes {
    #[wasm_bindgen(constructor)]
    pub fn new(len: usize) -> Result<Self, JsError> {
        let full = || JsError::new(&format!("there is no memory for a file of {len} bytes; free another model"));
        AlignedBuffer::try_zeroed(len).map(Self).ok_or_else(full)
    }

    pub fn address(&mut self) -> *mut u8 {
        self.0.as_mut_ptr()
    }
}

/// A model's files so far.
#[wasm_bindgen]
#[derive(Default)]
pub struct Parts {
    bundle: Bundle,
}

#[wasm_bindgen]
impl Parts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A second vocabulary is the target's.
    pub fn add(&mut self, role: &str, Bytes(bytes): Bytes) -> Result<(), JsError> {
        let bundle = take(&mut self.bundle);
        self.bundle = match role {
            "weights" => bundle.weights(bytes),
            "shortlist" => bundle.shortlist(bytes),
            "qualityModel" => bundle.quality_model(&*bytes),
            "vocabulary" => bundle.add_vocabulary(&*bytes),
            _ => return Err(JsError::new(&format!("a model has no {role}"))),
        };
        Ok(())
    }

    pub fn load(self, yaml: Option<String>, from: Option<String>, to: Option<String>) -> Result<Models, JsError> {
        let mut config = yaml.map_or(Ok(Config::new()), |yaml| Config::from_yaml(&yaml))?;
        if let Some((from, to)) = from.zip(to) {
            config = config.languages(from, to);
        }
        Ok(Models(Model::new(&config, self.bundle)?.into()))
    }
}

/// One model, or the two of a pivot.
#[wasm_bindgen]
pub struct Models(pub(crate) Route);

#[wasm_bindgen]
impl Models {
    pub fn pivot(&self, second: &Self) -> Result<Self, JsError> {
        Ok(Self(Route::chain([&self.0, &second.0])?))
    }
}
