//! Divides a passage into sentences as its file spells it, markup and all.
//!
//! It is never cut inside a span such as bold or a link, so each part can be put into another passage.

use std::collections::HashMap;
use std::ops::Range;

use neroli_text::tags::Tag;
use neroli_text::{SplitMode, Splitter};

use super::spelling::Wrapping;

/// The ranges of the sentences in `text`. Only gaps lie between them.
pub(super) fn split(text: &str, splitter: &Splitter, wrapping: Wrapping) -> Vec<Range<usize>> {
    // A subtitle that runs over several cues has their times within it.
    if wrapping == Wrapping::Fixed && text.contains("-->") {
        return std::iter::once(0..text.len()).collect();
    }
    let mut gaps = wrapping.gaps(text);
    if wrapping == Wrapping::Fixed {
        gaps = with_escaped_line_ends(text, gaps);
    }
    let markup = Markup::find(text, &gaps);
    let mut sentences = Vec::new();
    let mut start = 0;
    for pair in splitter.split(&markup.prose, SplitMode::Wrapped).windows(2) {
        let between = pair[0].end..pair[1].start;
        let later_gaps = &gaps[gaps.partition_point(|gap| gap.start < between.start)..];
        let own_gaps = later_gaps
            .iter()
            .take_while(|gap| gap.end <= between.end)
            .cloned();
        // In a script without spaces, sentences touch.
        let touching = between.is_empty().then(|| between.clone());
        if let Some(cut) = own_gaps
            .chain(touching)
            .find(|gap| markup.depths[gap.start] == 0)
        {
            sentences.push(start..cut.start);
            start = cut.end;
        }
    }
    sentences.push(start..text.len());
    sentences
}

/// A message spells a line end as `\n`.
fn with_escaped_line_ends(text: &str, mut gaps: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let escapes = text
        .match_indices("\\n")
        .filter(|(at, _)| !text[..*at].ends_with('\\'));
    gaps.extend(escapes.map(|(at, escape)| at..at + escape.len()));
    gaps.sort_by_key(|gap| gap.start);
    gaps.dedup_by(|next, gap| {
        let touches = gap.end == next.start;
        if touches {
            gap.end = next.end;
        }
        touches
    });
    gaps
}

/// What the splitter must not see, and must not cut.
struct Markup {
    /// The text, with as many spaces in the place of each tag and sign of emphasis.
    prose: String,
    /// For each offset, how many spans run across it.
    depths: Vec<i32>,
}

impl Markup {
    fn find(text: &str, gaps: &[Range<usize>]) -> Self {
        let mut scan = Scan {
            text,
            prose: text.into(),
            steps: vec![0; text.len() + 1],
            open: HashMap::new(),
        };
        let mut at = 0;
        while at < text.len() {
            at += scan.read(at);
        }
        for gap in gaps {
            scan.prose[gap.clone()]
                .iter_mut()
                .filter(|byte| **byte != b'\n')
                .for_each(|byte| *byte = b' ');
        }
        let mut depth = 0;
        for step in &mut scan.steps {
            depth += *step;
            *step = depth;
        }
        let prose = String::from_utf8(scan.prose).expect("only whole characters are replaced");
        Self {
            prose,
            depths: scan.steps,
        }
    }
}

struct Scan<'a> {
    text: &'a str,
    prose: Vec<u8>,
    /// By how much the depth changes at each offset.
    steps: Vec<i32>,
    /// Where the spans that have not ended began, by what opened them. One that never ends is no span.
    open: HashMap<&'a str, Vec<usize>>,
}

impl<'a> Scan<'a> {
    /// Reads what starts at this offset, and gives its length.
    fn read(&mut self, at: usize) -> usize {
        let rest = &self.text[at..];
        match rest.as_bytes()[0] {
            b'\\' => rest.ceil_char_boundary(2),
            b'<' => self.read_tag(at).unwrap_or(1),
            sign @ (b'`' | b'*' | b'_' | b'~') => {
                let len = rest.bytes().take_while(|&byte| byte == sign).count();
                self.read_signs(at..at + len);
                len
            }
            b'(' | b'[' | b'{' => {
                self.open.entry(&rest[..1]).or_default().push(at);
                1
            }
            b')' => {
                // The address of a link.
                if let Some(start) = self
                    .close("(", at + 1)
                    .filter(|&start| self.text[..start].ends_with(']'))
                {
                    self.hide(start..at + 1, b' ');
                }
                1
            }
            b']' => {
                if let Some(start) = self.close("[", at + 1) {
                    self.prose[start] = b' ';
                    self.prose[at] = b' ';
                }
                1
            }
            b'}' => {
                self.close("{", at + 1);
                1
            }
            _ => rest.ceil_char_boundary(1),
        }
    }

    fn read_tag(&mut self, at: usize) -> Option<usize> {
        // A tag holds no `<`, which also keeps the search short where none ever ends.
        let inside = self.text[at + 1..].split('<').next()?;
        let tag = Tag::read(&self.text[at..at + 1 + inside.len()], |next| {
            next.is_ascii_alphanumeric()
        })?;
        let place = at..at + tag.len;
        self.add_span(place.clone());
        self.prose[place.clone()].fill(b' ');
        if tag.is_end {
            self.close(tag.name, place.end);
        } else {
            self.open.entry(tag.name).or_default().push(at);
        }
        Some(tag.len)
    }

    /// Code and emphasis end with the signs that they start with.
    fn read_signs(&mut self, run: Range<usize>) {
        let signs = &self.text[run.clone()];
        let is_word = |next: char| next.is_alphanumeric();
        if signs.starts_with('_')
            && self.text[..run.start].ends_with(is_word)
            && self.text[run.end..].starts_with(is_word)
        {
            return;
        }
        match self.close(signs, run.end) {
            Some(start) if signs.starts_with('`') => self.hide(start..run.end, b'X'),
            Some(start) => {
                self.prose[start..start + signs.len()].fill(b' ');
                self.prose[run].fill(b' ');
            }
            None => self.open.entry(signs).or_default().push(run.start),
        }
    }

    /// Ends the last span that the `opener` began, and gives its start.
    fn close(&mut self, opener: &str, end: usize) -> Option<usize> {
        let start = self.open.get_mut(opener)?.pop()?;
        self.add_span(start..end);
        Some(start)
    }

    fn add_span(&mut self, span: Range<usize>) {
        self.steps[span.start + 1] += 1;
        self.steps[span.end] -= 1;
    }

    /// Spans may lie in one another, so a long one is left as it is, or the work could grow with its square.
    fn hide(&mut self, span: Range<usize>, filler: u8) {
        const LONGEST_HIDDEN: usize = 2000;
        if span.len() <= LONGEST_HIDDEN {
            self.prose[span].fill(filler);
        }
    }
}
