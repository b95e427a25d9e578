//! Tells of the sentences that had repairs: in one line on stderr and, for `--report`, on a page.

use std::path::{Path, PathBuf};

use neroli::Repair;
use neroli_project::{Access, resolve};

use crate::failure::Failure;
use crate::output::Output;
use crate::progress;

const PAGE_START: &str = include_str!("report.html");

/// The page is written as the repairs come, so a stream still takes constant memory.
#[derive(Default)]
pub struct Report {
    page: Option<(Output, PathBuf)>,
    doubtful: usize,
    mended: usize,
}

/// The files of a run, which its report must keep clear of.
pub struct Places<'a> {
    pub input: Option<&'a Path>,
    pub output: Option<&'a Path>,
    pub glossary: Option<&'a Path>,
}

impl Report {
    pub fn open(path: Option<&Path>, runs: &[Places]) -> Result<Self, Failure> {
        let Some(path) = path else {
            return Ok(Self::default());
        };
        for places in runs {
            check_place(path, places)?;
        }
        // A report may lie in an output folder that is yet to be made.
        for places in runs {
            if let Some((input, output)) = places.input.zip(places.output)
                && input.is_dir()
                && resolve(path).starts_with(resolve(output))
            {
                neroli_project::create_folder_like(output, input)
                    .map_err(Failure::write(output.display()))?;
            }
        }
        let mut page = Output::open(Some(path))?;
        page.write(PAGE_START.as_bytes())?;
        Ok(Self {
            page: Some((page, path.to_owned())),
            ..Self::default()
        })
    }

    /// The page quotes its sources, so it is as private as each of them.
    pub fn restrict(&mut self, access: Access) {
        if let Some((page, _)) = &mut self.page {
            page.restrict(access);
        }
    }

    /// Adds the repairs of one text. `file` is its name, if there are several.
    pub fn add(&mut self, file: Option<&Path>, repairs: &[Repair]) -> Result<(), Failure> {
        for (index, sentence) in repairs
            .chunk_by(|one, next| one.sentence == next.sentence)
            .enumerate()
        {
            let is_doubtful = sentence.iter().any(|repair| repair.kind.is_doubtful());
            *if is_doubtful {
                &mut self.doubtful
            } else {
                &mut self.mended
            } += 1;
            let Some((page, _)) = &mut self.page else {
                continue;
            };
            if let Some(file) = file.filter(|_| index == 0) {
                page.write(
                    format!(
                        "<tr><th colspan=3>{}</th></tr>\n",
                        escape(&file.to_string_lossy())
                    )
                    .as_bytes(),
                )?;
            }
            page.write(row(sentence, is_doubtful).as_bytes())?;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Failure> {
        let (summary, has_repairs) = (self.summary(), self.doubtful + self.mended > 0);
        let mut advice = "add --report FILE to see which".to_owned();
        if let Some((mut page, path)) = self.page {
            page.write(
                format!("</tbody>\n</table>\n<p>{summary}.</p>\n</body>\n</html>\n").as_bytes(),
            )?;
            page.finish()?;
            advice = format!("see {}", path.display());
        }
        if has_repairs {
            progress::alert(format_args!("{summary}; {advice}"));
        }
        Ok(())
    }

    fn summary(&self) -> String {
        let doubtful = |count| {
            if count == 1 {
                "1 sentence needs".to_owned()
            } else {
                format!("{count} sentences need")
            }
        };
        match (self.doubtful, self.mended) {
            (0, 0) => "No sentence was mended or found doubtful".to_owned(),
            (0, 1) => "1 sentence was mended".to_owned(),
            (0, mended) => format!("{mended} sentences were mended"),
            (count, 0) => format!("{} a look", doubtful(count)),
            (count, 1) => format!("{} a look, and 1 more was mended", doubtful(count)),
            (count, mended) => format!("{} a look, and {mended} more were mended", doubtful(count)),
        }
    }
}

/// Refuses a page that would replace the run's other files, or be read as one of its inputs.
fn check_place(path: &Path, places: &Places) -> Result<(), Failure> {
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

/// `repairs` are those of one sentence.
fn row(repairs: &[Repair], is_doubtful: bool) -> String {
    let mut causes: Vec<&str> = Vec::new();
    for cause in repairs.iter().map(|repair| repair.kind.describe()) {
        if !causes.contains(&cause) {
            causes.push(cause);
        }
    }
    let (class, label) = if is_doubtful {
        ("doubtful", "Needs a look.")
    } else {
        ("mended", "Mended.")
    };
    format!(
        "<tr class={class}><td dir=auto>{}</td><td dir=auto>{}</td><td><b>{label}</b> {}</td></tr>\n",
        marked_source(repairs),
        escape(repairs[0].translation()),
        causes.join(" "),
    )
}

/// A cause that is the whole sentence is marked only if no other is more exact.
fn marked_source(repairs: &[Repair]) -> String {
    let source = repairs[0].source();
    let mut causes: Vec<_> = repairs
        .iter()
        .map(Repair::cause)
        .filter(|cause| cause.len() < source.len())
        .collect();
    if causes.is_empty() {
        causes.push(0..source.len());
    }
    causes.sort_by_key(|cause| cause.start);
    let (mut html, mut done) = (String::new(), 0);
    for cause in causes {
        let start = cause.start.max(done);
        if start < cause.end {
            html += &format!(
                "{}<mark>{}</mark>",
                escape(&source[done..start]),
                escape(&source[start..cause.end])
            );
            done = cause.end;
        }
    }
    html + &escape(&source[done..])
}

/// For the content of an element. What a format copies, such as code or a picture, is shown as a box.
fn escape(text: &str) -> String {
    let mut html = String::new();
    for character in text.chars() {
        match neroli_text::tags::escape_in_text(character) {
            Some(reference) => html += reference,
            None if character == neroli_text::ATOM => html += "<kbd>…</kbd>",
            None => html.push(character),
        }
    }
    html
}
