# %% [markdown]
# # 06 · Exploring and judging
#
# **The vectors look clever. How can we measure how good they really are?**
#
# Anyone can find one impressive example. In this lesson you will
#
# - test vectors on fixed questions, and learn to read the score;
# - explore a flat map, and see what it loses;
# - measure a stereotype that the vectors have learnt.
#
# *About 50 minutes, and 55 more for "Going deeper". You need the cosine from lesson 00.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.lessons.lesson06 import (
    Projector,
    create_shared_contexts_explorer,
    plot_analogy_accuracies,
    plot_bias_scores,
    plot_bootstrap_samples,
    plot_cosine_distribution,
    plot_projections,
    plot_similarity_ratings,
    plot_tsne_map,
    plot_word_groups,
)

vectors = ge.datasets.load_vectors()

# %% [markdown]
# ## How close is close?
#
# These are the vectors of lesson 00. Is a cosine of 0.4 high? To find out, we compare it with
# 20,000 pairs of words that are picked at random. `vectors.unit` holds the vectors scaled to length
# 1, so a dot product of two rows is their cosine.
#
# **Predict:** what share of random pairs have a cosine above 0.4?

# %% name="cosine_distribution"
first, second = np.random.default_rng(0).integers(len(vectors), size=(2, 20_000))
by_chance = np.sum(vectors.unit[first] * vectors.unit[second], axis=1)

marked = {f"coffee,\n{w}": vectors.similarity("coffee", w) for w in ["violin", "bread", "tea"]}
print(f"{np.mean(by_chance > 0.4):.1%} of the random pairs are above 0.4.")
plot_cosine_distribution(by_chance, marked)

# %% tags=["claim"]
assert 0.002 < np.mean(by_chance > 0.4) < 0.01

# %% [markdown]
# Fewer than one in a hundred. So 0.4 does not mean "40% alike". It means "closer than almost all
# pairs". Every model has its own scale, so to compare two models we use **ranks**: is *tea* the
# first neighbour of *coffee*, or the hundredth?
#
# ### Exercise 1 · The rank of a neighbour
#
# `matrix` has a row for each word, and the vectors are not scaled to length 1. Return the rank of
# word `j` among the neighbours of word `i`, by cosine. It is 1 for the nearest other word, 2 for
# the next, and so on.


# %%
def neighbour_rank(matrix, i, j):
    # BEGIN SOLUTION
    rows = matrix / np.linalg.norm(matrix, axis=1, keepdims=True)
    cosines = rows @ rows[i]
    return np.count_nonzero(cosines > cosines[j])
    # END SOLUTION


# %%
check("neighbour_rank", neighbour_rank)

# %% [markdown] tags=["hint"]
# You need not sort. How many words are closer to `i` than `j` is? Is `i` itself one of them? To
# scale the rows, use `np.linalg.norm` with `axis=1` and `keepdims=True`.

# %% [markdown] tags=["solution"]
# The count includes word `i` itself, which supplies the 1 that makes ranks start at 1. Cosines are
# symmetric but ranks are not: your nearest neighbour may have many nearer neighbours of its own.

# %% [markdown]
# ## Do the vectors agree with people?
#
# A **benchmark** is a fixed test, which is the same for every model. This lesson's tests are
# **intrinsic**: they look at the vectors themselves. An **extrinsic** test asks whether the vectors
# help in a real task, and lesson 08 has one.
#
# For the benchmark WordSim-353, people rated 353 pairs of words from 0 (unrelated) to 10. Each dot
# is one pair.

# %% name="similarity_ratings"
wordsim = ge.evaluate.similarity(vectors)
plot_similarity_ratings(wordsim, [("dollar", "buck"), ("football", "soccer")])

# %% tags=["claim"]
assert round(wordsim.score, 1) == 0.7 and "chuck" in dict(vectors.most_similar("buck", 5))

# %% [markdown]
# The vectors mostly agree with people. One miss is *buck*, a slang word for *dollar*. In Wikipedia,
# *Buck* is mostly a name. The score is a **rank correlation**. It is 1 if the cosines put the pairs
# in the same order as the ratings, and 0 if the two orders have nothing in common. Ours is about
# 0.7.
#
# ## Can they solve analogies?
#
# The course's second benchmark has 900 analogies, in ten sections. They are model-labelled, which
# means that a chatbot wrote them. Papers use other questions, so you cannot compare their scores
# with ours.

