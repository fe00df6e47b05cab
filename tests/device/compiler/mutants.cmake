# A compiler that takes each unsigned 32-bit maximum for a minimum, as its shrunk fault must show.
add_mutant(test_compiler_expressions new_defect ARGS --filter nvrtc --size 400
           CAUGHT_BY "a new fault: max(a, b) gives"
           REPLACE "compiler = nvrtc_compiler(architecture());"
           WITH [[compiler = [&](std::vector<Function> all) {
                    for (Function& each : all) {
                      for (const Expression* part : subexpressions(each.body)) {
                        if (part->operation != find_operation("max", u32, {u32, u32})) continue;
                        const_cast<Expression*>(part)->operation = find_operation("min", u32, {u32, u32});
                      }
                    }
                    return nvrtc_compiler(architecture())(all);
                  };]])

# Without their guards, the primitives meet known defects 44 and 45. So this needs a compiler with those.
if(CMAKE_CUDA_COMPILER_VERSION VERSION_LESS 13.3)
  add_mutant(test_compiler_primitives unguarded IN common/warpbook/detail/core/opaque.cuh
             CAUGHT_BY "case reduce/sum/i16_to_i64 failed" REPLACE "< 1305" WITH "< 0")
endif()
