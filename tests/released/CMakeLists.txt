# A folder for each release holds its protocol, and programs that were written against it, byte for byte as they were.
# They must keep working, so never edit or format them.
#
#   schema.binpb   its protocol, which tools/lint compares with today's
#   runner.py      what its server handed out at /runner.py, which tests/bot/released_runner_test.cpp runs
#   consumer/      its tests/package/consumer, if that differs from the last release's; tests/package/check.sh builds it
add_test(NAME released.TheCopiesAreUnchanged COMMAND sha256sum --check --strict SHA256SUMS
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
