//! The inputs that each target starts from.

use neroli_testkit::model::{Shape, Weights};
use neroli_testkit::package;
use neroli_testkit::vocabulary::{Builder, PieceType, character_map};
use neroli_testkit::{shortlist, vocabulary};

use crate::models::SHAPE;
use crate::texts::TEXT_FORMATS;

const PROSE: &str = "Dr. A. Smith paid $1,111.10 (see https://a.org/b_c?d=1, @me #tag). \"Why?!\" he asked…\r\n\
    - RUN `a.b` {x} %1$s 🦀 :-)\n\n猫だ。「はい！」 यह है। مرحبا؟ No. 5, z.B. a@b.co";
const PAGE: &str = "<!doctype html><html lang=en dir=ltr><meta charset=latin1><title>A &amp; b</title><p title='c'>One \
    <a href=x>two <b>three</a></b><br><code>d</code><!-- e --><pre>f\ng</pre><table><td translate=no>h<svg><title>i\
    </svg><select><option>j</select><ruby>猫<rt>k</ruby><img alt=l><script>m</script>";
const MARKDOWN: &str = include_str!("../../crates/formats/tests/samples/guide.md");
const SITE: &str = include_str!("../../crates/formats/tests/samples/site.mdx");
const CATALOGUES: [&str; 11] = [
    r#"{"a_one": "A {{b}} <0>c</0>", "a_other": "{n, plural, one {# d} other {**e** :f}} g", "@@locale": "en"}"#,
    "en:\n  a: b c # d\n  e: |\n    -f  g\n     h\n  i: {one: 'j''k', other: \"%{l}\\n\"}\n  m: &n >-\n    o\n",
    "<resources><string name='a'>\"b\\'\" <i>%s</i></string><plurals><item quantity='one'>c</item>\
     <item quantity='other'><![CDATA[%d]]></item></plurals></resources>",
    "# a\nb\\ c = d \\\n  {0,choice,0#e|1<\\u00e9}\n",
    "/* a */ \"b\" = \"c %@\\U00e9\"; d;",
    "<xliff><file><trans-unit id='a'><source>b <g>c</g><x/></source><target state='new'/></trans-unit></file></xliff>",
    "<xliff version='2.0'><file><unit><segment state='initial'><source>a <pc>b</pc></source></segment></unit></file></xliff>",
    r#"{"sourceLanguage": "en", "strings": {"a b": {}, "c": {"localizations": {"en": {"variations": {"plural": {"other": {"stringUnit": {"value": "%d e"}}}}}}}}}"#,
    "<root><data name='a'><value>b {0} &amp;c</value></data></root>",
    "<TS><context><name>a</name><message numerus='yes'><source>%n b</source><translation/></message></context></TS>",
    "-a = b\nc = d { -a }\n  .e = { $n ->\n    [one] f\n   *[other] { $n } g { \"}\" }\n  }\n",
];
const SRT: &str = include_str!("../../crates/formats/tests/samples/film.srt");
const VTT: &str = include_str!("../../crates/formats/tests/samples/talk.vtt");
const PO: &str = include_str!("../../crates/formats/tests/samples/app.pot");
const CSV: &str = "Name,Notes\r\nRed car,\"Big, \"\"old\"\"\nand slow\"\r\n=A1,12\r\n";
/// One for each kind of package.
const MARKUP: [&str; 5] = [
    "<w:p><w:pPr><w:bidi/></w:pPr><w:bookmarkStart w:id='1'/><w:r><w:rPr><w:b/></w:rPr><w:t>A &amp; b</w:t><w:br/></w:r>\
     <w:r><w:fldChar w:fldCharType='begin'/><w:instrText>REF</w:instrText><w:fldChar w:fldCharType='separate'/></w:r>\
     <w:ins><w:r><w:t>c.</w:t><w:fldChar w:fldCharType='end'/></w:r></w:ins><w:bookmarkEnd w:id='1'/><m:oMath/>\
     <w:sdt><w:sdtPr><w:dataBinding/></w:sdtPr><w:sdtContent><w:r><w:t>d</w:t><w:drawing><docPr descr='e'/>\
     <w:p><w:r><w:t>f</w:t></w:r></w:p></w:drawing></w:r></w:sdtContent></w:sdt></w:p>",
    "<a:p><a:pPr algn='l'/><a:r><a:rPr b='1'/><a:t>a</a:t></a:r><a:br/><a:fld/><a:r><a:t>b</a:t></a:r></a:p>\
     <c:strCache><c:v>c</c:v></c:strCache>",
    "<si><t>a_x000D_b</t></si><si><r><rPr><b/></rPr><t>c</t></r></si><tableColumn name='c'/><c><f>T[c]=\"a\"</f></c>\
     <oddHeader>&amp;LPage &amp;P</oddHeader><dataValidation error='d'/>",
    "<text:p>a <text:span text:style-name='S'>b<text:a>c</text:a></text:span><text:s/><text:line-break/><text:note>\
     <text:p><![CDATA[d]]></text:p></text:note></text:p><table:table-cell office:string-value='e'><text:p>e</text:p>\
     </table:table-cell>",
    "<p lang='en' title='a'>b <b>c<br/>d.</b><a id='e'/><![CDATA[f]]><img alt='g'/></p><script/><pre>h</pre>",
];

