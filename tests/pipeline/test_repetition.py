import numpy as np
import pytest

import thes
from thes.pipeline.repetition import MIN_DOCUMENTS, find_repeats


@pytest.mark.parametrize("seed", range(5))
def test_find_repeats_matches_a_naive_implementation(seed):
    generator = np.random.default_rng(seed)
    hashes, positions = generator.integers(40, size=200), generator.permutation(200)
    document_indices = positions // 12
    expected = [
        len(set(document_indices[hashes == value])) >= MIN_DOCUMENTS
        and position > positions[hashes == value].min()
        for value, position in zip(hashes, positions, strict=True)
    ]
    assert find_repeats(hashes, positions, document_indices).tolist() == expected


def test_repeated_paragraph_counts_once_after_each_update(tmp_path):
    (corpus := tmp_path / "pages").mkdir()

    def count_cookies():
        thes.build([corpus], index=tmp_path / "index", min_count=1, replace=True)
        return (
            thes.Thesaurus.open(tmp_path / "index").lookup("cookie", rare=True).words[0].frequency
        )

    for index in range(MIN_DOCUMENTS):
        if index == MIN_DOCUMENTS - 1:
            assert count_cookies() == index
        page = f"The tug towed {index + 2} barges.\n\nThis site stores cookies."
        (corpus / f"{index}.txt").write_text(page)
    assert count_cookies() == 1
    (corpus / "0.txt").unlink()
    assert count_cookies() == MIN_DOCUMENTS - 1
