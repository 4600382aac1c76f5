# Installs the libraries, headers, CMake package and pkg-config file. The result can be moved.
include(CMakePackageConfigHelpers)

install(TARGETS strew_static strew_shared DESTINATION lib)
install(DIRECTORY include/strew DESTINATION include)
install(FILES "${STREW_DLPACK_INCLUDE_DIR}/dlpack/dlpack.h" DESTINATION include/dlpack)
install(FILES LICENSE cmake/package/NOTICE DESTINATION share/doc/strew)

list(TRANSFORM STREW_SYSTEM_LIBRARIES PREPEND -l OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/package/strew.pc.in package/strew.pc @ONLY)
configure_file(cmake/package/strewConfig.cmake.in package/strewConfig.cmake.in @ONLY)
file(GENERATE OUTPUT package/strewConfig.cmake INPUT "${PROJECT_BINARY_DIR}/package/strewConfig.cmake.in")
write_basic_package_version_file(package/strewConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES "${PROJECT_BINARY_DIR}/package/strew.pc" DESTINATION lib/pkgconfig)
install(FILES "${PROJECT_BINARY_DIR}/package/strewConfig.cmake"
              "${PROJECT_BINARY_DIR}/package/strewConfigVersion.cmake" DESTINATION lib/cmake/strew)
