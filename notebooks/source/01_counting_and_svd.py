# %% [markdown]
# # 01 · Counting and SVD
#
# **Can a program find out that a *ship* is like a *boat*, just by counting?**
#
# It can, in two steps. In this lesson you will
#
# - fill a table with counts of which words stand near each other;
# - compress that table into short vectors;
# - do both on Wikipedia, and find similar words.
#
# *About 70 minutes, and 40 more for "Going deeper". You need the cosine from lesson 00, and matrix
# multiplication.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson01 import (
    create_rank_explorer,
    create_truncation_explorer,
    create_window_stepper,
    plot_count_matrices,
    plot_svd_factors,
)

# %% [markdown]
# ## Step 1: count the neighbours
#
# A text that we learn from is a **corpus**. Ours has only four sentences, so that you can see
# everything. Each word as it stands in the text is a **token**. *Sail* appears twice, so it gives
# two tokens. The list of different words is the **vocabulary**.
#
# We look at one token at a time. The tokens up to two places before and after it, in the same
# sentence, are inside its **window**. They are its **contexts**. In all our pictures, the word is
# blue and its contexts are orange.
#
# Press **Next** to move the window, and watch the table fill.

# %% name="window_stepper"
text = ["ships sail far", "boats sail home", "dogs eat meat", "cats eat meat"]
sentences = [sentence.split() for sentence in text]
words = ["ships", "boats", "sail", "far", "home", "dogs", "cats", "eat", "meat"]
create_window_stepper(sentences, words)

# %% [markdown]
# This table is the **co-occurrence matrix**, $X$. It has one row for each word $i$, and one column
# for each context $j$. The cell $X_{ij}$ says how often $j$ stood in the window of $i$. With $V$
# words in the vocabulary, $X$ has $V \times V$ cells.
#
# **Quick question.** Go to the last step. Why is the row of *eat* the same as the column of *eat*?

# %% [markdown] tags=["reveal"]
# The window looks both ways. When *meat* is near *eat*, then *eat* is near *meat*. So
# $X_{ij} = X_{ji}$, and we say that $X$ is **symmetric**.

# %% [markdown]
# ### Exercise 1 · Fill X
#
# Do in code what the picture does. `sentences` is a list of lists of tokens, and `words` gives the
# order of the rows and columns. Count every token that is 1 to `window` places away, on either
# side, in the same sentence. Return `X` as a numpy array.


# %%
def count_neighbours(sentences, words, window):
    # BEGIN SOLUTION
    X = np.zeros((len(words), len(words)))
    for sentence in sentences:
        for here, word in enumerate(sentence):
            for there, context in enumerate(sentence):
                if 1 <= abs(there - here) <= window:
                    X[words.index(word), words.index(context)] += 1
    return X
    # END SOLUTION


# %%
check("count_neighbours", count_neighbours)

# %% [markdown] tags=["hint"]
# Use three loops: over the sentences, over the place of the word, and over every other place in the
# same sentence. Test the distance with `abs`, and you cannot run past the sentence's ends.
# `words.index(token)` gives a row or a column number.

# %% [markdown] tags=["solution"]
# We compare places, not words. So a token is never its own context, but a second copy of the same
# word can be.

# %% [markdown]
# ### A row is already a word vector
#
# The library counts in the same way. Here is the finished $X$, with a window of 2. Empty cells
# hold 0.

# %% name="count_matrix"
corpus = ge.Corpus.from_texts(sentences)
counts = ge.count_cooccurrences(corpus, window=2, weighting="uniform")
X = np.array([[counts[word, context] for context in words] for word in words])
plot_count_matrices({"X": X}, words, words)

# %% [markdown]
# **Predict:** *cats* stands next to *eat*, and never near *dogs*. Which of those two rows is more
# like the row of *cats*?

# %% name="row_cosines"
rows = ge.WordVectors(words, X)
print(f"cats and dogs: {rows.similarity('cats', 'dogs'):.2f}")
print(f"cats and eat:  {rows.similarity('cats', 'eat'):.2f}")

# %% tags=["claim"]
assert rows.similarity("cats", "dogs") > 0.99 and rows.similarity("cats", "eat") < 0.6

