//! Shows what the guards would do to translations from elsewhere: `review SOURCE_LANGUAGE TARGET_LANGUAGE`.
//!
//! It reads lines of a source, a tab and its translation. For each it prints the translation as the guards leave it,
//! whether they would try again, and their repairs.

fn main() -> std::io::Result<()> {
    let languages: Vec<String> = std::env::args().skip(1).collect();
    let [from, to] = languages.as_slice() else {
        return Err(std::io::Error::other("name two languages"));
    };
    for line in std::io::stdin().lines() {
        let line = line?;
        let (source, target) = line.split_once('\t').unwrap_or((&line, ""));
        let review = neroli::inspect::review(source, target, [from, to]);
        let repairs: Vec<_> = review
            .repairs
            .iter()
            .map(|(kind, cause)| format!("{kind:?} {cause}"))
            .collect();
        println!(
            "{}\t{}\t{}",
            review.text,
            review.is_retried,
            repairs.join("\t")
        );
    }
    Ok(())
}
