"""The entry point of the `thes` process."""

import gc

lazy from thes.cli import main

# A query's imports allocate fewer objects than this, and leave almost no cyclic garbage.
_GC_THRESHOLD = 200_000


def run_program() -> None:
    gc.set_threshold(_GC_THRESHOLD)
    try:
        main()
    finally:
        gc.freeze()  # skips the collection of every module's objects at exit


if __name__ == "__main__":
    run_program()