# %% [markdown]
# The answer is *dogs*. Similar words do not need to stand **next to each other**. They stand **next
# to the same words**. This idea is called the *distributional hypothesis*, and the whole course
# rests on it.
#
# ## Step 2: compress the rows
#
# A real vocabulary has tens of thousands of words, so each row has tens of thousands of numbers. We
# want about 50 numbers that keep the main patterns.
#
# The **singular value decomposition** (SVD) finds them, and numpy will compute it for us. It writes
# a large matrix, approximately, as a product of small ones. Here it keeps $d = 2$ numbers for each
# word.

# %% name="svd_factors"
plot_svd_factors(X, words, d=2)

# %% [markdown]
# $$X \approx U S \tilde U^\top$$
#
# The SVD has found two **patterns**. A pattern is a group of words that tend to meet a group of
# contexts. The first column of $U$ picks out the words about animals, and the second picks out the
# words about sailing. $\tilde U$ does the same for the contexts, and for these two patterns it
# looks the same. In this course a tilde (~) always marks the context side. The sign $\top$ means
# *transposed*: the rows are turned into columns.
#
# $S$ holds the strength of each pattern, which is called its **singular value**. The strongest
# comes first.
#
# Let us multiply out one cell, for the word *ships* and the context *home*. For each pattern,
# multiply the word's number, the strength, and the context's number. Then add:
#
# $$\underbrace{0 \times 3.2 \times 0}_{\text{animals}} + \underbrace{0.4 \times 2.6 \times 0.4}_{\text{sailing}} \approx 0.4$$
#
# The true count is 0. The text never says "ships sail home", but the approximation guesses that it
# could. **With too few numbers to remember everything, the SVD has to generalise.**
#
# **Quick question.** Use the picture to work out the guess for *dogs* with the context *sail*.

# %% [markdown] tags=["reveal"]
# It is 0. *Dogs* has a 0 in the sailing pattern, and *sail* has a 0 in the animal pattern. So both
# products are 0.

# %% [markdown]
# The number of patterns that we keep, $d$, is called the **rank**. The *squared error* adds up the
# squared differences between the two tables. **Try it.** Raise the rank until the error is 0. The
# later patterns are corrections, which add to some cells and take from others. So on the way you
# will see odd guesses, such as negative counts.

# %% name="rank_explorer"
create_rank_explorer(X, words)

# %% [markdown]
# No other choice of $d$ patterns could give a smaller squared error than the SVD's.
#
# ### The short vectors
#
# A word's **short vector** is its row of $U$, with each number multiplied by that pattern's
# strength. It has $d$ numbers, and $d$ is also called its **dimension**. For *ships* it is about
# $(0, 1)$. Its dot product with the numbers of *home* in $\tilde U$ is the guess that we worked out
# before: $(0, 1) \cdot (0, 0.4) = 0.4$.
#
# In numpy, `S` is just the list of strengths, and `*` multiplies each column by its own strength.
# (numpy may flip the signs of a whole pattern, which changes no cosine.) Let us compare some
# cosines.

# %% name="truncated_cosines"
U, S, U_tilde_T = np.linalg.svd(X)
kinds = {"rows of X": rows}
for d in 5, 2:
    kinds[f"short, d = {d}"] = ge.WordVectors(words, U[:, :d] * S[:d])

for name, vectors in kinds.items():
    boats, sail = vectors.similarity("ships", "boats"), vectors.similarity("ships", "sail")
    print(f"{name:12}   ships and boats: {boats:.2f}   ships and sail: {sail:.2f}")

# %% tags=["claim"]
assert np.linalg.matrix_rank(X) == 8 and (X[5] == X[6]).all()
assert S[:2].round(1).tolist() == [3.2, 2.6] and S[2] < S[1] - 0.5
assert np.allclose(U[:5, 0], 0) and np.allclose(U[5:, 1], 0)
assert round(abs(U[0, 1]), 1) == round(abs(U_tilde_T[1, 4]), 1) == 0.4 and X[0, 4] == 0
five, two = kinds["short, d = 5"], kinds["short, d = 2"]
assert min(five.similarity("ships", word) for word in ["boats", "far", "home"]) > 0.99
assert five.similarity("ships", "sail") < 0.5 and np.allclose(U[:, :2], U_tilde_T[:2].T)
assert min(two.similarity("ships", word) for word in words[1:5]) > 0.99
assert np.abs(two["ships"]).round(1).tolist() == [0, 1] and S[5] < S[4] - 0.2

