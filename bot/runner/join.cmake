# Joins the runner's modules into the one file that the server hands out: cmake -DOUTPUT=FILE -P join.cmake
set(modules keeper text files process_tree program web_socket connection games player project submit runner)

set(joined [[#!/usr/bin/env python3
"""Connects a program to a Letterpile server. It needs Python 3.8 or later, and nothing else.

    python3 runner.py --server HOST:PORT --name NAME --exec COMMAND
    python3 runner.py --server HOST:PORT --name NAME --submit PATH

--help lists the flags. This file is part of Letterpile, under the MIT licence.
"""
from __future__ import annotations
]])
list(JOIN modules "|" own)
foreach(module ${modules})
  file(READ ${CMAKE_CURRENT_LIST_DIR}/${module}.py text)
  string(REGEX REPLACE "\nfrom (__future__|${own}) import [^\n]*" "" text "${text}")
  string(APPEND joined "\n\n${text}")
endforeach()
string(REGEX REPLACE "\n\n\n+" "\n\n\n" joined "${joined}")
file(WRITE ${OUTPUT} "${joined}")
