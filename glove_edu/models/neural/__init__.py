"""The training code that word2vec and fastText share.

training.py    the epoch loop
gradients.py   minibatches, and the logistic loss with its gradients
scatter.py     sparse row gradients: gather and scatter-add
optimizer.py   row-wise AdaGrad
huffman.py     the Huffman tree of hierarchical softmax

W is the input embedding table and W_tilde the output embedding table. Throughout,
``W.take(ids, 0)`` is a faster ``W[ids]``.
"""
