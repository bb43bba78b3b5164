"""Writes the benchmark's documents with the libraries that people's own programs use.

Each sentence and row has a word of its own, so a lost one shows as a missing word.
"""

import csv
import datetime
import email.message
import io
import json
import zipfile

import docx
import pptx
import xlsxwriter
import xlwt
from odf import opendocument, table as odf_table, text as odf_text
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import PageBreak, Paragraph, SimpleDocTemplate, Table

WORDS = "order parcel café invoice stock harbour winter supplier refund ledger carrier margin forecast".split()
HEADER = ["Reference", "Day", "Customer", "Quantity", "Amount", "Remark"]


def sentence(mark, number, length=12):
    return " ".join([f"{mark}{number}"] + [WORDS[(number * 7 + at * at) % len(WORDS)] for at in range(length)]) + "."


def record(number):
    day = datetime.date(2020, 1, 1) + datetime.timedelta(number % 2000)
    return [f"R{number}", day, f"Client{number}", number % 97 + 1, number % 900 + 0.25, sentence("remark", number, 3)]


def small_table(number):
    return [["Item", "Count", "Price"]] + [[f"item{number}x{row}", str(row + 1), f"{number % 90}.25"] for row in range(3)]


def section(number):
    rows = "".join("<tr>" + "".join(f"<td>{text}</td>" for text in row) + "</tr>" for row in small_table(number))
    return (
        f'<h2>Section{number}</h2><p>{sentence("text", number, 40)} <b>bold{number}</b> '
        f'<a href="https://example.com/page{number}">link{number}</a></p>'
        f'<ul><li>{sentence("first", number)}</li><li>{sentence("second", number)}</li></ul><table>{rows}</table>\n'
    )


def page(numbers):
    return f'<html><head><meta charset="utf-8"/><title>Report</title></head><body><h1>Report</h1>{"".join(map(section, numbers))}</body></html>'


def write_pdf(file, pages):
    styles, story = getSampleStyleSheet(), []
    for number in range(pages):
        story.append(Paragraph(f"Section{number}", styles["Heading1"]))
        story += [Paragraph(sentence(f"text{number}x", at, 60), styles["BodyText"]) for at in range(6)]
        story += [Table(small_table(number), style=[("GRID", (0, 0), (-1, -1), 0.5, "black")], spaceBefore=12), PageBreak()]
    SimpleDocTemplate(file).build(story)


def fill(table, rows):
    for row, texts in zip(table.rows, rows):
        for cell, text in zip(row.cells, texts):
            cell.text = text


def write_docx(file, sections):
    document = docx.Document()
    # python-docx searches the whole body to append to it, and all styles to apply one by name.
    end = document.add_paragraph()
    for number in range(sections):
        for style, text in (("Heading2", f"Section{number}"), ("Normal", sentence("text", number, 40)), ("ListBullet", sentence("first", number))):
            end.insert_paragraph_before(text)._p.style = style
        if number % 5 == 0:
            table = document.add_table(4, 3)
            fill(table, small_table(number))
            end._p.addprevious(table._tbl)
    document.save(file)


