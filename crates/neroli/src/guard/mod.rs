//! Keeps intact what models damage: protected spans, rare characters, capitals, and the length of short text.
//!
//! A sentence is *masked*, its translation is *judged*, and then *restored*. All of it is pure functions of the texts:
//! the pipeline runs the model.

mod accents;
mod atoms;
mod attempt;
mod calendar;
mod case;
mod contest;
mod dialogue;
mod dictionary;
mod divide;
mod evidence;
mod fact;
mod facts;
mod foreign;
mod fuse;
mod judge;
mod loops;
mod mask;
mod names;
mod pairs;
mod place_atoms;
mod quote_marks;
mod restore;
mod restore_form;
mod review;
mod rewrite;
mod sounds;
mod spelt;
mod stand_in;
mod stems;
mod terms;
mod trim;
mod typography;
mod wording;

pub(crate) use self::accents::folded;
pub(crate) use self::atoms::{Atom, atom_across, find_atoms, touching};
pub(crate) use self::attempt::Attempt;
pub(crate) use self::calendar::{Calendars, join_ranges};
pub(crate) use self::contest::{Contest, may_be_contested};
pub(crate) use self::dictionary::{Habit, Rarity};
pub(crate) use self::divide::divide;
pub use self::foreign::LanguageSurvey;
pub(crate) use self::foreign::{Stay, find_staying, rough_sentences, traits_of};
pub(crate) use self::loops::most_repeats;
pub(crate) use self::mask::{Masked, Passage};
pub(crate) use self::restore::Restored;
pub use self::review::{Review, rare_parts, review};
pub(crate) use self::rewrite::{Edit, rewrite};
pub(crate) use self::spelt::has_spelt_number;
pub(crate) use self::stand_in::Style;
pub(crate) use self::stems::is_same_word;
