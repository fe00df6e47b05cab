# The component `library`, for find_package, and the archive. suite.cmake installs the component
# `suite`. The folders are fixed, since the parts find each other by relative paths.
include(CMakePackageConfigHelpers)

# A folder of our own, so that test_util.h and reference/ meet nobody else's.
install(DIRECTORY common/ DESTINATION include/warpbook COMPONENT library
        FILES_MATCHING PATTERN *.h PATTERN *.cuh)
install(TARGETS warpbook_host_util warpbook_test_util warpbook_primitives warpbook_run
        EXPORT warpbook RUNTIME DESTINATION bin COMPONENT library
        INCLUDES DESTINATION include/warpbook)
install(EXPORT warpbook NAMESPACE warpbook:: FILE warpbook-targets.cmake
        DESTINATION lib/cmake/warpbook COMPONENT library)

# A new minor version may change the interface: see CHANGELOG.md.
write_basic_package_version_file(warpbook-config-version.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/warpbook-config.cmake cmake/checks.cmake cmake/summary.cmake
              cmake/arguments.cmake cmake/gpu_sharing.cmake cmake/resource_file.cmake
              "${PROJECT_BINARY_DIR}/warpbook-config-version.cmake"
        DESTINATION lib/cmake/warpbook COMPONENT library)
install(FILES LICENSE DESTINATION share/doc/warpbook COMPONENT library)

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME warpbook-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALLED_DIRECTORIES "${PROJECT_SOURCE_DIR}/cmake/archive" .)  # Its README.
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
