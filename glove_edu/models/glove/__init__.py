"""GloVe (Pennington, Socher and Manning 2014). The modules, in reading order:

model.py            the `GloVe` estimator
objective.py        the weighted least-squares loss and its gradients (lesson 04)
zero_entries.py     the loss term for the zero entries of X (lesson 09)
initialization.py   the initial state: random, resumed or adapted
adagrad.py          the paper's solver, minibatch AdaGrad (lesson 05)
als.py              the default solver, alternating least squares (lesson 05)
row_blocks.py       for ALS: padded blocks of rows, and batched matrix products
regularization.py   for ALS: the quadratic penalty and the preconditioner
postprocessing.py   for ALS: centering and averaging of W and W~
"""
