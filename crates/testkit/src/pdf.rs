//! The smallest PDF files that draw some given operators.

/// With a page of 400 by 400 points for each. `/R`, `/B` and `/C` are Helvetica, its bold, and Courier. `extra` is added
/// to each page's dictionary.
pub fn pdf(pages: &[&str], extra: &str) -> Vec<u8> {
    let font = |name: &str| {
        format!("<< /Type /Font /Subtype /Type1 /BaseFont /{name} /Encoding /WinAnsiEncoding >>")
    };
    let fonts = format!(
        "/R {} /B {} /C {}",
        font("Helvetica"),
        font("Helvetica-Bold"),
        font("Courier")
    );
    let kids = String::from_iter((0..pages.len()).map(|own| format!("{} 0 R ", 3 + 2 * own)));
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!(
            "<< /Type /Pages /Kids [{kids}] /Count {} /MediaBox [0 0 400 400] /Resources << /Font << {fonts} >> >> >>",
            pages.len()
        ),
    ];
    for page in pages {
        objects.push(format!(
            "<< /Type /Page /Parent 2 0 R /Contents {} 0 R {extra} >>",
            objects.len() + 2
        ));
        objects.push(format!(
            "<< /Length {} >>\nstream\n{page}\nendstream",
            page.len()
        ));
    }
    let (mut file, mut offsets) = ("%PDF-1.7\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        offsets += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (count, start) = (objects.len() + 1, file.len());
    format!("{file}xref\n0 {count}\n{offsets}trailer\n<< /Size {count} /Root 1 0 R >>\nstartxref\n{start}\n%%EOF\n").into()
}

/// Draws `lines` of 10 points under each other. `[` and `]` enclose bold words, and `<` and `>` code.
pub fn lines(x: u32, y: u32, lines: &[&str]) -> String {
    let shown = String::from_iter(lines.iter().map(|own| format!("({own}) Tj T* ")));
    let shown = shown
        .replace('[', ") Tj /B 10 Tf (")
        .replace('<', ") Tj /C 10 Tf (")
        .replace([']', '>'], ") Tj /R 10 Tf (");
    format!("BT /R 10 Tf 12 TL {x} {y} Td {shown}ET\n")
}
