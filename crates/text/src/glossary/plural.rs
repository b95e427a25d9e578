//! The regular plurals of nouns and noun phrases, in the languages where an ending alone makes them.

/// How the terms of a glossary are put into the plural, between two languages.
#[derive(Clone, Copy)]
pub struct Plurals {
    pub(super) source: &'static Grammar,
    pub(super) target: &'static Grammar,
}

impl Plurals {
    /// There are none unless both languages are English, French, Portuguese or Spanish.
    pub fn between(source: &str, target: &str) -> Option<Self> {
        Some(Self {
            source: Grammar::of(source)?,
            target: Grammar::of(target)?,
        })
    }

    /// Whether a plural of the source may be a verb instead, as "records" may.
    pub fn may_be_verbs(self) -> bool {
        !self.source.has_agreement
    }

    /// Whether a word of any of these languages ends as a plural does.
    pub fn has_ending(word: &str) -> bool {
        word.ends_with(['s', 'x', 'S', 'X'])
    }
}

pub(super) struct Grammar {
    /// Pairs of a singular's ending and its plural's. The first that fits counts, and without one the word gains an s.
    /// One that starts with a space is a whole word.
    endings: &'static str,
    /// Only what comes before the first of these changes, as in "powers of attorney".
    prepositions: &'static str,
    /// Whether adjectives take the plural too. If not, only the last word does.
    has_agreement: bool,
}

const ENGLISH: Grammar = Grammar {
    endings: " child: children, person: people, man: men, woman: women,sis:ses,ss:sses,us:uses,s:s,x:xes,ch:ches,\
              sh:shes,ay:ays,ey:eys,oy:oys,uy:uys,y:ies,ife:ives,lf:lves,ware:ware,data:data,equipment:equipment,\
              information:information",
    prepositions: "of for in on to at by with",
    has_agreement: false,
};

const PORTUGUESE: Grammar = Grammar {
    endings: " mão: mãos, pão: pães, cão: cães, país: países,irmão:irmãos,cidadão:cidadãos,órgão:órgãos,\
              acórdão:acórdãos,alemão:alemães,capitão:capitães,ão:ões,mail:mails,ível:íveis,ável:áveis,óvel:óveis,\
              útil:úteis,ácil:áceis,ícil:íceis,átil:áteis,ágil:ágeis,al:ais,el:éis,ol:óis,ul:uis,il:is,m:ns,ês:eses,\
              r:res,z:zes,s:s,x:x",
    prepositions: "de do da dos das em no na nos nas a à ao para por pelo pela com sem sobre entre não",
    has_agreement: true,
};

const SPANISH: Grammar = Grammar {
    endings: " país: países, mes: meses,imagen:imágenes,orden:órdenes,margen:márgenes,origen:orígenes,\
              examen:exámenes,volumen:volúmenes,resumen:resúmenes,ón:ones,án:anes,én:enes,ín:ines,ún:unes,és:eses,\
              z:ces,d:des,l:les,n:nes,r:res,j:jes,y:yes,s:s,x:x",
    prepositions: "de del en a al para por con sin sobre entre no",
    has_agreement: true,
};

const FRENCH: Grammar = Grammar {
    endings: "travail:travaux, bail: baux,final:finals,au:aux,eu:eux,al:aux,s:s,x:x,z:z",
    prepositions: "de du des d' l' en à au aux pour par avec sans sur sous non",
    has_agreement: true,
};

