# A team's own checks, for WARPBOOK_EXTRA_CHECKS. Its program and its label come late on purpose.
project(ours LANGUAGES CXX)
warpbook_add_check(ours/show COMMAND ours::show "${CMAKE_CURRENT_SOURCE_DIR}/show.stdout" STDOUT show.stdout)
warpbook_add_check(ours.script COMMAND env "SHOW=$<TARGET_FILE:show>" sh -c [[test -x "$SHOW"]] LABELS quick)
warpbook_add_check("ours[;$<" COMMAND printf "%s|" "[0," "1)" "\n]======]" "a\\" "" STDOUT "[0.stdout" LABELS quick)
warpbook_add_check(ours.slow COMMAND false)
set_tests_properties(ours/show PROPERTIES LABELS quick)

add_executable(show show.cpp)
add_executable(ours::show ALIAS show)
