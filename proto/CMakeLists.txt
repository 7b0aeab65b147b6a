file(GLOB schemas CONFIGURE_DEPENDS letterpile/v1/*.proto)
set(generated_root ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(generated "")
foreach(schema ${schemas})
  get_filename_component(name ${schema} NAME_WE)
  list(APPEND generated ${generated_root}/letterpile/v1/${name}.pb.cc ${generated_root}/letterpile/v1/${name}.pb.h)
endforeach()
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${generated_root}
  COMMAND protobuf::protoc --proto_path=${CMAKE_CURRENT_SOURCE_DIR} --cpp_out=${generated_root} ${schemas}
  DEPENDS ${schemas}
  COMMENT "Generating the protocol's classes")
# Generated code is long, and gains little from -O2.
set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS "-O1;-w")

letterpile_library(proto)
target_sources(letterpile_proto PRIVATE ${generated})
target_include_directories(letterpile_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${generated_root}>)
target_link_libraries(letterpile_proto PUBLIC letterpile::game protobuf::libprotobuf PRIVATE OpenSSL::SSL)
