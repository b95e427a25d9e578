//! Reads HTML into a flat list of nodes, in which each element knows its end and its role.
//!
//! Unlike a browser's tree it never moves or invents a tag, since the source's own bytes are written back.

use std::collections::HashMap;
use std::ops::Range;

use html5gum::State;
use neroli_text::placeholders::TemplateRole;
use neroli_text::{CompactRange, narrow};

use super::attributes::{attributes, translation_switch};
use super::characters::Reading;
use super::elements::{self, ImpliedEnd, Role};
use super::not_prose;
use super::templates::Page;
use super::tokens::{Token, tokens};
use crate::hints::Hints;
use crate::language::LanguageTag;

pub(super) enum Node {
    /// Text to translate.
    Text(CompactRange, Reading),
    /// A comment, a stray end tag or text that is left alone.
    Leaf(CompactRange, Role),
    /// Its descendants follow it in the list.
    Element(Element),
}

pub(super) struct Element {
    pub start_tag: CompactRange,
    /// Empty if there is none.
    pub end_tag: CompactRange,
    /// The index of the node after its last descendant.
    pub end: u32,
    pub role: Role,
    /// Whether translation is on for its attributes.
    pub translate: bool,
}

impl Element {
    /// Whether it has this name, which is given in lower case.
    pub fn is(&self, source: &str, name: &str) -> bool {
        let tag = &source.as_bytes()[self.start_tag.range()][1..];
        tag.split_at_checked(name.len()).is_some_and(|(own, rest)| {
            own.eq_ignore_ascii_case(name.as_bytes())
                && rest
                    .first()
                    .is_some_and(|next| next.is_ascii_whitespace() || matches!(next, b'/' | b'>'))
        })
    }
}

/// What an element's content inherits.
#[derive(Clone, Copy, Default)]
struct Context {
    switched_off: bool,
    other_language: bool,
    verbatim: bool,
    /// Whether it is verbatim only for being the shapes of an SVG.
    in_drawing: bool,
    /// Inside the element that a highlighter puts around a `pre`.
    in_highlighter: bool,
    preformatted: bool,
    /// Inside SVG or MathML.
    foreign: bool,
    /// How the content is read, if it has no tags.
    state: Option<State>,
}

impl Context {
    fn is_translated(self) -> bool {
        !self.switched_off
            && !self.other_language
            && !self.verbatim
            && matches!(self.state, None | Some(State::RcData))
    }
}

struct OpenElement {
    node: usize,
    /// Its entry in the list of namesakes.
    name: usize,
    context: Context,
    holds_boundary: bool,
    /// It holds an end tag that pairs with a start tag outside it, so it cannot be moved even as a whole.
    tangled: bool,
}

/// What is known about the elements of one name.
#[derive(Default)]
struct Namesakes {
    /// Positions in the stack of open elements, so that no tag has to search it.
    open: Vec<usize>,
    /// How many were ended by a start tag, and may yet meet their end tag.
    cut_short: usize,
    /// The node of the latest stray end tag.
    last_stray: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    OwnTag,
    WithParent,
    /// By `</ruby>`, before which annotations may omit their end tags.
    WithRuby,
    ByStartTag,
}

struct Builder<'a> {
    source: &'a str,
    page: &'a Page<'a>,
    language: Option<LanguageTag>,
    ignored: &'a [String],
    nodes: Vec<Node>,
    open: Vec<OpenElement>,
    /// For each name, its entry in `namesakes`.
    names: HashMap<Box<str>, usize>,
    namesakes: Vec<Namesakes>,
}

