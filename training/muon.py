"""The Muon optimiser. PyTorch's own always works in bfloat16, which many processors lack."""

import torch
from torch import Tensor

from .precision import fast_products


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value of a matrix towards 1, by Newton-Schulz iteration."""
    if len(matrix) < matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    x = matrix.T / (matrix.norm() + 1e-9)
    with fast_products():
        for _ in range(5):
            gram = x @ x.T
            x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T


class Muon:
    def __init__(self, matrices: list[Tensor], decay: float) -> None:
        self.matrices = matrices
        self.decay = decay
        self.momenta = [torch.zeros_like(matrix) for matrix in matrices]

    @torch.no_grad()
    def step(self, rate: float) -> None:
        """`rate` is on Adam's scale."""
        for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
            assert matrix.grad is not None
            momentum.lerp_(matrix.grad, 0.05)
            update = _orthogonalise(matrix.grad.lerp(momentum, 0.95))
            matrix.mul_(1 - rate * self.decay).sub_(update, alpha=rate * 0.2 * max(matrix.shape) ** 0.5)