pub fn of(target: &str) -> Vec<Vec<u8>> {
    let texts = |texts: &[&str]| texts.iter().map(|text| text.as_bytes().to_vec()).collect();
    match target {
        "model" => {
            let other = Shape {
                recurrent: false,
                split_embeddings: true,
                calibrated: false,
                ..SHAPE
            };
            let (first, second) = (Weights::generate(SHAPE, 1), Weights::generate(other, 2));
            vec![
                first.to_binary(),
                second.to_binary(),
                first.in_float().to_binary(),
                first.in_float().to_npz(),
            ]
        }
        "shortlist" => vec![
            shortlist::generate(SHAPE.tokens, 2, 1),
            b"a b 0.5\nNULL c 1e-3\n".to_vec(),
        ],
        "vocabulary" => {
            let map = character_map(&[("ﬁ", "fi"), ("ｃ", "c"), ("\u{200B}", "")]);
            let rich = Builder::ascii()
                .piece("cat", 0.0, PieceType::UserDefined)
                .normalising(&map)
                .denormalising(&map);
            vec![
                vocabulary::generate(SHAPE.tokens, 1),
                rich.build(),
                rich.byte_fallback().build(),
            ]
        }
        "quality_model" => {
            let header = [0x78CC_336F_1D54_B180_u64, 4]
                .into_iter()
                .flat_map(u64::to_le_bytes);
            vec![
                header
                    .chain([0.5_f32; 13].into_iter().flat_map(f32::to_le_bytes))
                    .collect(),
            ]
        }
        "splitter" => texts(&[PROSE, "Abc\nNo #NUMERIC_ONLY#\0Abc. Def. No. 1"]),
        "html" => texts(&[PAGE]),
        "markdown" => texts(&[
            MARKDOWN,
            SITE,
            PAGE,
            "A\n=\n1. [[b]] $c$ [d][] ![e\nf][d] <i>g</i>\\\n   h\n\n[d]: <i> 'j'",
        ]),
        "subtitles" => texts(&[SRT, VTT]),
        "po" => texts(&[PO]),
        "catalogues" => texts(&CATALOGUES),
        "update" => [
            &MARKDOWN[..300],
            PAGE,
            PO,
            CATALOGUES[0],
            CATALOGUES[1],
            CATALOGUES[5],
            CATALOGUES[7],
            CATALOGUES[9],
            CATALOGUES[10],
        ]
        .map(|text| {
            [text, &text.replace('c', "x"), &text.replace('b', "y")]
                .join("\0")
                .into_bytes()
        })
        .into(),
        "pdf" => {
            let page = neroli_testkit::pdf::lines(
                40,
                340,
                &["1. The [red] car ran <fast> to the har-", "bour . . . . 2"],
            ) + "40 339 20 1 re f";
            vec![
                neroli_testkit::pdf::pdf(
                    &[&page],
                    "/Annots [<< /Subtype /Link /Rect [39 338 58 348] >>]",
                ),
                page.into(),
            ]
        }
        "csv" => texts(&[CSV, "sep=;\na;b c\n", "a\tb\n"]),
        "package" => (0..)
            .zip(MARKUP)
            .map(|(kind, markup)| [&[kind], markup.as_bytes()].concat())
            .collect(),
        "archive" => package::PackageKind::ALL
            .into_iter()
            .zip(MARKUP)
            .map(|(kind, markup)| kind.file(markup))
            .collect(),
        "glossary" => texts(&[
            "source,target\r\ncat,gato\n\"a, b\",\n",
            "New York\tNova Iorque",
            "sep=;\na;b",
            "<tmx><tu><tuv lang='en'><seg>a<ph x='1'/></seg></tuv><tuv lang='pt'><seg>b</seg></tuv></tu></tmx>",
            "<xliff><file><trans-unit><source><g id='1'>a</g></source><target>b</target></trans-unit></file></xliff>",
        ]),
        _ => [PROSE, PAGE, &MARKDOWN[30..], SRT, VTT, &PO[150..290], CSV]
            .into_iter()
            .enumerate()
            .map(|(format, text)| {
                format!(
                    "{text}{}",
                    " ".repeat(format + TEXT_FORMATS - text.len() % TEXT_FORMATS)
                )
                .into_bytes()
            })
            .collect(),
    }
}
