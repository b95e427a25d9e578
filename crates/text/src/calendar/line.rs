//! The evidence that a name has in its own line: a range, a list, a date, a time, or a word such as `until`.

use super::names::{Calendar, Cycle, Mention, Standing, Width, whole_word_len};
use crate::characters::is_word_character;
use crate::punctuation::{is_line_end, is_space};
use crate::sort::sort_by_numbers;

/// So many different names are a calendar, even if each is an ordinary word. Four may be Portuguese ordinals.
pub(super) const FEWEST_DOUBTFUL: usize = 5;
/// So many abbreviations in a row are one too.
const FEWEST_ABBREVIATIONS: usize = 3;
const LIST_SIGNS: [char; 8] = [',', ';', '/', '|', '&', '+', '•', '·'];

/// What stands between two names.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Joiner {
    Range,
    List,
    /// One space, which any two words have.
    Space,
}

/// The words of `text` that name days and months, sorted and disjoint. None is doubtful. If `joins_lines`, a list may
/// have a name on each line.
pub fn find_mentions(calendar: &Calendar, text: &str, joins_lines: bool) -> Vec<Mention> {
    let reader = Reader {
        calendar,
        text,
        joins_lines,
    };
    let mut found = Vec::new();
    for cycle in Cycle::BOTH {
        let mut mentions = reader.candidates(cycle);
        for run in mentions.chunk_by_mut(|one, next| reader.joiner(one, next).is_some()) {
            if reader.is_range_or_list(run) {
                confirm(run);
            }
        }
        for mut mention in mentions {
            mention.standing = reader.standing_among_numbers(&mention);
            if mention.standing != Standing::Doubtful {
                found.push(mention);
            }
        }
    }
    sort_by_numbers(&mut found, |mention| (mention.range.start, 0));
    // Spanish `mar` is a day and a month.
    found.dedup_by(|next, kept| next.range.start < kept.range.end);
    found
}

/// A sign that may join the ends of a range.
pub fn is_dash(character: char) -> bool {
    matches!(character, '-' | '\u{2010}'..='\u{2015}' | '~')
}

/// `May` is as wide as the names around it.
fn confirm(run: &mut [Mention]) {
    let mut widths = run.iter().map(|mention| mention.width);
    let common = widths.find(|&width| width != Width::Either);
    for mention in run {
        mention.standing = Standing::Confirmed;
        if mention.width == Width::Either {
            mention.width = common.unwrap_or(Width::Either);
        }
    }
}

struct Reader<'a> {
    calendar: &'a Calendar,
    text: &'a str,
    joins_lines: bool,
}

