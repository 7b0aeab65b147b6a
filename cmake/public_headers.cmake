# The headers that other projects get, installed or through FetchContent. Only these are promised to stay compatible.
#
# They are copied below letterpile/, and include one another by that name, so that another project's own game/ or
# proto/ folder cannot be taken for ours.

set(public_include_dir ${PROJECT_BINARY_DIR}/include)
foreach(header
    base/result
    game/deal game/deal_spec game/dictionary game/pile game/position game/puzzle game/random game/record
    game/word_list engine/analysis engine/budget engine/dealer/dealer engine/level engine/solve
    proto/address proto/convert proto/protocol proto/time_control
    client/client client/endpoint client/loop client/match_view client/session)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header}.hpp)
  file(READ ${header}.hpp text)
  string(REGEX REPLACE "#include \"(base|game|engine|proto|client)/" "#include \"letterpile/\\1/" text "${text}")
  file(CONFIGURE OUTPUT ${public_include_dir}/letterpile/${header}.hpp CONTENT "@text@" @ONLY)
  list(APPEND public_headers ${header}.hpp)
endforeach()
