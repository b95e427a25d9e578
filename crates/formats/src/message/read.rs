//! One message, or one branch of it, as a segment.

use std::ops::Range;

use neroli_text::placeholders::{MessageSyntax, counts_what_follows, is_number};
use neroli_text::{ATOM, CompactRange, Segment, narrow};

use super::accelerator::{self, Accelerator};
use super::columns::{Gap, find_gaps};
use super::decode::copy;
use super::ordinals;
use super::patterns::is_date_pattern;
use super::plurals::Form;
use super::tokens::{self, Token};
use super::value::Value;
use crate::html::reference_at;
use crate::inline::{Inline, InlineKind, push_joined};
use crate::prose::pair_tags;

/// How many unclosed signs a closing one looks past, which keeps the time linear.
const REACH: usize = 8;

/// What is needed to write a message's segment. All its ranges count in the text of its value.
#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    pub(super) value: Value,
    /// Each character of the segment that stands for something else, by its offset: atoms, gaps and doubled signs.
    pub(super) stand_ins: Box<[(u32, CompactRange)]>,
    /// What opens and closes each mark.
    pub(super) marks: Box<[[CompactRange; 2]]>,
    pub(super) accelerator: Option<Accelerator>,
    pub(super) is_branch: bool,
    /// The places in the file of the tags that an earlier branch has too, and so need other ids here.
    pub(super) repeated_tags: Box<[usize]>,
    /// Its number among the parts of its message.
    pub(super) number: usize,
}

impl Sentence {
    /// A value in which nothing is syntax, such as a page's title.
    pub fn of_prose(value: Value) -> (Segment, Self) {
        let text = value.text.text();
        let (mut inlines, mut at) = (Vec::new(), 0);
        // In a block of YAML, a line end goes with the indent after it.
        while let Some(start) = text[at..].find(['\n', '\r']).map(|offset| at + offset) {
            let end = text.len() - text[start..].trim_start().len();
            let goes_on = text[start..end].matches('\n').count() == 1
                && text[end..].starts_with(char::is_lowercase);
            let kind = if goes_on {
                InlineKind::Wrap
            } else {
                InlineKind::Character('\n')
            };
            inlines.extend([
                Inline::new(InlineKind::Text, at..start),
                Inline::new(kind, start..end),
            ]);
            at = end;
        }
        inlines.push(Inline::new(InlineKind::Text, at..text.len()));
        Self::new(value, inlines, None, false)
    }

    /// `count` is the name of the argument that chose this message, if that is known, and the form for it.
    pub(super) fn read(
        source: &str,
        mut value: Value,
        count: Option<(&str, Form)>,
        is_branch: bool,
    ) -> (Segment, Self) {
        let (mark, mut marked) = (count.and_then(|own| own.1.ordinal_mark), Vec::new());
        if let Some(mark) = mark {
            (value.text, marked) = ordinals::respell(&value.text, mark);
        }
        let text = value.text.text();
        let mut reader = Reader {
            value: &value,
            is_branch,
            inlines: Vec::new(),
            open: Vec::new(),
            ordinal_marks: (mark.unwrap_or_default(), marked),
        };
        let accelerator = match is_date_pattern(text) {
            true => {
                reader
                    .inlines
                    .push(Inline::new(InlineKind::Character('\n'), 0..text.len()));
                None
            }
            false => reader.read(),
        };
        let mut inlines = reader.inlines;
        pair_tags(&mut inlines, |range| tag_of(source, &value.text, range));
        let (mut segment, sentence) = Self::new(value, inlines, accelerator, is_branch);
        sentence.set_numbers(&mut segment, count);
        (segment, sentence)
    }

