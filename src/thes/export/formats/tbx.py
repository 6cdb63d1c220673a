"""A glossary in TBX-Basic (ISO 30042:2019), in the DCA style."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from thes.corpus.generated import CHECKSUM_PLACEHOLDER, insert_checksum
from thes.errors import UsageError
from thes.export.glossary import GlossaryEntry, Quotation, build_glossary
from thes.export.selection import Selection
from thes.export.xml_text import replace_invalid_characters

_NAMESPACE = "urn:iso:std:iso:30042:ed-2"
_PARTS_OF_SPEECH = frozendict(noun="noun", name="noun", adj="adjective", verb="verb", adv="adverb")


def generate_termbase(selection: Selection) -> Iterator[str]:
    entries, language = build_glossary(selection), {"xml:lang": selection.index.manifest.lang}
    if not entries:
        raise UsageError("A TBX file needs an entry, and no term is selected. Relax the filters.")
    root = Element("tbx", language, type="TBX-Basic", style="dca", xmlns=_NAMESPACE)
    description = SubElement(SubElement(root, "tbxHeader"), "fileDesc")
    _add_text(SubElement(description, "titleStmt"), "title", selection.index_name)
    _add_text(SubElement(description, "sourceDesc"), "p", selection.provenance)
    body = SubElement(SubElement(root, "text"), "body")
    ids = {entry.term.casefold(): f"c{number}" for number, entry in enumerate(entries, 1)}
    for number, entry in enumerate(entries, 1):
        concept = SubElement(body, "conceptEntry", id=f"c{number}")
        # TBX-Basic has no data category for the direction of a relation, so a note states it.
        for term in entry.broader_terms:
            _add_text(concept, "note", f"Broader term: {term}")
            if target := ids.get(term.casefold()):
                _add_text(concept, "ref", term, type="relatedConcept", target=target)
        if term := entry.suggested_broader_term:
            _add_text(concept, "note", f"Suggested broader term (unreviewed): {term}")
        section = SubElement(concept, "langSec", language)
        _add_quotation(section, "definition", entry.definition)
        _add_terms(section, entry)
    indent(root)
    yield insert_checksum(
        f'<?xml version="1.0" encoding="UTF-8"?>\n<!-- {CHECKSUM_PLACEHOLDER} -->\n'
        f"{tostring(root, encoding='unicode')}\n"
    )


def _add_terms(section: Element, entry: GlossaryEntry) -> None:
    def add_term(text: str, **notes: str) -> Element:
        term_section = SubElement(section, "termSec")
        _add_text(term_section, "term", text)
        for name, value in {
            "partOfSpeech": _PARTS_OF_SPEECH.get(entry.pos, "other"),
            **notes,
        }.items():
            _add_text(term_section, "termNote", value, type=name)
        return term_section

    status = {"administrativeStatus": "preferredTerm-admn-sts"} if entry.is_accepted else {}
    main_section = add_term(entry.term, **status)
    _add_quotation(main_section, "context", entry.example)
    _add_text(main_section, "note", f"Frequency: {entry.frequency}")
    for term_type, forms in (
        ("variant", entry.variants),
        ("abbreviation", entry.abbreviations),
        ("fullForm", entry.long_forms),
    ):
        for form in forms:
            add_term(form, termType=term_type)
    for synonym in entry.synonyms:
        add_term(synonym, administrativeStatus="admittedTerm-admn-sts")


def _add_quotation(parent: Element, category: str, quotation: Quotation) -> None:
    if quotation.sentence:
        group = SubElement(parent, "descripGrp")
        _add_text(group, "descrip", quotation.sentence, type=category)
        _add_text(group, "admin", quotation.source, type="source")


def _add_text(parent: Element, tag: str, text: str, **attributes: str) -> None:
    SubElement(parent, tag, attributes).text = replace_invalid_characters(text)
