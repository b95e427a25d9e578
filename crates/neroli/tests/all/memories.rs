//! Translation memories, termbases, and the files that they are made from.

use neroli::{
    AlignedFiles, BilingualFile, BilingualFormat, Format, Glossary, Memory, Model, Options, Origin,
    Prose, RemarkKind, Response, Service, Termbase,
};
use neroli_testkit::real_model;

const TMX: &str = r#"<?xml version="1.0"?><tmx version="1.4"><header srclang="en-US"/><body>
<tu><tuv xml:lang="EN-US"><seg>Sign in</seg></tuv><tuv xml:lang="de"><seg>Anmelden</seg></tuv>
<tuv xml:lang="pt-PT"><seg>Iniciar sessão</seg></tuv></tu></body></tmx>"#;

fn respond(pair: &str, text: &str, options: &Options) -> neroli::Result<Response> {
    let model = Model::open(real_model(pair)).unwrap();
    Service::new()
        .unwrap()
        .translate(&model, text, options)
        .wait()
}

fn translate(text: &str, options: &Options) -> String {
    respond("en-pt", text, options)
        .unwrap()
        .target
        .text()
        .to_owned()
}

fn with_file(file: impl AsRef<[u8]>) -> Options {
    Options::new().memory(Memory::parse(file.as_ref()).unwrap())
}

