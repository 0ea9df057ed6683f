"""Training is nearly twice as fast in bfloat16 on AMD's Zen 4, but slower on some Xeons that have it too."""

from functools import cache
from timeit import repeat

import torch


def _product_seconds(dtype: torch.dtype) -> float:
    matrix = torch.ones(512, 512, dtype=dtype)
    return min(repeat(lambda: matrix @ matrix, number=1, repeat=10))


@cache
def _bfloat16_is_faster() -> bool:
    has_it = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    return has_it and _product_seconds(torch.bfloat16) < _product_seconds(torch.float32)


def fast_products() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_bfloat16_is_faster())