# %% name="analogy_accuracies"
analogies = ge.evaluate.analogies(vectors)
plot_analogy_accuracies(analogies.sections | {"all together": analogies})

# %% tags=["claim"]
scores = [section.score for section in analogies.sections.values()]
assert max(scores) > 0.8 and min(scores) < 0.25 and 0.55 < analogies.score < 0.65

# %% [markdown]
# Each answer is chosen from 30,000 words, and about six in ten are right. Some relations are nearly
# solved, such as *France* is to *French* as *Spain* is to *Spanish*. Others are hardly learnt, such
# as *eye* is to *sight* as *ear* is to *hearing*. The black lines show the luck in each score.
# Before you trust any such score, ask three questions.
#
# ### 1. How much is luck?
#
# Other questions of the same kind would give another score. To see how different it could be, we
# make new tests out of the one that we have. We pick from its questions at random, and allow
# repeats. Each new test is called a **resample**, and the method is called the **bootstrap**. Here
# is a made-up test of eight questions, with five right answers.

# %% name="bootstrap_samples"
plot_bootstrap_samples("questions", correct_items=[1, 3, 4, 6, 7])

# %% [markdown]
# The library does this 1,000 times, and scores each new test. The middle 95% of those scores is
# called the **interval**, and that is the black line in our chart. More questions usually give a
# shorter interval. If two intervals are far apart, the difference is more than luck. If they
# overlap, we need the finer test of lesson 09.
#
# (Questions that have the same answer often fail together, so the library picks them together.)
#
# ### 2. What would a dull method get?
#
# A **baseline** is a method that is too simple to be interesting. Take the question "*man* is to
# *woman* as *king* is to what?". Our baseline ignores the step from *man* to *woman*, and answers
# with the word nearest to *king*. We also test lesson 00's rule that forbids the three given words.

# %% name="analogy_baselines" tags=["nbval-ignore-output"]
right = {"take the step": [], "take the step, and forbid nothing": [], "baseline: take no step": []}
for question in analogies.items:
    a, b, c, expected = question[:4]
    answers = (
        vectors.analogy(a, b, c),
        vectors.analogy(a, b, c, exclude_given=False),
        vectors.most_similar(c, exclude=[a, b]),
    )
    for name, answer in zip(right, answers, strict=True):
        best_word, cosine = answer[0]
        right[name].append(best_word == expected)

for name in right:
    print(f"{np.mean(right[name]):.0%}  {name}")

# %% tags=["claim"]
usual, free, baseline = map(np.mean, right.values())
assert usual > 2 * baseline > 0.4 and (round(usual, 2), round(free, 2)) == (0.61, 0.21)

# %% [markdown]
# The step more than doubles the baseline's score, so it holds real information. But the rule
# matters too, and the baseline also uses it. Without the rule, the score falls from 61% to 21%,
# since the nearest word is often one of the three that we gave.
#
# ### 3. How many questions were skipped?
#
# A question with an unknown word is skipped. The share that could be asked is the **coverage**.
#
# **Predict:** we throw away all but the 2,000 commonest words. Will the score go up or down?

# %% name="vocabulary_coverage" tags=["nbval-ignore-output"]
for size in 30_000, 2_000:
    result = ge.evaluate.analogies(vectors.subset(size))
    print(f"{size:6} words: score {result.score:.0%}, coverage {result.coverage:.0%}")

# %% tags=["claim"]
assert result.score > analogies.score + 0.1 and result.coverage < 0.4

# %% [markdown]
# We made the model less useful, and its score went up. It now skips most of the test, and it has
# fewer wrong words to choose from. **Always report the coverage with the score.**
#
# ### Quiz · Who answered more?
#
# Model A scores 0.80 with a coverage of 0.25. Model B scores 0.50 with a coverage of 0.90. What
# share of the *whole* test did each get right? Answer with a pair of numbers between 0 and 1, with
# A's first.

# %%
# BEGIN SOLUTION
share_of_whole_test = (0.80 * 0.25, 0.50 * 0.90)
# END SOLUTION

