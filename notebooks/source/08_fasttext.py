# %% [markdown]
# # 08 · fastText
#
# **How much can you do by just averaging vectors?**
#
# The name fastText covers two models, and both are an average. In this lesson you will
#
# - average a text's words, to find its subject;
# - see word vectors help when there are only a few examples to learn from;
# - average a word's pieces, to get a vector for a word that you have never seen.
#
# *About 60 minutes, and 45 more for "Going deeper". You need the network from lesson 07.*

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.lessons.lesson08 import (
    FirstWordClassifier,
    create_classifier_explorer,
    create_subword_explorer,
    extract_character_ngrams,
    plot_count_matrices,
    plot_learning_curves,
    plot_network,
    plot_subword_average,
)

# %% [markdown]
# ## A task: what is this text about?
#
# The editors of Webster's dictionary marked many definitions with a subject. We remove those marks,
# and try to get them back. A program that chooses a **label** for a text is called a
# **classifier**.
#
# We must test it on texts that it has not learnt from. So we keep a quarter of them aside. We take
# them in blocks of 50, since neighbours in a dictionary are often much alike.

# %%
texts, labels = map(np.array, ge.datasets.load_subjects())
test = np.arange(len(texts)) // 50 % 4 == 0  # every fourth block of 50
train = ~test

print(f"{train.sum():,} texts to learn from, and {test.sum():,} for the test")
some = [909, 2304, 2313, 2835]
ge.Table(["label", "text"], zip(labels[some], texts[some], strict=True))

# %% [markdown]
# ## The classifier is CBOW with a label
#
# CBOW averages some word vectors, and guesses a word. This network averages all the words of a
# text, and guesses a label. Each label has a vector, $\tilde w_j$. The words' vectors are learnt
# from the labelled texts too, and not from Wikipedia. The cost and its gradients are the same as in
# lesson 07.
#
# Here is a trained model with only three numbers in each vector, so that we can draw it.

# %% name="classifier_network"
tiny = ge.FastTextClassifier(dim=3).fit(texts[train], labels[train])

inputs = {word: tiny.vectors_[word] for word in ["rope", "of", "a", "sail"]}
plot_network(inputs, dict(zip(tiny.classes_, tiny.W_tilde_, strict=True)))

# %% tags=["claim"]
assert tiny.predict(["rope of a sail"]) == "ships"
lengths = np.linalg.norm(list(inputs.values()), axis=1)
assert min(lengths[[0, 3]]) > 2 * max(lengths[1:3])

# %% [markdown]
# Nobody told the model which words matter. It has learnt numbers near 0 for *of* and *a*, so *rope*
# and *sail* decide the answer.
#
# ### Exercise 1 · Classify a text
#
# Do what the picture does. `ids` lists the text's words, as row numbers of `W`. `W_tilde` has a row
# for each label. Return the array of the labels' probabilities. You will need to write the softmax
# again.


# %%
def label_probabilities(W, W_tilde, ids):
    # BEGIN SOLUTION
    unscaled = np.exp(W_tilde @ W[ids].mean(axis=0))
    return unscaled / unscaled.sum()
    # END SOLUTION


# %%
check("label_probabilities", label_probabilities)

# %% [markdown] tags=["hint"]
# `W[ids]` does step 1. In step 2, you need one mean for each column, which is `axis=0`.

# %% [markdown] tags=["solution"]
# These two lines are the whole model. A word that occurs twice is in `ids` twice, so it counts
# twice.

# %% [markdown]
# ## How well does it work?
#
# Now we use the library's usual size, 32 numbers. In each epoch, the library hides a random 30% of
# every text's words. As in lesson 06, we compare it with baselines. One always gives the commonest
# label. The other looks only at a text's first word, and gives the label that this word had most
# often in training.
#
# **Predict:** with seven labels, what share will the classifier get right?

# %% name="baseline_accuracies" tags=["nbval-ignore-output"]
from sklearn.dummy import DummyClassifier

model = ge.FastTextClassifier()
for name, rival in (
    ("commonest label", DummyClassifier()),
    ("first word", FirstWordClassifier()),
    ("fastText", model),
):
    rival.fit(texts[train], labels[train])
    print(f"{rival.score(texts[test], labels[test]):.0%}  {name}")


