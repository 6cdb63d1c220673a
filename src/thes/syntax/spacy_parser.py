"""Loading a spaCy pipeline, and parsing with `nlp.pipe`."""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import spacy
from threadpoolctl import threadpool_limits

from thes.errors import ModelError
from thes.parse import SENTENCE_START, SPACE_AFTER, Parse, Tag, Token
from thes.syntax.models import Model
from thes.syntax.word_boundaries import adapt_tokenizer

# Components whose annotations a Parse does not store.
_UNUSED_FACTORIES = ("ner", "beam_ner", "entity_linker", "textcat", "textcat_multilabel", "spancat")
_BATCH_SIZE = 32
# spaCy interns every string, and only reloading the pipeline frees them.
_MAX_NEW_STRINGS = 300_000


def load_pipeline(model: Model) -> Any:
    """Load the pipeline of `model`, excluding disabled and unused components."""
    path = Path(model.path)
    try:
        config = spacy.util.load_config(path / "config.cfg")
        unused_names = [
            name
            for name, component in config["components"].items()
            if component.get("factory") in _UNUSED_FACTORIES
        ]
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"\[W095\]")  # trained with another version
            nlp = spacy.load(path, exclude=[*unused_names, *config["nlp"]["disabled"]])
    except Exception as error:  # a pipeline runs code of its own, which may raise anything
        raise ModelError(
            f"spaCy cannot load the model {model.name} from {path}: {error}\n"
            "Install its dependencies, delete it if it is corrupt, or pass another to --model."
        ) from error
    adapt_tokenizer(nlp.tokenizer, str(nlp.lang))
    return nlp


def require_annotations(model: Model, parse: Parse) -> None:
    """Raise ModelError if `parse` has no dependency labels or no UPOS tags."""
    if not any(parse.label_names):
        missing = "dependency parser"
    elif not any(tag.upos for tag in parse.tags):
        missing = "component that sets parts of speech"
    else:
        return
    raise ModelError(
        f"The model {model.name} has no {missing}. Pass a pipeline that tags and parses to "
        "--model, or omit --model and set --lang."
    )


def convert_docs(docs: Iterable[Any]) -> Parse:
    return Parse.from_tokens(
        [
            Token(
                token.text,
                token.lemma_ or token.text,
                Tag(token.pos_, token.tag_, str(token.morph)),
                token.head.i - token.i,
                token.dep_,
                SPACE_AFTER * bool(token.whitespace_) | SENTENCE_START * bool(token.is_sent_start),
            )
            for token in doc
        ]
        for doc in docs
    )


class SpacyParser:
    def __init__(self, model: Model, nlp: Any, notice: str | None = None) -> None:
        self.notice = notice
        self.labels = tuple(
            label
            for name, component in nlp.pipeline
            if "token.dep" in nlp.get_pipe_meta(name).assigns
            for label in getattr(component, "labels", ())
        )
        self._model, self._nlp = model, nlp
        self._max_strings = len(nlp.vocab.strings) + _MAX_NEW_STRINGS

    def parse(self, texts: list[str]) -> Parse:
        if len(self._nlp.vocab.strings) > self._max_strings:
            self._nlp = load_pipeline(self._model)
        with threadpool_limits(1):
            return convert_docs(self._nlp.pipe(texts, batch_size=_BATCH_SIZE))