# %%
check("share_of_whole_test", share_of_whole_test)

# %% [markdown] tags=["hint"]
# Imagine a test of 100 questions. How many does A try?

# %% [markdown] tags=["solution"]
# A gets 20 in 100 right, and B gets 45. To compare the vectors rather than the vocabularies, cut
# both models down to the words that they share.

# %% [markdown]
# ## Explore a map, with care
#
# A page has two dimensions, and our vectors have 100. So every map loses something. Here are the
# 1,000 commonest words. **Try it.** Click a word. The lines lead to its true neighbours, so a long
# line shows where the map misleads you. *PCA* and *t-SNE* are two ways to make the map.

# %% tags=["nbval-ignore-output"]
Projector(vectors, words=1000)

# %% [markdown]
# PCA loses most of a word's true neighbours, and many words that touch on its map are not alike.
# t-SNE loses about half of them. So check what you see against the vectors. "Going deeper" measures
# the loss, and shows how the maps are made.
#
# ## What else have the vectors learnt?
#
# Vectors learn how words are used, and that includes how people are written about. We can measure
# this. Take the step from *he* to *she*, and five similar steps, and average them into one
# direction. A word's **lean** is its cosine with that direction.

# %% name="bias_scores"
male = vectors.subset(["he", "his", "man", "boy", "son", "brother"])
female = vectors.subset(["she", "her", "woman", "girl", "daughter", "sister"])
direction = np.mean(female.unit - male.unit, axis=0)

jobs = "nurse teacher dancer librarian secretary singer writer doctor lawyer scientist "
jobs += "engineer carpenter pilot mechanic architect farmer soldier professor manager chef"
lean = {job: vectors.similarity(job, direction) for job in jobs.split()}

usual = np.percentile(
    [vectors.similarity(w, direction) for w in vectors.words[:10_000]], [2.5, 97.5]
)
plot_bias_scores(lean, usual, "← towards he          lean          towards she →")

# %% tags=["claim"]
assert {job for job in lean if lean[job] > usual[1]} == {"nurse", "dancer", "singer"}
assert {job for job in lean if lean[job] < usual[0]} == {"mechanic", "manager"}
assert "coach" in dict(vectors.most_similar("manager", 3))

# %% [markdown]
# The grey band holds 95% of common words, so by chance about one of our 20 jobs would lie outside
# it. Five do, and all five follow a stereotype: *dancer*, *nurse* and *singer* lean towards *she*,
# and *mechanic* and *manager* towards *he*. The other 15 jobs lean no more than ordinary words do.
# A word's other meanings count too. Many of Wikipedia's managers, for example, lead sports teams.
#
# This describes one model of Wikipedia, and it says nothing about what any person can do. But a
# program that sorted job applications with these vectors could inherit the pattern.
#
# **Quick question.** Would ten times as much text remove the lean?

# %% [markdown] tags=["reveal"]
# There is no reason to expect that. More text reduces luck, but a pattern that is really in the
# text only becomes clearer.

# %% [markdown]
# ## What you learnt
#
# - A cosine needs a scale. Compare it with random pairs, or use ranks.
# - A score needs an interval, a baseline and its coverage.
# - A flat map loses many of a word's true neighbours. Check what you see against the vectors.
# - Vectors carry the stereotypes of their text, and we can measure them.
#
# Next: [07 · word2vec](07_word2vec.ipynb), which learns vectors without a table of counts.
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### How a map is made
#
# A map is like a shadow, and we should choose the direction of the light with care. Here is the
# same problem in a smaller form, from a plane to a line. The blue points are made up, and the
# crosses are their shadows.

# %% name="projections"
plot_projections()

# %% [markdown]
# **Principal component analysis** (PCA) chooses the directions along which the shadows are most
# spread out. The more the shadows spread, the shorter are the dotted lines, which are the errors.
# And you already know how to make the errors small. Subtract the mean vector, since what all the
# words share cannot tell them apart. Then take lesson 01's SVD. The two strongest patterns give the
# two coordinates.

