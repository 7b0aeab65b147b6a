# letterpile_embed(TARGET TABLE FOLDER FILE...): compiles files into TARGET, and does so again when one changes. The
# assembler reads them, so their size costs no time. A FILE is relative to FOLDER, and may be made by the build.
#
# It defines a function that lists each FILE with its bytes. Declare it where it is used:
#
#   namespace letterpile::embedded {
#   std::span<const std::pair<std::string_view, std::string_view>> TABLE();
#   }
function(letterpile_embed target table folder)
  set(paths "")
  set(data "")
  set(entries "")
  foreach(file ${ARGN})
    list(LENGTH paths index)
    list(APPEND paths "${folder}/${file}")
    set(begin letterpile_${table}_${index})
    string(APPEND data
      "extern \"C\" const char ${begin}[], ${begin}_end[];\n"
      "asm(R\"asm(\n.pushsection .rodata\n${begin}:\n.incbin \"${folder}/${file}\"\n${begin}_end:\n.popsection\n)asm\");\n")
    string(APPEND entries "      {\"${file}\", {${begin}, ${begin}_end}},\n")
  endforeach()

  # A compiler cache does not see what the assembler reads, so the source also includes the files' hashes, as comments.
  set(hashes ${CMAKE_CURRENT_BINARY_DIR}/embedded/${table}.hashes)
  add_custom_command(OUTPUT ${hashes} COMMAND ${CMAKE_COMMAND} -E sha256sum ${paths} | sed "s,^,// ," > ${hashes}
    DEPENDS ${paths} COMMENT "Hashing the embedded ${table}" VERBATIM)

  set(source ${CMAKE_CURRENT_BINARY_DIR}/embedded/${table}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
// Made by cmake/embed.cmake.
#include <span>
#include <string_view>
#include <utility>

#include "@table@.hashes"

@data@
namespace letterpile::embedded {
std::span<const std::pair<std::string_view, std::string_view>> @table@() {
  static const std::pair<std::string_view, std::string_view> files[] = {
@entries@  };
  return files;
}
}  // namespace letterpile::embedded
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${hashes} SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
