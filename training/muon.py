"""The Muon optimiser in float32. PyTorch's own works in bfloat16, which most CPUs lack."""

import torch
from torch import Tensor


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Push every singular value of a matrix towards 1, by Newton-Schulz iteration."""
    if len(matrix) < matrix.shape[1]:
        return _orthogonalise(matrix.T).T
    x = matrix.T / (matrix.norm() + 1e-9)
    for _ in range(5):
        gram = x @ x.T
        x = 3.4445 * x + (2.0315 * gram @ gram - 4.775 * gram) @ x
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
