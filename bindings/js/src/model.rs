//! Models, from bytes that JavaScript writes into the module's memory.

use std::mem::take;

use neroli::{AlignedBuffer, Bundle, Config, Model, Route, SplitMode};
use wasm_bindgen::prelude::*;

/// Room for one file.
#[wasm_bindgen]
pub struct Bytes(AlignedBuffer);

#[wasm_bindgen]
impl Bytes {
    #[wasm_bindgen(constructor)]
    pub fn new(len: usize) -> Result<Self, JsError> {
        let full = || {
            JsError::new(&format!(
                "there is no memory for a file of {len} bytes; free another model"
            ))
        };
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
    last_vocabulary: Option<AlignedBuffer>,
}

#[wasm_bindgen]
impl Parts {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// A second vocabulary is the target's, unless it is the first again. Bergamot's callers give no bytes for no file.
    pub fn add(&mut self, role: &str, Bytes(bytes): Bytes) -> Result<(), JsError> {
        let bundle = take(&mut self.bundle);
        self.bundle = match role {
            "weights" => bundle.weights(bytes),
            "shortlist" | "qualityModel" if bytes.is_empty() => bundle,
            "shortlist" => bundle.shortlist(bytes),
            "qualityModel" => bundle.quality_model(&*bytes),
            "vocabulary" if self.last_vocabulary.as_deref() == Some(&*bytes) => bundle,
            "vocabulary" => bundle.add_vocabulary(&**self.last_vocabulary.insert(bytes)),
            _ => return Err(JsError::new(&format!("a model has no {role}"))),
        };
        Ok(())
    }

    pub fn load(
        self,
        yaml: Option<String>,
        from: Option<String>,
        to: Option<String>,
    ) -> Result<Models, JsError> {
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
    /// The same models, which stay until both are freed.
    pub fn share(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn kernel(&self) -> String {
        self.0.first().kernel().to_owned()
    }

    /// Whether, by its config, a sentence goes on past a line end.
    #[wasm_bindgen(js_name = isWrapped)]
    pub fn is_wrapped(&self) -> bool {
        self.0.first().split_mode() == SplitMode::Wrapped
    }

    pub fn pivot(&self, second: &Self) -> Result<Self, JsError> {
        Ok(Self(Route::chain([&self.0, &second.0])?))
    }
}