# %% name="pca_map"
groups = {
    "countries": ["france", "germany", "japan", "india", "brazil"],
    "months": ["january", "april", "june", "july", "october"],
    "music": ["piano", "violin", "guitar", "flute", "drums"],
    "metals": ["iron", "copper", "silver", "zinc", "nickel"],
    "animals": ["dog", "horse", "lion", "wolf", "rabbit"],
    "sciences": ["physics", "chemistry", "biology", "geology", "astronomy"],
}
chosen = vectors.subset(word for group in groups.values() for word in group)

U, S, _ = np.linalg.svd(chosen.unit - chosen.unit.mean(axis=0))
plot_word_groups(chosen.words, U[:, :2] * S[:2], groups, "PCA")

# %% tags=["claim"]
assert np.allclose(abs(U[:, :2] * S[:2]), abs(ge.projection.project(chosen)), atol=1e-3)
months = vectors.subset(groups["months"]).unit
assert (months @ months.T).min() > 0.97

# %% [markdown]
# Each group stays together. But the five months fall on one spot, with no room for all their
# labels. Their vectors are almost the same, with cosines of about 0.98.
#
# **t-SNE** works in another way. It moves the points around, until each word's nearest neighbours
# are near it on the page. It cares very little about longer distances.

# %% name="tsne_map"
plot_word_groups(chosen.words, ge.projection.project(chosen, "tsne"), groups, "t-SNE")


# %% tags=["claim"]
def ten_nearest(points):
    return np.argsort(np.linalg.norm(points[:, None] - points, axis=2))[:, 1:11]


ordinary = vectors.subset(vectors.words[500:1000])
kept = [
    np.mean(
        [
            len({*a} & {*b})
            for a, b in zip(
                ten_nearest(ordinary.unit),
                ten_nearest(ge.projection.project(ordinary, method)),
                strict=True,
            )
        ]
    )
    for method in ("pca", "tsne")
]
assert 1 < kept[0] < 2 and 4 < kept[1] < 5

# %% [markdown]
# These 30 words are an easy case. We also mapped 500 ordinary words. Of a word's ten true
# neighbours, PCA kept one or two among its ten nearest on the page, and t-SNE kept four or five.
#
# | | you can trust | do not trust |
# |:--|:--|:--|
# | PCA | that words far apart on the page are far apart | that close points are close words |
# | t-SNE | most tight clusters | the gaps between clusters, or any direction |
#
# ### Why are these two words close?
#
# Two words are close when they share contexts, so we can ask for the evidence. That needs the text
# itself, so we use the dictionary of lesson 02, and a kind of GloVe that suits small texts (lesson
# 09). The table lists contexts that both words meet more often than chance predicts. "Evidence"
# says how many times more often. The text has the prejudices of its time.
#
# **Try it** with *hot* and *cold*. Opposites describe the same things, so they share many contexts.

# %% tags=["nbval-ignore-output"] examples=["hot|cold", "ship|boat", "horse|dog"]
counts = ge.count_cooccurrences(ge.datasets.load_corpus("webster"))
create_shared_contexts_explorer(
    counts, ge.GloVe.with_zeros().fit(counts).vectors_, "gold", "silver"
)

# %% [markdown]
# ### A word with two meanings
#
# *Rock* has one vector for both music and stone. The music has won, but is the stone still there?
# Let us subtract a part of *jazz*.

# %% tags=["nbval-ignore-output"]
rock, jazz = vectors.subset(["rock", "jazz"]).unit
print("rock:          ", *dict(vectors.most_similar("rock", 5)))
print("rock less jazz:", *dict(vectors.most_similar(rock - 0.6 * jazz, 5, exclude="rock")))

# %% tags=["claim"]
assert {"limestone", "bedrock", "granite", "sandstone", "metamorphic"} & {
    *dict(vectors.most_similar(rock - 0.6 * jazz, 5))
}
bank, money = vectors.subset(["bank", "money"]).unit
assert "river" not in dict(vectors.most_similar(bank - 0.6 * money, 6))

