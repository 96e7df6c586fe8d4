"""The text of a PDF file, read with PDFium."""

import re
import threading
from itertools import islice

import pypdfium2

from linkmill.services.snippets.markup import Block, paragraphs
from linkmill.shared.errors import InputError

MOST_PDF_PAGES = 500
_MOST_CHARACTERS = 10_000_000
_PDFIUM = threading.Lock()  # it may be called by one thread at a time
_BROKEN_WORD = re.compile("[\x02\ufffe](\r?\n)?")  # how PDFium marks a hyphen at the end of a line


def read_pdf(data: bytes, shown: str) -> tuple[str, list[Block]]:
    """The title and the paragraphs. No paragraph runs on to the next page, where it would take in the page number."""
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            title = document.get_metadata_value("Title")
            texts, left = [], _MOST_CHARACTERS
            for page in islice(document, MOST_PDF_PAGES):
                texts.append(page.get_textpage().get_text_range())
                page.close()
                if (left := left - len(texts[-1])) < 0:
                    raise InputError(f"{shown}: the PDF has over {_MOST_CHARACTERS:,} characters; split it")
    except (pypdfium2.PdfiumError, UnicodeError):
        raise InputError(f"{shown}: the PDF is damaged, or needs a password") from None
    blocks = [block for text in texts for block in paragraphs(_BROKEN_WORD.sub("", text))]
    if not blocks:
        raise InputError(f"{shown}: the PDF has no text; if it is a scan, run OCR on it first")
    return " ".join(title.split()), blocks