# %% tags=["claim"]
def accuracy(rival):
    return rival.fit(texts[train], labels[train]).score(texts[test], labels[test])


assert all(0.91 < accuracy(ge.FastTextClassifier(random_state=seed)) < 0.94 for seed in range(3))
assert max(accuracy(DummyClassifier()), accuracy(FirstWordClassifier())) < 0.6

# %% [markdown]
# More than nine in ten are right, which is far above both baselines. We can also ask the model why.
# A label's score is a mean with one term for each word, $w_i \cdot \tilde w_j$, so we can read off
# what each word did. A green bar speaks for the winning label, and a pink bar against it. A word
# that was not in the training texts has no vector, so the model ignores it.
#
# **Try it** with *a large ship of war*. <span class="in-notebook">Then write a definition of your
# own, and press Enter. Can you fool the model?</span>

# %% name="feature_contributions" examples=["a large ship of war", "a disease of the leaves of plants", "a writ to recover a ship", "not an animal"]
create_classifier_explorer(model, "a small bird that lives on ships")

# %% [markdown]
# **Quick question.** Can this model give different labels to *dog bites man* and *man bites dog*?

# %% [markdown] tags=["reveal"]
# No. The two texts have the same words, so they have the same mean. "Going deeper" shows a cheap
# way to give the model a little word order.

# %% [markdown]
# ## When labelled texts are few
#
# That model had over 3,000 labelled texts. In real work you may have only a hundred, because a
# person must label each one. If *sparrow* is not in those texts, the model knows nothing about
# sparrows.
#
# But our Wikipedia vectors already know that a sparrow is like a hawk. Vectors that were trained
# earlier, on another text, are called **pretrained**. We use them as $W$ in the same network, and
# we learn only the labels' vectors. In the code, `TextEmbedder` does steps 1 and 2 of the picture,
# and `LogisticRegression` does steps 3 and 4. We try 35 to 3,400 labelled texts, with three random
# sets of each. You need not follow the rest of the code.

# %% name="learning_curves"
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

vectors = ge.datasets.load_vectors()
rivals = {
    "with pretrained vectors": make_pipeline(
        ge.TextEmbedder(vectors), LogisticRegression(max_iter=999)
    ),
    "fastText, from the labelled texts alone": ge.FastTextClassifier(),
}


def score(rival, size, seed):
    some = np.random.default_rng(seed).choice(np.flatnonzero(train), size, replace=False)
    return rival.fit(texts[some], labels[some]).score(texts[test], labels[test])


scores = {
    name: {size: [score(rival, size, seed) for seed in range(3)] for size in (35, 140, 700, 3400)}
    for name, rival in rivals.items()
}
plot_learning_curves(scores)

# %% tags=["claim"]
pretrained, alone = scores.values()
assert all(min(pretrained[n]) > max(alone[n]) for n in (35, 140)) and min(alone[3400]) > max(
    pretrained[3400]
)
assert 0.77 < np.mean(pretrained[140]) < 0.83 and 0.6 < np.mean(alone[140]) < 0.68
assert "sparrow" in vectors and vectors.similarity("sparrow", "hawk") > 0.4
shuffled = ge.WordVectors(vectors.words, np.random.default_rng(0).permutation(vectors.matrix))
control = make_pipeline(ge.TextEmbedder(shuffled), LogisticRegression(max_iter=999))
known = np.array([" ".join(w for w in ge.tokenize(t) if w in vectors) for t in texts])
only_known = (
    ge.FastTextClassifier().fit(known[train], labels[train]).score(known[test], labels[test])
)
assert only_known < (np.mean(pretrained[3400]) + np.mean(alone[3400])) / 2
assert max(score(control, 140, seed) for seed in range(3)) < min(alone[140])

# %% [markdown]
# With 140 labelled texts, pretrained vectors raise the score from about 65% to about 80%. The gain
# comes from the meanings. To check this, we shuffled the vectors among the words, and the gain
# disappeared.
#
# Sorting texts is what lesson 06 called an *extrinsic* test: it shows whether vectors help in a
# real task.
#
# With thousands of labelled texts fastText wins, mostly because it can learn words that our
# Wikipedia vectors lack.
#
# ## A vector from spelling
#
# Now we come to the second model. To GloVe and word2vec, a word is only a row number. A word that
# was not in the text gets no vector at all. But you can guess what *microbiologist* means, from its
# parts.
#
# fastText marks the two ends of a word with `<` and `>`. Then it takes every run of 3 to 6
# characters, counting the marks. These pieces are called **character n-grams**, where *n* is the
# length.