impl Reader<'_> {
    fn candidates(&self, cycle: Cycle) -> Vec<Mention> {
        let mut mentions: Vec<Mention> = Vec::new();
        let mut is_in_word = false;
        for (at, character) in self.text.char_indices() {
            let starts_word = character.is_alphanumeric() && !is_in_word;
            is_in_word = character.is_alphanumeric() || is_word_character(character);
            if starts_word && mentions.last().is_none_or(|last| last.range.end <= at) {
                mentions.extend(self.calendar.mention_at(self.text, at, cycle));
            }
        }
        mentions
    }

    fn joiner(&self, one: &Mention, next: &Mention) -> Option<Joiner> {
        let between = &self.text[one.range.end..next.range.start];
        if !self.joins_lines && between.contains(is_line_end) {
            return None;
        }
        let between = between.strip_prefix('.').unwrap_or(between);
        let sign = between.trim_matches(is_space);
        let is_dashes = !sign.is_empty() && sign.chars().all(is_dash);
        if is_dashes || after_word(sign, self.calendar.range_words) == Some("") {
            return Some(Joiner::Range);
        }
        if !one.width.agrees_with(next.width) {
            return None;
        }
        if between == " " {
            return Some(Joiner::Space);
        }
        let word = sign.trim_start_matches(LIST_SIGNS).trim_start();
        let is_list = word.is_empty() || after_word(word, self.calendar.list_words) == Some("");
        is_list.then_some(Joiner::List)
    }

    fn is_range_or_list(&self, run: &[Mention]) -> bool {
        let seen = run.iter().fold(0_u16, |seen, own| seen | 1 << own.index);
        let different = seen.count_ones() as usize;
        if different < 2 {
            return false;
        }
        let has = |joiner| {
            run.windows(2)
                .any(|pair| self.joiner(&pair[0], &pair[1]) == Some(joiner))
        };
        if run.iter().any(|own| own.standing == Standing::Likely) {
            return different > 2 || has(Joiner::Range) || has(Joiner::List) || self.is_alone(run);
        }
        let lacks_capital =
            |own: &Mention| self.calendar.capitalises(own) && !self.has_capital(own);
        let is_abbreviated = run.iter().all(|own| own.width != Width::Wide);
        let is_long =
            different >= FEWEST_DOUBTFUL || (is_abbreviated && different >= FEWEST_ABBREVIATIONS);
        let is_letter = |own: &Mention| own.range.len() == 1;
        let is_weak = run.iter().any(|own| lacks_capital(own) || is_letter(own));
        is_long || (has(Joiner::Range) && !is_weak)
    }

    /// Whether no word touches the `run` on either side.
    fn is_alone(&self, run: &[Mention]) -> bool {
        let before = self.text[..run[0].range.start].trim_end_matches(' ');
        let after = self.text[run[run.len() - 1].range.end..].trim_start_matches(' ');
        !before.ends_with(char::is_alphabetic) && !after.starts_with(char::is_alphabetic)
    }

    fn has_capital(&self, mention: &Mention) -> bool {
        self.text[mention.range.clone()].starts_with(char::is_uppercase)
    }

    fn standing_among_numbers(&self, mention: &Mention) -> Standing {
        let before = self.text[..mention.range.start].trim_end_matches(' ');
        let after = &self.text[mention.range.end..];
        let after = after.strip_prefix('.').unwrap_or(after);
        let standing = match mention.cycle {
            Cycle::Days => self.standing_of_day(mention, before, after),
            Cycle::Months => self.standing_of_month(mention, before, after),
        };
        let is_led_up_to = after_word(last_word(before), self.calendar.leading_words) == Some("");
        if standing == Standing::Likely && is_led_up_to {
            return Standing::Confirmed;
        }
        standing
    }

    fn standing_of_day(&self, day: &Mention, before: &str, after: &str) -> Standing {
        let next = after.trim_start_matches([' ', ',', ':', '\t']);
        let is_likely = day.standing == Standing::Likely;
        let is_before_more = digits_len(next) > 0 || after.starts_with(':');
        let is_dated = starts_with_hours(next) || self.starts_with_date(next);
        if day.standing == Standing::Confirmed {
            Standing::Confirmed
        } else if before.ends_with(|last: char| last.is_ascii_digit()) && !self.has_capital(day) {
            // It is a unit, as in `30 seg`.
            Standing::Doubtful
        } else if is_dated || (is_likely && is_before_more) {
            Standing::Confirmed
        } else {
            day.standing
        }
    }

    /// Whether it starts as `5 Mar`, `5 of March` or `Mar 5` do.
    fn starts_with_date(&self, text: &str) -> bool {
        let day_len = digits_len(text);
        let rest = self.without_date_word(&text[day_len..]);
        let Some(month) = self.calendar.mention_at(rest, 0, Cycle::Months) else {
            return false;
        };
        day_len > 0 || digits_len(rest[month.range.end..].trim_start_matches(['.', ' '])) > 0
    }

    fn standing_of_month(&self, month: &Mention, before: &str, after: &str) -> Standing {
        let is_likely = month.standing != Standing::Doubtful;
        let has_capital = self.has_capital(month);
        let is_spelt_as_name = has_capital && self.calendar.capitalises(month);
        let lacks_capital = !has_capital && self.calendar.capitalises(month);
        if lacks_capital && !is_likely {
            return Standing::Doubtful;
        }
        let is_before_day = after.starts_with(' ') && is_day_number(digits_len(&after[1..]));
        let is_after_day = ends_with_day(before.trim_end_matches(['-', '/']));
        let is_after_date_word = after_word(last_word(before), self.calendar.date_words)
            == Some("")
            && ends_with_day(
                before
                    .trim_end_matches(char::is_alphabetic)
                    .trim_end_matches(' '),
            );
        let has_year = self.starts_with_year(after);
        if is_after_date_word
            || (is_after_day && (is_likely || has_capital || has_year))
            || (is_before_day && (is_likely || is_spelt_as_name))
        {
            Standing::InDate
        } else if has_year {
            Standing::Confirmed
        } else {
            month.standing
        }
    }

    /// Whether it starts as ` 2024`, ` de 2024`, `/24` or ` '24` do.
    fn starts_with_year(&self, text: &str) -> bool {
        let joined = text.trim_start_matches(' ').strip_prefix(['/', '\'', '’']);
        let joined = joined.or(text.strip_prefix('-'));
        let year = joined.unwrap_or_else(|| self.without_date_word(text));
        match digits_len(year) {
            2 => joined.is_some(),
            4 => year.starts_with("19") || year.starts_with("20"),
            _ => false,
        }
    }

    fn without_date_word<'t>(&self, text: &'t str) -> &'t str {
        let text = text.trim_start_matches(' ');
        after_word(text, self.calendar.date_words).map_or(text, |rest| rest.trim_start_matches(' '))
    }
}

/// What follows the first word of `text`, if that is one of a `list`.
fn after_word<'a>(text: &'a str, list: &str) -> Option<&'a str> {
    let len = list
        .split('|')
        .find_map(|word| whole_word_len(text, word))?;
    Some(&text[len..])
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(char::is_alphabetic).len()..]
}

fn digits_len(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

fn is_day_number(digits: usize) -> bool {
    matches!(digits, 1 | 2)
}

fn ends_with_day(text: &str) -> bool {
    is_day_number(text.bytes().rev().take_while(u8::is_ascii_digit).count())
}

/// Whether it starts as `9:30`, `9am`, `9-5` or `9h-17h` do.
fn starts_with_hours(text: &str) -> bool {
    let (hour, rest) = text.split_at(digits_len(text));
    let is_half_of_day = after_word(rest.trim_start_matches(' '), "am|pm").is_some();
    let is_span = rest
        .trim_start_matches('h')
        .strip_prefix(is_dash)
        .is_some_and(|end| {
            // `Ter 5-6 anos` is no time.
            let more = end[digits_len(end)..].trim_start_matches(' ');
            digits_len(end) > 0 && (rest.starts_with('h') || !more.starts_with(char::is_alphabetic))
        });
    let has_minutes = rest
        .strip_prefix(':')
        .is_some_and(|rest| digits_len(rest) == 2);
    is_day_number(hour.len()) && (is_half_of_day || is_span || has_minutes)
}
