"""MyThes, LibreOffice's thesaurus format: a data file, an index and an extension with both."""

import re
import zipfile
from collections.abc import Iterable, Iterator
from tempfile import TemporaryFile
from typing import IO
from xml.sax.saxutils import escape

from xxhash import xxh3_64_hexdigest

from thes.errors import UsageError
from thes.export.selection import Entry, Selection
from thes.export.words import WordTable
from thes.languages import UNDETERMINED, get_language_pack

# libmythes reads lines into fixed-size buffers. An index line also contains "|" and an offset.
_MAX_WORD_BYTES = 187
_MAX_LINE_BYTES = 16381
_BLOCK_SIZE = 1 << 20
_MANIFEST = """\
<?xml version="1.0" encoding="UTF-8"?>
<manifest:manifest xmlns:manifest="http://openoffice.org/2001/manifest">
  <manifest:file-entry manifest:full-path="dictionaries.xcu"
    manifest:media-type="application/vnd.sun.star.configuration-data"/>
</manifest:manifest>
"""
_DESCRIPTION = """\
<?xml version="1.0" encoding="UTF-8"?>
<description xmlns="http://openoffice.org/extensions/description/2006">
  <identifier value="{identifier}"/>
  <version value="1.0"/>
  <display-name><name lang="en">Thesaurus from {name}</name></display-name>
</description>
"""
_CONFIGURATION = """\
<?xml version="1.0" encoding="UTF-8"?>
<oor:component-data xmlns:oor="http://openoffice.org/2001/registry"
    xmlns:xs="http://www.w3.org/2001/XMLSchema"
    oor:name="Linguistic" oor:package="org.openoffice.Office">
  <node oor:name="ServiceManager"><node oor:name="Dictionaries">
    <node oor:name="{identifier}" oor:op="fuse">
      <prop oor:name="Locations" oor:type="oor:string-list">
        <value>%origin%/{stem}.dat %origin%/{stem}.idx</value>
      </prop>
      <prop oor:name="Format" oor:type="xs:string"><value>DICT_THES</value></prop>
      <prop oor:name="Locales" oor:type="oor:string-list"><value>{locales}</value></prop>
    </node>
  </node></node>
</oor:component-data>
"""


def generate_files(
    selection: Selection, locale: str | None = None
) -> Iterator[tuple[str, Iterable[bytes]]]:
    locales = _resolve_locales(selection.index.manifest.lang, locale)
    stem = "th_" + locales[0].replace("-", "_")
    selection.exclude_words(
        lambda lemma: "|" in lemma or len(lemma.lower().encode()) > _MAX_WORD_BYTES
    )
    with TemporaryFile() as data_file, TemporaryFile() as extension_file:
        offsets = {}
        data_file.write(b"UTF-8\n")
        for key, entries in selection.group_entries(
            [lemma.lower() for lemma in selection.words.lemmas]
        ):
            offsets[key.encode()] = data_file.tell()
            data_file.write(f"{key}|{len(entries)}\n".encode())
            data_file.writelines(_format_meaning(selection.words, entry) for entry in entries)
        index_lines = [b"UTF-8\n%d\n" % len(offsets)]
        index_lines += [b"%s|%d\n" % item for item in sorted(offsets.items())]
        with zipfile.ZipFile(extension_file, "w") as archive:
            for name, text in _build_metadata_files(selection.index_name, stem, locales).items():
                _write_member(archive, name, [text.encode()])
            _write_member(archive, f"{stem}.dat", _read_blocks(data_file))
            _write_member(archive, f"{stem}.idx", index_lines)
        yield f"{stem}.dat", _read_blocks(data_file)
        yield f"{stem}.idx", index_lines
        yield f"{stem}.oxt", _read_blocks(extension_file)


def _resolve_locales(lang: str, locale: str | None) -> list[str]:
    """Return language-country tags, since LibreOffice matches a document on both parts."""
    if locale is None and lang == UNDETERMINED:
        raise UsageError(
            "The index's language is undetermined. Pass --locale (en-GB), or build with --lang."
        )
    if locale is None:
        countries = get_language_pack(lang).countries
        return [f"{lang}-{country}" for country in countries]
    if not re.fullmatch(r"[a-z]{2,3}([-_][A-Za-z0-9]+)+", locale):
        raise UsageError(f"locale must have a language and a country, as in en-GB, got {locale!r}.")
    return [locale.replace("_", "-")]


def _format_meaning(words: WordTable, entry: Entry) -> bytes:
    """Format a MyThes meaning line, with accepted synonyms first, truncated to the line limit."""
    word_index, links = entry
    neighbor_indices = links["neighbor"][(~links["is_accepted"]).argsort(kind="stable")].tolist()
    synonyms = [words.lemmas[index] for index in neighbor_indices]
    line = "|".join([f"({words.pos[word_index]})", *synonyms]).encode()
    if len(line) >= _MAX_LINE_BYTES:
        line = line[:_MAX_LINE_BYTES].rpartition(b"|")[0]
    return line + b"\n"


def _build_metadata_files(index_name: str, stem: str, locales: list[str]) -> dict[str, str]:
    # The identifier is stable per index, so installing an export replaces the previous one.
    identifier = f"thes.{stem}.{xxh3_64_hexdigest(index_name.encode())}"
    return {
        "META-INF/manifest.xml": _MANIFEST,
        "description.xml": _DESCRIPTION.format(identifier=identifier, name=escape(index_name)),
        "dictionaries.xcu": _CONFIGURATION.format(
            identifier=identifier, stem=stem, locales=" ".join(locales)
        ),
    }


def _write_member(archive: zipfile.ZipFile, name: str, chunks: Iterable[bytes]) -> None:
    member = zipfile.ZipInfo(name)  # the default timestamp makes the archive reproducible
    member.compress_type, member.external_attr = zipfile.ZIP_DEFLATED, 0o644 << 16
    with archive.open(member, "w") as file:
        file.writelines(chunks)


def _read_blocks(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while block := file.read(_BLOCK_SIZE):
        yield block