# %% name="character_ngrams"
print(*extract_character_ngrams("freeze"))

# %% [markdown]
# Each piece $g$ gets a vector, $z_g$, and a word's vector is the mean of its pieces' vectors. For a
# word in the vocabulary, the whole word is one more piece, with its own row. Then we play
# skip-gram, with this mean as $h$. As in CBOW, the gradient for $h$ is divided equally among the
# pieces.
#
# So whatever the model learns about *freezing* also moves *freeze*, since they share pieces such as
# `<fre` and `reez`. This matters most in languages with many endings. In Turkish, *ev* means
# "house", *evler* "houses", and *evlerimden* "from my houses". To word2vec, these are three
# unrelated rows.
#
# We train these vectors on the dictionary, and plain word2vec beside them, which takes about 15
# seconds. Then we ask for *electricity*, but we forget its last *i*.

# %% name="subword_average"
webster = ge.datasets.load_corpus("webster")
fasttext = ge.FastText(epochs=3).fit(webster)
word2vec = ge.Word2Vec(epochs=3, sample=fasttext.sample).fit(webster)  # the same subsampling

plot_subword_average("electricty", dict(fasttext.vectors_.pieces("electricty")))

# %% [markdown]
# The model has never seen this word, but it has seen 28 of its 34 pieces. It ignores the other six.
# The picture shows seven of the 28, with three numbers from each. Every piece has the same weight
# in the mean, but some vectors are longer than others. The bars below show how far each piece
# pushes in the word's final direction.

# %% name="subword_contributions" examples=["snowstorms", "laptop", "table"]
create_subword_explorer(fasttext, word2vec.vectors_, "electricty")

# %% tags=["claim"]
assert "electricty" not in webster.vocabulary and "laptop" not in webster.vocabulary
assert {"electric", "electrical"} <= {*dict(fasttext.vectors_.most_similar("electricty", 6))}
assert (
    len(fasttext.vectors_.pieces("electricty")),
    len(extract_character_ngrams("electricty")),
) == (
    28,
    34,
)
assert "snowstorms" not in webster.vocabulary
assert {"storms", "snow"} <= {*dict(fasttext.vectors_.most_similar("snowstorms", 6))}
assert not {"computer", "computers"} & {*dict(fasttext.vectors_.most_similar("laptop", 6))}

# %% [markdown]
# The wrong spelling lands beside *electric* and *electrical*. That is the right subject, though not
# the exact word. word2vec has no answer at all.
#
# **Try it** with *snowstorms*, and then with *laptop*. Neither is in the vocabulary, and both get a
# vector. But only the first has its meaning in its spelling, and finds *snow* and *storms*. Having
# a vector is not the same as knowing the word.
#
# **Quick question.** Now try *table*. Which model finds words about tables, and which finds words
# that only *look* like it?

# %% [markdown] tags=["reveal"]
# word2vec finds *dining* and *meals*. fastText finds *tablet* and *stables*, which share its
# letters but not its meaning.

# %% tags=["claim"]
assert {"tablet", "stables"} <= {*dict(fasttext.vectors_.most_similar("table", 6))}
assert {"dining", "meals"} <= {*dict(word2vec.vectors_.most_similar("table", 6))}

# %% [markdown]
# ### Bug hunt · The lost endings
#
# This should return a word's pieces of one length `n`, in order. For `"ice"` and 3, they are
# `["<ic", "ice", "ce>"]`. It has **two** bugs.


# %%
def spelling_pieces(word, n):
    # BEGIN SOLUTION
    marked = f"<{word}>"
    return [marked[start : start + n] for start in range(len(marked) - n + 1)]
    # STARTER
    # return [word[start : start + n] for start in range(len(word) - n)]
    # END SOLUTION


# %%
check("spelling_pieces", spelling_pieces)

