file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simulate ${sources})
letterpile_join_sources(simulate)
target_link_libraries(simulate PRIVATE letterpile::server)
target_compile_options(simulate PRIVATE -O1)

add_test(NAME simulation.HundredsOfSeedsKeepEveryPromise COMMAND simulate --seeds 500)
add_test(NAME simulation.TheLadderKeepsEveryPromise COMMAND simulate --world ladder --seeds 100)

# Each planted fault must be caught, and by the check that is meant for it.
foreach(planted "matches;early-ack;is lost" "matches;lost-move;is lost" "matches;stolen-time;was charged"
                "matches;eager-flag;was flagged" "ladder;endless-job;job .* never ended" "ladder;lost-game;game.* is lost"
                "ladder;doubled-game;is doubled" "ladder;blamed-version;is blamed" "ladder;forgotten-author;is not served")
  list(GET planted 0 world)
  list(GET planted 1 fault)
  list(GET planted 2 complaint)
  add_test(NAME simulation.CatchesPlantedFault.${fault} COMMAND simulate --world ${world} --seeds 500 --plant ${fault})
  set_tests_properties(simulation.CatchesPlantedFault.${fault} PROPERTIES PASS_REGULAR_EXPRESSION "fails: .*${complaint}")
endforeach()
