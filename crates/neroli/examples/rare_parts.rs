//! Shows what the guards copy past a model for its rare characters: `rare_parts MODEL`.
//!
//! For each line it prints those parts, with tabs between them. One that the model never sees starts with `!`.

use neroli::{Model, Route};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let route = Route::from(Model::open(std::env::args().nth(1).ok_or("name a model")?)?);
    for line in std::io::stdin().lines() {
        let describe =
            |(part, is_hidden): (&str, bool)| format!("{}{part}", if is_hidden { "!" } else { "" });
        println!(
            "{}",
            neroli::inspect::rare_parts(&line?, &route)
                .into_iter()
                .map(describe)
                .collect::<Vec<_>>()
                .join("\t")
        );
    }
    Ok(())
}
