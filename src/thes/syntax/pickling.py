"""Pickles that load without importing spaCy and without compiling regular expressions.

They contain bytecode, so only the Python version that wrote one can load it.
"""

import _sre
import dis
import io
import marshal
import pickle
import re
from importlib import import_module
from re import _compiler, _parser  # type: ignore[attr-defined]
from types import CodeType, FunctionType, ModuleType, SimpleNamespace
from typing import Any


def pickle_without_spacy(value: object) -> bytes | None:
    """Return a pickle of `value`, or None if it contains an object that requires spaCy."""
    buffer = io.BytesIO()
    try:
        _Pickler(buffer, pickle.HIGHEST_PROTOCOL).dump(value)
    except pickle.PicklingError, TypeError, RecursionError:
        return None
    return buffer.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, re.Pattern):
            return _reduce_pattern(value)
        is_module = isinstance(value, ModuleType)
        module = value.__name__ if is_module else getattr(value, "__module__", None)
        if not str(module or type(value).__module__).startswith(("spacy", "thinc")):
            return (import_module, (module,)) if is_module else NotImplemented
        if isinstance(value, FunctionType) and not (value.__closure__ or value.__kwdefaults__):
            return _reduce_function(value)
        raise pickle.PicklingError(f"{value!r} requires spaCy")


def _reduce_pattern(pattern: re.Pattern[Any]) -> tuple[Any, ...]:
    """Store the opcodes of `pattern`. Compiling a tokenizer's patterns takes up to a second."""
    opcodes = _compiler._code(_parser.parse(pattern.pattern, pattern.flags), pattern.flags)
    names = {index: name for name, index in pattern.groupindex.items()}
    return _sre.compile, (
        pattern.pattern,
        pattern.flags,
        list(map(int, opcodes)),
        pattern.groups,
        dict(pattern.groupindex),
        tuple(map(names.get, range(pattern.groups + 1))),
    )


def _collect_global_names(code: CodeType) -> set[str]:
    instructions = dis.get_instructions(code)
    names = {operation.argval for operation in instructions if operation.opname == "LOAD_GLOBAL"}
    nested = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names.union(*map(_collect_global_names, nested))


def _reduce_function(function: FunctionType) -> tuple[Any, ...]:
    """Store the bytecode of `function` and the global variables that it reads."""
    names = _collect_global_names(function.__code__)
    variables = {name: value for name, value in function.__globals__.items() if name in names}
    for name in variables.keys() & {"Errors", "Warnings"}:  # spaCy's classes of messages
        messages, codes = variables[name], function.__code__.co_names
        variables[name] = SimpleNamespace(
            {code: getattr(messages, code) for code in codes if hasattr(messages, code)}
        )
    return _rebuild_function, (marshal.dumps(function.__code__), variables, function.__defaults__)


def _rebuild_function(code: bytes, variables: dict[str, Any], defaults: Any) -> FunctionType:
    return FunctionType(marshal.loads(code), variables, argdefs=defaults)
