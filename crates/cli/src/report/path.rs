//! Where a report or a bilingual file may be written.

use std::path::Path;

use neroli_project::resolve;

use crate::failure::Failure;

/// The files of a run, which its report must keep clear of.
pub struct Places<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
    /// Such as its glossary and its memories.
    pub others: Vec<&'a Path>,
}

/// Refuses a file, called `what`, that would replace the run's other files, or be read as one of its inputs.
pub fn check_place(path: &Path, what: &str, places: &Places) -> Result<(), Failure> {
    let refuse = |cause: &str| {
        Err(Failure::Usage(format!(
            "the {what} {} {cause}, so give another",
            path.display()
        )))
    };
    if path == "-" {
        return refuse("must be a file");
    }
    let report = resolve(path);
    let [input, output] = [places.input, places.output].map(|path| path.map(resolve));
    let mut all = places
        .input
        .iter()
        .chain(&places.output)
        .chain(&places.others);
    if all.any(|other| resolve(other) == report) {
        return refuse("would replace the input, the output or another file of this run");
    }
    let Some(input) = input else { return Ok(()) };
    match output.and_then(|output| report.strip_prefix(output).ok()) {
        Some(name) if input.join(name).exists() => refuse("would replace a translated file"),
        None if report.starts_with(&input) => refuse("lies in the input"),
        _ => Ok(()),
    }
}
