"""How well the offline judge agrees with the model judge, on the pairs that both decided."""

from dataclasses import dataclass

from scoring.aacr.judges.judge import Verdicts
from scoring.aacr.judges.offline import OfflineJudge


@dataclass(frozen=True, kw_only=True)
class Agreement:
    pairs: int
    both_same: int
    only_model_same: int
    only_offline_same: int
    agreement: float | None
    kappa: float | None
    """Cohen's: 0 is the agreement of chance. None if chance would agree on every pair."""


def agreement_with(by_model: Verdicts) -> Agreement:
    """Verbatim pairs are left out, since no judge is asked about them."""
    model = {pair: same for pair, same in by_model.same.items() if not pair.is_verbatim}
    offline = OfflineJudge().decide(model).same
    pairs, model_same, offline_same = len(model), sum(model.values()), sum(offline.values())
    both = sum(model[pair] and offline[pair] for pair in model)
    agreed = pairs - model_same - offline_same + 2 * both
    by_chance = model_same * offline_same + (pairs - model_same) * (pairs - offline_same)
    beyond_chance = pairs**2 - by_chance
    return Agreement(
        pairs=pairs,
        both_same=both,
        only_model_same=model_same - both,
        only_offline_same=offline_same - both,
        agreement=agreed / pairs if pairs else None,
        kappa=(agreed * pairs - by_chance) / beyond_chance if beyond_chance else None,
    )