    fn new(
        value: Value,
        inlines: Vec<Inline>,
        accelerator: Option<Accelerator>,
        is_branch: bool,
    ) -> (Segment, Self) {
        let (mut segment, mut stand_ins) = (Segment::default(), Vec::new());
        let (mut marks, mut open): (Vec<[CompactRange; 2]>, Vec<usize>) = (Vec::new(), Vec::new());
        for inline in inlines {
            let (range, at) = (inline.source(), narrow(segment.text().len()));
            let origin = value.text.origins().range(range.clone());
            let character = match inline.kind {
                InlineKind::Text => {
                    let atoms = value.text.text()[range.clone()].match_indices(ATOM);
                    let own = |offset: usize| {
                        (range.start + offset..range.start + offset + ATOM.len_utf8()).into()
                    };
                    stand_ins.extend(atoms.map(|(offset, _)| (at + narrow(offset), own(offset))));
                    copy(&value.text, range, &mut segment);
                    continue;
                }
                InlineKind::Open => {
                    open.push(segment.open(origin));
                    marks.push([range.into(); 2]);
                    continue;
                }
                InlineKind::Close => {
                    segment.close(origin);
                    if let Some(mark) = open.pop() {
                        marks[mark][1] = range.into();
                    }
                    continue;
                }
                InlineKind::Character(character) => character,
                InlineKind::Wrap => ' ',
                InlineKind::Atom | InlineKind::Object | InlineKind::Silent => ATOM,
            };
            segment.push_decoded(character, origin);
            stand_ins.push((at, range.into()));
        }
        segment.shrink_to_fit();
        (
            segment,
            Self {
                value,
                stand_ins: stand_ins.into(),
                marks: marks.into(),
                accelerator,
                is_branch,
                repeated_tags: Box::default(),
                number: 0,
            },
        )
    }

    fn set_numbers(&self, segment: &mut Segment, count: Option<(&str, Form)>) {
        let mark = count.and_then(|own| own.1.ordinal_mark).unwrap_or_default();
        let has_bars = self.value.text.text().contains('|');
        let is_counted = |spelling: &str| {
            let name = spelling
                .trim_matches(['{', '}'])
                .split(',')
                .next()
                .unwrap_or_default()
                .trim();
            // Vue's variants for each number are parted by bars.
            let is_variants = spelling == "{0}" && has_bars;
            spelling == "#"
                || is_variants
                || count.is_some_and(|(counted, _)| !name.is_empty() && counted == name)
        };
        let spelt = self
            .stand_ins
            .iter()
            .map(|&(at, range)| (at as usize, &self.value.text.text()[range.range()]))
            .map(|(at, own)| (at, own.strip_suffix(mark).unwrap_or(own)));
        let is_quantity = |&(at, spelling): &(usize, &str)| {
            segment.text()[at..].starts_with(ATOM) && (is_counted(spelling) || is_number(spelling))
        };
        let mut numbers: Vec<(usize, &str)> = spelt.clone().filter(is_quantity).collect();
        let counted = numbers
            .iter()
            .find(|(_, spelling)| is_counted(spelling) || spelling.contains("count"));
        let counted = counted
            .or(numbers.first().filter(|_| numbers.len() == 1))
            .map(|&(at, _)| at);
        let counts_things = |&(at, spelling): &(usize, &str)| {
            let after = segment.text()[at..].strip_prefix(ATOM);
            after.is_some_and(|after| counts_what_follows(spelling, after))
        };
        numbers.extend(spelt.filter(counts_things));
        numbers.sort_unstable();
        numbers.dedup();
        for (at, _) in numbers {
            segment.set_number(
                at,
                count
                    .filter(|_| counted == Some(at))
                    .map(|(_, form)| form.sample),
            );
        }
    }
}

/// How an atom is spelt as a tag. XLIFF's start and end of a pair are elements of their own.
fn tag_of<'a>(source: &'a str, decoded: &'a Segment, range: Range<usize>) -> &'a str {
    let text = &decoded.text()[range.clone()];
    if !text.chars().eq([ATOM]) {
        return text;
    }
    let tag = &source[decoded.origins().range(range)];
    match tag.split([' ', '>', '/']).next() {
        Some("<bpt" | "<bx" | "<sc") => "<pair>",
        Some("<ept" | "<ex" | "<ec") => "</pair>",
        // Angular's tags are placeholders.
        Some("<x") if tag.contains("id=\"START_") => "<pair>",
        Some("<x") if tag.contains("id=\"CLOSE_") => "</pair>",
        _ => tag,
    }
}

/// Every brace is syntax in Fluent, so the first `len` bytes of `text` take all of a placeable that starts in them.
fn with_whole_placeables(text: &str, len: usize, syntax: MessageSyntax) -> usize {
    if !cfg!(feature = "documents") || syntax != MessageSyntax::Fluent {
        return len;
    }
    let (start, rest) = text.split_at(len);
    if start.rfind('{') > start.rfind('}') {
        len + rest.find('}').map_or(0, |close| close + 1)
    } else {
        len
    }
}

struct Reader<'a> {
    value: &'a Value,
    is_branch: bool,
    inlines: Vec<Inline>,
    /// The signs of Markdown that may yet open a mark, by their indices.
    open: Vec<usize>,
    /// The mark that goes with its placeholder, and where it stands.
    ordinal_marks: (&'static str, Vec<usize>),
}