/// Elements that declare a language other than the hinted one are left alone.
pub(super) fn parse(page: &Page, hints: Hints) -> Vec<Node> {
    let source = &*page.text;
    // The tokenizer joins CR LF into one character; this keeps its positions simple.
    let input = source.replace('\r', "\n");
    let mut tokenizer = tokens(&input);
    let mut builder = Builder {
        source,
        page,
        language: hints.languages.source.and_then(LanguageTag::new),
        ignored: hints.tags.map_or(&[], |rules| &rules.ignored),
        nodes: Vec::new(),
        open: Vec::new(),
        names: HashMap::new(),
        namesakes: Vec::new(),
    };
    let mut at = 0;
    while let Some(Ok((token, range))) = tokenizer.next() {
        if matches!(token, Token::Text(_)) {
            continue;
        }
        // A final comment may be unfinished, and would swallow whatever was moved after it.
        if matches!(token, Token::Comment | Token::Doctype) && range.end >= source.len() {
            break;
        }
        builder.text(at..range.start);
        at = range.end;
        match token {
            Token::Start { name, self_closing } => {
                builder.start_tag(name, range, self_closing);
                if let Some(state) = builder.context().state {
                    tokenizer.set_state(state);
                }
            }
            Token::End { name } => builder.end_tag(name, range),
            Token::Comment | Token::Text(_) => builder.leaf(range, Role::Silent),
            Token::Doctype => builder.leaf(range, Role::Boundary),
        }
    }
    let end = at
        + builder
            .unfinished_markup(&source[at..])
            .unwrap_or(source.len() - at);
    builder.text(at..end);
    builder.close_from(0, end, Ending::WithParent);
    builder.nodes
}

