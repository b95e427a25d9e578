use std::path::Path;

#[test]
fn the_header_is_the_generated_one() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(folder.join("cbindgen.toml")).unwrap();
    let mut header = Vec::new();
    let builder = cbindgen::Builder::new()
        .with_config(config)
        .with_src(folder.join("src/lib.rs"));
    builder.generate().unwrap().write(&mut header);
    let generated = String::from_utf8(header).unwrap();

    let path = folder.join("include/neroli.h");
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&path, &generated).unwrap();
    }
    assert!(
        std::fs::read_to_string(&path).unwrap() == generated,
        "neroli.h differs from the code; rewrite it with `UPDATE_HEADER=1 scripts/test header`"
    );
}
