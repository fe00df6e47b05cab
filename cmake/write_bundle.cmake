# Writes the file TO, which includes each of SOURCES in a namespace of its name. Their headers come
# first, outside any namespace, and `#pragma once` then keeps them out of those.
cmake_minimum_required(VERSION 3.25)

set(headers "")
set(bodies "")
foreach(source IN LISTS SOURCES)
  file(STRINGS "${source}" directives REGEX "^#(include|if|elif|else|endif)")
  list(JOIN directives "\n" directives)
  string(APPEND headers "${directives}\n")
  cmake_path(GET source STEM name)
  string(APPEND bodies "namespace ${name} {\n#include \"${source}\"\n}\n")
endforeach()
file(WRITE "${TO}" "${headers}\n${bodies}")
