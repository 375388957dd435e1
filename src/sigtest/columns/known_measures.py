"""The measures that sigtest knows, and the words that may stand beside them.

Entries match whatever their case, and underscores here are only for the eye: ``log_loss`` is also
``logloss`` and ``LogLoss``. The longest entry wins, so ``survival_time`` is no ``time``.
"""

from math import inf
from typing import NamedTuple


class Measure(NamedTuple):
    higher: bool
    bounded: bool = False  # it has the same range on every dataset
    negative: str = "genuine"  # what scores all below 0 are: "genuine", "negated" or "unclear"
    secondary: bool = False  # it stands beside the quality of a run, as a time does
    negated: bool = False  # it is minus a loss that cannot be negative, as neg_mse is
    limits: tuple[float, float] = (-inf, inf)  # of its values, unless they are percentages

    def points_up(self, negative: bool) -> bool:
        """Whether higher is better. A loss whose scores are ``negative`` may be a negated one."""
        return self.higher or (negative and self.negative == "negated")


_SHARES = """
    accuracy acc bacc balacc top1 top3 top5 top10 rank1 rank5 rank10 correct is_correct em
    exact_match pass pass_at passed solved resolved success succ win hit hits hr@ spl pck
    sens spec roc auc auroc roc_auc auc_roc pr_auc auc_pr auprc aupr prc pauc mauc
    area_under_roc area_under_prc au1p au1u aunp aunu c_index concordance harrell_c uno_c harrells_c
    f1 f2 f05 fbeta f_measure f_score g_mean precision prec recall sensitivity specificity
    tpr tnr ppv npv true_positive_rate true_negative_rate tp_rate tn_rate
    positive_predictive_value negative_predictive_value
    ap map mar ar@ p@ r@ ndcg nerr@ mrr reciprocal_rank recip_rank bpref r_precision r_prec
    iou miou jaccard dice dsc pq panoptic_quality hota idf1 ssim ms_ssim stoi estoi vmaf
    macc aacc pckh oks surface_dice auc_mu gleu sari
    bleu sacrebleu chrf meteor rouge rouge_l rouge_lsum bert_score anls
    nmi normalized_mutual_info v_measure homogeneity completeness purity fowlkes_mallows rand_score
"""
_AGREEMENTS = """
    kappa qwk mcc matthews correlation corr corrcoef pearson pearson_r spearman spearman_r
    spearman_rho srho kendall kendall_tau ktau srcc plcc pcc ccc rank_correlation
    distance_correlation ari adjusted_rand rand_index ami adjusted_mutual_info silhouette
    cosine_similarity cosine_sim cos_sim youden informedness markedness rank_corr npmi modularity
"""
_FITS = "r2 d2 rsq r_squared explained_variance nse kge skill crpss"
_GAINS = """
    mutual_info mutual_information
    likelihood log_lik log_prob log_probability elbo lppd elpd positive_likelihood_ratio dor
    reward rewards return returns episode_reward episode_return episodic_return episodic_reward
    ep_rew ep_return hns human_normalized_score human_normalised_score wins elo sharpe sharpe_ratio
    sortino sortino_ratio calmar calmar_ratio
    profit hypervolume survival_time entropy_gain information_gain
    normalized_gain calinski_harabasz dunn
    psnr snr sdr si_sdr si_sdri si_snr si_snri sdri pesq mos utmos mota inception_score clip_score
    cider spice comet bleurt mauve dcg true_positives true_negatives
"""
_SPEEDS = """
    throughput speedup fps qps rtfx samples_per_second samples_per_sec samples_sec
    steps_per_second steps_per_sec tokens_per_second tokens_per_sec tokens_sec tokens_s tok_s
    images_per_second images_per_sec images_sec img_s frames_per_second queries_per_second
"""
_BRIER_SCORES = "brier bbrier mbrier"  # up to 2 with several classes
_ERROR_RATES = """
    error_rate err_rate top1_error top1_err top5_error top5_err classification_error classif_ce
    binary_error multi_error merror mmce misclassification misclassified incorrect unclassified
    zero_one_loss hamming_loss failure_rate miss_rate fpr fnr fdr fomr far frr eer ber hter
    acer apcer bpcer false_positive_rate false_negative_rate false_pos_rate false_neg_rate fp_rate
    fn_rate false_discovery_rate false_alarm_rate ibs graf ece calibration_error
    misclass fallout false_accept_rate false_acceptance_rate false_reject_rate false_rejection_rate
    one_error collision_rate crash_rate hallucination_rate
"""
_ERRORS = """
    mse rmse nmse nrmse msle rmsle rmsse wrmsse msse rmspe mspe sse medse rse rrse rmsd
    percent_error percentage_error
    mae nmae medae mdae maxae sae rae mad mape smape wape wmape mdape maape mase nd owa
    squared_error square_error squared_log_error squared_logarithmic_error absolute_error abs_error
    absolute_percentage_error absolute_scaled_error max_error absolute_deviation abs_bias
    absolute_bias l1 l2 huber log_cosh hinge squared_hinge deviance pehe
    pinball quantile_loss wql sql crps msis winkler interval_score rps energy_score
    log_loss mlogloss cross_entropy ce bce focal_loss kl kld divergence jsd perplexity ppl
    bpc bpb bits_per_byte bits_per_char bits_per_character coverage_error ranking_loss
    negative_likelihood_ratio false_positives false_negatives mce aurc
    wer cer mer wil der ter word_error_rate character_error_rate mcd min_dcf edit_distance
    levenshtein fid sfid kid fvd fad lpips dists niqe brisque epe mpjpe ade fde nme abs_rel sq_rel
    silog hd95 hausdorff assd chamfer emd wasserstein mmd frechet hausdorff_distance
    chamfer_distance wasserstein_distance levenshtein_distance hamming_distance
    frechet_inception_distance davies_bouldin inertia
    wmae rmsep rmsecv residual_sum_of_squares theil_u w_quantile_loss smooth_l1 ctc_loss
    kullback_leibler js_divergence jensen_shannon total_variation_distance dtw shd cllr
    phone_error_rate phoneme_error_rate angular_error endpoint_error aepe
    gd igd tour_length makespan optimality_gap primal_gap primal_integral simple_regret
    demographic_parity_difference equalized_odds_difference
"""
_SIGNED_LOSSES = "nll nlpd rcll aic aicc bic dic waic looic bpd bits_per_dim regret poisson_loss"
_PLAIN_LOSSES = "loss losses error errors err cost costs"
_EXPENSES = """
    time runtime walltime wall_clock latency duration elapsed seconds secs sec millis rtf
    real_time_factor memory mem ram vram n_params num_params n_parameters num_parameters
    param_count model_size flops gflops macs rank ttft par2 par10 time_to_solution
"""

