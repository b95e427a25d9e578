//! The built-in word lists.
//!
//! An entry in lower case also matches with a capital. An entry marked `*` is an ordinary word or a name in some other
//! language, so it counts only when its own language is asked for. Initials and dotted acronyms need no entry.

pub(super) struct Language {
    pub codes: &'static str,
    /// Abbreviations that never end a sentence.
    pub leading: &'static str,
    /// Abbreviations that end a sentence only if one of the `starters` follows.
    pub trailing: &'static str,
    /// Words that are abbreviations only before a number.
    pub numeric: &'static str,
    /// Words that commonly start a sentence and are not names.
    pub starters: &'static str,
}

/// The languages that write "third" as "3.".
pub(super) const ORDINAL_DOT_CODES: &str =
    "de cs sk pl da no nb nn is fo fi et lv hu sl hr bs sr tr";

/// German words after which a number with a dot is an ordinal, even if the language is not known to be German.
pub(super) const BEFORE_ORDINAL: &str =
    "am im vom zum zur beim der dem den das die seinem seinen ihrem ihren";

/// German words before which a number with a dot is an ordinal, likewise.
pub(super) const AFTER_ORDINAL: &str =
    "Januar Februar März Mai Juni Juli Oktober Dezember Jahrhundert Jahrhunderts";

