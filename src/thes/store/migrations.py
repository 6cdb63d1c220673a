"""Conversion of older manifests, in memory. The next commit saves the result.

Each step hard-codes its keys and constants, since the formats that it converts are frozen.
"""

import json
from typing import Any

from xxhash import xxh3_64_hexdigest

type JsonObject = dict[str, Any]


def hash_inputs(*inputs: object) -> str:
    """Return the `input_hash` of a component that depends on these JSON values."""
    return xxh3_64_hexdigest(json.dumps(inputs).encode())


def _migrate_format_1(build: JsonObject) -> JsonObject:
    def make_component(name: str, file: str) -> JsonObject:
        if name.startswith("neighbors-"):
            version = build["scoring"]
            input_hash = hash_inputs(build["content"], build["min_count"], build["top"])
        elif name == "catalog":
            version, input_hash = build["reader"], hash_inputs(build["field"])
        else:
            version, input_hash = 1 if name == "locations" else 3, build["content"]
        return {"file": file, "version": version, "input_hash": input_hash}

    options = {key: build[key] for key in ("model", "field", "terms", "top")}
    # Format 1 does not record which options were passed: assume those that are not defaults.
    thresholds = (
        (50_000_000, 100),
        (25_000_000, 50),
        (7_000_000, 20),
        (1_000_000, 10),
        (100_000, 5),
    )
    default_min_count = next((count for size, count in thresholds if build["words"] >= size), 3)
    defaults = {"lang": "en", "min_count": default_min_count}
    options |= {key: build[key] for key, default in defaults.items() if build[key] != default}
    return {
        **{key: build[key] for key in ("paths", "lang", "parser", "min_count")},
        "options": options,
        "totals": {
            key: build[key] for key in ("files", "documents", "duplicates", "words", "triples")
        },
        "components": {name: make_component(name, file) for name, file in build["tables"].items()},
    }


# By format: the function that converts its `build` object to the next format.
MIGRATIONS = frozendict({1: _migrate_format_1})

# Format 1 stores synonym scores, but not the pair model that gave them.
FORMAT_1_PAIR_MODEL: frozendict[str, Any] = frozendict(
    midpoint=2.0,
    exponents={
        "local scaling": -0.9,
        "closeness": 1.1,
        "breadth": 0.2,
        "chance overlap": -0.85,
        "grammar": -0.45,
        "frequency gap": 0.12,
        "shared stem": 3.0,
        "alias": 1.2,
        "affix": -1.0,
        "contrast": -1.6,
        "coordination": -0.3,
        "alternative": -0.2,
        "indirect contrast": -0.55,
    },
)
