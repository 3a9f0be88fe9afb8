# %% [markdown]
# # 02 · Ice and steam
#
# **Ice and steam are both water. Where, in a table of counts, is the difference between them?**
#
# The paper that introduced GloVe begins with this question. In this lesson you will
#
# - turn counts into probabilities;
# - see that a *ratio* of two probabilities shows how two words differ;
# - get the paper's result from real counts, and see why a small text cannot give it.
#
# *About 55 minutes, and 20 more for "Going deeper". You need the matrix $X$ from lesson 01.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson02 import (
    create_ratio_explorer,
    plot_distance_weights,
    plot_probabilities_and_ratios,
    plot_ratio_intervals,
)

# %% [markdown]
# ## Near words count for more
#
# In lesson 01, every context in the window added 1 to its cell. But the next word usually says more
# about a word than one that is ten places away. So GloVe adds less for a context that is farther
# away.

# %% name="distance_weights"
sentence = ge.tokenize("Cold water becomes ice, and solid ice floats on water.")
plot_distance_weights(sentence, center_index=3, window=3)

# %% [markdown]
# When one word stands in another's window, we call that a **sighting**. It adds 1/distance to their
# cell. So GloVe's "counts" are not always whole numbers.
#
# **Quick question.** The sentence has a second *ice*. If we count both, what is
# $X_{\text{ice, solid}}$?

# %% [markdown] tags=["reveal"]
# *Solid* is two places from the first *ice*, and next to the second. So the cell holds
# $1/2 + 1 = 1.5$.

# %% tags=["claim"]
assert ge.count_cooccurrences(ge.Corpus.from_texts([sentence]), 3)["ice", "solid"] == 1.5

# %% [markdown]
# ## From counts to probabilities
#
# We now take the counts from 187 million tokens of Wikipedia, with a window of 10. Let us look at
# one cell in each of our two rows, and at the rows' totals.

# %% name="row_totals"
wiki = wikipedia.load_counts()
for word in "ice", "steam":
    total = wiki.totals[wiki.vocabulary[word]]
    print(f"{word}: {wiki[word, 'water']:.0f} with water, out of a total of {total:,.0f}")

# %% [markdown]
# *Ice* has the larger count with *water*. But *ice* is the more common word, so most of its counts
# are larger. For a fair comparison, we divide each cell by the total of its row, $X_i$:
#
# $$P(j \mid i) = \frac{X_{ij}}{X_i}$$
#
# Read this as "the probability of $j$ given $i$". Imagine that you put your finger on word $i$ in
# the text. You pick one of its contexts at random, with a better chance for near ones.
# $P(j \mid i)$ is the chance that you pick $j$. Over all contexts, rare ones too, these chances add
# up to 1. (Our 4,000 words cover about 0.8 of that.)
#
# **Predict:** which contexts are the most probable for *ice*, and which for *steam*?

# %% name="top_contexts"
for word in "ice", "steam":
    P = wiki.probabilities(word)
    print(f"{word}:", ", ".join(f"{wiki.words[j]} {P[j]:.1%}" for j in np.argsort(-P)[:5]))

# %% tags=["claim"]
tops = [{wiki.words[j] for j in np.argsort(-wiki.row(w))[:5]} for w in ("ice", "steam")]
assert tops[0] & tops[1] == {"the", "of", "and"} and "hockey" in tops[0]
assert 0.75 < wiki.probabilities("ice").sum() < 0.85
assert np.mean(wiki.row("ice") > wiki.row("steam")) > 0.5

# %% [markdown]
# Except for *hockey*, these lists could belong to almost any noun. A high probability mostly tells
# us that the context is a common word.
#
# ### Exercise 1 · Every row at once
#
# Return the matrix `P` in which `P[i, j]` is $P(j \mid i)$. Every row of `X` has a total above 0.


# %%
def context_probabilities(X):
    # BEGIN SOLUTION
    return X / X.sum(axis=1, keepdims=True)
    # END SOLUTION


# %%
check("context_probabilities", context_probabilities)

# %% [markdown] tags=["hint"]
# Each row of your result should add up to 1. For three rows, `X.sum(axis=1)` has the shape (3,),
# but you need a column, (3, 1). Look up the `keepdims` option of `sum`.

# %% [markdown] tags=["solution"]
# `keepdims=True` leaves the totals as a column, so each row is divided by its own total. $X$ is
# symmetric, but $P$ is not: *the* is a likely context of *ice*, while *ice* is an unlikely context
# of *the*.

