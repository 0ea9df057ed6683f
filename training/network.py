"""A causal network that guesses each moment's viseme at once, and again as more is heard."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from .features import INPUTS
from .phones import CLASSES, FINER_PHONES, PHONES, SHAPES, VISEMES

WIDTH = 128
# Head k speaks of the frame DELAYS[k] frames ago. The phone head has the last delay.
DELAYS = (0, 1, 2, 3, 5, 8, 12)
# Listening shows the third head and speaking the last, so those count most.
HEAD_WEIGHTS = torch.tensor([0.6, 0.9, 1.7, 1.0, 0.7, 0.7, 1.4])
# A second phone head, used only in training, teaches the short delays finer distinctions.
TEACHING_DELAY = 3

State = tuple[tuple[Tensor, Tensor], ...]

TARGET_VISEME = torch.tensor([VISEMES.index(SHAPES[phone][0]) for phone in PHONES])
ACCEPTED_VISEMES = torch.tensor([[viseme in SHAPES[phone] for viseme in VISEMES] for phone in PHONES]).float()
VISEME_OF_CLASS = torch.tensor([*range(len(VISEMES)), *(VISEMES.index(SHAPES[phone][0]) for phone in FINER_PHONES)])
# A missed closure is the fault that viewers notice most.
IMPORTANCE = torch.tensor([2.0 if SHAPES[phone][0] == "PP" else 1.0 for phone in PHONES])


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.front = nn.Linear(INPUTS, WIDTH)
        self.layers = nn.ModuleList(nn.LSTM(WIDTH, WIDTH) for _ in range(2))
        self.classes = nn.Linear(WIDTH, len(DELAYS) * len(CLASSES))
        self.phones = nn.Linear(WIDTH, len(PHONES))
        self.early_phones = nn.Linear(WIDTH, len(PHONES))
        for name, bias in self.layers.named_parameters():
            if "bias_ih" in name:
                nn.init.ones_(bias[WIDTH : 2 * WIDTH])  # start out remembering

    def rest_state(self, streams: int) -> State:
        return tuple((torch.zeros(1, streams, WIDTH), torch.zeros(1, streams, WIDTH)) for _ in self.layers)

    def forward(self, inputs: Tensor, state: State) -> tuple[Tensor, State]:
        """From (frames, streams, inputs) to what the heads read: the sum of the layers' outputs."""
        lower, lower_state = self.layers[0](self.front(inputs).relu(), state[0])
        upper, upper_state = self.layers[1](lower, state[1])
        return lower + upper, (lower_state, upper_state)

    def chances(self, hidden: Tensor) -> Tensor:
        """For each head: the visemes' chances, which sum to 1, and then those of the finer phones within them."""
        logits: Tensor = self.classes(hidden)
        chances = logits.unflatten(-1, (len(DELAYS), len(CLASSES))).softmax(dim=-1)
        return chances.index_add(-1, VISEME_OF_CLASS[len(VISEMES) :], chances[..., len(VISEMES) :])


def delayed(labels: Tensor, delay: int) -> Tensor:
    """`labels` starts DELAYS[-1] frames before the input does."""
    return labels[DELAYS[-1] - delay : len(labels) - delay]


def loss(network: Network, hidden: Tensor, phones: Tensor, targets: Tensor) -> Tensor:
    """`targets` are the chances of the classes that the teacher asks for."""

    def for_each_head(rows: Tensor) -> Tensor:
        classes_first = rows.permute(2, 0, 1).contiguous()
        return torch.stack([classes_first[:, DELAYS[-1] - d : len(rows) - d].flatten(1) for d in DELAYS])

    # With the classes outermost, the softmax runs on long vectors and is several times faster.
    logits = torch.addmm(network.classes.bias[:, None], network.classes.weight, hidden.flatten(0, 1).T)
    log_chances = logits.view(len(DELAYS), len(CLASSES), -1).log_softmax(dim=1)
    exact = (log_chances * for_each_head(targets)).sum(dim=1)
    near = (log_chances.exp() * for_each_head(ACCEPTED_VISEMES[:, VISEME_OF_CLASS][phones])).sum(dim=1)
    importance = for_each_head(IMPORTANCE[phones][..., None])[:, 0] * HEAD_WEIGHTS[:, None]
    shapes = -((0.55 * exact + 0.45 * (near + 1e-9).log()) * importance).mean()
    late, early = (
        functional.cross_entropy(head(hidden).flatten(0, 1), delayed(phones, delay).flatten())
        for head, delay in ((network.phones, DELAYS[-1]), (network.early_phones, TEACHING_DELAY))
    )
    return shapes + 0.2 * late + 0.08 * early
