"""LLVM IR helpers for the numba kernels of the parser and the encoder. None checks bounds."""

import math
import zlib
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import numpy as np
from llvmlite import ir
from llvmlite.binding import get_process_triple
from numba import config, types
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic as typed_intrinsic
from numpy.typing import DTypeLike, NDArray

from thes.jit import compile_cached

LANE_COUNT = 16
INT8, INT16, INT32, INT64 = (ir.IntType(bit_count) for bit_count in (8, 16, 32, 64))
FLOAT_VECTOR = ir.VectorType(ir.FloatType(), LANE_COUNT)
IS_X86 = get_process_triple().startswith("x86")
# Kernels allocate nothing, so their arrays need no reference counting.
KERNEL_OPTIONS: frozendict[str, Any] = frozendict(
    error_model="numpy", _nrt=False, no_cfunc_wrapper=True
)
CACHE_LINE_SIZE = 64

# numba's annotation keeps the typing context parameter, which callers do not pass.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = typed_intrinsic
_cgutils: Any = cgutils  # has no annotations
_SOURCE_DIGEST = zlib.crc32(Path(__file__).read_bytes())


def get_cpu_features() -> set[str]:
    """Return the LLVM features of numba's compilation target, such as "+avx2"."""
    configured = config.CPU_FEATURES  # type: ignore[attr-defined]
    detected = get_host_cpu_features()  # type: ignore[no-untyped-call]
    return set((detected if configured is None else configured).split(","))


def allocate_aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Return an uninitialized C-contiguous array that starts on a cache line."""
    byte_count = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.empty(byte_count + CACHE_LINE_SIZE, np.uint8)
    start = -buffer.ctypes.data % CACHE_LINE_SIZE
    return buffer[start : start + byte_count].view(dtype).reshape(shape)


def compile_kernel[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, into numba's cache, under a name that changes with this file."""
    function.__qualname__ += f"_{_SOURCE_DIGEST:08x}"
    kernel: Callable[P, R] = compile_cached(**KERNEL_OPTIONS)(function)
    return kernel


def call_intrinsic(builder: Any, name: str, result_type: Any, *arguments: Any) -> Any:
    signature = ir.FunctionType(result_type, [argument.type for argument in arguments])
    return builder.call(_cgutils.get_or_insert_function(builder.module, signature, name), arguments)


def emit_prefetch(builder: Any, pointer: Any, cache_level: int = 1) -> None:
    """Prefetch data for reading. An invalid address is ignored."""
    address, flags = (
        builder.bitcast(pointer, INT8.as_pointer()),
        map(INT32, (0, 4 - cache_level, 1)),
    )
    call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), address, *flags)


def allocate_variable(builder: Any, initial_value: Any) -> Any:
    return _cgutils.alloca_once_value(builder, initial_value)


def emit_maximum(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def select_lanes(builder: Any, vector: Any, lanes: Iterable[int]) -> Any:
    indices = list(lanes)
    return builder.shuffle_vector(vector, vector, ir.VectorType(INT32, len(indices))(indices))


def broadcast_scalar(builder: Any, scalar: Any, lane_count: int = LANE_COUNT) -> Any:
    undefined = ir.VectorType(scalar.type, 1)(ir.Undefined)
    vector = builder.insert_element(undefined, scalar, INT32(0))
    return select_lanes(builder, vector, [0] * lane_count)


def reduce_lanes(builder: Any, vector: Any, combine: Callable[[Any, Any], Any]) -> Any:
    """Combine the lower half of the lanes with the upper half until one scalar remains."""
    while half := vector.type.count // 2:
        lower = select_lanes(builder, vector, range(half))
        vector = combine(lower, select_lanes(builder, vector, range(half, 2 * half)))
    return builder.extract_element(vector, INT32(0))


class ArrayAccessor:
    """Emits loads and stores on a C-contiguous array.

    An element is addressed as `(row, column, offset)`: `row` and `column` are IR values, `column`
    counts elements within `array[row]`, and `offset` is a constant that is added to it.
    """

    def __init__(self, context: Any, builder: Any, array_type: Any, value: Any) -> None:
        if array_type.layout != "C":
            raise TypeError(f"expected a C-contiguous array, got {array_type}")
        array = context.make_array(array_type)(context, builder, value)
        self._builder = builder
        self._data = array.data
        self.row_size = INT64(1)
        for size in _cgutils.unpack_tuple(builder, array.shape)[1:]:
            self.row_size = builder.mul(self.row_size, size)

    def get_pointer(self, value_type: Any, row: Any, column: Any, offset: int = 0) -> Any:
        builder = self._builder
        index = builder.add(builder.add(builder.mul(row, self.row_size), column), INT64(offset))
        return builder.bitcast(builder.gep(self._data, [index]), value_type.as_pointer())

    def load(self, value_type: Any, row: Any, column: Any, offset: int = 0) -> Any:
        return self._builder.load(self.get_pointer(value_type, row, column, offset), align=1)

    def store(self, value: Any, row: Any, column: Any, offset: int = 0) -> None:
        self._builder.store(value, self.get_pointer(value.type, row, column, offset), align=1)


def unpack_arguments(context: Any, builder: Any, signature: Any, values: Any) -> list[Any]:
    """Return an intrinsic's arguments, with each array wrapped in an `ArrayAccessor`."""
    return [
        ArrayAccessor(context, builder, value_type, value)
        if isinstance(value_type, types.Array)
        else value
        for value_type, value in zip(signature.args, values, strict=True)
    ]


def iterate_range(builder: Any, stop: Any, step: int) -> Any:
    """Return a context manager that emits a loop from 0 and yields `(index, iteration)`."""
    return _cgutils.for_range_slice(builder, INT64(0), stop, INT64(step))