impl Grammar {
    fn of(code: &str) -> Option<&'static Self> {
        match code.split(['-', '_']).next()? {
            "en" => Some(&ENGLISH),
            "es" => Some(&SPANISH),
            "fr" => Some(&FRENCH),
            "pt" => Some(&PORTUGUESE),
            _ => None,
        }
    }

    fn endings(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.endings
            .split(',')
            .filter_map(|pair| pair.split_once(':'))
    }

    /// The words that `word` may be the plural of, and some that are no words.
    pub fn singulars(&self, word: &str) -> Vec<String> {
        let mut found = Vec::new();
        for (singular, plural) in self.endings().chain([("", "s")]) {
            if let Some(own) = with_ending(word, plural, singular)
                && own != word
                && !own.is_empty()
                && !found.contains(&own)
            {
                found.push(own);
            }
        }
        found
    }

    /// The plural of a noun and what belongs to it.
    pub fn plural(&self, phrase: &str) -> String {
        let words = Vec::from_iter(phrase.split(' '));
        let later = words.iter().skip(1);
        let head_len = 1 + later.take_while(|word| !self.is_preposition(word)).count();
        let mut written = Vec::new();
        for (index, &word) in words.iter().enumerate() {
            let changes = if self.has_agreement {
                index < head_len && (index == 0 || !is_name(word, words[0]))
            } else {
                index + 1 == head_len
            };
            written.push(if changes {
                self.plural_of_compound(word)
            } else {
                word.to_owned()
            });
        }
        written.join(" ")
    }

    fn is_preposition(&self, word: &str) -> bool {
        let word = word.to_lowercase().replace('’', "'");
        let start = word.split_inclusive('\'').next().unwrap_or_default();
        self.prepositions.split(' ').any(|own| own == start)
    }

    /// The noun comes first in "palavra-chave", but not after a prefix, as in "e-mail".
    fn plural_of_compound(&self, word: &str) -> String {
        const LONGEST_PREFIX: usize = 4;
        match word.split_once('-') {
            Some((first, rest)) if self.has_agreement && first.chars().count() > LONGEST_PREFIX => {
                [&self.plural_of_word(first), "-", rest].concat()
            }
            _ => self.plural_of_word(word),
        }
    }

    fn plural_of_word(&self, word: &str) -> String {
        if !word.ends_with(char::is_alphabetic) {
            return word.to_owned();
        }
        let is_acronym = !word.contains(char::is_lowercase);
        self.endings()
            .filter(|_| !is_acronym)
            .find_map(|(singular, plural)| with_ending(word, singular, plural))
            .unwrap_or_else(|| [word, "s"].concat())
    }
}

/// As "Google" is in "conta Google", and "IP" in "Endereço IP".
fn is_name(word: &str, first: &str) -> bool {
    !word.contains(char::is_lowercase)
        || (word.starts_with(char::is_uppercase) && first.starts_with(char::is_lowercase))
}

/// The `word` with a `new` ending, if it has the `old` one. Its capitals stay.
fn with_ending(word: &str, old: &str, new: &str) -> Option<String> {
    let lower = [" ", &word.to_lowercase()].concat();
    let changed = [lower.strip_suffix(old)?, new].concat();
    let mut own_letters = word.chars();
    let is_shouted = !word.contains(char::is_lowercase);
    let mut written = String::new();
    for letter in changed.chars().skip(1) {
        if own_letters.next().map_or(is_shouted, char::is_uppercase) {
            written.extend(letter.to_uppercase());
        } else {
            written.push(letter);
        }
    }
    Some(written)
}

#[cfg(test)]
mod tests {
    use super::Grammar;

    #[test]
    fn phrases_take_the_plural_where_their_language_does() {
        for (code, singular, plural) in [
            ("en", "Limited Partner", "Limited Partners"),
            ("en", "power of attorney", "powers of attorney"),
            ("en", "third party", "third parties"),
            ("en", "Person", "People"),
            ("en", "human", "humans"),
            ("en", "API key", "API keys"),
            ("en", "ID", "IDs"),
            ("pt-BR", "Sócio Comanditário", "Sócios Comanditários"),
            ("pt", "cartão de crédito", "cartões de crédito"),
            ("pt", "nota fiscal", "notas fiscais"),
            ("pt", "conta Google", "contas Google"),
            ("pt", "palavra-chave", "palavras-chave"),
            ("pt", "e-mail", "e-mails"),
            ("pt", "dia útil", "dias úteis"),
            ("pt", "mensagem", "mensagens"),
            ("es", "condición general", "condiciones generales"),
            (
                "fr",
                "réseau local d’entreprise",
                "réseaux locaux d’entreprise",
            ),
        ] {
            let grammar = Grammar::of(code).unwrap();
            assert_eq!(grammar.plural(singular), plural);
            for (one, many) in singular.split([' ', '-']).zip(plural.split([' ', '-'])) {
                assert!(
                    one == many || grammar.singulars(many).contains(&one.to_owned()),
                    "{many}"
                );
            }
        }
    }
}
