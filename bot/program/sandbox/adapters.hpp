// For each built-in language, what an author's editor or build tool would have set up around the files. Each of these
// gives the commands in languages.cpp the files and variables that they name.
#pragma once

#include "bot/program/sandbox/spec.hpp"

namespace letterpile::bot {

/// $PYTHONPATH, and $MODULE if the main file must run as part of its package.
void adapt_python(SandboxSpec& spec);
/// `.folders`, with flags that find headers in every folder. A source file that another includes is not compiled.
void adapt_c(SandboxSpec& spec);
/// Each file gets the name of its public class, and $CLASS is the one to run.
void adapt_java(SandboxSpec& spec);
/// $PRELOAD, if the program may call CodinGame's functions.
void adapt_javascript(SandboxSpec& spec);
/// $EDITION, and $LIBRARY and $CRATE if Cargo would link a library of the project's own.
void adapt_rust(SandboxSpec& spec);
/// $MODULE. The build writes go.mod anew, since it may name a newer Go than this machine's.
void adapt_go(SandboxSpec& spec);

}  // namespace letterpile::bot
