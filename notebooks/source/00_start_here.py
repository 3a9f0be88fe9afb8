# %% [markdown]
# # 00 · Start here
#
# **A lion is more like a tiger than like a flower. How could a computer find that out, just by
# reading?**
#
# In this course you will build every part of the answer. But first you will try the finished thing.
# In this lesson you will
#
# - ask a computer which words are alike, and explore a map of words;
# - see how a list of numbers can stand for a word;
# - do arithmetic with meanings.
#
# *About 45 minutes. You need some Python, and you need to know what a vector is.*

# %% [markdown]
# ## Play first
#
# <span class="in-notebook">Click the cell below, and press **Shift + Enter** to run it. Go on down
# the page in the same way. If something goes wrong, choose *Kernel → Restart Kernel and Run All
# Cells*.</span>

# %%
import numpy as np

import glove_edu as ge
from glove_edu.course import check, progress
from glove_edu.datasets import wikipedia
from glove_edu.lessons.lesson00 import (
    Projector,
    create_analogy_explorer,
    create_neighbor_explorer,
    plot_count_vectors,
    plot_pair_offsets,
    plot_pipeline,
    plot_vector_heatmap,
)

vectors = ge.datasets.load_vectors()
vectors

# %% [markdown]
# These **word vectors**, which are also called *word embeddings*, give each word a list of 100
# numbers. A program learnt them from 187 million words of Wikipedia, with a method called
# **GloVe**, which is short for "global vectors". Search engines use vectors like these to find
# related words, and chatbots begin by turning each word into such a vector.
#
# Here are the first five numbers of *king*. Some are positive, and some are negative.

# %%
print(vectors["king"][:5].round(1))

# %% [markdown]
# Here are three whole vectors, with one stripe for each number. We have sorted the stripes, in the
# same way in all three, so that the numbers of *king* go from low to high.

# %% name="vector_heatmap"
plot_vector_heatmap(vectors, ["king", "queen", "dog"])

# %% [markdown]
# One number alone has no meaning. What matters is the whole pattern. Like *king*, *queen* is mostly
# red on the left and blue on the right, while *dog* is not. Which words have a pattern most like
# that of *piano*?

# %% name="neighbor_explorer" tags=["nbval-ignore-output"] examples=["volcano", "tuesday", "london", "apple", "mouse", "hot", "doctor", "football", "rice", "happy"]
create_neighbor_explorer(vectors, "piano")

# %% tags=["claim"]
assert {"violin", "cello"} <= set(dict(vectors.most_similar("piano", 6)))
assert abs(np.vecdot(vectors.unit[:15_000], vectors.unit[15_000:]).mean()) < 0.05
assert "macintosh" in dict(vectors.most_similar("apple", 6))

# %% [markdown]
# Nobody told the program what a piano is. It had no dictionary, and it has never heard music. The
# number beside each word, the *cosine*, says how alike the two words are. Its highest value is 1,
# and two random words get about 0.
#
# **Try it** with *volcano*, *tuesday* and *london*. <span class="in-notebook">Type one word in the
# box, and press Enter.</span> Then try *apple*. Each word has only one vector. Which meaning of
# *apple* has won?

# %% [markdown]
# ## A map of words
#
# We cannot see 100 dimensions, but we can draw a map on which similar words lie close together.
# Here are six groups of words. The program that draws the map, which is called t-SNE, is not told
# about the groups.
#
# **Predict:** where will *orange* go, with the colours or with the plants?

# %% name="word_map"
groups = {
    "animals": "lion tiger wolf horse dog cat elephant whale",
    "colours": "red green blue yellow purple orange pink brown",
    "plants": "flower tree grass leaf seed fruit oak wheat",
    "countries": "france italy spain germany japan china india brazil",
    "music": "piano violin guitar flute drum opera jazz melody",
    "family": "mother father sister brother daughter son aunt uncle",
}
groups = {name: members.split() for name, members in groups.items()}
word_map = Projector(vectors, words=0, groups=groups, method="tsne")
word_map

# %% tags=["claim"]
group_of = {word: name for name, members in groups.items() for word in members}
names, spots = np.array([group_of[word] for word in word_map.words]), word_map.points
beside = np.linalg.norm(spots[:, None] - spots, axis=2).argsort(axis=1)[:, 1]
assert np.mean(names[beside] == names) > 0.9
assert names[beside[word_map.words.index("orange")]] == "colours"