# %% [markdown]
# The rows of *ships* and *boats* shared only one of their two contexts. With five numbers, their
# vectors point the same way, while *sail* stays apart. (*Far* and *home* join them too, since in so
# small a text they also stand beside *sail*.) Two numbers are too few: then all the words about
# sailing look the same. A good $d$ is small enough to generalise, and large enough to keep such
# differences.

# %% [markdown]
# ## The same two steps on Wikipedia
#
# The course comes with counts from 187 million tokens of Wikipedia, for the 4,000 commonest words.
# The window is 10, and near contexts count for more, as lesson 02 will explain.

# %% name="wikipedia_counts"
wiki = wikipedia.load_counts()
print(f"'the' near 'of':    {wiki['the', 'of']:,.0f}")
print(f"'ship' near 'crew': {wiki['ship', 'crew']:,.0f}")

# %% [markdown]
# These counts are very unequal. The SVD makes the *squared* error small, so it would work hardest
# on a few huge cells such as *the* with *of*. We can prevent this by taking logarithms first. With
# $\log(1 + X)$, a count of a million becomes about 14, a count of 100 becomes about 5, and 0
# stays 0. (Our logarithms are always natural ones.)
#
# Let us compress both $X$ and $\log(1 + X)$ to 50 numbers for each word. The library's class for
# this is called `LSA`, for *latent semantic analysis*, and `dim` is the rank. (Its short vectors
# use the square roots of the strengths, which gives better vectors here.)

# %% name="truncation_explorer" tags=["nbval-ignore-output"] examples=["piano", "ice", "red"]
models = {
    "raw counts": ge.LSA(dim=50, weighting="raw").fit(wiki),
    "log(1 + X)": ge.LSA(dim=50, weighting="log").fit(wiki),
}
create_truncation_explorer(models, "ship")

# %% tags=["claim"]
assert np.sum(wiki.X[:10, :10].astype(float) ** 2) > 0.8 * np.sum(wiki.X.astype(float) ** 2)
raw, logs = (model.vectors_ for model in models.values())
assert {"boat", "vessel"} <= set(dict(logs.most_similar("ship", 7)))
assert "guitar" in dict(logs.most_similar("piano", 7))
assert "guitar" not in dict(raw.most_similar("piano", 4))

# %% [markdown]
# That answers our question. From counts alone, the program has found that a *ship* is like a
# *vessel* and a *boat*.
#
# **Try it** with *piano*, *ice* and *red*. Which table usually gives the better list? Then lower
# the rank until the lists stop making sense.
#
# A few examples prove little, so we also run a test. It has 445 analogies, like those of lesson 00.
# They use only these 4,000 words.

# %% name="analogy_scores" tags=["nbval-ignore-output"]
for name, model in models.items():
    print(f"{name}: {ge.evaluate.analogies(model.vectors_).score:.0%} correct")

# %% tags=["claim"]
from glove_edu.lessons.lesson01 import compute_paired_interval

runs = {
    name: [
        ge.evaluate.analogies(ge.LSA(50, weighting=name, random_state=seed).fit(wiki).vectors_)
        for seed in range(3)
    ]
    for name in ("log", "raw")
}
assert len(runs["log"][0].items) == 445 and compute_paired_interval(*runs.values())[0] > 0.25
root = ge.LSA(50, weighting="raw").fit(ge.Cooccurrences(wiki.matrix**0.25, wiki.words))
assert ge.evaluate.analogies(root.vectors_).score > 0.43
plain = ge.LSA(50, weighting="log", power=1).fit(wiki)
assert ge.evaluate.analogies(plain.vectors_).score < 0.4
assert all(0.43 < run.score < 0.57 for run in runs["log"])

