# Writes OUTPUT, a C++ file that holds every .cl file of FOLDER.
file(GLOB names RELATIVE "${FOLDER}" "${FOLDER}/*.cl")
set(entries "")
foreach(name IN LISTS names)
  file(READ "${FOLDER}/${name}" text)
  string(APPEND entries "{\"${name}\", R\"kernel(${text})kernel\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"kernels/kernel_sources.h\"
const std::map<std::string_view, std::string_view>& voxlens::kernelSources() {
static const std::map<std::string_view, std::string_view> sources{\n${entries}};
return sources;
}
")
