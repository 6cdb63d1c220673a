"""The words that lose their vowel before an apostrophe, which search engines strip: "l'homme"."""

ELIDED_WORDS = frozendict(
    ca="d l m n s t",
    fr="c d j jusqu l lorsqu m n puisqu qu quoiqu s t",
    it="agl all c coll d dall degl dell gl l m negl nell pell s sugl sull t un v",
)
