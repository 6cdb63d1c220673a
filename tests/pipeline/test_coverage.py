from corpora import make_conllu, read_triple_counts

import thes


def test_summary_reports_coverage_and_case_relations_follow_prepositions(tmp_path):
    corpus = tmp_path / "corpus.conllu"
    sentences = make_conllu("kissa/NOUN/2/nsubj istuu/VERB/0/root katolla/NOUN/2/obl").replace(
        "katolla\tNOUN\t_\t_", "katto\tNOUN\t_\tCase=Ade"
    )
    sentences += make_conllu("juoksee/VERB/0/root puun/NOUN/1/obl alle/ADP/2/case")
    corpus.write_text(sentences + make_conllu("loppu/NOUN/0/root"))
    summary = thes.build(corpus, tmp_path / "index", lang="fi", min_count=1)
    assert summary.coverage == 5 / 6
    triples = read_triple_counts(tmp_path / "index")
    assert {("istuu", "obl_ade", "katto"), ("juoksee", "prep_alle", "puun")} <= triples.keys()