impl Builder<'_> {
    fn context(&self) -> Context {
        self.open
            .last()
            .map_or_else(Context::default, |open| open.context)
    }

    /// Where markup starts in what follows the last token.
    fn unfinished_markup(&self, rest: &str) -> Option<usize> {
        let in_raw_text = self.context().state.is_some();
        rest.match_indices('<')
            .map(|(at, _)| at)
            .find(|&at| match rest.as_bytes()[at + 1..] {
                [b'/', b'>', ..] => false,
                [b'/', _, ..] => true,
                [next, ..] => {
                    !in_raw_text && (next.is_ascii_alphabetic() || matches!(next, b'!' | b'?'))
                }
                [] => false,
            })
    }

    fn text(&mut self, mut range: Range<usize>) {
        if !self.context().is_translated() {
            if !range.is_empty() {
                self.nodes.push(Node::Leaf(range.into(), Role::Boundary));
            }
            return;
        }
        for (tag, role) in self.page.tags_in(&range) {
            self.prose(range.start..tag.start);
            let role = match role {
                TemplateRole::Value => Role::Term,
                TemplateRole::Control => Role::Boundary,
                TemplateRole::Comment => Role::Silent,
            };
            self.leaf(tag.clone(), role);
            range.start = tag.end;
        }
        self.prose(range);
    }

    fn prose(&mut self, mut range: Range<usize>) {
        let context = self.context();
        let reading = if context.preformatted {
            Reading::Preformatted
        } else {
            Reading::Flowing
        };
        // Browsers drop `</>`, and the tokenizer does not report it.
        while let Some(at) = self.source[range.clone()]
            .find("</>")
            .filter(|_| context.state.is_none())
        {
            let at = range.start + at;
            self.nodes.extend([
                Node::Text((range.start..at).into(), reading),
                Node::Leaf((at..at + 3).into(), Role::Silent),
            ]);
            range.start = at + 3;
        }
        if !range.is_empty() {
            self.nodes.push(Node::Text(range.into(), reading));
        }
    }

    fn leaf(&mut self, range: Range<usize>, role: Role) {
        self.nodes.push(Node::Leaf(range.into(), role));
        if let Some(parent) = self.open.last_mut() {
            parent.holds_boundary |= role == Role::Boundary;
        }
    }

    fn start_tag(&mut self, name: String, tag: Range<usize>, self_closing: bool) {
        let (depth, is_xml) = (self.open.len(), self.page.is_xml);
        while !is_xml && self.context().foreign && elements::ends_foreign_content(&name) {
            self.close(tag.start..tag.start, Ending::ByStartTag);
        }
        if !is_xml && !self.context().foreign {
            let paragraph = elements::ends_paragraph(&name).then_some(&elements::PARAGRAPH_END);
            for implied in elements::implied_ends(&name).iter().chain(paragraph) {
                self.imply_end(implied, tag.start);
            }
        }
        let is_ignored = self
            .ignored
            .iter()
            .any(|ignored| ignored.eq_ignore_ascii_case(&name));
        let switch = if is_ignored {
            Some(false)
        } else {
            translation_switch(self.source, tag.clone())
        };
        let outer = self.context();
        let foreign = outer.foreign || matches!(name.as_str(), "math" | "svg");
        let is_program = matches!(name.as_str(), "script" | "style");
        let is_icon = not_prose::is_icon(self.source, &name, &tag);
        let in_highlighter = not_prose::is_highlighter(self.source, &tag);
        let is_code = name == "pre"
            && (in_highlighter
                || outer.in_highlighter
                || not_prose::has_coloured_spans(&self.source[tag.end..]));
        let is_label = outer.in_drawing && elements::is_drawn_text(&name);
        // Only plain text can be copied into the value that keeps what an option submits.
        let is_submitted =
            not_prose::submits_its_text(self.source, &name, &tag) && !self.is_plain_text(tag.end);
        let is_verbatim = (outer.verbatim && !is_label)
            || is_icon
            || is_code
            || is_submitted
            || elements::is_verbatim(&name);
        // The caller says what language the page as a whole is in, and pages often declare that wrongly.
        let language = self
            .language
            .as_ref()
            .filter(|_| !matches!(name.as_str(), "html" | "body"));
        let other_language =
            language.and_then(|own| not_prose::is_other_language(self.source, &tag, own));
        let context = Context {
            other_language: switch != Some(true) && other_language.unwrap_or(outer.other_language),
            in_highlighter,
            in_drawing: !is_program
                && !is_label
                && (outer.in_drawing || (name == "svg" && !outer.verbatim)),
            switched_off: switch.map_or(outer.switched_off, |on| !on),
            verbatim: is_program || switch != Some(true) && is_verbatim,
            preformatted: outer.preformatted || elements::keeps_line_ends(&name),
            foreign: foreign && !elements::holds_html(&name),
            state: elements::text_state(&name).filter(|_| !foreign),
        };
        let role = match elements::role(&name) {
            _ if !outer.is_translated() => Role::Boundary,
            // Text that moved before this tag would fall into the elements that it ends.
            _ if self.open.len() < depth => Role::Boundary,
            // With a place of its own, it is a line of its own.
            Role::Mark
                if name == "tspan"
                    && attributes(self.source, tag.clone()).any(|it| it.is("x") || it.is("y")) =>
            {
                Role::Boundary
            }
            Role::Mark if is_icon && context.verbatim => Role::Object,
            Role::Mark if is_xml && not_prose::is_reference_mark(self.source, &tag) => Role::Silent,
            Role::Mark if !context.is_translated() => Role::Term,
            role => role,
        };
        let is_void = if foreign || is_xml {
            self_closing
        } else {
            elements::is_void(&name)
        };
        let end = tag.end..tag.end;
        let name = self.entry_of(name);
        self.namesakes[name].open.push(self.open.len());
        self.open.push(OpenElement {
            node: self.nodes.len(),
            name,
            context,
            holds_boundary: false,
            tangled: false,
        });
        let translate = !context.switched_off && !context.other_language;
        let (start_tag, end_tag) = (tag.into(), end.clone().into());
        self.nodes.push(Node::Element(Element {
            start_tag,
            end_tag,
            end: 0,
            role,
            translate,
        }));
        if is_void {
            self.close(end, Ending::OwnTag);
        }
    }

    /// Whether the content of the option that starts at `start` has no tags, of HTML or of a template.
    fn is_plain_text(&self, start: usize) -> bool {
        let end = self.source[start..]
            .find('<')
            .map_or(self.source.len(), |at| start + at);
        let name = self.source[end..]
            .trim_start_matches(['<', '/'])
            .get(..3)
            .unwrap_or("opt")
            .to_ascii_lowercase();
        self.page.tags_in(&(start..end)).is_empty()
            && matches!(name.as_str(), "opt" | "sel" | "dat")
    }

    fn entry_of(&mut self, name: String) -> usize {
        let entry = *self
            .names
            .entry(name.into())
            .or_insert(self.namesakes.len());
        if entry == self.namesakes.len() {
            self.namesakes.push(Namesakes::default());
        }
        entry
    }

    fn innermost(&self, names: &[&str]) -> Option<usize> {
        names
            .iter()
            .filter_map(|&name| self.namesakes[*self.names.get(name)?].open.last().copied())
            .max()
    }

    fn imply_end(&mut self, implied: &ImpliedEnd, at: usize) {
        if let Some(depth) = self.innermost(implied.ended)
            && self.innermost(implied.shields) < Some(depth)
        {
            self.close_from(depth, at, Ending::ByStartTag);
        }
    }

    fn end_tag(&mut self, name: String, tag: Range<usize>) {
        if let Some(depth) = self.innermost(&[&name]) {
            let ending = if name == "ruby" {
                Ending::WithRuby
            } else {
                Ending::WithParent
            };
            self.close_from(depth + 1, tag.start, ending);
            return self.close(tag, Ending::OwnTag);
        }
        let mut role = match elements::role(&name) {
            role @ (Role::Boundary | Role::LineBreak) => role,
            _ => Role::Silent,
        };
        let name = self.entry_of(name);
        let namesakes = &mut self.namesakes[name];
        namesakes.last_stray = Some(self.nodes.len());
        if namesakes.cut_short > 0 {
            namesakes.cut_short -= 1;
            role = Role::Boundary;
            if let Some(parent) = self.open.last_mut() {
                parent.tangled = true;
            }
        }
        self.leaf(tag, role);
    }

    fn close_from(&mut self, depth: usize, at: usize, ending: Ending) {
        while self.open.len() > depth {
            self.close(at..at, ending);
        }
    }

    /// Ends the innermost element, and settles whether it can move within a sentence.
    fn close(&mut self, end_tag: Range<usize>, ending: Ending) {
        let Some(open) = self.open.pop() else { return };
        let end = self.nodes.len();
        let parent = self.open.last().map(|parent| parent.node);
        let in_ruby = parent.is_some_and(
            |node| matches!(&self.nodes[node], Node::Element(it) if it.is(self.source, "ruby")),
        );
        let Node::Element(element) = &mut self.nodes[open.node] else {
            return;
        };
        let namesakes = &mut self.namesakes[open.name];
        namesakes.open.pop();
        namesakes.cut_short += usize::from(ending == Ending::ByStartTag);
        let is_annotation = ending == Ending::WithRuby
            && in_ruby
            && ["rp", "rt", "rtc"]
                .iter()
                .any(|name| element.is(self.source, name));
        let movable = match ending {
            Ending::OwnTag => true,
            // Without an end tag it takes in whatever moves after it. That is harmless for a mark, unless a stray
            // end tag among its siblings would then close it.
            Ending::WithParent | Ending::WithRuby => {
                (element.role == Role::Mark || is_annotation) && namesakes.last_stray <= parent
            }
            Ending::ByStartTag => false,
        };
        if !movable || open.tangled || element.role == Role::Mark && open.holds_boundary {
            element.role = Role::Boundary;
        } else if matches!(element.role, Role::Mark | Role::Term)
            && end == open.node + 1
            && !end_tag.is_empty()
        {
            element.role = Role::Silent;
        }
        (element.end, element.end_tag) = (narrow(end), end_tag.into());
        if let Some(parent) = self.open.last_mut() {
            parent.holds_boundary |= element.role == Role::Boundary;
            parent.tangled |= open.tangled;
        }
    }
}