# %% [markdown]
# ## The idea: divide one row by the other
#
# The authors of GloVe asked a better question. Choose one context $j$, and call it the **probe**.
# How many times more probable is it near *ice* than near *steam*?
#
# **Predict** the answer for three probes: *solid*, *gas* and *water*. Will it be above 1, below 1,
# or near 1?

# %% name="probabilities_and_ratios"
plot_probabilities_and_ratios(
    "ice", "steam", wiki.ratios("ice", "steam", ["solid", "gas", "water"])
)

# %% [markdown]
# In the first two panels, *water* has the longest bar, and the two rows look alike. The third panel
# shows the **ratio**. Its axis is a *log scale*, on which "ten times more" and "ten times less" are
# equally far from 1.
#
# $$\frac{P(j \mid \text{ice})}{P(j \mid \text{steam})}$$
#
# Now *water* is near 1, while *solid* and *gas* stand out on opposite sides. These two words name
# exactly the difference between ice and steam.
#
# | the probe belongs with | example | the ratio is |
# |:--|:--|:--|
# | *ice* only | *solid* | well above 1 |
# | *steam* only | *gas* | well below 1 |
# | both, about equally | *water* | near 1 |
# | neither | *of* | near 1 |
#
# **A ratio removes what two words share, and it keeps how they differ.** If a probe is common
# everywhere, it is common in both rows, and the division cancels this. If a probe is about equally
# related to both words, the division cancels that too.
#
# Subtraction would not do this. In this table, it would pick *the* as the more telling word.
#
# | in 1,000 contexts | *ice* | *steam* | difference | ratio |
# |:--|--:|--:|--:|--:|
# | *the* | 83.6 | 73.4 | about 10 | 1.1 |
# | *solid* | 0.39 | 0.105 | about 0.3 | 3.7 |
#
# We chose those probes ourselves. So let us try all 4,000 words as probes. To keep the list short
# and safe, we take only common probes, with at least 500 sightings near *ice* or *steam*. (*Solid*
# and *gas* are rarer than that.)

# %% name="extreme_ratios"
table = wiki.ratios("ice", "steam", [j for j in wiki.words if j not in ("ice", "steam")])
well_seen = [row for row in table if row.seen_a + row.seen_b >= 500]
probes = [row.probe for row in sorted(well_seen, key=lambda row: row.ratio)]
print("highest ratios:", *probes[::-1][:4])
print("lowest ratios: ", *probes[:4])

# %% tags=["claim"]
solid, gas, water, of = wiki.ratios("ice", "steam", ["solid", "gas", "water", "of"])
assert max(row.seen_a + row.seen_b for row in (solid, gas)) < 500 and water.high < 2
assert solid.low > 1 and gas.high < 0.5 and water.low > 1 and 0.9 < of.ratio < 1.1
P = np.array([wiki.probabilities(word) for word in ("ice", "steam")])
assert np.allclose(1000 * P[:, wiki.vocabulary["the"]], [83.6, 73.4], atol=0.06)
assert np.allclose(1000 * P[:, wiki.vocabulary["solid"]], [0.39, 0.105], rtol=0.01)
assert "hockey" in probes[-4:] and "engine" in probes[:4]
assert not {"the", "of", "and"} & {*probes[:8], *probes[-8:]}

# %% [markdown]
# *The* and *of* are gone, although we gave no list of words to ignore. We can trust which word
# these probes prefer, but their exact order is partly luck. The lists also show that counts measure
# what people write about, and not physics. On Wikipedia, ice is for sport and steam is for engines.
#
# **Quick question.** A probe has a ratio of 1. Can you tell whether it is related to *ice*?

# %% [markdown] tags=["reveal"]
# No. It may be related to both words, like *water*, or to neither, like *of*. A ratio tells you
# only about the difference between the two words.

# %% [markdown]
# ### Bug hunt · An unfair ratio
#
# This function should return
# $P(\text{probe} \mid \text{word}) \,/\, P(\text{probe} \mid \text{other})$, where `word` and
# `other` are row numbers, and `probe` is a column number. But for *ice* and *steam* it says that
# *of* belongs with *ice*, by a factor of more than 2. Repair it.


# %%
def probe_ratio(X, word, other, probe):
    # BEGIN SOLUTION
    return (X[word, probe] / X[word].sum()) / (X[other, probe] / X[other].sum())
    # STARTER
    # total = X[:, probe].sum()
    # return (X[word, probe] / total) / (X[other, probe] / total)
    # END SOLUTION


