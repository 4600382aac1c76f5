# Defines strew_probe. It exports the text `strew_probe`, with a line " isa/kernel.type" for each of `sections`.
# The linker routes each kernel through a stub that turns the space into a star. The stubs are in assembly so
# that one form suits any arguments.

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  set(stub "adrp x16, LINE; mov w17, 42; strb w17, [x16, :lo12:LINE]; b __real_KERNEL")
else()
  set(stub "movb $42, LINE(%rip); jmp __real_KERNEL@PLT")
endif()

get_directory_property(targets DIRECTORY ../../kernels BUILDSYSTEM_TARGETS)
list(FILTER targets INCLUDE REGEX "^strewk_.*\\.update$")
list(TRANSFORM targets REPLACE "\\.update$" "")
set(lines "")
set(stubs "")
set(wraps "")
foreach(section IN LISTS sections)
  string(REGEX REPLACE "(.*)/(.*)\\.(.*)" "^strewk_\\2_\\3(_[a-z]+)*_\\1$" variant_names ${section})
  string(MAKE_C_IDENTIFIER ${section} line)
  string(APPEND lines "${line}: .ascii \" ${section}\\n\"\n")
  set(variants ${targets})
  list(FILTER variants INCLUDE REGEX "${variant_names}")
  foreach(kernel IN LISTS variants)
    string(REPLACE LINE ${line} code "${stub}")
    string(REPLACE KERNEL ${kernel} code "${code}")
    string(APPEND stubs ".globl __wrap_${kernel}; .hidden __wrap_${kernel}\n__wrap_${kernel}: ${code}\n")
    list(APPEND wraps LINKER:--wrap=${kernel})
  endforeach()
endforeach()

file(CONFIGURE OUTPUT probe.s @ONLY CONTENT [[
.section .note.GNU-stack, "", %progbits
.data
.globl strew_probe
.type strew_probe, %object
strew_probe:
@lines@.byte 0
.text
.balign 4
@stubs@]])
enable_language(ASM)
add_library(strew_probe MODULE "${PROJECT_BINARY_DIR}/probe.s")
target_link_libraries(strew_probe PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,strew_static>)
target_link_options(strew_probe PRIVATE ${wraps}
                    "LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/../../runtime/exports.map")
set_target_properties(strew_probe PROPERTIES OUTPUT_NAME probe LINKER_LANGUAGE C)