# %% [markdown]
# The groups stay together, and *orange* is among the colours. **Click** a word to list its nearest
# neighbours among all 30,000 words. On this map, trust which words are close. The distance between
# two groups means little.
#
# ## Where the course is going
#
# How were these vectors made? The picture shows the whole way, with real numbers for six words. In
# each row of squares, a darker square is a larger number.

# %% name="pipeline"
wiki = wikipedia.load_counts()
words = ["horse", "dog", "red", "blue", "king", "queen"]
plot_pipeline(wiki, vectors, words, contexts=["wild", "green", "flag", "crown"])

# %% [markdown]
# 1. We **count** which words stand near each other in the text.
# 2. We **train** short vectors that can predict those counts.
# 3. We **use** the vectors, for example to draw a map.
#
# At the end of lesson 05 you will have written a program for step 2, in about 20 lines.
#
# ## Why counting can find meaning
#
# *The wug ran through the grass, hunting for mice.* You have never seen the word *wug*, but you
# know that it is an animal. The words around it told you. They are its **context**.
#
# A computer can use the same clue. Let us describe a word by how often it stands near two context
# words, *crown* and *green*. Two numbers make an arrow that we can draw.

# %% name="count_vectors"
contexts = ["crown", "green"]
rows = {word: np.array([wiki[word, c] for c in contexts]) for word in ["king", "queen", "dog"]}
plot_count_vectors(rows, contexts)

# %% tags=["claim"]
assert np.linalg.norm(rows["queen"] - rows["dog"]) < np.linalg.norm(rows["queen"] - rows["king"])
assert wiki.totals[wiki.vocabulary["king"]] > 2 * wiki.totals[wiki.vocabulary["queen"]]

# %% [markdown]
# The tip of *queen* is nearer to *dog* than to *king*. But Wikipedia mentions kings much more often
# than queens, so the arrow of *king* is long. What *king* and *queen* share is a **direction**.
#
# So we compare two vectors, $w$ and $w'$, by the **cosine** of the angle between them:
#
# $$\cos(w, w') = \frac{w \cdot w'}{\lVert w \rVert \, \lVert w' \rVert}$$
#
# On top is the **dot product**: multiply the matching numbers of the two vectors, and add up the
# results. In numpy it is `@`. Under the line are the two lengths. The cosine is 1 for the same
# direction, 0 for a right angle, and −1 for opposite directions.


# %%
def cosine(first, second):
    return first @ second / (np.linalg.norm(first) * np.linalg.norm(second))


print(f"queen and king: {cosine(rows['queen'], rows['king']):.2f}")
print(f"queen and dog:  {cosine(rows['queen'], rows['dog']):.2f}")

# %% [markdown]
# The same formula works with 100 numbers. Now we can answer the question at the top of this lesson.

# %% name="cosine_examples" tags=["nbval-ignore-output"]
print(f"lion and tiger:  {cosine(vectors['lion'], vectors['tiger']):.2f}")
print(f"lion and flower: {cosine(vectors['lion'], vectors['flower']):.2f}")

# %% tags=["claim"]
assert vectors.similarity("lion", "tiger") > vectors.similarity("lion", "flower") + 0.2
assert np.isclose(cosine(vectors["lion"], vectors["tiger"]), vectors.similarity("lion", "tiger"))

# %% [markdown]
# **Quick question.** You double every number in the vector of *lion*. What happens to its cosine
# with *tiger*?

# %% [markdown] tags=["reveal"]
# Nothing happens. The dot product doubles, and so does the length that we divide by.

# %% [markdown]
# ### Exercise 1 · The closest word
#
# <span class="in-notebook">Every exercise works like this one. Replace the `...` with your code,
# and run that cell. Then run the `check` cell below it, which tries your code and names the likely
# mistake. If you are stuck, click **Hint**. You can skip any exercise, and the rest of the lesson
# will still run.</span>
#
# Write the search that you used for *piano*. `table` is a dictionary from words to vectors, like
# `rows` above. Return the **other** word in it that has the highest cosine with `word`.


# %%
def closest_word(word, table):
    # BEGIN SOLUTION
    others = [other for other in table if other != word]
    return max(others, key=lambda other: cosine(table[word], table[other]))
    # END SOLUTION


# %%
check("closest_word", closest_word)

# %% [markdown] tags=["hint"]
# Loop over the words and remember the best one so far. Which word always has a cosine of 1 with
# `word`?

# %% [markdown] tags=["solution"]
# Every word is its own best match, so we leave it out. The library makes the same search, but it
# gets all 30,000 cosines from one matrix product.

