"""Processor instructions for the functions of `bits` and `network` that numba cannot compile.

The network's sums are of whole numbers, so every processor arrives at the same result.
"""

import operator
from typing import Any

from llvmlite import ir  # type: ignore[import-untyped]
from numba import types
from numba.core.cgutils import get_or_insert_function
from numba.extending import intrinsic, models, overload, register_model

from games.bots.kernel import bits, network
from games.bots.kernel.network import ROWS_PER_SLOT, UNITS, VALUES, WEIGHT_STEP

ROW, VECTOR, PRODUCTS = (ir.VectorType(ir.IntType(width), UNITS) for width in (8, 16, 32))
UNCOUNTED: Any = {"forceinline": True, "_nrt": False}


class LayerType(types.Type):
    """A hidden layer, held in vector registers."""


LAYER = LayerType("Layer")
register_model(LayerType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))  # type: ignore[no-untyped-call]


@intrinsic
def _set_bits(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic
def _leading_zeros(typing_context: Any, number: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctlz(arguments[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), generate


@intrinsic
def _sum_rows(typing_context: Any, weights: Any, slot: Any, features: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(weights)(context, builder, arguments[0]).data
        rows, number = builder.bitcast(data, ROW.as_pointer()), arguments[1].type
        first, picked = builder.mul(arguments[1], number(ROWS_PER_SLOT)), []
        for nth, kind in enumerate(features):
            value = builder.extract_value(arguments[2], nth)
            value = builder.and_(
                context.cast(builder, value, kind, types.int64), number(VALUES - 1)
            )
            row = builder.add(builder.add(first, value), number(nth * ROWS_PER_SLOT))
            picked.append(builder.sext(builder.load(builder.gep(rows, [row]), align=1), VECTOR))
        while len(picked) > 1:
            picked = [*picked[2:], builder.add(*picked[:2])]
        return picked[0]

    return LAYER(weights, types.int64, features), generate


def _address(context: Any, builder: Any, layers: Any, arguments: Any) -> Any:
    data = context.make_array(layers)(context, builder, arguments[0]).data
    return builder.gep(builder.bitcast(data, VECTOR.as_pointer()), [arguments[1]])


@intrinsic
def _keep(typing_context: Any, layers: Any, row: Any, layer: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, layers, arguments), align=2)
        return context.get_dummy_value()

    return types.none(layers, types.int64, LAYER), generate


@intrinsic
def _recall(typing_context: Any, layers: Any, row: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, layers, arguments), align=2)

    return LAYER(layers, types.int64), generate


@intrinsic
def _add(typing_context: Any, one: Any, other: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(*arguments)

    return LAYER(LAYER, LAYER), generate


@intrinsic
def _output(typing_context: Any, hidden: Any, head: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero = VECTOR([0] * UNITS)
        active = builder.select(builder.icmp_signed(">", arguments[0], zero), arguments[0], zero)
        terms = builder.mul(builder.sext(active, PRODUCTS), builder.sext(arguments[1], PRODUCTS))
        kind = ir.FunctionType(PRODUCTS.element, [PRODUCTS])
        name = f"llvm.vector.reduce.add.v{UNITS}i32"
        total = get_or_insert_function(builder.module, kind, name)  # type: ignore[no-untyped-call]
        return builder.call(total, [terms])

    return types.int32(LAYER, LAYER), generate


@overload(bits.count, strict=False)
def _count(cards: Any) -> Any:
    return lambda cards: _set_bits(cards)  # type: ignore[call-arg]


@overload(bits.highest, strict=False)
def _highest(cards: Any) -> Any:
    return lambda cards: 1 << (64 - _leading_zeros(cards)) >> 1  # type: ignore[call-arg]


@overload(network.keep, strict=False, jit_options=UNCOUNTED)
def _keep_of(layers: Any, row: Any, layer: Any) -> Any:
    return lambda layers, row, layer: _keep(layers, row, layer)  # type: ignore[call-arg]


@overload(network.recall, strict=False, jit_options=UNCOUNTED)
def _recall_of(layers: Any, row: Any) -> Any:
    return lambda layers, row: _recall(layers, row)  # type: ignore[call-arg]


@overload(network.sum_rows, strict=False, jit_options=UNCOUNTED)
def _sum_rows_of(weights: Any, slot: Any, features: Any) -> Any:
    return lambda weights, slot, features: _sum_rows(weights, slot, features)  # type: ignore[call-arg]


@overload(network.output, strict=False, jit_options={"forceinline": True})
def _output_of(hidden: Any, head: Any) -> Any:
    return lambda hidden, head: _output(hidden, head) * WEIGHT_STEP**2  # type: ignore[call-arg]


@overload(operator.add, strict=False, jit_options={"forceinline": True})
def _sum_of(one: Any, other: Any) -> Any:
    if one == other == LAYER:
        return lambda one, other: _add(one, other)  # type: ignore[call-arg]
    return None
