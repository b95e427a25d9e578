use fastrand::Rng;
use neroli_testkit::package::PackageKind;
use neroli_testkit::{property_config, scramble};
use proptest::prelude::*;

use super::open;
use neroli_testkit::segments::soup;

const WORD: &str = "<w:r><w:t>a b </w:t></w:r>¦<w:r><w:rPr><w:b/></w:rPr><w:t>c&amp;</w:t><w:tab/><w:t>d.</w:t></w:r>¦\
    <w:r><w:br/></w:r>¦<w:ins><w:r><w:t>e</w:t></w:r></w:ins>¦<w:del id='KEPT'/>¦<w:r><w:footnoteReference id='KEPT'/></w:r>¦\
    <w:bookmarkStart id='KEPT'/>¦<w:bookmarkEnd id='KEPT'/>¦<w:r><w:fldChar w:fldCharType='begin'/></w:r>¦\
    <w:r><w:instrText id='KEPT'>REF</w:instrText></w:r>¦<w:r><w:fldChar w:fldCharType='separate'/></w:r>¦\
    <w:hyperlink id='KEPT'><w:r><w:t>f</w:t><w:fldChar w:fldCharType='end'/></w:r></w:hyperlink>¦\
    <w:r><w:pict id='KEPT'><w:p><w:r><w:t>g</w:t></w:r></w:p></w:pict></w:r>¦</w:p><w:p>";
const SLIDE: &str = "<a:r><a:t>a b </a:t></a:r>¦<a:r><a:rPr b='1'/><a:t>c&lt;.</a:t></a:r>¦<a:br id='KEPT'/>¦\
    <a:fld id='KEPT'><a:t>1</a:t></a:fld>¦<a:r><a:t/></a:r>¦</a:p><a:p>";
const SHEET: &str = "<t>a b</t>¦<r><t>c_x000D_\nd</t></r>¦<r><rPr><b/></rPr><t>e&#38;</t></r>¦<phoneticPr id='KEPT'/>¦\
    </si><tableColumn name='a b'/><si>¦</si><f id='KEPT'>T[a b]=\"e\"</f><si>¦</si><si>";
const OPEN_DOCUMENT: &str = "a b ¦<text:span text:style-name='S'>c<text:a id='KEPT'>d</text:a></text:span>¦<text:s/>¦\
    <text:line-break id='KEPT'/>¦<text:note id='KEPT'><text:p>e.</text:p></text:note>¦<![CDATA[f<]]>¦<!-- g -->¦\
    <text:bookmark-start id='KEPT'/>¦<text:bookmark-end id='KEPT'/>¦</text:p><text:p>";
const BOOK: &str = "a b ¦c.¦<b id='KEPT'>d<br/>e</b>¦<a id='KEPT'/>¦<br id='KEPT'/>¦&#160;¦<img id='KEPT' alt='f'/>¦\
    <![CDATA[g<]]>¦<title/>¦<code id='KEPT'>h</code>¦</p><p>";

fn documents() -> impl Strategy<Value = (PackageKind, String)> {
    let of = |kind: PackageKind, element: &'static str, parts| {
        soup(parts).prop_map(move |inside| (kind, format!("<{element}>{inside}</{element}>")))
    };
    prop_oneof![
        of(PackageKind::Word, "w:p", WORD),
        of(PackageKind::Slide, "a:p", SLIDE),
        of(PackageKind::Sheet, "si", SHEET),
        of(PackageKind::OpenDocument, "text:p", OPEN_DOCUMENT),
        of(PackageKind::Book, "p", BOOK),
    ]
}

proptest! {
    #![proptest_config(property_config(1500))]

    #[test]
    fn what_is_not_translated_stays_byte_for_byte((kind, markup) in documents()) {
        let written = open(kind.file(&markup), None).write(Vec::new()).unwrap();
        prop_assert_eq!(kind.markup(&written.bytes), markup);
    }

    #[test]
    fn any_translation_is_well_formed_and_keeps_every_object((kind, markup) in documents(), seed: u64) {
        let (package, rng) = (open(kind.file(&markup), Some("ar")), &mut Rng::with_seed(seed));
        let added = ["x", " ", "<", "&", "\"", "'", "]]>", "\u{1}", "猫"];
        let translated = package.segments().iter().map(|segment| scramble(segment, &added, rng)).collect();
        // Writing fails for a part that is not well-formed.
        let written = kind.markup(&package.write(translated).unwrap().bytes);
        prop_assert_eq!(written.matches("KEPT").count(), markup.matches("KEPT").count(), "{}", written);
    }
}
