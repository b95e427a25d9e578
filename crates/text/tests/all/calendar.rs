//! Which words are taken for the names of days and months.

use neroli_testkit::strings::joined;
use neroli_text::Segment;
use neroli_text::calendar::{Calendar, Standing, Width, confirmed_by_neighbours, find_mentions};
use neroli_text::figures::Conventions;
use proptest::prelude::*;

fn calendar(language: &str) -> Calendar {
    Conventions::of(language).unwrap().calendar
}

/// The names that their line leaves no doubt about, with spaces between them.
fn confirmed(language: &str, text: &str) -> String {
    let mut mentions = find_mentions(&calendar(language), text, false);
    mentions.retain(|mention| mention.standing >= Standing::Confirmed);
    let names = mentions.into_iter().map(|mention| &text[mention.range]);
    names.collect::<Vec<_>>().join(" ")
}

/// The cells that the others show to be names. A `|` parts them.
fn confirmed_cells(language: &str, cells: &str) -> String {
    let segment = |text| {
        let mut segment = Segment::default();
        segment.push_text(text, 0);
        segment
    };
    let segments: Vec<Segment> = cells.split('|').map(segment).collect();
    let calendar = calendar(language);
    let is_name = |&index: &usize| confirmed_by_neighbours(&calendar, &segments, index).is_some();
    let names = (0..segments.len()).filter(is_name);
    let names = names.map(|index| segments[index].text());
    names.collect::<Vec<_>>().join("|")
}

#[test]
fn a_range_a_list_a_date_or_a_time_is_evidence() {
    for (language, text, names) in [
        ("en", "Open Mon-Fri, closed Sat and Sun.", "Mon Fri Sat Sun"),
        ("en", "From Jan to Mar", "Jan Mar"),
        ("en", "Sun, 5 Mar 2020", "Sun Mar"),
        ("en", "Sun 10:30 and on Thurs", "Sun Thurs"),
        ("pt", "Aberto de ter. a dom.", "ter dom"),
        ("pt", "Em 5 de set. e out/24", "set out"),
        ("ru", "пн–пт", "пн пт"),
    ] {
        assert_eq!(confirmed(language, text), names);
    }
}

#[test]
fn ordinary_words_stay_ordinary() {
    for (language, text) in [
        ("en", "The Sun Sat Low"),
        ("en", "He watched the sun, sat down and was wed."),
        ("en", "Jan and May may march 5 miles."),
        ("en", "Sun\nMon\nTue"),
        ("pt", "Ter 5 anos, ter o dom, ir de mar a mar em 30 seg."),
        ("pt", "Set"),
        ("hu", "K-P"),
    ] {
        assert_eq!(confirmed(language, text), "", "{text}");
    }
}

#[test]
fn the_cells_of_a_row_or_a_column_are_evidence() {
    assert_eq!(confirmed_cells("pt", "Mar|Jun|Set|Dez"), "Mar|Set|Dez");
    assert_eq!(confirmed_cells("pt", "Ago|Faro|Set|Porto|Out"), "Set|Out");
    assert_eq!(confirmed_cells("en", "Sun|Moon|Monday"), "");
    assert_eq!(
        confirmed_cells("pt", "Primeira|Segunda|Terceira|Quarta|Quinta|Sexta"),
        ""
    );
}

#[test]
fn a_name_is_found_in_another_language_at_either_width() {
    let march = &find_mentions(&calendar("pt"), "março", false)[0];
    for (language, wide, short) in [("en", "March", "Mar"), ("nl", "maart", "mrt")] {
        let calendar = calendar(language);
        assert_eq!(calendar.name(march, Width::Wide), Some(wide));
        assert_eq!(calendar.name(march, Width::Short), Some(short));
    }
}

proptest! {
    #![proptest_config(neroli_testkit::property_config(2000))]

    #[test]
    fn mentions_are_ordered_and_lines_are_independent(
        text in joined("seg|Ter|dom|mar|Set|sáb|-feira|a|de|5|2024|h|:| | |.|,|-|/|\n|é", 16),
    ) {
        let calendar = calendar("pt");
        let found = |text: &str| -> Vec<(String, Standing)> {
            let mentions = find_mentions(&calendar, text, false).into_iter();
            mentions.map(|own| (text[own.range].to_owned(), own.standing)).collect()
        };
        let mentions = find_mentions(&calendar, &text, false);
        prop_assert!(mentions.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
        prop_assert_eq!(found(&text), text.split('\n').flat_map(found).collect::<Vec<_>>());
    }
}
