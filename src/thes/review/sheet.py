"""A delimited text file that users also edit. Unmodified cells and formatting round-trip."""

import codecs
import csv
import io
import re
from dataclasses import dataclass

from thes.query.escaping import escape_formula


def unescape_formula(cell: str) -> str:
    """Invert `escape_formula`, unless a spreadsheet has already removed the apostrophe."""
    return cell[1:] if escape_formula(cell[1:]) == cell else cell


@dataclass
class Sheet:
    rows: list[list[str]]
    delimiter: str = "\t"
    newline: str = "\n"
    encoding: str = "utf-8"

    @classmethod
    def decode(cls, data: bytes) -> Sheet:
        """Parse `data`, or raise csv.Error if it is malformed.

        Bytes that are not UTF-8 become surrogate escapes, so `encode` restores them exactly.
        """
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        try:
            text = (
                data.decode("utf-16") if is_utf16 else data.decode("utf-8-sig", "surrogateescape")
            )
        except UnicodeDecodeError as error:
            raise csv.Error(f"it is not UTF-16 throughout ({error})") from error
        text = text.rstrip("\0\x1a")
        if "\0" in text:
            raise csv.Error("it is not a text file, or has UTF-16 text with no byte-order mark")
        newline = "\r\n" if "\r" in text else "\n"
        text = re.sub(r"\r{1,2}\n|\r", "\n", text)
        if not text.strip():
            return cls([])
        lines = (line for line in text.lower().split("\n") if not line.startswith("#"))
        header = next((line for line in lines if "neighbo" in line and "pos" in line), "")
        delimiter = max("\t;,|", key=header.count)
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
        rows = []
        try:
            for row in reader:
                rows.append(row)
        except csv.Error as error:
            raise csv.Error(f"row {len(rows) + 1} has a stray quotation mark") from error
        # A spreadsheet that saved UTF-16 needs a byte-order mark to recognise UTF-8.
        has_bom = is_utf16 or data.startswith(codecs.BOM_UTF8)
        return cls(rows, delimiter, newline, "utf-8-sig" if has_bom else "utf-8")

    def encode(self) -> bytes:
        buffer = io.StringIO()
        csv.writer(buffer, delimiter=self.delimiter).writerows(self.rows)
        text = buffer.getvalue().replace("\r\n", "\n").replace("\n", self.newline)
        return text.encode(self.encoding, "surrogateescape")
