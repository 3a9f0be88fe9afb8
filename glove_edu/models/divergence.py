"""The divergence check of all iterative trainers."""

import math


def check_divergence(loss: float, epoch: int, remedy: str, baseline_loss: float = math.inf) -> None:
    """Raise ValueError if ``loss`` is not finite, or is far above ``baseline_loss``.

    Parameters
    ----------
    loss : float
        The mean loss of an epoch.
    epoch : int
        Its number, from 1.
    remedy : str
        The last sentence of the error message: which parameter to change.
    baseline_loss : float, optional
        The loss of a model whose scores are all 0. Pass it only for the last epoch, because a run
        can recover from a high early loss.
    """
    if not math.isfinite(loss):
        reason = f"the loss is {loss}"
    elif loss > 1.5 * baseline_loss + 0.01:
        reason = f"the loss is {loss:.3g}, and that of an untrained model is {baseline_loss:.3g}"
    else:
        return
    raise ValueError(f"Training diverged in epoch {epoch}: {reason}. {remedy}")