# %% [markdown]
# It is. But the trick does not always work: *bank* less *money* does not find the river. Lesson 11
# has a better answer.
#
# ### Exercise 2 · Multiply in place of adding
#
# For "*a* is to *b* as *c* is to what?", the usual rule adds two cosines and subtracts one. One
# large cosine can then decide alone. Levy and Goldberg (2014) multiply and divide. They first move
# each cosine into the range from 0 to 1, as near = (cosine + 1) / 2. A word's score is then
#
# $$\frac{\text{near to } b \times \text{near to } c}{\text{near to } a + 0.001}$$
#
# `rows` holds vectors of length 1, and `a`, `b` and `c` are row numbers. Return the row number of
# the best word, other than those three.


# %%
def analogy_by_product(rows, a, b, c):
    # BEGIN SOLUTION
    s_a, s_b, s_c = (rows[[a, b, c]] @ rows.T + 1) / 2
    scores = s_b * s_c / (s_a + 0.001)
    scores[[a, b, c]] = -np.inf
    return scores.argmax()
    # END SOLUTION


# %%
check("analogy_by_product", analogy_by_product)

# %% [markdown] tags=["hint"]
# `rows @ rows[a]` is every word's cosine with `a`. To forbid a word, give it the score `-np.inf`.

# %% [markdown] tags=["solution"]
# A product is large only if both factors are, so the answer must resemble $b$ *and* $c$. The 0.001
# prevents a division by zero.

# %% [markdown]
# ### Exercise 3 · Remove a direction
#
# Bolukbasi and others (2016) proposed to remove the gender direction from words that should be
# neutral. Return `matrix` with each row's part along `direction` removed, and the rest unchanged.
# `direction` may have any length.


# %%
def remove_direction(matrix, direction):
    # BEGIN SOLUTION
    unit = direction / np.linalg.norm(direction)
    return matrix - np.outer(matrix @ unit, unit)
    # END SOLUTION


# %%
check("remove_direction", remove_direction)

# %% [markdown] tags=["hint"]
# If the direction has length 1, a row's part along it is their dot product, times the direction.
# `np.outer` does all the rows at once.

# %% [markdown] tags=["solution"]
# Every lean is now 0, but the cause is not gone. Gonen and Goldberg (2019) showed that words with
# the same stereotype still cluster together, through all the other directions.

# %% [markdown]
# ### Open task · Does a pretty map prove anything?
#
# We train on only 280,000 tokens, and map 300 common words. Find some patches that make sense. Are
# these good vectors? Decide how you would find out, before you open the answer.
# <span class="in-notebook">To use 1,000 online discussions in place of the dictionary, set the
# switch. That needs a download.</span>

# %%
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

USE_NEWSGROUPS = False

text = counts.corpus.sample(280_000)
if USE_NEWSGROUPS:
    text = ge.Corpus.from_texts(ge.datasets.load_newsgroups(download=True)[0][::11])
small = ge.GloVe.with_zeros().fit(ge.count_cooccurrences(text)).vectors_
words = [w for w in small if w.isalpha() and len(w) > 2 and w not in ENGLISH_STOP_WORDS]
plot_tsne_map(small.subset(words[:300]), "300 words from a small corpus")

# %% [markdown] tags=["reveal"]
# Run `ge.evaluate.analogies(small)`. From the dictionary, these vectors answer fewer than a fifth
# of the questions that they can try. A map shows only common words, which have the most evidence,
# and the eye is good at finding patches. A pleasing map can come from weak vectors.

# %% tags=["claim"]
assert ge.evaluate.analogies(small).score < 0.2

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("06")

# %% [markdown]
# ## Further reading
#
# - Finkelstein and others (2002), *Placing Search in Context: The Concept Revisited*: WordSim-353.
# - Linzen (2016), [Issues in evaluating semantic spaces using word
#   analogies](https://aclanthology.org/W16-2503/): the baselines.
# - Levy and Goldberg (2014), [Linguistic Regularities in Sparse and Explicit Word
#   Representations](https://aclanthology.org/W14-1618/).
# - Wattenberg, Viégas and Johnson (2016), [How to Use t-SNE
#   Effectively](https://distill.pub/2016/misread-tsne/).
# - Bolukbasi and others (2016), [Man is to Computer Programmer as Woman is to
#   Homemaker?](https://arxiv.org/abs/1607.06520), and Gonen and Goldberg (2019), [Lipstick on a
#   Pig](https://arxiv.org/abs/1903.03862).
