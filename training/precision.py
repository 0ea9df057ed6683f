"""Training is nearly twice as fast in bfloat16 on AMD's Zen 4, and half as fast on a Xeon that has it without AMX."""

import torch

_CPU = torch.cpu.get_capabilities()
_IS_AMD = _CPU.get("sse4a")
_BFLOAT16_IS_FASTER = bool(_CPU.get("amx_bf16") or (_IS_AMD and _CPU.get("avx512_bf16")))


def fast_products() -> torch.autocast:
    return torch.autocast("cpu", torch.bfloat16, enabled=_BFLOAT16_IS_FASTER)
