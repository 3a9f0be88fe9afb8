"""Chinese word segmentation, on top of jieba's dictionary and OpenCC's script conversion.

characters.py    classifies Han characters, and checks that rjieba is installed
spans.py      buffers a corpus's Chinese spans, to segment them with one word list
segmenter.py     finds word boundaries with the dictionary and a word list
new_words.py     discovers out-of-dictionary words, such as names, in a corpus
presegmented.py  recognizes lines in which spaces already separate the words
scripts.py       treats the Simplified and Traditional spellings of a word as one word
"""
