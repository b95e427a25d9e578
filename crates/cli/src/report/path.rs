//! Where a report may be written.

use std::path::Path;

use neroli_project::resolve;

use crate::failure::Failure;

/// The files of a run, which its report must keep clear of.
pub struct Places<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
    pub glossary: Option<&'a Path>,
}

/// Refuses a page that would replace the run's other files, or be read as one of its inputs.
pub fn check_place(path: &Path, places: &Places) -> Result<(), Failure> {
    let refuse = |cause: &str| {
        Err(Failure::Usage(format!(
            "the report {} {cause}, so give another",
            path.display()
        )))
    };
    if path == "-" {
        return refuse("must be a file");
    }
    let report = resolve(path);
    let [input, output, glossary] =
        [places.input, places.output, places.glossary].map(|path| path.map(resolve));
    if [&input, &output, &glossary]
        .into_iter()
        .flatten()
        .any(|other| *other == report)
    {
        return refuse("would replace the input, the output or the glossary");
    }
    let Some(input) = input else { return Ok(()) };
    match output.and_then(|output| report.strip_prefix(output).ok()) {
        Some(name) if input.join(name).exists() => refuse("would replace a translated file"),
        None if report.starts_with(&input) => refuse("lies in the input"),
        _ => Ok(()),
    }
}
