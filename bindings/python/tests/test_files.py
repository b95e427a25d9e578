import zipfile

import pytest
from fpdf import FPDF
from pypdf import PdfReader

import neroli


def test_a_workbook_is_translated_with_its_warnings(translator, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("_rels/.rels", '<a><b Type="r/officeDocument" Target="sheet.xml"/></a>')
        namespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
        cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in ("The red car", "Paid"))
        rows = f"<sheetData><row>{cells}<c><f>LEN(B1)</f></c></row></sheetData>"
        book.writestr("sheet.xml", f'<a xmlns="{namespace}">{rows}</a>')
    with pytest.warns(neroli.DocumentWarning, match="a.xlsx: .* B1 “Paid”"):
        translated = translator.translate_file(tmp_path / "a.xlsx", tmp_path / "b.xlsx")
    assert translated == (tmp_path / "b.xlsx").read_bytes()
    assert b">O carro vermelho<" in zipfile.ZipFile(tmp_path / "b.xlsx").read("sheet.xml")


def test_a_pdf_is_translated(translator, tmp_path):
    document = FPDF()
    document.add_page()
    document.set_font("helvetica")
    document.cell(text="The red car is fast.")
    translator.translate_file(bytes(document.output()), tmp_path / "b.pdf")
    assert PdfReader(tmp_path / "b.pdf").pages[0].extract_text().strip() == "O carro vermelho é rápido."


def test_columns_are_chosen(translator):
    table = "Café,Notes\nBlack,The red car\n".encode("latin-1")
    translated = translator.translate_file(table, format="csv", encoding="latin1", columns=["Notes"])
    assert translated.decode() == "Café,Notes\nBlack,O carro vermelho\n"


def test_a_kind_that_is_not_read_is_refused(translator, tmp_path):
    with pytest.raises(neroli.DocumentError, match="PDF is damaged"):
        translator.translate_file(b"%PDF-1.7", tmp_path / "b.pdf")
    assert not (tmp_path / "b.pdf").exists()
