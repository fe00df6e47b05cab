# A team's own checks, for WARPBOOK_EXTRA_CHECKS. The program is declared after its check on purpose.
warpbook_add_check(ours/show COMMAND show "${CMAKE_CURRENT_SOURCE_DIR}/show.stdout"
                   STDOUT show.stdout LABELS quick)
warpbook_add_check(ours.slow COMMAND false)
add_executable(show show.cpp)
