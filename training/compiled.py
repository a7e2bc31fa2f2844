"""Lets Numba compile the bot's own code, so that training and play see the same features."""

from collections.abc import Callable
from inspect import getmembers, isfunction
from typing import Any

import numba
import numpy as np
from numba.core import cgutils
from numba.extending import intrinsic, overload, register_jitable
from numba.np.unsafe.ndarray import to_fixed_tuple

from fogtable.games.spy_alley.bots.mastermind import choices, facts, features, measures
from fogtable.games.spy_alley.rules.board import SPACES

jit = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)
"""For what Python calls."""
inner = register_jitable(error_model="numpy", fastmath={"contract", "reassoc", "nsz"})
"""For what only compiled code calls."""

PLACES, HANDS, HOLDINGS, WILDS = len(SPACES), 1 << facts.FACES, 1 << facts.TYPES, 5


def tabulate(function: Callable[..., Any], *sizes: int) -> None:
    """In compiled code, a call looks its answer up. Each argument runs from 0 to its size."""
    table = np.array([function(*arguments) for arguments in np.ndindex(sizes)])
    width = table[0].size
    if table.ndim == 1:
        table = table.reshape(sizes)
        overload(function, strict=False)(lambda *_: lambda *at: table[at])
    else:
        table = table.reshape(*sizes, width)
        overload(function, strict=False)(lambda *_: lambda *at: to_fixed_tuple(table[at], width))


@intrinsic
def write(_: Any, row: Any, values: Any) -> Any:
    """Copies a tuple of mixed numbers to the start of a row, which must be long enough."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> None:
        data = context.make_array(row)(context, builder, arguments[0]).data
        for index, kind in enumerate(values):
            value = builder.extract_value(arguments[1], index)
            slot = cgutils.gep_inbounds(builder, data, index)
            builder.store(context.cast(builder, value, kind, row.dtype), slot)

    return numba.void(row, values), emit


tabulate(facts.embassy, facts.NATIONS)
tabulate(facts.ends, PLACES, facts.FACES + 1, 2)
tabulate(facts.resting_place, PLACES)
tabulate(facts.steps_to, PLACES, PLACES)
tabulate(facts.price, PLACES, facts.TYPES + 1)
tabulate(facts.stock, PLACES, facts.NATIONS)
tabulate(facts.lacking, HOLDINGS, WILDS)
tabulate(facts.progress, HOLDINGS, WILDS)
tabulate(facts.best_gain, HOLDINGS, WILDS, HOLDINGS)
tabulate(facts.nearness, facts.NATIONS, HANDS, PLACES)
tabulate(facts.pinpoint, PLACES + 1)  # the last is NOWHERE

for module in (measures, choices, features):
    for _, function in getmembers(module, isfunction):
        if function.__module__ == module.__name__:
            inner(function)
