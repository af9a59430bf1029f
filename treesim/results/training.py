"""What came of training a model on a user's labels."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Figures:
    """How a model does on labelled rows that it has not learnt from.

    Attributes:
        roc_auc: how often a yes gets a higher probability than a no.
        precision: the share of what it accepts that is right; `None` if it accepts nothing.
        recall: the share of the yeses that it accepts.
    """

    roc_auc: float
    precision: float | None
    recall: float

    def __str__(self) -> str:
        precision = "none" if self.precision is None else f"{self.precision:.3f}"
        return f"ROC AUC {self.roc_auc:.3f}, precision {precision}, recall {self.recall:.3f}"


@dataclass(frozen=True)
class Training:
    """What `train` found.

    Attributes:
        applied: whether the model was changed. It is only if it got better.
        message: says what was done, or why not.
        before: the `Figures` of the model as it was, with its thresholds.
        after: those of the trained model, at the precision that was asked for; `None` if that cannot be had.
    """

    applied: bool
    message: str
    before: Figures
    after: Figures | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        after = [f"After, held out: {self.after}."] if self.after else []
        return "\n".join([f"Before: {self.before}.", *after, self.message])
