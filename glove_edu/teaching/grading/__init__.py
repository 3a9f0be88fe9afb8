"""Grading of submitted notebooks; see docs/grading.md.

Three kinds of process take part:

=======  =====================  ==================================================================
process  trust                  modules
=======  =====================  ==================================================================
main     trusted                downloads, layouts, gradebook, reports, feedback, worksheets
checker  trusted, one per job   grades, submissions, runner, sandbox, processes, client, proxies
worker   untrusted, sandboxed   worker, slicing
=======  =====================  ==================================================================

A checker runs the checks, and calls a notebook's answers in its worker. Requests are pickles.
Replies are JSON (see protocol.py), so no data from a worker is ever executed outside the sandbox.
This module imports nothing, because every worker loads it.
"""
