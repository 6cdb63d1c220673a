from thes.syntax.elision import join_elisions


def test_space_beside_an_elision_is_removed():
    texts = ["L' eau d 'été qu ' il boit", "un mot 'cité' ici"]
    assert join_elisions(texts, "fr") == ["L'eau d'été qu'il boit", "un mot 'cité' ici"]
    assert join_elisions(texts, "en") == texts
