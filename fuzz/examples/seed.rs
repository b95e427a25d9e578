//! Writes the seeds of the targets that are named into `corpus/`.

fn main() -> std::io::Result<()> {
    for target in std::env::args().skip(1) {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("corpus")
            .join(&target);
        std::fs::create_dir_all(&folder)?;
        for (number, seed) in neroli_fuzz::seeds::of(&target).into_iter().enumerate() {
            std::fs::write(folder.join(format!("seed-{number}")), seed)?;
        }
    }
    Ok(())
}