# %% [markdown] tags=["hint"]
# Run it on *right* with `n = 3`. Which three of the five n-grams are missing, and why?

# %% [markdown] tags=["solution"]
# The marks go on first, and a string of length $L$ has $L - n + 1$ runs. Both bugs lose the ending,
# which in English carries most of the grammar.

# %% [markdown]
# ## What you learnt
#
# - fastText's classifier averages a text's word vectors, and takes a softmax over the labels.
# - Pretrained vectors help most when labelled texts are few.
# - fastText's word vectors average the vectors of a word's pieces. They reach unseen words, but
#   they can mistake "looks alike" for "means the same".
#
# Next: [09 · Which is best, and why](09_which_is_best.ipynb).
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Where are the mistakes?
#
# One score can hide a lot. A **confusion matrix** has a row for each true label, and a column for
# each answer. Here each row shows percentages, so that small classes are as easy to read as large
# ones.

# %% name="confusion_matrix"
from sklearn.metrics import confusion_matrix

confusion = confusion_matrix(labels[test], model.predict(texts[test]), normalize="true")
plot_count_matrices(
    {"% of each row": (100 * confusion).round()},
    model.classes_,
    model.classes_,
    ("answer", "true label"),
)

# %% tags=["claim"]
assert model.classes_[confusion.diagonal().argmin()] == "war" and confusion.diagonal().min() < 0.75
assert min(model.class_counts_) == model.class_counts_[model.classes_ == "war"]

# %% [markdown]
# The smallest class, *war*, is missed most often. Of each class we can ask two questions. Its
# **recall** is the share of its true texts that we found. Its **precision** is the share of our
# answers with that label that were right. **F1** is high only if both are high:
#
# $$\text{F1} = \frac{2 \times \text{precision} \times \text{recall}}{\text{precision} + \text{recall}}$$
#
# ### Exercise 2 · F1 for every class
#
# You get a confusion matrix of plain counts. Return each class's F1. Every class has some true
# texts, but one class may never be given as an answer. Its F1 is then 0.


# %%
def f1_by_class(confusion):
    # BEGIN SOLUTION
    return 2 * confusion.diagonal() / (confusion.sum(axis=0) + confusion.sum(axis=1))
    # END SOLUTION


# %%
check("f1_by_class", f1_by_class)

# %% [markdown] tags=["hint"]
# Put precision = hits / column total and recall = hits / row total into the formula, and simplify.

# %% [markdown] tags=["solution"]
# F1 is the hits divided by the mean of the two totals. In that form there is no 0/0 to guard
# against.

# %% [markdown]
# ### A little word order
#
# A **bigram** is a pair of neighbouring words. fastText can treat each bigram as one more word,
# with a vector of its own. (These are *word* n-grams. The character n-grams belong to the other
# model.)

# %% name="word_bigrams" tags=["nbval-ignore-output"]
headlines = ["dog bites man", "man bites dog"]
for name, n in ("words", 1), ("words and bigrams", 2):
    news = ge.FastTextClassifier(word_ngrams=n).fit(headlines, ["dull", "news"])
    print(f"{name}: chance of news =", news.predict_proba(headlines)[:, 1].round(2))

# %% tags=["claim"]
assert np.diff(news.predict_proba(headlines)[:, 1]) > 0.8
assert accuracy(ge.FastTextClassifier(word_ngrams=2)) < accuracy(ge.FastTextClassifier()) + 0.005

# %% [markdown]
# Bigrams solve this puzzle. On our subjects they do not help, so always test them.
#
# There are far too many bigrams to list. So fastText fixes a number of rows, called **buckets**. A
# **hash function** scrambles each bigram into a number, always the same one, and that number
# chooses its bucket. Some unrelated bigrams then share a vector, but the memory never grows.
# Character n-grams are stored in the same way, and a bucket that training never used has no vector.
#
# ### Exercise 3 · Words and bigrams
#
# You get a list of tokens. Return a list of its words and its bigrams, in any order, with any
# repeats. Write a bigram as one string, such as `"dog bites"`.


# %%
def words_and_bigrams(tokens):
    # BEGIN SOLUTION
    return tokens + [f"{tokens[n]} {tokens[n + 1]}" for n in range(len(tokens) - 1)]
    # END SOLUTION