# %% [markdown]
# ## Arithmetic with meanings
#
# We can subtract vectors. The difference *woman* − *man* is a step from one word to the other. If
# this step means "from male to female", then other pairs of words should be joined by a step in the
# same direction. Let us measure how far four other pairs step in that direction.

# %% name="pair_offsets"
pairs = [("man", "woman"), ("uncle", "aunt"), ("boy", "girl"), ("father", "mother"), ("he", "she")]
plot_pair_offsets(vectors, pairs)

# %% tags=["claim"]
steps = [
    vectors.unit[vectors.vocabulary[b]] - vectors.unit[vectors.vocabulary[a]] for a, b in pairs
]
assert all(cosine(step, steps[0]) > 0.3 for step in steps)

# %% [markdown]
# All of them step the same way, though only about half as far. Their steps also go partly in other
# directions, which this picture cannot show. Now let us use all 100 numbers.
#
# **Predict:** where do you land if you take that step from *king*? In short, what is *king* +
# *woman* − *man*?

# %% name="analogy_explorer" examples=["france|paris|italy", "walk|walked|swim", "bird|fly|fish", "small|smaller|large"]
create_analogy_explorer(vectors, "man", "woman", "king")

# %% tags=["claim"]
assert vectors.analogy("man", "woman", "king")[0][0] == "queen"
assert [*dict(vectors.most_similar("king", 4))][::3] == ["prince", "queen"]
assert vectors.analogy("man", "woman", "king", exclude_given=False)[0][0] == "king"
assert vectors.analogy("france", "paris", "italy")[0][0] == "rome"
assert vectors.analogy("walk", "walked", "swim")[0][0] == "swam"
assert vectors.analogy("bird", "fly", "fish")[0][0] != "swim"
result = ge.evaluate.analogies(vectors)
without = [vectors.most_similar(c, 1, [a, b])[0][0] == d for a, b, c, d, *_ in result.items]
assert 0.55 < result.score < 0.67 and 0.2 < np.mean(without) < 0.32

# %% [markdown]
# The circle is drawn round the place where you land, and it reaches just to the best answer. That
# is *queen*, out of 30,000 words. A question of this kind is an **analogy**: *man* is to *woman* as
# *king* is to what?
#
# The step does not land on *queen* itself, because *king* and *queen* also differ in other ways.
# But it does change who is nearest. Before the step, the nearest word to *king* is *prince*, and
# *queen* is only fourth. After it, *queen* is ahead of every word that we did not type. *King*
# itself is still a little nearer, so the usual rule forbids the three given words as answers.
#
# **Try it** with *france*, *paris*, *italy*. Then try *walk*, *walked*, *swim*. Then try *bird*,
# *fly*, *fish*, which fails. On this course's list of about 900 analogies, these vectors answer six
# in ten correctly. If we skip the step, and answer with the third word's nearest neighbour, only
# one in four is right.
#
# ## What the vectors do not know
#
# ### Quiz · Hot and cold
#
# Here is a result that surprises most people.

# %% name="antonym_cosines" tags=["nbval-ignore-output"]
print(f"hot and cold: {vectors.similarity('hot', 'cold'):.2f}")
print(f"hot and fire: {vectors.similarity('hot', 'fire'):.2f}")

# %% tags=["claim"]
assert vectors.similarity("hot", "cold") > vectors.similarity("hot", "fire") + 0.2

# %% [markdown]
# Why is *hot* so close to its opposite? Set `hot_and_cold` to a letter, in quotes.
#
# - **a.** There was too little text. With enough text, the cosine would be near −1.
# - **b.** The two words appear among the same other words.
# - **c.** Both words are short, and both have the letter *o*.
# - **d.** Both words are common, so their vectors are long.

# %%
# BEGIN SOLUTION
hot_and_cold = "b"
# END SOLUTION

# %%
check("hot_and_cold", hot_and_cold)

# %% [markdown] tags=["hint"]
# Fill the gap in as many ways as you can: *The water was too ___ to swim in.*

# %% [markdown] tags=["solution"]
# Water, weather and drinks can all be hot or cold. A high cosine means "used in the same way",
# which is not always "means the same".

# %% [markdown]
# ### Open task · What has it read?
#
# Go back to the first box. <span class="in-notebook">Look up ten words from a subject that you know
# well.</span> Find one list of neighbours that surprises you, and guess which Wikipedia articles
# caused it.

