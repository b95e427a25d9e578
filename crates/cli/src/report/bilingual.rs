//! `--bilingual`: each sentence beside its translation, for a translator's tool.

use std::path::Path;

use neroli::{BilingualFile, BilingualFormat, ReviewRow};

use crate::failure::Failure;
use crate::output::Output;

pub struct BilingualOutput {
    pub output: Output,
    file: BilingualFile,
    /// What a lone input is called.
    name: String,
}

/// The format that the name of a bilingual file asks for.
pub fn bilingual_format(path: &Path) -> Result<BilingualFormat, Failure> {
    BilingualFormat::from_path(path).ok_or_else(|| {
        Failure::Usage(format!(
            "{} has no known extension, so end it with .xlf, .xliff or .tmx",
            path.display()
        ))
    })
}

impl BilingualOutput {
    pub fn open(path: &Path, input: Option<&Path>) -> Result<Self, Failure> {
        let name = input.and_then(Path::file_name);
        Ok(Self {
            file: BilingualFile::new(bilingual_format(path)?),
            output: Output::open(Some(path))?,
            name: name
                .map_or("input".into(), |name| name.to_string_lossy())
                .into_owned(),
        })
    }

    /// `file` is the name of the row's document, if there are several.
    pub fn add(&mut self, file: Option<&str>, row: &ReviewRow) {
        self.file.add(file.unwrap_or(&self.name), row);
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.output.write(self.file.finish().as_bytes())?;
        self.output.finish()
    }
}