# %%
check("probe_ratio", probe_ratio)

# %% tags=["claim"]
assert wiki["ice", "of"] > 2 * wiki["steam", "of"]

# %% [markdown] tags=["hint"]
# Which total does $P(j \mid i)$ divide by: the total of $i$, or the total of $j$?

# %% [markdown] tags=["solution"]
# The code divided by the probe's total, which cancels. That left a ratio of plain counts, in which
# the commoner word usually wins.

# %% [markdown]
# ## How sure can we be?
#
# The paper counted six billion tokens, about 30 times as many as we have. It reports these ratios:
# *solid* 8.9, *gas* 0.085, *water* 1.36, and 0.96 for an unrelated probe, *fashion*. Here are ours.
# "Seen" is the plain number of sightings, without the weight of 1/distance, so it is larger than
# the count in $X$.

# %% name="ratio_table"
probes, paper = ["solid", "gas", "water", "fashion"], [8.9, 0.085, 1.36, 0.96]
from_wiki = wiki.ratios("ice", "steam", probes)
from_wiki

# %% [markdown]
# As in the paper, *solid* is high, *gas* is low and *water* is near 1. The exact numbers differ.
# The paper's text had news as well as Wikipedia, and another text would give other numbers again.
# The last two columns are a **95% interval**: a range that probably holds the ratio that we would
# get from endless text of this kind.
#
# An interval tells us two things. If it does not include 1, we can trust the direction. And its
# distance from 1 tells us the strength. *Solid* prefers *ice*, by a factor of 1.6 to 9. *Gas*
# prefers *steam*, by a factor of 4 to 9 (that is, 1/0.25 to 1/0.11). *Water* was seen so often that
# we can trust even its weak preference for *ice*. That preference is real, but it is too small to
# tell us much, so we still call it "near 1". But *fashion* was seen only 11 times, and its interval
# is so wide that we know almost nothing.
#
# **Predict:** what will happen with a much smaller text? We try a dictionary of three million
# tokens, mostly Webster's of 1913.

# %% name="ratio_intervals"
webster = ge.count_cooccurrences(ge.datasets.load_corpus("webster"), window=10)
from_webster = webster.ratios("ice", "steam", probes)
plot_ratio_intervals(
    "ice", "steam", {"Wikipedia": from_wiki, "the dictionary": from_webster}, paper
)

# %% tags=["claim"]
assert (
    from_wiki[3].seen_a + from_wiki[3].seen_b == 11 and from_wiki[3].high > 100 * from_wiki[3].low
)
assert from_webster[0].low < 1 < from_webster[0].ratio and from_webster[1].seen_a == 0
assert from_webster[3].seen_a + from_webster[3].seen_b == 0
assert round(from_webster[0].ratio) == 18
assert np.abs(np.diff(webster.find_pair_positions("steam", "solid"))).tolist() == [[10]]

# %% [markdown]
# The dictionary's intervals are much wider. It never has *gas* near *ice*, so that ratio is 0. The
# direction is probably right, but we cannot tell the strength. It never has *fashion* near either
# word, so that ratio is 0/0 and has no dot.
#
# Its ratio for *solid* is 18, which looks like a success. But here is everything that it knows
# about *solid* and *steam*:

# %% name="passages"
webster.passages("steam", "solid")

# %% [markdown]
# There is one sighting, at a distance of 10, so it adds 1/10. At a distance of 5 it would add 1/5,
# and the ratio would be half as large. One sentence decides the result, so we cannot trust it.
#
# **Small counts are mostly luck, and a count of zero does not mean "never".** Remember this for
# lesson 04.
#
# ### Open task · Your own pair of words
#
# Take two related words, such as *king* and *queen*. Before you look, write down four probes: one
# for each word, one for both, and one for neither. Choose common words, since we have only 4,000.
# <span class="in-notebook">Then type them in the boxes and press Enter.</span> For each probe, does
# the interval include 1? If not, how strong is the preference?

# %% name="ratio_explorer" examples=["king|queen|he she throne of", "ice|steam|solid gas water fashion", "summer|winter|hot snow season of", "church|school|bishop students building of", "sun|moon|light earth god of"]
sources = {"Wikipedia": wiki, "dictionary": webster}
create_ratio_explorer(sources, "bird", "fish", "wings water family of")

