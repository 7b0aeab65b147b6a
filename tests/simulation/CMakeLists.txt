file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(simulate ${sources})
letterpile_join_sources(simulate)
target_link_libraries(simulate PRIVATE letterpile::server)
target_compile_options(simulate PRIVATE -O1)

add_test(NAME simulation.HundredsOfSeedsKeepEveryPromise COMMAND simulate --seeds 500)

# Each planted fault must be caught, and by the check that is meant for it.
foreach(planted "early-ack;is lost" "lost-move;is lost" "stolen-time;was charged" "eager-flag;was flagged")
  list(GET planted 0 fault)
  list(GET planted 1 complaint)
  add_test(NAME simulation.CatchesPlantedFault.${fault} COMMAND simulate --seeds 500 --plant ${fault})
  set_tests_properties(simulation.CatchesPlantedFault.${fault} PROPERTIES PASS_REGULAR_EXPRESSION "fails: .*${complaint}")
endforeach()
