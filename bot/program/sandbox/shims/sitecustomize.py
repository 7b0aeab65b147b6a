# Runs before a sandboxed program that uses multiprocessing. A fork server, which is the default from Python 3.14 on,
# sends descriptors through a socket. The sandbox forbids that, so the other two ways of starting stand in for it.
import multiprocessing
from typing import Any

context: Any = multiprocessing.context
context._default_context._default_context = multiprocessing.get_context("fork")
context._concrete_contexts["forkserver"] = multiprocessing.get_context("spawn")
