"""The paper's figures, drawn from our errors, with the published ones as black ticks."""

import numpy as np
from matplotlib.figure import Figure
from scipy.cluster import hierarchy


def error_bars(path, title, ours, theirs):
    """Both are ``{(features, classifier): error}``; ours is a mean and a deviation."""
    apart = [key for key in ours if key[0].startswith("distance: ")]
    features, classifiers = (list(dict.fromkeys(k[side] for k in ours if k not in apart)) for side in (0, 1))
    figure = Figure(figsize=(14, 4.6), layout="constrained")
    axes = figure.subplots()

    def draw(keys, places, width, **style):
        means, deviations = 100 * np.array([ours[key] for key in keys]).T
        axes.bar(
            places, means, width, yerr=deviations, error_kw={"elinewidth": 0.6, "ecolor": "0.5"}, **style
        )
        published = [100 * theirs[key] for key in keys]
        axes.hlines(published, places - width / 2, places + width / 2, "black", zorder=3)

    for number, name in enumerate(features):
        keys, width = [key for key in ours if key[0] == name], 0.86 / len(features)
        places = np.array([classifiers.index(key[1]) for key in keys]) - 0.43 + (number + 0.5) * width
        draw(keys, places, width, label=name)
    beside = len(classifiers) + 0.3 * np.arange(len(apart)) - 0.2
    if apart:
        draw(apart, beside, 0.22, color="lightsteelblue", label="KNN by distance")
    axes.plot([], [], "k-", label="published")
    axes.set_xticks([*range(len(classifiers)), *beside], [*classifiers, *(key[0][10:] for key in apart)])
    for label in axes.get_xticklabels()[len(classifiers) :]:
        label.set_rotation(90)
    axes.set(title=title, ylabel="test error, %", ylim=(0, None))
    axes.margins(x=0.01)
    figure.legend(loc="outside right upper", frameon=False)
    figure.savefig(path, dpi=110)


def correlation_matrix(path, names, correlations):
    order = hierarchy.leaves_list(hierarchy.linkage(correlations, "average", optimal_ordering=True))
    figure = Figure(figsize=(8.5, 7), layout="constrained")
    axes = figure.subplots()
    image = axes.imshow(correlations[np.ix_(order, order)], cmap="RdBu_r", vmin=-1, vmax=1)
    axes.set_xticks(range(len(names)), np.take(names, order), rotation=90)
    axes.set_yticks(range(len(names)), np.take(names, order))
    figure.colorbar(image, label="correlation of test errors over tasks")
    figure.savefig(path, dpi=110)


def time_dots(path, names, seconds):
    """``seconds`` maps each set to the time of each method."""
    figure = Figure(figsize=(8, 7), layout="constrained")
    axes = figure.subplots()
    for name, times in seconds.items():
        axes.plot(times, names, "o", label=name)
    axes.set(xscale="log", xlabel="CPU-seconds to train and test on one split")
    axes.invert_yaxis()
    axes.grid(color="0.9")
    axes.legend()
    figure.savefig(path, dpi=110)
