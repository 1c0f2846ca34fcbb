# classload_units(<variable> <root> <file relative to root>...) gives the sources to compile for these files.
#
# Most of a file's compile time goes to the standard library's headers, so the files of a folder are compiled as one
# unit, about four times sooner. Their private names must therefore differ. CMake's own UNITY_BUILD writes absolute
# paths, which would keep ccache from serving another checkout. <root> must be on the include path.
function(classload_units variable root)
  set(units "")
  foreach(file IN LISTS ARGN)
    cmake_path(GET file PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${folder}" unit)
    if(CLASSLOAD_UNITY_BUILD)
      string(APPEND includes_of_${unit} "#include \"${file}\"\n")
      list(APPEND units ${CMAKE_CURRENT_BINARY_DIR}/units/${unit}.cpp)
    else()
      list(APPEND units ${root}/${file})
    endif()
  endforeach()
  list(REMOVE_DUPLICATES units)
  if(CLASSLOAD_UNITY_BUILD)
    foreach(source IN LISTS units)
      cmake_path(GET source STEM unit)
      file(CONFIGURE OUTPUT ${source} CONTENT "${includes_of_${unit}}")
    endforeach()
  endif()
  set(${variable} ${units} PARENT_SCOPE)
endfunction()
