# Points a pip build at the Halide and DLPack of its isolated environment, where pip itself is out of reach.
find_path(STREW_DLPACK_INCLUDE_DIR dlpack/dlpack.h PATH_SUFFIXES tvm_ffi/3rdparty/dlpack/include REQUIRED)
foreach(package IN ITEMS Halide HalideHelpers)
  find_path(${package}_DIR ${package}Config.cmake REQUIRED
            PATH_SUFFIXES halide/lib64/cmake/${package} halide/lib/cmake/${package})
endforeach()
