import pytest

import thes


def test_corpus_without_triples_is_an_error(tmp_path):
    (path := tmp_path / "words.conllu").write_text("1\ttug\ttug\tNOUN\t_\t_\t0\troot\t_\t_\n")
    with pytest.raises(thes.CorpusError, match="no dependency triples"):
        thes.build([path], index=tmp_path / "index", lang="en")
