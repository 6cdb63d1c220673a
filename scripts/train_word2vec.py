"""Train gensim's word2vec, and print its training times as JSON.

    $THES_GENSIM_PYTHON scripts/train_word2vec.py LEMMAS OUTPUT SETTINGS_JSON

benchmark_quality.py runs this under Python 3.13, the latest that gensim has a build for.
"""

import json
import sys
import time

from gensim.models import Word2Vec

corpus_path, output_path, settings = sys.argv[1:]
wall_start, cpu_start = time.perf_counter(), time.process_time()
model = Word2Vec(corpus_file=corpus_path, **json.loads(settings))
seconds, cpu_seconds = time.perf_counter() - wall_start, time.process_time() - cpu_start
model.wv.save_word2vec_format(output_path, binary=True)
print(json.dumps({"seconds": seconds, "cpu_seconds": cpu_seconds}))