# %% [markdown]
# The text and the SVD were the same both times. Shrinking the huge counts turned poor vectors into
# vectors that answer about half of the questions. (Other ways to shrink them work too.)

# %% [markdown]
# ## What you learnt
#
# - The co-occurrence matrix $X$ counts how often each context stands near each word.
# - Similar words have similar rows, even if they never stand together.
# - The SVD compresses the rows. It models each cell as a dot product of two short vectors.
# - Logarithms of counts give much better vectors than raw counts.
#
# Two questions remain. We used the logarithm as a repair, but is there a reason to prefer it? And
# after the logarithm, the SVD works as hard to fit a count of 1, which may be an accident, as to
# fit a count of 1,000. Should it? GloVe answers both.
#
# Next: [02 · Ice and steam](02_ice_and_steam.ipynb).
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>

# %% [markdown]
# ### Exercise 2 · The best approximation
#
# Return the approximation of `X` that keeps its `dim` strongest patterns. It has the same shape as
# `X`. Do not assume that `X` is square. `np.diag` turns a list of strengths into the matrix $S$ of
# the picture.


# %%
def low_rank_copy(X, dim):
    # BEGIN SOLUTION
    U, S, U_tilde_T = np.linalg.svd(X)
    return U[:, :dim] @ np.diag(S[:dim]) @ U_tilde_T[:dim]
    # END SOLUTION


# %%
check("low_rank_copy", low_rank_copy)

# %% [markdown] tags=["hint"]
# Follow the picture. You need the first `dim` columns of one matrix, and the first `dim` rows of
# another.

# %% [markdown] tags=["solution"]
# Each cell is a dot product of two short vectors, one for the word and one for the context. GloVe
# will keep exactly this form.

# %% [markdown]
# ### PMI: compare each count with chance
#
# *The* is often near *ice*, but only because it is often near everything. Let $X_i$ be the total of
# row $i$, $X_j$ the total of column $j$, and $N$ the total of all cells. By chance alone, we would
# expect the cell to hold $X_i X_j / N$. **Pointwise mutual information** compares the real count
# with that:
#
# $$\text{PMI}_{ij} = \log \frac{X_{ij}}{X_i X_j / N}$$
#
# It is 0 when two words meet just as often as chance predicts.

# %%
totals, table = wiki.X.sum(axis=1, dtype=float), []
for context in "the", "water", "snow":
    by_chance = totals[wiki.vocabulary["ice"]] * totals[wiki.vocabulary[context]] / totals.sum()
    count = wiki["ice", context]
    table.append((context, round(count), round(by_chance), round(np.log(count / by_chance), 1)))
ge.Table(["near ice", "count", "by chance", "PMI"], table)

# %% [markdown]
# An empty cell has a PMI of $-\infty$, so people usually replace every negative PMI with 0. The
# result is called **PPMI**. PPMI followed by the SVD is a classic method, and it returns in lessons
# 07 and 09.
#
# ### Exercise 3 · PPMI for a whole matrix
#
# Return the PPMI of a matrix of counts. Do not assume that it is square. It may have a whole row of
# zeros. Every number in your result must be finite.


# %%
def ppmi_matrix(X):
    # BEGIN SOLUTION
    expected = np.outer(X.sum(axis=1), X.sum(axis=0)) / X.sum()
    above = expected < X
    result = np.zeros(X.shape)
    result[above] = np.log(X[above] / expected[above])
    return result
    # END SOLUTION


# %%
check("ppmi_matrix", ppmi_matrix)

# %% [markdown] tags=["hint"]
# `np.outer` of the row totals and the column totals gives every $X_i X_j$ at once. Only cells above
# their expected count need a logarithm. Two loops with an `if` are fine.

# %% [markdown] tags=["solution"]
# PMI is positive only where the count is above its expected value. If we take logarithms only
# there, we never meet $\log 0$.

