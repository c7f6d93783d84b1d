# Script behind tilesweep_embed.
set(rows "")
foreach(path IN LISTS FILES)
  file(READ ${path} text)
  file(RELATIVE_PATH name ${ROOT} ${path})
  string(APPEND rows "    {\"${name}\", R\"tilesweep_file(${text})tilesweep_file\"sv},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"tilesweep/cost_model/embedded_file.hpp\"
namespace tilesweep {
std::span<const EmbeddedFile> ${FUNCTION}() {
  using namespace std::string_view_literals;
  static constexpr EmbeddedFile files[] = {
${rows}  };
  return files;
}
}
")
