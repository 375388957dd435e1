"""Names of measures and their directions (model-labelled)."""

from pathlib import Path

import pandas as pd
import pytest

from sigtest import ResultsError
from sigtest.columns.measures import direction_of, higher_is_better, is_bounded, is_neutral
from tests.frames import results_of


def names(text):
    return [name.strip() for name in text.replace("\n", ",").split(",") if name.strip()]


GAINS = names("""
    accuracy, Accuracy (%), ACC, val_acc, valAcc, testacc, top_k_accuracy, top-1 accuracy, Top-5
    acc@1, acc1, eval/accuracy, metrics.acc, sparse_categorical_accuracy, acc_norm, Prec., Rank-1
    roc_auc_ovr_weighted, AUROC, AUC-PR, PR AUC, f1_weighted, F1-score, Macro-F1, macroacc, F0.5
    jaccard_micro, matthews_corrcoef, matthews_correlation, explained_variance, R², R^2, adj_r2
    test_neg_mean_squared_error, neg_root_mean_squared_log_error, neg_log_loss, neg_max_error
    neg_mean_absolute_percentage_error, neg_mean_gamma_deviance, neg_median_absolute_error
    d2_log_loss_score, test_d2_tweedie_score, negative_mse, positive_likelihood_ratio, rand_score
    normalized_mutual_info_score, v_measure_score, fowlkes_mallows_score, silhouette_score
    eval_f1, eval_rougeLsum, rouge1, ROUGE-2, sacrebleu, BLEU-4, chrF++, exact_match, EM, pass@10
    eval_steps_per_second, spearmanr, eval_pearson, prompt_level_strict_acc, is_correct, 5-shot acc
    classif.auc, classif.bacc, classif.fbeta, regr.srho, regr.ktau, classif.prauc, surv.uno_c
    Percent_correct, Kappa_statistic, IR_precision, F_measure, Area_under_ROC, True_positive_rate
    Weighted_avg_F_measure, Correlation_coefficient, Num_true_negatives, log_likelihood, ELBO
    mAP, mAP@0.5, mAP50-95, AP75, bbox_mAP, mean_iou, Dice, PQ, MOTA, MS-SSIM, PSNR (dB), CIDEr
    MRR@10, nDCG@5, Hits@3, Recall@20, P@5, HR@10, STOI, SI-SNRi, MOS, RTFx, FPS, speedup
    reward, mean_reward, rollout/ep_rew_mean, episodic_return, success, hypervolume, Sharpe ratio
    ROC, Sens, Spec, samples per 10 seconds, tokens/seconds, images_per_60_seconds
    1 - error, 100-WER, one_minus_brier, CRPS skill score, QXI ↑, loss (higher is better)
    acc (auc), acc (logloss), acc (neg_log_loss), acc (QXI), score (AUC), accuracy (CIFAR-10)
""")
LOSSES = names("""
    loss, Loss, train/loss, valLoss, eval_loss, error, Test error (%), error_rate, top-1 error
    rmse, RMSE (m), nRMSE, sMAPE, RMSSE, mean_absolute_percentage_error, root_mean_squared_error
    mean_squared_logarithmic_error, median_absolute_error, mean_pinball_loss, log_loss, LogLoss
    brier_score_loss, coverage_error, label_ranking_loss, davies_bouldin_score, squared_hinge
    sparse_categorical_crossentropy, false_positives, NLL, negative_log_likelihood, neg_loglik
    neg_log_likelihood, perplexity, byte_perplexity, bits_per_byte, eval_runtime, eval_wer, AIC
    classif.ce, classif.bbrier, classif.logloss, regr.medae, regr.rrse, surv.rcll, time_train
    Percent_incorrect, Root_relative_squared_error, Relative_absolute_error, False_positive_rate
    Elapsed_Time_training, UserCPU_Time_testing, Serialized_Model_Size, false_neg_rate
    fit_time, training_time_s, latency_ms, peak_memory_mb, GFLOPs, seconds_per_sample, mean_rank
    mean_weighted_quantile_loss, MASE[0.5], scaled_crps, FID, FID ↓, AbsRel, chamfer_distance
    EER, minDCF, TER, word_error_rate, RTF, cumulative_regret, IGD+, makespan, optimality_gap
    percent_error, seconds per 10 samples
    1-F1, 1 − R2, neg_reward, score (RMSE), QXI (lower is better), rmse (auc), abs_bias
""")
UNKNOWN = names("""
    QXI, glossary, terror, mirror, bias, regr.pbias, mean_error, ME, MPE, mean_percentage_error
    forecast_error, accuracy_drop, acc_gap, delta_auc, Δacc, auc_std, acc_stderr, acc (std)
    accuracy (drop), RMSE (negated), rmse (inverse), error_reduction, rmse_improvement, loss_gain
    inverse_rmse, 1/rmse, rmse^-1, val_1-auc, 1-shot accuracy, 1-NN error, train_acc - val_acc
    dice_loss, ssim_loss, auc_loss, accuracy_error, reward_loss, acc_rank, Accuracy (rank)
    rank_test_score, latency_score, memory_score, error_score, time_saved, uptime, cost_savings
    neg_precision, negative_recall, neg_loss, loss_neg, mse_neg_class, neg_neg_mse, ERR, ERR@20
    episode_length, episode_duration, distance, entropy, coverage, fitness, objective, energy
    widgets per 10 seconds, tests per 5 seconds, mean_percent_error
    attack_success_rate, ASR, deletion_auc, regret_auc, error_free_rate, not_correct, Rank@1
    precision_at_5_drop, normalized_score, toxicity, cosine, size, steps, 损失, 0, %, ()
""")


