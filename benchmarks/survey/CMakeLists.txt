target_sources(bench_survey PRIVATE
               case.cpp drawing.cpp listed.cpp report.cpp data.cu segments.cu timing.cu trial.cu
               peers/cub_radix_sort.cu peers/cub_segmented_sort.cu peers/top_k.cu)
foreach(family histogram quantile radix_sort reduce runs sampling scan segmented segmented_sort select top_k)
  target_sources(bench_survey PRIVATE families/${family}.cu)
endforeach()