fn with_pairs(pairs: &[(&str, &str)]) -> Options {
    Options::new().memory(Memory::new(pairs.iter().copied()).unwrap())
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn every_kind_of_file_serves_both_directions() {
    let utf16 = |text: &str| {
        Vec::from_iter(
            format!("\u{FEFF}{text}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes),
        )
    };
    let xliff = r#"<xliff version="1.2"><file source-language="en" target-language="pt"><body>
        <trans-unit id="1"><source>Sign in</source><target>Iniciar sessão</target></trans-unit></body></file></xliff>"#;
    let po = "msgid \"\"\r\nmsgstr \"Language: pt\\n\"\r\n\r\nmsgid \"Sign in\"\r\nmsgstr \"Iniciar sessão\"\r\n";
    let table = "\u{FEFF}Portuguese;English\r\n\r\nIniciar sessão;Sign in\r\n";
    for file in [
        TMX.into(),
        utf16(TMX),
        xliff.into(),
        po.into(),
        table.into(),
    ] {
        let options = with_file(&file);
        assert_eq!(translate("Sign  in", &options), "Iniciar sessão");
        assert_eq!(
            respond("pt-en", "Iniciar sessão", &options)
                .unwrap()
                .target
                .text(),
            "Sign in"
        );
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_memory_in_other_languages_is_refused() {
    let error = respond("en-pt", "Sign in", &with_file(TMX.replace("pt-PT", "fr"))).unwrap_err();
    assert!(
        error.to_string().contains("nothing from en into pt"),
        "{error}"
    );
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_similar_entry_lends_its_words_on_every_kind_of_search() {
    let options = with_pairs(&[(
        "The file could not be saved to the folder.",
        "Não foi possível guardar o ficheiro na pasta.",
    )]);
    let text = "The file could not be copied to the folder.";
    assert!(!translate(text, &Options::new()).contains("ficheiro"));
    for options in [
        options.clone(),
        options.clone().beam_size(4),
        options.clone().shortlist(false),
    ] {
        assert_eq!(
            translate(text, &options),
            "Não foi possível copiar o ficheiro para a pasta."
        );
    }
    let response = respond("en-pt", text, &options.review_rows(true)).unwrap();
    let Origin::Steered(matches) = &response.review_rows[0].origin else {
        panic!("{response:?}");
    };
    assert_eq!(&text[matches[0].new_words[0].clone()], "copied");
    assert_eq!(&matches[0].source[matches[0].old_words[0].clone()], "saved");
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn an_entry_changes_no_fact() {
    let cases = [
        // The entry's order of words can cost this sentence its subject.
        (
            "The file could not be saved to the folder.",
            "Não foi possível guardar o ficheiro na pasta.",
            "The file could not be saved to the disk.",
            "no disco",
            "guardar o disco",
        ),
        (
            "Pay the fee within 30 days.",
            "Pague a taxa no prazo de 30 dias.",
            "Pay the fee within 60 days.",
            "60",
            "30",
        ),
        (
            "You may share this file.",
            "Pode partilhar este ficheiro.",
            "You may not share this file.",
            "não",
            "\0",
        ),
        (
            "IPv6 addresses not supported",
            "Não há suporte para endereços IPv6",
            "IPv6 addresses supported",
            "suport",
            "não",
        ),
        (
            "The backend does not support OpenGL",
            "O backend não oferece suporte a OpenGL",
            "The backend does support OpenGL",
            "opengl",
            "não",
        ),
        (
            "Do not close the window.",
            "Não feche a janela.",
            "Do close the window.",
            "janela",
            "não",
        ),
        (
            "The payment is made by Alice.",
            "O pagamento é feito por Alice.",
            "The payment is made by Robert.",
            "robert",
            "alice",
        ),
        (
            "The order must be of $500 or less.",
            "A encomenda deve ser de no máximo $500.",
            "The order must be of $500 or more.",
            "mais",
            "máximo",
        ),
        (
            "Enable the camera for this site.",
            "Ativar a câmara neste site.",
            "Disable the camera for this site.",
            "desa",
            "\0",
        ),
    ];
    for (source, target, text, wanted, unwanted) in cases {
        let result = translate(text, &with_pairs(&[(source, target)])).to_lowercase();
        assert!(
            result.contains(wanted) && !result.contains(unwanted),
            "{text} gave {result}"
        );
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn the_result_depends_on_no_neighbour_no_thread_and_no_earlier_memory() {
    let memories = ["ficheiro", "documento"].map(|word| {
        let [saved, opened] =
            ["guardar", "abrir"].map(|verb| format!("Não foi possível {verb} o {word}."));
        with_pairs(&[
            ("The file could not be saved.", &saved),
            ("The file could not be opened.", &opened),
        ])
    });
    let lines = [
        "The file could not be read.",
        "The weather is nice.",
        "The file could not be saved today.",
    ];
    let model = Model::open(real_model("en-pt")).unwrap();
    let shared = Service::builder().workers(2).build().unwrap();
    let mut results = Vec::new();
    for options in memories.iter().chain([&Options::new()]) {
        let together = shared
            .translate(&model, lines.join("\n"), options)
            .wait()
            .unwrap();
        assert_eq!(
            together.target.text(),
            lines.map(|line| translate(line, options)).join("\n")
        );
        assert!(!results.contains(&together.target.text().to_owned()));
        results.push(together.target.text().to_owned());
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_corrected_bilingual_file_gives_the_corrected_document() {
    let page = "<p>The <b>red</b> car has <code>x</code> &amp; more.</p><p>Open</p><p>The house is big.</p><p>Open</p>";
    let options = Options::new().format(Format::Html).review_rows(true);
    let first = respond("en-pt", page, &options).unwrap();
    for format in [BilingualFormat::Xliff, BilingualFormat::Tmx] {
        let mut file = BilingualFile::new(format);
        for (index, row) in first.review_rows.iter().enumerate() {
            let mut row = row.clone();
            if index == 3 {
                row.translation = "Em aberto".to_owned();
            }
            file.add("a & b.html", &row);
        }
        let corrected = file.finish().replace("vermelho", "encarnado");
        let (start, _) = first.target.text().rsplit_once("<p>").unwrap();
        let expected = format!("{}<p>Em aberto</p>", start.replace("vermelho", "encarnado"));
        assert!(expected.contains("<b>encarnado</b>"));
        assert_eq!(
            translate(page, &with_file(corrected).format(Format::Html)),
            expected
        );
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn aligning_learns_what_fits_and_names_the_rest() {
    let source = "# Getting started\n\nCopy `a` before you remove `b` from the **main** folder.\n\n\
        This paragraph about elephants is quite new.\n\nThe house is big. It has a red door.\n\n\
        Pay the rent within 30 days.\n\nThe weather is nice today, and we are going to the beach.\n";
    let translation = "# Introdução\n\nAntes de remover `b` da pasta **principal**, copie `a`.\n\n\
        A casa é grande e tem uma porta vermelha.\n\nPague o aluguel dentro de 60 dias.\n\n\
        O tempo está bom hoje.\n\nVamos à praia.\n\nTraduzido por voluntários, sem garantia.\n";
    let route = Model::open(real_model("en-pt")).unwrap().into();
    let [own, theirs] = [(source, "en"), (translation, "pt")]
        .map(|(text, code)| Prose::read(text.into(), Format::Markdown, Some(code)).unwrap());
    let aligned = AlignedFiles::new(&Service::new().unwrap(), &route, &own, &theirs).unwrap();
    let remarks = aligned
        .remarks
        .iter()
        .map(|remark| (remark.kind, remark.place.to_string()));
    let expected = [
        (RemarkKind::Unsure, 1),
        (RemarkKind::NoTranslation, 5),
        (RemarkKind::OtherNumbers, 9),
        (RemarkKind::NoSource, 13),
    ];
    assert_eq!(
        Vec::from_iter(remarks),
        expected.map(|(kind, line)| (kind, format!("line {line}")))
    );

    let again = translate(
        source,
        &with_file(aligned.write(BilingualFormat::Tmx, "a.md")).format(Format::Markdown),
    );
    for wanted in [
        "# Introdução\n",
        "\nAntes de remover `b` da pasta **principal**, copie `a`.\n",
        "\nA casa é grande e tem uma porta vermelha.\n",
        " 30 dias",
        "\nO tempo está bom hoje. Vamos à praia.\n",
    ] {
        assert!(again.contains(wanted), "{again}");
    }
}

#[test]
#[ignore = "needs the real models: run scripts/test"]
fn a_termbase_gives_its_preferred_terms_in_both_directions() {
    let term = |text: &str, status: &str| {
        format!(
            "<tig><term>{text}</term><termNote type='administrativeStatus'>{status}Term-admn-sts</termNote></tig>"
        )
    };
    let terms = [
        term("carro", "deprecated"),
        term("veículo", "admitted"),
        term("automóvel", "preferred"),
    ]
    .concat();
    let tbx = format!(
        "<martif xml:lang='en'><text><body><termEntry><langSet xml:lang='pt'>{terms}</langSet>\
         <langSet xml:lang='en'><tig><term>motorcar</term></tig></langSet></termEntry></body></text></martif>"
    );
    let options = Options::new().termbase(Termbase::parse(tbx.as_bytes()).unwrap());
    assert_eq!(
        translate("The motorcar is red.", &options),
        "O automóvel é vermelho."
    );
    let back = respond("pt-en", "O veículo é vermelho.", &options).unwrap();
    assert_eq!(back.target.text(), "The motorcar is red.");
    assert!(
        Glossary::parse(tbx.as_bytes())
            .unwrap_err()
            .to_string()
            .contains("XML")
    );
    let other = Termbase::parse(TMX.as_bytes())
        .unwrap()
        .between([Some("en"), Some("fr")]);
    assert!(
        other
            .unwrap_err()
            .to_string()
            .contains("nothing from en into fr")
    );
}

#[test]
fn corrections_return_though_the_model_names_no_languages() {
    let model = Model::open(neroli_testkit::small_model_folder()).unwrap();
    let service = Service::new().unwrap();
    let run = |options: Options| service.translate(&model, "Sign in", &options).wait();
    let mut row = run(Options::new().review_rows(true)).unwrap().review_rows[0].clone();
    row.translation = "Iniciar sessão".to_owned();
    for format in [BilingualFormat::Xliff, BilingualFormat::Tmx] {
        let mut file = BilingualFile::new(format);
        file.add("a.txt", &row);
        let response = run(with_file(file.finish())).unwrap();
        assert_eq!(response.target.text(), "Iniciar sessão", "{format:?}");
    }
}

#[test]
fn no_damaged_file_causes_a_panic() {
    let model = Model::open(neroli_testkit::small_model_folder()).unwrap();
    let service = Service::new().unwrap();
    let marked = TMX
        .replace(
            "Sign in",
            "<bpt i='1'/>Sign<ept i='1'/> %s <ph x='2'/>in. Or not.",
        )
        .replace("sessão", "<ph x='2'/><it pos='end' x='1'/>%s. Ou não.");
    let mut usable = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut file = marked.clone().into_bytes();
        let (start, at) = (
            random.usize(..file.len() - 20),
            random.usize(..file.len() - 20),
        );
        let part = Vec::from_iter(file.drain(start..start + random.usize(..20)));
        file.splice(at..at, part);
        let Ok(memory) = Memory::parse(&file) else {
            continue;
        };
        let options = Options::new().format(Format::Html).memory(memory);
        usable += usize::from(
            service
                .translate(&model, "<b>Sign</b> %s <img>in. Or so.", &options)
                .wait()
                .is_ok(),
        );
    }
    assert!(usable > 0);
}