pub(super) const LANGUAGES: &[Language] = &[
    Language {
        codes: "en",
        leading: "Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Hon Fr Gov Sen Rep Pres Gen Lt Col Maj Capt Cmdr Sgt Cpl Pvt Adm \
                  Brig Supt Insp Det Amb Atty Asst Mt mr mrs e.g i.e cf viz vs v",
        trailing: "etc al* St Ste Ft Jr Sr Esq Inc Ltd Corp Co Bros Ave Blvd Rd Hwy Dept Univ Assn Assoc Natl Intl Ph.D \
                   dept govt approx misc incl excl esp inc ltd corp ibid Calif Fla Conn Tenn Ariz Colo Mich Minn \
                   Jan* Feb Apr Aug Sep Sept Oct Nov Dec Tue Tues Thu Thur Thurs Fri",
        numeric: "no nos art fig figs vol vols ch chap sec para pp pg eq ed eds ref op est ca pop tel ext apt min max avg \
                  Jan Mar Jun Jul Mon Wed Sat Sun Rs lb lbs oz ft sq yd hr hrs yr yrs pt mi spp sp var",
        starters: "The A An This That These Those There Here It Its He She We They I You His Her Our Their My Your But \
                   And Or So Yet If When While Where What Why How Who Which In On At As For From To With By Of After \
                   Before Since Because Although Though However Then Now Also Some Many Most All Each Every Both No \
                   Not Nobody Nothing Everyone Everything Someone One Is Are Was Were Do Does Did Can Could Would \
                   Should Have Has Please Thanks Thank Yes Let Today Yesterday Tomorrow Later Meanwhile Finally \
                   During Despite Instead Still Just Only Even Once Such Other Another Don Maybe Soon See",
    },
    Language {
        codes: "pt gl",
        leading: "sr sra srs sras srta dr dra drs dras prof profa eng enga arq exmo exma ilmo ilma Pe Sto Sta Av av* gen* \
                  cel* ten* dep sen* gov pres adv p.ex cf vs",
        trailing: "etc Ltda Lda Cia Jr Inc aprox séc sécs ex* obs depto apto",
        numeric: "art arts pág págs pp cap vol fig núm nº no tel ed fl fls jan fev mar abr mai jun jul ago set out nov dez",
        starters: "O A Os As Um Uma Ele Ela Eles Elas Eu Nós Você Este Esta Estes Estas Esse Essa Isso Isto Mas E Ou Se \
                   Quando Como Onde Quem Que Qual Porque Por Para Com Sem Em No Na Nos Nas Ao Depois Antes Não Sim Já \
                   Ainda Também Então Assim Agora Hoje Ontem Segundo É Foi Era Há Está Meu Minha Seu Sua Todos \
                   Tudo Nada Ninguém Porém Contudo Entretanto Além Apesar",
    },
    Language {
        codes: "es ca",
        leading: "sr sra sres sras srta dr dra prof profa Lic Ing Arq Dña Sto Sta Gral Excmo Excma Ilmo Mons Av av* avda \
                  p.ej ej* cf vs EE",
        trailing: "etc Ud Uds Vd Vds UU EE.UU Cía Ltda Hnos aprox dpto depto admón",
        numeric: "art pág págs pp cap vol fig núm no tel ed ene feb mar abr may jun jul ago sep sept oct nov dic",
        starters: "El La Los Las Un Una Él Ella Ellos Ellas Yo Nosotros Este Esta Estos Estas Ese Esa Eso Esto Pero Y Si \
                   Cuando Como Por Para Con Sin En Al Después Antes No Ya También Entonces Ahora Hoy Ayer Según Es Fue \
                   Era Hay Se Lo Su Sus Mi Todos Todo Nadie Luego Además Aunque",
    },
    Language {
        codes: "fr",
        leading: "M* MM Mme Mmes Mlle Mlles Me* Dr Pr Mgr St* Ste* Av av* bd boul cf p.ex c.-à-d vs",
        trailing: "etc Cie env apr ex* éd hab J.-C",
        numeric: "art chap vol fig pp no tél réf janv févr avr juil sept oct nov déc",
        starters: "Le La Les L Un Une Des Il Ils Elle Elles On Je J Tu Nous Vous Ce C Cet Cette Ces Cela Mais Et Ou Si \
                   Quand Comme Pour Par Avec Sans Dans En Au Après Avant Puis Alors Ensuite Son Sa Ses Mon Tout Tous",
    },
    Language {
        codes: "de",
        leading: "Dr Prof Hr Hrn Fr Frl Dipl Ing Mag* St* bzw vgl ggf evtl inkl exkl zzgl sog bspw insb geb gest* ca* \
                  z.B d.h u.a z.T v.a med* rer nat* phil* jur ehem gem* lt Hl",
        trailing: "usw etc Str Mio Mrd Tsd Jh Jhd Chr Co Hrsg Abt Aufl Anm Std Min* Sek allg eigtl engl dt franz* lat*",
        numeric: "Nr Abs Art Abb Bd Kap Tab Tel Ziff ca max min Jan Feb Apr Jun Jul Aug Sep Sept Okt Nov Dez",
        starters: "Der Die Das Den Dem Ein Eine Einen Er Sie Es Ich Du Wir Ihr Man Dies Diese Dieser Dieses Aber Und \
                   Oder Doch Wenn Als Wie Was Wer Wo Warum Im In Am An Auf Mit Nach Vor Bei Für Von Zu Dann Danach Da \
                   Dort Hier Heute Jetzt Auch Nicht Sein Seine Mein Alle Deshalb Dabei",
    },
    Language {
        codes: "it",
        leading: "Sig sig* sigg sig.ra dott dott.ssa dr prof prof.ssa avv ing arch* geom rag* on* sen* gen* mons egr gent* cfr es*",
        trailing: "ecc etc sec* spett",
        numeric: "art pag pagg pp cap vol fig tel num ca gen* feb mar apr mag giu lug ago set ott nov dic",
        starters: "Il Lo La I Gli Le L Un Una Uno Lui Lei Loro Io Noi Questo Questa Ma E Se Quando Come Per Con In Nel \
                   Nella Dopo Poi Non Anche Oggi È Era Si Ci",
    },
    Language {
        codes: "nl af",
        leading: "dhr mevr mw mr dr drs prof ir* ing ds St* bijv bv nl* o.a d.w.z i.p.v m.b.t t.a.v vgl resp incl excl zgn",
        trailing: "enz etc jl evt ong mln mld",
        numeric: "nr blz art fig hfst tel ca jan feb mrt apr jun jul aug sep sept okt nov dec",
        starters: "De* Het Een Hij Zij Ze Ik Wij We Je Dit Dat Deze Die Er Maar En Als Toen In Op Met Na Voor Daarna Ook",
    },
    Language {
        codes: "pl",
        leading: "dr prof mgr inż hab* doc* ks św gen* płk mjr kpt ul al* pl np tzw tzn tj m.in ds wg zob por* woj",
        trailing: "itd itp tys mln mld zł gr r w* proc ang im*",
        numeric: "nr str art ust pkt poz godz tel ok rys tab ur zm",
        starters: "To Ten Ta Te On Ona Oni Ja My Ale I A W Na Z Po Od Do Nie Jest Był Była Potem Jednak Gdy Jak Czy",
    },
    Language {
        codes: "cs sk",
        leading: "Ing Mgr Bc MUDr JUDr PhDr RNDr doc* prof dr sv např napr tzv tzn tj resp popř mj ul gen* plk",
        trailing: "atd atď apod aj* tis mil* mld Kč stol spol nám",
        numeric: "č čl str odst obr tab tel hod cca max min",
        starters: "To Ten Ta Tento Tato On Ona Oni Já My Ale A V Ve Na Z Po Od Do Je Byl Byla Bylo Pak Potom Když Jak",
    },
    Language {
        codes: "ru be bg",
        leading: "проф акад доц тов гр ул просп пер пл св ген напр ср т.е т.к т.н",
        trailing: "г гг в вв др пр т.д т.п руб коп тыс млн млрд обл пос оз долл чел англ лат н.э им* см*",
        numeric: "стр рис табл гл ст кв корп тел ок янв февр апр авг сент окт нояб дек",
        starters: "Он Она Оно Они Я Мы Вы Ты Это Этот Эта Эти Но И А В На С По К У Из За После Потом Затем Когда Если \
                   Как Что Там Здесь Не Все Его Их Однако Сегодня",
    },
    Language {
        codes: "uk",
        leading: "проф акад доц ім вул просп пров пл св ген напр див т.зв",
        trailing: "р рр ст ін т.д т.п грн коп тис млн млрд обл англ",
        numeric: "стор рис табл буд кв тел",
        starters: "Він Вона Воно Вони Я Ми Ви Це Цей Ця Ці Але І А В У На З Після Потім Коли Якщо Як Що Там Тут Не",
    },
    Language {
        codes: "sv",
        leading: "dr prof t.ex bl.a d.v.s dvs s.k p.g.a pga fr.o.m t.o.m jfr resp inkl exkl",
        trailing: "osv etc m.m m.fl kr milj f.Kr e.Kr",
        numeric: "nr kl kap sid fig tel ca jan feb apr aug sep okt nov dec",
        starters: "Det Den De* Han* Hon* Jag Vi Du En Ett Detta Men Och Om När I På Efter Sedan Då Där Här",
    },
    Language {
        codes: "da no nb nn",
        leading: "hr* frk dr prof f.eks bl.a dvs pga jf jfr iflg ifm vedr inkl ekskl evt hhv mht Skt",
        trailing: "osv etc m.m m.fl mv kr mio mia* mill* mrd f.Kr e.Kr",
        numeric: "nr kl kap stk fig tlf ca jan feb apr aug sep okt nov dec des",
        starters: "Det Den De* Han* Hun Jeg Vi Du En Et Dette Der Men Og Hvis Når Da I På Efter Etter Så Her",
    },
    Language {
        codes: "fi",
        leading: "esim ns ks vrt prof tri* os* ts",
        trailing: "jne ym yms tms milj mrd eaa jaa* mm*",
        numeric: "nro klo puh",
        starters: "Hän Se Ne He Me Minä Tämä Nämä Mutta Ja Jos Kun Sitten Nyt Ei",
    },
    Language {
        codes: "is",
        leading: "dr hr* sr próf t.d þ.e m.a u.þ.b sbr skv",
        trailing: "o.s.frv o.fl kr millj",
        numeric: "nr kl bls gr",
        starters: "Hann Hún Það Þeir Þær Þau Ég Við Þetta En Og Ef Þegar Í Á",
    },
    Language {
        codes: "el",
        leading: "κ κα κος Δρ καθ Αγ π.χ δηλ βλ λεωφ",
        trailing: "κλπ κτλ κ.λπ κ.ά εκατ δισ χλμ",
        numeric: "αρ σελ τηλ κεφ",
        starters: "Ο Η Το Οι Τα Ένας Μια Αυτό Αυτή Αυτός Αλλά Και Αν Όταν Στο Στη Στην Δεν Είναι",
    },
    Language {
        codes: "hi mr",
        leading: "डॉ डा प्रो श्री पं",
        trailing: "",
        numeric: "रु सं पृ",
        starters: "",
    },
];

/// Verbs of one syllable, which end most sentences in Hindi, Nepali, Gujarati and Punjabi, and look like initials.
pub(super) const SHORT_VERBS: &str =
    "है हैं था थी थे थीं हो हों हूँ हूं की कीं दी दीं ली लीं दे दें दो ले लें लो छ छु छौं છે છો છું ਹੈ ਹਾਂ ਹੋ ਸੀ";

/// Initials that take several letters in Devanagari.
pub(super) const LETTER_NAMES: &str = "एफ एच आई एल एम एन आर एस एक्स वाई क्यू डब्ल्यू जेड प्रो";
