"""A small parsed corpus whose documents fall into topics, for the search rules."""

import random

import thes

TOPICS = {
    "kidney": "kidney/NOUN renal/ADJ dialysis/NOUN nephron/NOUN",
    "eye": "retina/NOUN retinopathy/NOUN cornea/NOUN macula/NOUN macular/ADJ",
    "sugar": "hyperglycemia/NOUN hypoglycemia/NOUN insulin/NOUN",
    **{f"topic{i}": " ".join(f"{'abcd'[j]}x{i}/NOUN" for j in range(4)) for i in range(17)},
}
DOCUMENTS_PER_TOPIC = 8


def format_document(document_id, words):
    """Return CoNLL-U for `form/UPOS` or `form/UPOS/lemma` words, all attached to the first."""
    lines = [f"# newdoc id = {document_id}"]
    for number, word in enumerate(words, 1):
        form, upos, *lemma = word.split("/")
        head = ["1", "conj"] if number > 1 else ["0", "root"]
        lines.append(
            "\t".join([str(number), form, *(lemma or [form]), upos, "_", "_", *head, "_", "_"])
        )
    return "\n".join(lines) + "\n\n"


def make_documents():
    rng, documents = random.Random(0), {}
    for topic, words in TOPICS.items():
        for number in range(DOCUMENTS_PER_TOPIC):
            # Each document lacks one word of its topic, and repeats the others.
            chosen = words.split()
            del chosen[number % len(chosen)]
            documents[f"{topic}-{number}"] = chosen * 3 + ["the/DET", "people/NOUN"]
            documents[f"{topic}-{number}"] += [f"{rng.randrange(10**6)}/NUM"]
    return documents


def build_documents(directory, documents, **options):
    path = directory / "corpus.conllu"
    path.write_text("".join(format_document(*item) for item in documents.items()))
    thes.build(path, directory / "index", **{"min_count": 2, "lang": "en", "jobs": 1, **options})
    return directory / "index"
