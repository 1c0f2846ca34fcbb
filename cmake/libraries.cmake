# What a host sees: the libraries classload::<name> and the command.

# classload_add_library(<component> <exported name> <file name> <part>...)
function(classload_add_library component name file)
  set(target classload-${component})
  add_library(${target})
  add_library(classload::${name} ALIAS ${target})
  foreach(part IN LISTS ARGN)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:classload_${part}>)
  endforeach()
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} LINKER_LANGUAGE CXX
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN)
  target_link_libraries(${target} PRIVATE ${classload_core_needs} ${classload_${component}_needs})
endfunction()

classload_add_library(core classload classload ${classload_core_parts})
target_compile_features(classload-core PUBLIC cxx_std_20)
target_include_directories(classload-core PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

set(classload_components ${classload_source_components} ${classload_jni_component} ${classload_jit_component})
foreach(component IN LISTS classload_components)
  classload_add_library(${component} ${component} classload-${component} ${component})
endforeach()
classload_add_library(testing testing classload-testing ${classload_testing_parts})
foreach(component IN LISTS classload_components ITEMS testing)
  target_link_libraries(classload-${component} PUBLIC classload-core)
endforeach()

# A shared core exports only the API, so each other library gets a hidden copy of the internal helpers that it calls.
if(BUILD_SHARED_LIBS)
  add_library(classload-internals STATIC)
  classload_link_parts(classload-internals ${classload_core_parts})
  target_link_libraries(classload-internals INTERFACE ${classload_core_needs})
  foreach(component core ${classload_components} testing)
    target_link_options(classload-${component} PRIVATE
      LINKER:--no-undefined LINKER:--exclude-libs,ALL LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
    if(NOT component STREQUAL "core")
      target_link_libraries(classload-${component} PRIVATE $<BUILD_INTERFACE:classload-internals>)
    endif()
  endforeach()
  if(classload_jit_component)
    target_sources(classload-jit PRIVATE ${PROJECT_SOURCE_DIR}/cmake/asmjit_stderr.cpp)
    target_link_options(classload-jit PRIVATE LINKER:--wrap=stderr)
  endif()
endif()

file(GLOB_RECURSE command_files CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/cli/*.cpp)
classload_units(command_sources ${PROJECT_SOURCE_DIR}/src ${command_files})
add_executable(classload_cli ${command_sources})
set_target_properties(classload_cli PROPERTIES OUTPUT_NAME classload EXPORT_NAME cli)
classload_link_parts(classload_cli ${classload_core_parts} ${classload_source_components})
target_link_libraries(classload_cli PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_link_options(classload_cli PRIVATE LINKER:--as-needed) # drops libcurl: see src/cli/lazy_curl.cpp
target_compile_definitions(classload_cli PRIVATE CLASSLOAD_VERSION="${PROJECT_VERSION}")
if(classload_jni_component)
  # With libffi's archive first, the command starts without loading the shared library.
  find_library(CLASSLOAD_FFI_ARCHIVE NAMES libffi_pic.a libffi.a HINTS ${classload_for_jni_LIBDIR})
  if(CLASSLOAD_FFI_ARCHIVE)
    target_link_libraries(classload_cli PRIVATE ${CLASSLOAD_FFI_ARCHIVE})
  endif()
  classload_link_parts(classload_cli jni)
endif()
classload_link_parts(classload_cli ${classload_jit_component})
target_compile_definitions(classload_cli PRIVATE
  CLASSLOAD_HAS_JNI=$<BOOL:${classload_jni_component}> CLASSLOAD_HAS_JIT=$<BOOL:${classload_jit_component}>)
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CLASSLOAD_INSTALL)
  set_target_properties(classload_cli PROPERTIES EXCLUDE_FROM_ALL ON)
endif()
