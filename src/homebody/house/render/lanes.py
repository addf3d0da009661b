"""The rasteriser's two innermost loops, sixteen pixels at a time.

Numba vectorises neither: most spans are shorter than its unrolled loops, and it does not gather. These are
LLVM's portable vectors, so they become AVX, SSE or NEON as the machine allows. Numba's cache of `raster.py`
does not watch this file: edit both, or delete `__pycache__`.
"""

from collections.abc import Callable, Iterable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16


def _kernel(generate: Callable[..., None]) -> Callable[..., None]:
    """Make `generate(builder, *values)` callable from numba with one tuple. Arrays arrive as pointers."""

    def declare(_: Any, arguments: Any) -> Any:
        def lower(context: Any, builder: Any, _: Any, packed: Any) -> None:
            values = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(arguments, cgutils.unpack_tuple(builder, packed[0]), strict=True)
            ]
            generate(builder, *values)

        return types.void(arguments), lower

    return cast(Callable[..., None], intrinsic(declare))


def _vector(bits: int, lanes: int = LANES) -> Any:
    return ir.VectorType(ir.IntType(bits), lanes)


def _constants(values: Iterable[int]) -> Any:
    numbers = list(values)
    return ir.Constant(_vector(32, len(numbers)), numbers)


def _repeated(builder: Any, value: Any) -> Any:
    word = builder.trunc(value, ir.IntType(32))
    one = builder.insert_element(ir.Constant(_vector(32), ir.Undefined), word, word.type(0))
    return builder.shuffle_vector(one, one, _constants([0] * LANES))


def _address(builder: Any, array: Any, index: Any, kind: Any) -> Any:
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())


@_kernel
def fill_span(
    builder: Any, keys: Any, start: Any, count: Any, first: Any, step: Any, mask: Any, slot: Any
) -> None:
    """For i below `count`: keys[start + i] = max(itself, (first + i * step) & ~mask | slot), in 32 bits.

    Reads and writes back up to LANES keys past the end.
    """
    lane, steps = _constants(range(LANES)), _repeated(builder, step)
    keep, slots = builder.not_(_repeated(builder, mask)), _repeated(builder, slot)
    nearness = cgutils.alloca_once_value(
        builder, builder.add(_repeated(builder, first), builder.mul(steps, lane))
    )

    def fill(offset: Any, wanted: Any = None) -> None:
        address = _address(builder, keys, builder.add(start, offset), _vector(32))
        old, new = (
            builder.load(address, align=4),
            builder.or_(builder.and_(builder.load(nearness), keep), slots),
        )
        if wanted is not None:
            new = builder.and_(new, builder.sext(wanted, _vector(32)))
        builder.store(builder.select(builder.icmp_signed(">", new, old), new, old), address, align=4)

    whole = builder.and_(count, count.type(-LANES))
    with cgutils.for_range_slice(builder, count.type(0), whole, count.type(LANES)) as (offset, _):
        fill(offset)
        builder.store(
            builder.add(builder.load(nearness), builder.mul(steps, _constants([LANES] * LANES))), nearness
        )
    fill(whole, builder.icmp_signed("<", lane, _repeated(builder, builder.sub(count, whole))))


def _looks(builder: Any, keys: Any, looks: Any, mask: Any, pixel: Any) -> Any:
    """The 64-bit looks of a block of pixels."""
    found = ir.Constant(_vector(64), ir.Undefined)
    for lane in range(LANES):
        key = builder.load(builder.gep(keys, [builder.add(pixel, pixel.type(lane))]))
        look = builder.load(builder.gep(looks, [builder.and_(builder.zext(key, mask.type), mask)]))
        found = builder.insert_element(found, look, ir.IntType(32)(lane))
    return found


@_kernel
def paint_block(
    builder: Any,
    keys: Any,
    looks: Any,
    mask: Any,
    pixel: Any,
    rgb: Any,
    has_rgb: Any,
    owners: Any,
    has_owners: Any,
) -> None:
    """Write a block from looks[key & mask]: the colour in bytes 0 to 2, the owner in 4 and 5."""
    found = _looks(builder, keys, looks, mask, pixel)
    with builder.if_then(has_rgb):
        octets = builder.bitcast(builder.trunc(found, _vector(32)), _vector(8, 4 * LANES))
        packed = builder.shuffle_vector(octets, octets, _constants(i for i in range(4 * LANES) if i % 4 < 3))
        builder.store(packed, _address(builder, rgb, builder.mul(pixel, pixel.type(3)), packed.type), align=1)
    with builder.if_then(has_owners):
        numbers = builder.trunc(builder.lshr(found, ir.Constant(_vector(64), [32] * LANES)), _vector(16))
        builder.store(numbers, _address(builder, owners, pixel, numbers.type), align=2)