def write_xlsx(file, rows):
    with xlsxwriter.Workbook(file, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet("Orders")
        sheet.set_column(4, 4, 12, book.add_format({"num_format": "#,##0.00"}))
        sheet.write_row(0, 0, HEADER)
        for number in range(rows):
            sheet.write_row(number + 1, 0, record(number))


def write_pptx(file, slides):
    deck = pptx.Presentation()
    for number in range(slides):
        slide = deck.slides.add_slide(deck.slide_layouts[1])
        slide.shapes.title.text = f"Section{number}"
        slide.placeholders[1].text = sentence("first", number) + "\n" + sentence("second", number)
        fill(slide.shapes.add_table(4, 3, 0, 4_000_000, 6_000_000, 1_500_000).table, small_table(number))
        if number % 4 == 0:
            slide.notes_slide.notes_text_frame.text = sentence("note", number)
    deck.save(file)


def write_epub(file, chapters):
    items = "".join(f'<item id="c{n}" href="c{n}.xhtml" media-type="application/xhtml+xml"/>' for n in range(chapters))
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(chapters))
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as book:
        book.writestr("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        book.writestr("META-INF/container.xml", '<container><rootfiles><rootfile full-path="book/book.opf"/></rootfiles></container>')
        book.writestr(
            "book/book.opf",
            '<package xmlns="http://www.idpf.org/2007/opf"><metadata xmlns:dc="http://purl.org/dc/elements/1.1/">'
            f"<dc:title>Handbook</dc:title></metadata><manifest>{items}</manifest><spine>{spine}</spine></package>",
        )
        for number in range(chapters):
            book.writestr(f"book/c{number}.xhtml", page(range(number * 10, number * 10 + 10)))


def write_html(file, sections):
    file.write(("<!doctype html>" + page(range(sections))).encode())


def write_csv(file, rows, delimiter=",", first=0):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([HEADER] + [record(first + number) for number in range(rows)])
    file.write(text.getvalue().encode())


def write_tsv(file, rows):
    write_csv(file, rows, "\t")


def write_json(file, rows):
    file.write(json.dumps([dict(zip(HEADER, record(n))) for n in range(rows)], default=str, ensure_ascii=False, indent=1).encode())


def write_xml(file, rows):
    orders = "".join("<order>" + "".join(f"<{k}>{v}</{k}>" for k, v in zip(HEADER, record(n))) + "</order>\n" for n in range(rows))
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<orders>\n{orders}</orders>'.encode())


def write_zip(file, pairs):
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for number in range(pairs):
            archive.writestr(f"page{number}.html", page(range(number * 10, number * 10 + 10)))
            with archive.open(f"orders{number}.csv", "w") as member:
                write_csv(member, 200, first=number * 200)


def write_xls(file, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Orders")
    styles = [xlwt.easyxf(num_format_str=code) for code in ("General", "yyyy-mm-dd", "General", "General", "#,##0.00", "General")]
    for row, values in enumerate([HEADER] + [record(number) for number in range(rows)]):
        for column, value in enumerate(values):
            sheet.write(row, column, value, styles[column])
    book.save(file)


def write_xls2003(file, rows):
    def cell(value):
        kind = "String" if isinstance(value, str) else "DateTime" if isinstance(value, datetime.date) else "Number"
        return f'<Cell><Data ss:Type="{kind}">{value}</Data></Cell>'

    body = "".join("<Row>" + "".join(map(cell, values)) + "</Row>\n" for values in [HEADER] + [record(number) for number in range(rows)])
    space = "urn:schemas-microsoft-com:office:spreadsheet"
    file.write(f'<Workbook xmlns="{space}" xmlns:ss="{space}"><Worksheet ss:Name="Orders"><Table>{body}</Table></Worksheet></Workbook>'.encode())


def open_table(name, rows):
    table = odf_table.Table(name=name)
    for values in rows:
        row = odf_table.TableRow(parent=table)
        for value in values:
            odf_text.P(parent=odf_table.TableCell(parent=row), text=str(value))
    return table


def write_ods(file, rows):
    book = opendocument.OpenDocumentSpreadsheet()
    book.spreadsheet.addElement(open_table("Orders", [HEADER] + [record(number) for number in range(rows)]))
    book.write(file)


def write_odt(file, sections):
    document = opendocument.OpenDocumentText()
    for number in range(sections):
        odf_text.H(parent=document.text, outlinelevel=2, text=f"Section{number}")
        odf_text.P(parent=document.text, text=sentence("text", number, 40))
        odf_text.P(parent=odf_text.ListItem(parent=odf_text.List(parent=document.text)), text=sentence("first", number))
        if number % 5 == 0:
            document.text.addElement(open_table(f"T{number}", small_table(number)))
    document.write(file)


def write_eml(file, pairs):
    message, packed = email.message.EmailMessage(), io.BytesIO()
    message["From"], message["Subject"] = "shop@example.com", "Orders"
    message.set_content("The files are attached.")
    write_zip(packed, pairs)
    with zipfile.ZipFile(packed) as archive:
        for name in archive.namelist():
            message.add_attachment(archive.read(name), "application", "octet-stream", filename=name)
    file.write(bytes(message))


# Each format's writer, with the size at which it is compared.
FORMATS = {
    "pdf": (write_pdf, 20, "pages"),
    "docx": (write_docx, 300, "sections"),
    "xlsx": (write_xlsx, 2000, "rows"),
    "pptx": (write_pptx, 40, "slides"),
    "epub": (write_epub, 20, "chapters"),
    "html": (write_html, 200, "sections"),
    "csv": (write_csv, 5000, "rows"),
    "tsv": (write_tsv, 5000, "rows"),
    "json": (write_json, 3000, "records"),
    "xml": (write_xml, 3000, "records"),
    "zip": (write_zip, 10, "pairs of HTML and CSV"),
    "xls": (write_xls, 2000, "rows"),
    "xls2003": (write_xls2003, 2000, "rows"),
    "ods": (write_ods, 2000, "rows"),
    "odt": (write_odt, 300, "sections"),
    "eml": (write_eml, 10, "pairs of HTML and CSV"),
}

# markitdown does not read these, so it is given the same content in another format.
TWINS = {"xls2003": "xlsx", "ods": "xlsx", "odt": "docx", "eml": "zip"}
