"""GraphML: a node for each word, and an edge to each of its neighbours."""

from collections.abc import Iterator
from xml.sax.saxutils import escape

from thes.export.selection import Selection

_HEADER = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="label" for="node" attr.name="label" attr.type="string"/>
<key id="pos" for="node" attr.name="pos" attr.type="string"/>
<key id="frequency" for="node" attr.name="frequency" attr.type="long"/>
<key id="weight" for="edge" attr.name="weight" attr.type="double"/>
<key id="opposite" for="edge" attr.name="opposite" attr.type="boolean"/>
<key id="accepted" for="edge" attr.name="accepted" attr.type="boolean"/>
<graph edgedefault="directed">
"""
_BOOLEANS = ("false", "true")


def generate_graph(selection: Selection) -> Iterator[str]:
    words = selection.words
    labels = [escape(lemma, {'"': "&quot;"}) for lemma in words.lemmas]
    node_ids = [f"{label}|{pos}" for label, pos in zip(labels, words.pos, strict=True)]
    edge_suffixes = [
        f'<data key="opposite">{opposite}</data><data key="accepted">{accepted}</data></edge>\n'
        for opposite in _BOOLEANS
        for accepted in _BOOLEANS
    ]
    yield _HEADER
    for word_index in selection.find_linked_words():
        yield (
            f'<node id="{node_ids[word_index]}"><data key="label">{labels[word_index]}</data>'
            f'<data key="pos">{words.pos[word_index]}</data>'
            f'<data key="frequency">{words.frequency[word_index]}</data></node>\n'
        )
    for word_index, links in selection.iter_entries():
        prefix = f'<edge source="{node_ids[word_index]}" target="'
        link_flags = 2 * links["is_opposite"] + links["is_accepted"]
        columns = links["neighbor"].tolist(), links["score"].tolist(), link_flags.tolist()
        yield "".join(
            [
                f'{prefix}{node_ids[neighbor_index]}"><data key="weight">{score:.6g}</data>'
                f"{edge_suffixes[flags]}"
                for neighbor_index, score, flags in zip(*columns, strict=True)
            ]
        )
    yield "</graph>\n</graphml>\n"
