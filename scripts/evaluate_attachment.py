"""Compare the parser's attachment accuracy with stock spaCy's on a treebank.

python scripts/evaluate_attachment.py en_ewt-ud-test.conllu [--model de_core_news_sm]

Each sentence's raw text is one passage. A gold token is correct if a token starts at the same
character and its head starts where the gold head does. spaCy's English and German pipelines use
other annotation schemes than UD, so only the difference between the parsers is meaningful.
"""

import argparse
from itertools import accumulate
from pathlib import Path

import conllu
import spacy

from thes.parse import Parse
from thes.syntax.agreement import compute_agreement
from thes.syntax.marks import parse_without_marks
from thes.syntax.models import locate_model
from thes.syntax.parser import load_parser
from thes.syntax.spacy_parser import convert_docs


def compute_start_offsets(forms: list[str]) -> list[int]:
    """Return the number of characters before each of `forms`, not counting spaces."""
    return [0, *accumulate(len("".join(form.split())) for form in forms)]


def read_treebank(path: Path) -> tuple[list[str], set[tuple[int, int]]]:
    """Return the sentences, and the (token offset, head offset) of each gold arc."""
    texts, arcs, sentence_offset = [], set(), 0
    for sentence in conllu.parse(path.read_text()):
        texts.append(text := " ".join(sentence.metadata["text"].split()))
        words = [word for word in sentence if isinstance(word["id"], int)]
        forms = [word["form"] for word in words]
        # A contraction such as French "du" is not spelled as its words are.
        if "".join("".join(forms).split()) == text.replace(" ", ""):
            offsets = [sentence_offset + offset for offset in compute_start_offsets(forms)]
            arcs |= {
                (offsets[word["id"] - 1], offsets[(word["head"] or word["id"]) - 1])
                for word in words
            }
        sentence_offset += len(text.replace(" ", ""))
    return texts, arcs


def collect_arcs(parse: Parse) -> set[tuple[int, int]]:
    offsets = compute_start_offsets([parse.forms[type_id] for type_id in parse.types])
    return {
        (offsets[index], offsets[index + head]) for index, head in enumerate(parse.heads.tolist())
    }


def main() -> None:
    argument_parser = argparse.ArgumentParser(description=__doc__)
    argument_parser.add_argument("treebank", type=Path)
    argument_parser.add_argument("--model", help="a pipeline (default: en_core_web_sm)")
    arguments = argument_parser.parse_args()

    model = locate_model(None, arguments.model, print)
    texts, gold_arcs = read_treebank(arguments.treebank)
    parser = load_parser(model)
    print(parser.notice or f"{model.name}, {model.precision}, {len(gold_arcs):,} gold tokens")
    stock_parse = convert_docs(spacy.load(model.path, exclude=["ner"]).pipe(texts, batch_size=64))
    thes_parse = parse_without_marks(parser.parse, texts)
    for name, parse in ("stock spaCy", stock_parse), ("thes", thes_parse):
        print(f"{name:12} UAS {len(collect_arcs(parse) & gold_arcs) / len(gold_arcs):.2%}")
    print(f"Equal heads  {compute_agreement(thes_parse, stock_parse).heads:.2%}")


if __name__ == "__main__":
    main()
