"""Where the processor multiplies in bfloat16, training is nearly twice as fast in it. Elsewhere it is far slower."""

import torch


def fast_products() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))