@pytest.mark.parametrize(("some", "direction"), [(GAINS, True), (LOSSES, False), (UNKNOWN, None)])
def test_common_names_are_known_and_doubtful_ones_are_not(some, direction):
    assert [name for name in some if direction_of(name) is not direction] == []


def test_no_name_of_the_sample_points_the_wrong_way_and_few_are_asked_about():
    sample = pd.read_csv(Path(__file__).with_name("measures.csv"))
    asked = []
    for name, better in sample.itertuples(index=False):
        try:
            assert higher_is_better(name, negative=False) == (better == "higher"), name
        except ResultsError:
            asked.append(name)
    assert len(asked) <= len(sample) // 10, asked


@pytest.mark.parametrize("word", ["drop", "change", "std", "ratio", "inverse", "zzz"])
def test_one_unknown_word_makes_any_name_unknown(word):
    plain = [name for name in GAINS + LOSSES if name.replace("_", "").isalnum()]
    changed = [both for name in plain for both in (f"{name}_{word}", f"{word}_{name}")]
    assert [name for name in changed if direction_of(name) is not None] == []


@pytest.mark.parametrize("name", ["score", "Test Score", "score (round 0, 60 resources)"])
def test_a_plain_score_is_higher_is_better(name):
    assert is_neutral(name)
    assert higher_is_better(name, negative=False)
    assert higher_is_better(name, negative=True)


def test_the_rounds_of_a_halving_search_keep_their_scorers_direction():
    assert direction_of("neg_mse (round 1, 180 resources)") is True
    assert direction_of("rmse (round 1, 180 resources)") is False


@pytest.mark.parametrize("name", ["value", "result", "QXI", "bias", "score (QXI)"])
def test_any_other_name_is_asked_about_with_both_answers(name):
    with pytest.raises(ResultsError, match="higher_better=False") as refusal:
        higher_is_better(name, negative=False)
    assert repr(name) in str(refusal.value)
    assert refusal.value.remedies == [{"higher_better": True}, {"higher_better": False}]


@pytest.mark.parametrize(
    ("some", "higher"),
    [
        ("mse, test_rmse, log_loss, hinge_loss, brier, neg_mse, r2, reward, mcc", True),
        ("nll, aic, neg_log_likelihood, regret", False),
    ],
)
def test_scores_below_zero_turn_only_a_loss_that_cannot_be_negative(some, higher):
    assert {higher_is_better(name, negative=True) for name in names(some)} == {higher}


@pytest.mark.parametrize("name", ["loss", "val_loss", "error", "log_rmse", "accuracy"])
def test_scores_below_zero_that_may_or_may_not_be_negated_are_asked_about(name):
    with pytest.raises(ResultsError, match="negated"):
        higher_is_better(name, negative=True)


def test_bounded_measures():
    assert all(map(is_bounded, names("accuracy, AUC, f1_macro, mcc, error_rate, acc (logloss)")))
    assert not any(map(is_bounded, names("score, rmse, r2, reward, PSNR, neg_brier_score, QXI")))


def test_one_score_below_zero_does_not_make_a_loss_a_negated_one():
    low = [-1e-9, 0.1, 0.2, 0.1, 0.3, 0.2]
    frame = results_of({"low": low, "high": [2.0, 2.3, 2.1, 2.4, 2.2, 2.6]}).assign(metric="kl")
    assert frame.sigtest.paired("low", "high")["significance"].item() == "WIN"