impl Reader<'_> {
    fn read(&mut self) -> Option<Accelerator> {
        let (text, syntax) = (self.value.text.text(), self.value.syntax);
        let (candidate, mut accelerator) = (accelerator::find(text), None);
        let (mut gaps, mut at) = (find_gaps(text).into_iter().peekable(), 0);
        while let Some(first) = text[at..].chars().next() {
            let (before, rest) = text.split_at(at);
            // A token may have reached into a gap.
            while gaps.next_if(|gap| gap.range.end <= at).is_some() {}
            let mut len = first.len_utf8();
            let is_in_choice = self.is_branch && syntax != MessageSyntax::Fluent;
            let may_quote =
                is_in_choice || matches!(syntax, MessageSyntax::Unknown | MessageSyntax::Java);
            let is_doubled = syntax.doubles(first) || (is_in_choice && first == '\'');
            if let Some(Gap { range, is_wrap }) = gaps.next_if(|gap| gap.range.start <= at) {
                len = with_whole_placeables(rest, range.end - at, syntax);
                self.push(
                    if is_wrap {
                        InlineKind::Wrap
                    } else {
                        InlineKind::Character('\n')
                    },
                    at..at + len,
                );
            } else if is_doubled && rest[len..].starts_with(first) {
                len = 2;
                self.push(InlineKind::Character(first), at..at + len);
            } else if let Some((character, own_len)) =
                rest.strip_prefix('&').and_then(|_| reference_at(rest))
            {
                len = own_len;
                // It may be spelt so because it would otherwise be syntax.
                let is_text = !character.is_ascii_punctuation() || "&'\"".contains(character);
                self.push(
                    if is_text {
                        InlineKind::Character(character)
                    } else {
                        InlineKind::Atom
                    },
                    at..at + len,
                );
            } else if let Some(own_len) = tokens::quotation_len(before, rest).filter(|_| may_quote)
            {
                len = own_len;
                self.push(InlineKind::Atom, at..at + len);
            } else if first == ATOM || (first == '#' && is_in_choice) {
                self.push(InlineKind::Atom, at..at + len);
            } else if let Some((_, found)) = candidate.filter(|&(offset, _)| offset == at) {
                accelerator = Some(found);
            } else if let Some((token, own_len)) = tokens::read(before, rest, syntax) {
                len = with_whole_placeables(rest, own_len, syntax);
                self.push_token(token, at..at + len);
            } else if self
                .open
                .last()
                .is_some_and(|&sign| sign + 1 == self.inlines.len())
            {
                self.push(InlineKind::Text, at..at + len);
            } else {
                push_joined(
                    text,
                    &mut self.inlines,
                    Inline::new(InlineKind::Character(first), at..at + len),
                );
            }
            at += len;
            if self.ordinal_marks.1.binary_search(&at).is_ok()
                && let Some(last) = self
                    .inlines
                    .last_mut()
                    .filter(|own| own.kind == InlineKind::Atom)
            {
                at += self.ordinal_marks.0.len();
                *last = Inline::new(InlineKind::Atom, last.source().start..at);
            }
        }
        accelerator
    }

    fn push(&mut self, kind: InlineKind, range: Range<usize>) {
        self.inlines.push(Inline::new(kind, range));
    }

    fn push_token(&mut self, token: Token, range: Range<usize>) {
        let text = self.value.text.text();
        let closes = |opening: &str| match token {
            Token::Emphasis { can_close, .. } => can_close && *opening == text[range.clone()],
            _ => token == Token::LinkEnd && opening.ends_with('['),
        };
        let depth = self
            .open
            .iter()
            .rev()
            .take(REACH)
            .position(|&index| closes(&text[self.inlines[index].source()]));
        if let Some(depth) = depth {
            let start = self.open[self.open.len() - 1 - depth];
            self.open.truncate(self.open.len() - 1 - depth);
            self.inlines[start].kind = InlineKind::Open;
            return self.push(InlineKind::Close, range);
        }
        if matches!(
            token,
            Token::LinkStart | Token::Emphasis { can_open: true, .. }
        ) {
            self.open.push(self.inlines.len());
        }
        let kind = match token {
            Token::Atom => InlineKind::Atom,
            Token::Break => InlineKind::Character('\n'),
            _ => InlineKind::Text,
        };
        self.push(kind, range);
    }
}