MEASURES = {
    entry.replace("_", ""): measure
    for entries, measure in (
        (_SHARES, Measure(higher=True, bounded=True, negative="unclear", limits=(0, 1))),
        (_AGREEMENTS, Measure(higher=True, bounded=True, limits=(-1, 1))),
        (_FITS, Measure(higher=True, limits=(-inf, 1))),
        (_GAINS, Measure(higher=True)),
        (_SPEEDS, Measure(higher=True, negative="unclear", secondary=True, limits=(0, inf))),
        (_ERROR_RATES, Measure(higher=False, bounded=True, negative="negated", limits=(0, 1))),
        (_BRIER_SCORES, Measure(higher=False, bounded=True, negative="negated", limits=(0, 2))),
        (_ERRORS, Measure(higher=False, negative="negated", limits=(0, inf))),
        (_SIGNED_LOSSES, Measure(higher=False)),
        (_PLAIN_LOSSES, Measure(higher=False, negative="unclear")),
        (_EXPENSES, Measure(higher=False, negative="negated", secondary=True, limits=(0, inf))),
    )
    for entry in entries.split()
}


def _words(entries: str) -> frozenset[str]:
    return frozenset(entries.replace("_", "").split())


# Signed errors, and names that are used both ways, although a known word is part of them.
AMBIGUOUS = _words("""
    mean_error avg_error average_error median_error mean_err mean_percentage_error
    mean_percent_error err@ rank@ score_rank win_loss
""")

# Where and how a score was taken.
SETTINGS = _words("""
    train training test testing val valid validation eval evaluation dev holdout oob cv fold split
    mean avg average averaged median best final last overall metric metrics
    round resources
""")

# Names that leave the direction to the metric.
NEUTRAL = _words("score scores value values result results measure performance perf estimate")

# Words that never turn a measure's meaning.
QUALIFIERS = _words("""
    macro micro weighted unweighted balanced binary multi multiclass categorical sparse samples
    sample class classes label ovr ovo top k n num number percent pct percentage rate total sum
    cumulative cum max min peak root log relative rel normalized normalised norm scaled adjusted adj
    integrated expected time_dependent smoothed raw of the per index coefficient coef statistic
    classif classification regr regression surv clust ir sf cohen cohens quadratic
    poisson gamma tweedie pixel box bbox mask segm word byte token char sentence corpus frame image
    strict loose none flexible extract match prompt inst level shot zero_shot few_shot
    marginal cut ood worst_group p50 p90 p95 p99
    clean robust reconstruction recon generalization rollout epoch batch step pa ate
    fit predict prediction inference infer run wall cpu gpu user serialized ms s mb gb db
""")