# %%
check("words_and_bigrams", words_and_bigrams)

# %% [markdown] tags=["hint"]
# Bigrams overlap: every word except the last starts one.

# %% [markdown] tags=["solution"]
# The single words stay, because a new text has many bigrams that training never saw.

# %% [markdown]
# ### Exercise 4 · Share out a decision
#
# Return an array with one number for each of `ids`: that word's share in the choice between the
# labels `a` and `b`. A share may be negative, and it must not depend on any other word's vector.
# The shares must add up to $\log(\hat P_a / \hat P_b)$.


# %%
def log_odds_shares(W, W_tilde, ids, a, b):
    # BEGIN SOLUTION
    return W[ids] @ (W_tilde[a] - W_tilde[b]) / len(ids)
    # END SOLUTION


# %%
check("log_odds_shares", log_odds_shares)

# %% [markdown] tags=["hint"]
# The two probabilities have the same denominator. Take the log of their ratio, then write out $h$.

# %% [markdown] tags=["solution"]
# The log of the ratio is $h \cdot (\tilde w_a - \tilde w_b)$. As in lesson 03, a ratio has become a
# difference of vectors. It also shows the model's limit: features only add, so *not* cannot both
# spoil *good* and redeem *bad*. For that it needs the bigrams.

# %% [markdown]
# ### Does spelling make better vectors?
#
# Here are both models on four sections of lesson 06's analogies. They know the same words, and
# their coverage is 100%. Each section is small, so trust only the large gaps.

# %% name="analogy_sections" tags=["nbval-ignore-output"]
sections = [ge.evaluate.analogies(m.vectors_).sections for m in (word2vec, fasttext)]
kinds = ["plural", "present-participle", "adjective-adverb", "male-female"]
ge.Table(
    ["section", "word2vec", "fastText"],
    [(k, *(f"{s[k].score:.0%}" for s in sections)) for k in kinds],
)

# %% tags=["claim"]
gains = [sections[1][k].score - sections[0][k].score for k in kinds]
assert all(s[k].coverage == 1 for s in sections for k in kinds)
assert min(gains[:3]) > 0.1 and gains[3] < 0

# %% [markdown]
# fastText is far ahead where the answer is the same word with a regular ending, as in *quick* and
# *quickly*. It falls behind on pairs such as *king* and *queen*. So spelling helps with some
# relations, and harms others.
#
# ### Open task · Distrust a good score
#
# The dictionary also marks each definition as that of a noun, a verb, an adjective or an adverb.
# Below, fastText gets nearly nine in ten right, while "always noun" gets fewer than six in ten. Is
# that a success? Think of how such definitions begin, and choose a better baseline.

# %% tags=["nbval-ignore-output"]
definitions, parts = map(np.array, ge.datasets.load_parts_of_speech(), [object, str])
pile = np.arange(len(parts)) // 200 % 5
grammar = ge.FastTextClassifier().fit(definitions[pile == 0], parts[pile == 0])
print(f"{grammar.score(definitions[pile == 1], parts[pile == 1]):.0%} correct")

# %% [markdown] tags=["reveal"]
# A verb's definition begins with *to*, and a noun's often begins with *a* or *the*. The baseline
# `FirstWordClassifier()` gets over 90%, so it beats our model, which cannot see which word
# comes first. A score means little until you have tried the dullest method that might work.

# %% tags=["claim"]
learn, judge = ((definitions[pile == n], parts[pile == n]) for n in (0, 1))
assert FirstWordClassifier().fit(*learn).score(*judge) > 0.9 > grammar.score(*judge) > 0.85
assert np.mean(judge[1] == "noun") < 0.6

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("08")

# %% [markdown]
# ## Further reading
#
# - Joulin, Grave, Bojanowski and Mikolov (2017), [Bag of Tricks for Efficient Text
#   Classification](https://arxiv.org/abs/1607.01759): the classifier. `ge.datasets.load_ag_news`
#   can download one of its tests.
# - Bojanowski, Grave, Joulin and Mikolov (2017), [Enriching Word Vectors with Subword
#   Information](https://arxiv.org/abs/1607.04606): the word vectors.
# - The library's own code is in `glove_edu/models/fasttext/`. Start with `classifier.py`.
