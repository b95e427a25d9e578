//! The words of a formula, in Excel's spelling or in OpenDocument's.

use std::ops::Range;

use neroli_formats::xml;

use super::area::{Area, Spread};
use super::facts::{Facts, Reference};

pub(crate) enum Token {
    /// With its bytes in the part, without its quotation marks.
    Text(String, Range<usize>),
    Number(f64),
    Reference(Reference),
    /// In capitals. Its opening bracket is part of it.
    Function(String),
    /// A cell of another file.
    Foreign,
    Open,
    Close,
    Separator,
    Equals,
    Orders,
    Joins,
    Calculates,
    /// A colon between two things that are not plain cells.
    Spans,
}

/// Where a formula is written.
#[derive(Clone, Copy)]
pub(crate) struct Home {
    pub sheet: Option<u32>,
    pub spread: Spread,
    pub is_open_document: bool,
}

impl Home {
    pub fn in_excel(sheet: Option<u32>, spread: Spread) -> Self {
        Self {
            sheet,
            spread,
            is_open_document: false,
        }
    }
}

struct Lexer<'a> {
    characters: Vec<(char, Range<usize>)>,
    at: usize,
    home: Home,
    facts: &'a mut Facts,
}

pub(crate) fn read(
    source: &str,
    formula: Range<usize>,
    home: Home,
    facts: &mut Facts,
) -> Vec<Token> {
    let characters = xml::characters(source, formula).collect();
    let mut lexer = Lexer {
        characters,
        at: 0,
        home,
        facts,
    };
    let mut tokens = Vec::new();
    while lexer.peek().is_some() {
        tokens.extend(lexer.token());
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.$\\?".contains(character)
}

impl Lexer<'_> {
    fn peek(&self) -> Option<char> {
        self.characters.get(self.at).map(|own| own.0)
    }

    fn take(&mut self, wanted: char) -> bool {
        let is_there = self.peek() == Some(wanted);
        self.at += usize::from(is_there);
        is_there
    }

    fn word(&mut self) -> String {
        let rest = self.characters[self.at..].iter().map(|own| own.0);
        let word = String::from_iter(rest.take_while(|&own| is_in_word(own)));
        self.at += word.chars().count();
        word
    }

    /// Up to a closing `quote`, which is doubled where it stands for itself.
    fn quoted(&mut self, quote: char) -> (String, Range<usize>) {
        let (mut text, start) = (String::new(), self.characters[self.at - 1].1.end);
        let mut end = start;
        while let Some(next) = self.peek() {
            self.at += 1;
            if next == quote && !self.take(quote) {
                break;
            }
            text.push(next);
            end = self.characters[self.at - 1].1.end;
        }
        (text, start..end)
    }

    fn token(&mut self) -> Option<Token> {
        let first = self.peek()?;
        if is_in_word(first) {
            let word = self.word();
            return Some(self.after_word(word));
        }
        self.at += 1;
        Some(match first {
            '"' => {
                let (text, place) = self.quoted('"');
                Token::Text(text, place)
            }
            '\'' => {
                let (word, _) = self.quoted('\'');
                self.after_word(word)
            }
            '[' if self.home.is_open_document => {
                let address = self.up_to_bracket();
                open_area(&address, self.home, self.facts)
                    .map_or(Token::Foreign, |own| Token::Reference(Reference::Area(own)))
            }
            '[' => self.after_bracket(String::new()),
            '(' | '{' => Token::Open,
            ')' | '}' => Token::Close,
            ',' | ';' | '|' | '~' => Token::Separator,
            '=' => Token::Equals,
            '<' if self.take('>') => Token::Equals,
            '<' | '>' => {
                self.take('=');
                Token::Orders
            }
            '&' => Token::Joins,
            '+' | '-' | '*' | '/' | '^' | '%' => Token::Calculates,
            ':' => Token::Spans,
            _ => return None,
        })
    }

    fn up_to_bracket(&mut self) -> String {
        let (mut text, mut is_quoted) = (String::new(), false);
        while let Some(next) = self.peek() {
            self.at += 1;
            is_quoted ^= next == '\'';
            if next == ']' && !is_quoted {
                break;
            }
            text.push(next);
        }
        text
    }

    fn after_word(&mut self, mut word: String) -> Token {
        if self.take('(') {
            let name = word.to_uppercase();
            let plain = ["_XLFN._XLWS.", "_XLFN.", "COM.MICROSOFT."]
                .iter()
                .find_map(|own| name.strip_prefix(own));
            return Token::Function(plain.unwrap_or(&name).to_owned());
        }
        if !self.home.is_open_document && self.take('[') {
            return self.after_bracket(word);
        }
        let mut sheet = self.home.sheet;
        let mut alone = self.with_second_half(&mut word);
        if self.take('!') {
            let is_foreign = word.contains('[');
            sheet = (!word.contains(':')).then(|| self.facts.sheet(&word));
            word = self.word();
            alone = self.with_second_half(&mut word);
            if is_foreign {
                return Token::Foreign;
            }
        }
        if let Some(area) =
            Area::parse(sheet, &word, self.home.spread).filter(|_| !self.home.is_open_document)
        {
            return Token::Reference(Reference::Area(area));
        }
        if let Some((len, at)) = alone {
            word.truncate(len);
            self.at = at;
        }
        let word = word.to_lowercase();
        match (Area::parse(sheet, &word, self.home.spread), word.parse()) {
            (Some(area), _) if !self.home.is_open_document => {
                Token::Reference(Reference::Area(area))
            }
            (_, Ok(number)) if !word.starts_with(char::is_alphabetic) => Token::Number(number),
            _ if word == "true" => Token::Number(1.0),
            _ if word == "false" => Token::Number(0.0),
            _ => Token::Reference(Reference::Name(word)),
        }
    }

    /// Adds what follows a colon, unless that is a function. It then gives the word's length and its end without that.
    fn with_second_half(&mut self, word: &mut String) -> Option<(usize, usize)> {
        let alone = (word.len(), self.at);
        let second = self.take(':').then(|| self.word())?;
        if second.is_empty() || matches!(self.peek(), Some('(' | '[')) {
            self.at = alone.1;
            return None;
        }
        *word = [word.as_str(), ":", &second].concat();
        Some(alone)
    }

    /// Reads `Table[[#This Row],[Cost]]`, or `[1]Sheet!A1`, which is in another file.
    fn after_bracket(&mut self, table: String) -> Token {
        let (mut depth, mut name, mut columns) = (1, String::new(), Vec::new());
        while let Some(next) = self.peek().filter(|_| depth > 0) {
            self.at += 1;
            match next {
                '[' => (depth, name) = (depth + 1, String::new()),
                ']' => {
                    depth -= 1;
                    if !name.trim().is_empty() && !name.starts_with('#') {
                        columns.push(self.facts.keep(&crate::paragraph::unescaped(&name)));
                    }
                    name.clear();
                }
                '\'' => {
                    name.extend(self.peek());
                    self.at = (self.at + 1).min(self.characters.len());
                }
                '@' if name.is_empty() => {}
                _ => name.push(next),
            }
        }
        if table.is_empty()
            && self
                .peek()
                .is_some_and(|next| next == '!' || is_in_word(next))
        {
            let mut word = self.word();
            if self.take('!') {
                word = self.word();
            }
            self.with_second_half(&mut word);
            return Token::Foreign;
        }
        Token::Reference(match columns[..] {
            _ if table.is_empty() => Reference::Area(Area::all_of(self.home.sheet)),
            [only] => Reference::Column(table.to_lowercase(), only),
            _ => Reference::Name(table.to_lowercase()),
        })
    }
}

/// Reads `$Sheet.A1:.B2`. It is `None` for another file's cells.
pub(crate) fn open_area(address: &str, home: Home, facts: &mut Facts) -> Option<Area> {
    if address.contains("'#") {
        return None;
    }
    let (mut sheet, mut cells) = (home.sheet, Vec::new());
    // A sheet's name has no colon.
    for (index, corner) in address.split(':').enumerate() {
        let (name, cell) = corner.rsplit_once('.').unwrap_or(("", corner));
        let name = name.trim_start_matches('$');
        let bare = name
            .strip_prefix('\'')
            .and_then(|rest| rest.strip_suffix('\''));
        if !name.is_empty() {
            let own = facts.sheet(&bare.unwrap_or(name).replace("''", "'"));
            sheet = Some(own).filter(|_| index == 0 || sheet == Some(own));
        }
        cells.push(cell);
    }
    Area::parse(sheet, &cells.join(":"), home.spread)
}