# %% [markdown]
# ### Where the patterns come from
#
# This part needs a first course in linear algebra. Most books write the SVD as $U S V^\top$, but we
# keep $V$ for the size of the vocabulary.
#
# The columns of $U$ are **orthonormal**: each has length 1, and any two have a dot product of 0. In
# symbols, $U^\top U = I$, where $I$ is the identity matrix, which changes nothing that it
# multiplies. The same holds for $\tilde U$.
#
# The transpose of a product reverses its order, so $X^\top = \tilde U S U^\top$. If we keep all the
# patterns, then
#
# $$X X^\top = U S \tilde U^\top \tilde U S U^\top = U S^2 U^\top.$$
#
# The left side holds the dot products of the rows of $X$. The right side holds the dot products of
# the rows of $US$, so nothing has been lost.
#
# Now multiply both sides by $U$, to get $X X^\top U = U S^2$. So multiplying a column of $U$ by
# $X X^\top$ does not turn it, but only stretches it. Such a vector is an **eigenvector**, and the
# stretch, here the singular value squared, is its **eigenvalue**.

# %% tags=["claim"]
assert np.allclose(U.T @ U, np.eye(9)) and np.allclose(X @ X.T @ U, U * S**2)

# %% [markdown]
# ### Quiz · A flipped pattern
#
# A friend runs the same SVD on another computer. Her second column of $U$ and her second column of
# $\tilde U$ are yours times $-1$. What follows? Answer with a letter in quotes.
#
# - **a.** One of the two computers has made an error.
# - **b.** Her approximation of $X$ differs from yours.
# - **c.** Her cosines between words differ from yours.
# - **d.** Her map of the words is a mirror image of yours, and nothing else changes.

# %%
# BEGIN SOLUTION
flipped_layer = "d"
# END SOLUTION

# %%
check("flipped_layer", flipped_layer)

# %% [markdown] tags=["solution"]
# The two minus signs cancel in the approximation, and in every dot product between words. So "up"
# on a word map has no meaning of its own.

# %% [markdown]
# ### Documents as contexts: LSA and tf-idf
#
# **Latent semantic analysis** (LSA) is the original form of this method, from 1990. Its matrix has
# a row for each word and a column for each *document*. Before the SVD, its counts are often
# weighted by **tf-idf**. This multiplies the count of a word in a document by the logarithm of a
# ratio: all the documents, divided by those that hold the word. With 1,000 documents, a word that
# is in 10 of them is multiplied by $\log 100 \approx 4.6$. A word that is in all of them is
# multiplied by 0.
#
# ### Open task · Choose the window
#
# Imagine two tables, one with a window of 1 and one with a window of 10. In which will *horse* be
# nearer to *dog*? In which will it be nearer to *rider*? Write down your reasons before you open
# the answer.

# %% [markdown] tags=["reveal"]
# A narrow window sees mostly grammar, as in "a *horse* is" and "a *dog* is". So it tends to find
# words that can replace each other. A wide window sees the topic, so it tends to find words that
# belong to the same scene, such as *horse* and *rider*.

# %% [markdown]
# Here we compare the two windows, both with PPMI. The corpus is a dictionary of three million
# tokens, mostly Webster's of 1913. It has the language and the prejudices of its time.

# %% tags=["nbval-ignore-output"] examples=["king", "ship", "red"]
webster = ge.datasets.load_corpus("webster")
by_context = {
    f"window of {window}": ge.LSA(dim=50).fit(ge.count_cooccurrences(webster, window))
    for window in (1, 10)
}
create_truncation_explorer(by_context, "horse")

# %% tags=["claim"]
narrow, wide = (set(dict(m.vectors_.most_similar("horse", 7))) for m in by_context.values())
assert {"dog", "sheep", "cat"} & narrow and {"rider", "coach", "carriage"} & wide

# %% [markdown]
# When you choose the context, you choose what "similar" means.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("01")

# %% [markdown]
# ## Further reading
#
# - Deerwester, Dumais, Furnas, Landauer and Harshman (1990), *Indexing by Latent Semantic
#   Analysis*: the original, with a small worked example.
# - Church and Hanks (1990), [Word Association Norms, Mutual Information, and
#   Lexicography](https://aclanthology.org/J90-1003/): PMI for makers of dictionaries.
# - Levy, Goldberg and Dagan (2015), [Improving Distributional Similarity with Lessons Learned from
#   Word Embeddings](https://aclanthology.org/Q15-1016/): why $\sqrt S$, and how well a tuned SVD
#   competes.
