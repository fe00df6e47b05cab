# Writes the file TO, which includes each of SOURCES in a namespace of its name. Their headers come
# first, outside any namespace, and `#pragma once` then keeps them out of those.
cmake_minimum_required(VERSION 3.25)

set(headers "")
set(bodies "")
set(calls "")
set(names "")
foreach(source IN LISTS SOURCES)
  file(STRINGS "${source}" directives REGEX "^#(include|if|elif|else|endif)")
  list(JOIN directives "\n" directives)
  string(APPEND headers "${directives}\n")
  cmake_path(GET source STEM name)
  string(APPEND bodies "namespace ${name} {\n#include \"${source}\"\n}\n")
  string(APPEND calls "  if (name == \"${name}\") return ${name}::main(argc, argv);\n")
  string(APPEND names " ${name}")
endforeach()

string(CONFIGURE [[
@headers@#include <iostream>
#include <string>

@bodies@
int main(int argc, char** argv) {
  const std::string path = argv[0];
  const std::string name = path.substr(path.rfind('/') + 1);
@calls@  std::cerr << "error: this program runs the test that it is named after, and has none named "
            << name << "; start it as one of:@names@\n";
  return 2;
}
]] text @ONLY)
file(WRITE "${TO}" "${text}")
