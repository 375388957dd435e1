"""Which way a measure points, read from its name."""

import re
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import pandas as pd

_LOSSES = re.compile(
    r"(log|mlog|val|test|train|ce|nll)?loss(es)?|m?errors?|err|incorrect|misclass\w*|false"
    r"|n?r?ms[el]|r?msle|n?mae|mmce|medae|mdae|[sw]?mape|mase|rae|r?rse|mad|pinball"
    r"|nll|nlpd|brier|crps|perplexity|ppl|bpc|bpb|bpd|(cross)?entropy|b?ce|deviance|divergence"
    r"|kld?|ece|ibs|rcll|aic|bic|wer|cer|eer|fpr|fnr|fid|lpips|bouldin|hausdorff|distance"
    r"|regret|cost|(run|wall|cpu)?time|latency|duration|seconds|secs|millis|elapsed|memory"
)
_GAINS = re.compile(
    r"b?acc|accuracy|correct|(roc|pr)?auc|auroc|auprc|roc|f1|fbeta|precision|recall|sensitivity"
    r"|specificity|tpr|tnr|mcc|kappa|r2|d2|map|ndcg|mrr|m?iou|dice|jaccard|bleu|rouge|meteor"
    r"|psnr|ssim|reward|correlation|concordance|cindex|likelihood|throughput"
)


@lru_cache(maxsize=1024, typed=True)
def direction_of(name: Hashable) -> bool | None:
    """True for a known gain, False for a known loss, None for any other name."""
    head, bracket, rest = str(name).partition(" (")
    if bracket and (direction := direction_of(head)) is not None:
        return direction
    text = f"{head} {rest}"
    # Names are read whole (AUC, mAP, f1) and split at capitals and digits (valLoss, top5error).
    pieces = re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", text)
    words = {word.casefold() for word in [*re.findall(r"[A-Za-z0-9]+", text), *pieces]}
    losses = {word for word in words if _LOSSES.fullmatch(word)}
    gain = any(_GAINS.fullmatch(word) for word in words)
    negated = bool(words & {"neg", "negative", "negated"}) and "false" not in words
    if negated and words & {"likelihood", "loglikelihood", "loglik"}:
        return False
    # scikit-learn's neg_… and d2_… scores are losses turned round; a time-dependent AUC is no time.
    if negated or "d2" in words or (gain and losses <= {"time"}):
        return True
    return False if losses else None


def higher_is_better(name: Hashable, negative: bool) -> bool:
    """Which way these scores point. ``negative``: none is above 0, and some are below."""
    return direction_of(name) is not False


def is_bounded(name: Hashable) -> bool:
    """Whether the measure has the same range on every dataset, as accuracy has."""
    return bool(re.search("acc|auc|f1", str(name).casefold()))


def deciding_name(score: Hashable, metric: Hashable | None) -> Hashable:
    """The score column's name where that is a known measure, else the metric's."""
    return score if metric is None or direction_of(score) is not None else metric


def metric_after_renaming(score: str, metrics: "pd.Series[Any] | None") -> Any:
    """A metric column that points the right way once the score column has lost its name."""
    if metrics is None:
        return score
    if direction_of(score) is None:
        return metrics
    names = {name: str(name) for name in metrics.dropna().unique()}
    alike = score.casefold()
    return metrics.map(
        {k: v if v.casefold() == alike else f"{score} ({v})" for k, v in names.items()}
    )
