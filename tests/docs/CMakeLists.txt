# Compiles every block of C++ in the docs. A whole program is built and run. An example in the reference
# is whole functions. Any other fragment goes where fragments.cu.in names it, by its page and its number there.
string(REGEX REPLACE "([[*?])" "[\\1]" root "${PROJECT_SOURCE_DIR}")
file(GLOB pages CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
     "${root}/*.md" "${root}/docs/*.md" "${root}/docs/*/*.md" "${root}/samples/*/*.md")
file(READ fragments.cu.in template)

set(includes "")
set(reference_examples "")
foreach(page IN LISTS pages)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${page}")
  file(READ "${PROJECT_SOURCE_DIR}/${page}" rest)
  set(number 0)
  while(rest MATCHES "```cpp\n([^`]*)```(.*)")
    set(code "${CMAKE_MATCH_1}")
    set(rest "${CMAKE_MATCH_2}")
    math(EXPR number "${number} + 1")
    string(MAKE_C_IDENTIFIER "${page}_${number}" block)

    if(code MATCHES "int main\\(")
      file(CONFIGURE OUTPUT ${block}.cu CONTENT "@code@" @ONLY)
      add_executable(${block} "${CMAKE_CURRENT_BINARY_DIR}/${block}.cu")
      target_link_libraries(${block} PRIVATE warpbook_test_util warpbook_primitives warpbook_warnings)
      set_target_properties(${block} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
      warpbook_add_check(test.docs.${block} COMMAND ${block} LABELS gpu test docs)
    elseif(template MATCHES "@${block}@" OR page MATCHES "^docs/primitives/")
      string(REGEX MATCHALL "#include [^\n]*\n" lines "${code}")
      string(APPEND includes ${lines})
      string(REGEX REPLACE "#include [^\n]*\n" "" ${block} "${code}")
      if(page MATCHES "^docs/primitives/")
        string(APPEND reference_examples "${${block}}")
      endif()
    else()
      message(FATAL_ERROR "Block ${number} of C++ in ${page} is not compiled. "
                          "Give it a place in tests/docs/fragments.cu.in, as @${block}@.")
    endif()
  endwhile()
endforeach()

configure_file(fragments.cu.in fragments.cu @ONLY)
add_library(docs_fragments OBJECT "${CMAKE_CURRENT_BINARY_DIR}/fragments.cu")
target_link_libraries(docs_fragments PRIVATE warpbook_primitives)
# They are never run, so their kernels need no machine code.
target_compile_options(docs_fragments PRIVATE
                       $<$<VERSION_GREATER_EQUAL:$<CUDA_COMPILER_VERSION>,13.0>:--fdevice-syntax-only>)
add_dependencies(docs docs_fragments)

find_program(WARPBOOK_PYTHON python3 DOC "The Python that runs the tests")
if(WARPBOOK_PYTHON)
  warpbook_add_check(test.docs.pages LABELS cpu test docs
                     COMMAND "${WARPBOOK_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/test_pages.py")
endif()
