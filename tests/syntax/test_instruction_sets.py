"""The parse is identical for every compilation target. numba reads it once per process."""

import os
import pickle
import subprocess
import sys

import pytest
from numba.core.codegen import get_host_cpu_features
from syntax_samples import EDGE_CASE_TEXTS, get_model, sample_paragraphs, split_passages

from thes.syntax.parser import load_parser

PARSE_SCRIPT = (
    "import pickle, sys; from thes.syntax.parser import load_parser;"
    "model, texts = pickle.load(sys.stdin.buffer);"
    "pickle.dump(load_parser(model).parse(texts), sys.stdout.buffer)"
)


@pytest.mark.parametrize(
    "features", ["", "+avx2,+fma", "+avx2,+fma,+avxvnni", "+avx2,+fma,+avx512f,+avx512bw"]
)
def test_parse_is_independent_of_instruction_set(features):
    if not set(features.split(",")) - {""} <= set(get_host_cpu_features().split(",")):
        pytest.skip("the CPU does not support these features")
    model, texts = get_model("en_core_web_sm"), EDGE_CASE_TEXTS + sample_paragraphs(12_000)
    expected = split_passages(load_parser(model).parse(texts))
    output = subprocess.check_output(
        [sys.executable, "-c", PARSE_SCRIPT],
        input=pickle.dumps((model, texts)),
        env=os.environ | {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features},
    )
    assert split_passages(pickle.loads(output)) == expected