# %% [markdown] tags=["reveal"]
# Here is one example. The neighbours of *mouse* include *mickey* and *minnie*, and those of *hot*
# include *billboard*. Wikipedia has many articles about Mickey Mouse, and about a music chart
# called the Billboard Hot 100. Word vectors describe their text, with its special interests and
# also its prejudices.

# %% tags=["claim"]
assert {"mickey", "minnie"} <= set(dict(vectors.most_similar("mouse", 6)))
assert "billboard" in dict(vectors.most_similar("hot", 6))

# %% [markdown]
# ## What you learnt
#
# - A word vector is a list of numbers that is learnt from the word's contexts.
# - Words with similar contexts get vectors with similar directions. The cosine measures this.
# - Some relations between words are roughly a fixed step between their vectors.
#
# Next: [01 · Counting and SVD](01_counting_and_svd.ipynb), where you make word vectors yourself.
#
# | lessons | what they are about |
# |:--|:--|
# | 01 to 05 | One story, from counting words to training GloVe. Read them in order. The [cheat sheet](cheat_sheet.ipynb) has it on one page. |
# | [06](06_exploring_and_judging.ipynb) | Are the vectors good, and where do they mislead? |
# | [07](07_word2vec.ipynb), [08](08_fasttext.ipynb) | Two other methods, word2vec and fastText. |
# | [09](09_which_is_best.ipynb), [10](10_your_own_text.ipynb) | Which method is best, and how to use your own text. |
# | [11](11_language_models.ipynb) | How word vectors lead to language models and chatbots. |
#
# ## Going deeper
#
# The rest of this lesson is optional. <span class="in-notebook">Your progress table is at the
# end.</span>
#
# ### Why not just number the words?
#
# If *lion* is 0, *tiger* is 1 and *flower* is 2, we claim that a tiger lies halfway between a lion
# and a flower. It is fairer to give each word an axis of its own. A word's **one-hot vector** has a
# 1 in that word's place, and 0 everywhere else.
#
# ### Exercise 2 · One-hot vectors
#
# Return the one-hot vector of `word`, given a list of `words`. For `"tiger"` in
# `["lion", "tiger", "flower"]` it is `[0, 1, 0]`. Before you check, think: what is the cosine of
# two different one-hot vectors?


# %%
def one_hot_vector(word, words):
    # BEGIN SOLUTION
    vector = np.zeros(len(words))
    vector[words.index(word)] = 1
    return vector
    # END SOLUTION


# %%
check("one_hot_vector", one_hot_vector)

# %% [markdown] tags=["hint"]
# `np.zeros(n)` makes `n` zeros, and `words.index(word)` finds a word's place in a list.

# %% [markdown] tags=["solution"]
# Two different one-hot vectors always have a cosine of 0. They say which word you have, but they
# cannot say that two words are alike.

# %% [markdown]
# ### Exercise 3 · The odd one out
#
# Which word does not belong: *lion, tiger, flower, wolf*? `table` is again a dictionary from words
# to vectors. Return the word whose **average cosine with the others** is lowest. Then give your
# function puzzles of your own, made with `{word: vectors[word] for word in [...]}`.


# %%
def odd_word_out(table):
    # BEGIN SOLUTION
    def fit(word):
        return np.mean([cosine(table[word], table[other]) for other in table if other != word])

    return min(table, key=fit)
    # END SOLUTION


# %%
check("odd_word_out", odd_word_out)

# %% [markdown] tags=["hint"]
# First write a small function that gives one word's average cosine with all the others.

# %% [markdown] tags=["solution"]
# The average matters. If you looked only at each word's best match, then two strangers that are
# like each other would both seem to belong.

# %% [markdown] tags=["notebook"]
# ## Your progress
#
# The last rows are the optional exercises.

# %%
progress("00")

# %% [markdown]
# ## Further reading
#
# - Harris (1954), "Distributional structure", and Firth (1957), "A synopsis of linguistic theory,
#   1930–1955": the idea that contexts reveal meaning. The wug comes from Berko (1958).
# - Mikolov, Yih and Zweig (2013), [Linguistic regularities in continuous space word
#   representations](https://aclanthology.org/N13-1090/): the king and the queen.
# - Pennington, Socher and Manning (2014), [GloVe: global vectors for word
#   representation](https://aclanthology.org/D14-1162/): the paper that lessons 02 to 05 follow.
#   This lesson's vectors combine the paper's method with a variant that lesson 09 explains.