# %% [markdown] tags=["reveal"]
# For *bird* and *fish*, the probe *wings* belongs with *bird*, and *water* belongs with *fish*.
# Their intervals are far from 1. *Family* belongs with both, as in "a family of birds", and *of*
# belongs with neither. Both are near 1. Notice that *water* said little about ice and steam, but it
# says a lot here. A probe's meaning depends on the pair.

# %% tags=["claim"]
wings, water, family, of = wiki.ratios("bird", "fish", ["wings", "water", "family", "of"])
assert wings.low > 3 and water.high < 0.5 and all(0.7 < r.ratio < 1.5 for r in (family, of))

# %% [markdown]
# ## What you learnt
#
# - Each sighting adds 1/distance to $X_{ij}$, and $P(j \mid i) = X_{ij} / X_i$.
# - One probability mostly shows how common the context is.
# - A ratio of two probabilities cancels what two words share, and shows how they differ.
# - A ratio is only as good as the number of sightings behind it.
#
# Next: [03 · Why F = exp](03_why_exp.ipynb). If meaning is in the ratios, how can we put the ratios
# into vectors?
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Exercise 2 · Count as GloVe does
#
# Build the whole $V \times V$ matrix, with weights of 1/distance. Each document is a list of word
# numbers from 0 to `V - 1`, such as `[0, 2, 1, 0]`. A window never crosses from one document into
# the next.


# %%
def distance_weighted_counts(documents, V, window):
    # BEGIN SOLUTION
    X = np.zeros((V, V))
    for document in documents:
        for here, i in enumerate(document):
            for distance, j in enumerate(document[here + 1 : here + 1 + window], start=1):
                X[i, j] += 1 / distance
                X[j, i] += 1 / distance
    return X
    # END SOLUTION


# %%
check("distance_weighted_counts", distance_weighted_counts)

# %% [markdown] tags=["hint"]
# Start from your answer to lesson 01's first exercise. What must change in the line that adds 1?

# %% [markdown] tags=["solution"]
# This version looks only ahead, so it meets each pair once and adds to both cells. That halves the
# work.

# %% [markdown]
# ### Exercise 3 · Find the most informative probes
#
# We kept only probes with 500 sightings. Without that rule, every word that was seen once with
# *ice* and never with *steam* would have an infinite ratio. A gentler cure is **smoothing**, which
# adds a little imaginary evidence that each probe is neutral.
#
# You get two rows of $X$. For every probe, share an imaginary count of `extra` between its two
# cells. Choose the two shares **so that a probe that was seen with neither word gets a ratio of
# exactly 1**. Then divide by the rows' original totals, to get probabilities. Return the column
# numbers of the `n` largest ratios, with the largest first. Then try it on `wiki.row("ice")` and
# `wiki.row("steam")`, with `extra` at 0.01 and at 100. `wiki.words[j]` names column `j`.


# %%
def telling_probes(row_a, row_b, n, extra):
    # BEGIN SOLUTION
    total_a, total_b = row_a.sum(), row_b.sum()
    share_a = total_a / (total_a + total_b)
    p_a = (row_a + extra * share_a) / total_a
    p_b = (row_b + extra * (1 - share_a)) / total_b
    return np.argsort(-p_a / p_b)[:n]
    # END SOLUTION


# %%
check("telling_probes", telling_probes)

# %% [markdown] tags=["hint"]
# Half each is not neutral. If one row's total is twice the other's, how is a neutral probe's count
# divided between them?

# %% [markdown] tags=["solution"]
# If we share it in proportion to the totals, the imaginary count adds the same amount to both
# probabilities. This pulls a ratio towards 1: strongly when the counts are small, and hardly at all
# when they are large.

# %% [markdown]
# ### What the intervals assume
#
# The intervals take three things into account. Sightings have unequal weights. A paragraph that
# repeats a pair is one piece of evidence, and not several. And a cell that is empty today could be
# filled by the next sentence.
#
# They describe only one kind of text. So the paper's ratios, from another kind, do not have to lie
# inside them.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("02")

# %% [markdown]
# ## Further reading
#
# - Pennington, Socher and Manning (2014), [GloVe: Global Vectors for Word
#   Representation](https://aclanthology.org/D14-1162/). Section 3 starts from the table of ratios,
#   and the weight of 1/distance is in section 4.2.
# - Monroe, Colaresi and Quinn (2008), *Fightin' Words*: how to find the words that separate two
#   texts.
# - Fay and Feuer (1997), *Confidence Intervals for Directly Standardized Rates*: the method behind
#   our intervals.
