//! Shows the model the names of days and months in full.

use super::Masked;
use crate::guard::atoms::overlap;
use crate::guard::rewrite::Edit;

impl Masked {
    /// These `names` take the place of any other spelling of the same text.
    pub(super) fn spell_in_full(&mut self, names: &[Edit]) {
        for (range, spelling) in names {
            if !self.is_free(range) {
                continue;
            }
            self.spellings.retain(|(own, _)| !overlap(own, range));
            let mut shouted = self.shouting.words.iter_mut();
            match shouted.find(|(own, _)| own == range) {
                Some((_, normal)) => normal.clone_from(spelling),
                None => self.spellings.push((range.clone(), spelling.clone())),
            }
        }
    }
}
