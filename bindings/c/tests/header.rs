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
    neroli_testkit::check_listing(
        &folder.join("include/neroli.h"),
        &String::from_utf8(header).unwrap(),
    );
}
