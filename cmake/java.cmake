find_package(Java 17 REQUIRED COMPONENTS Development)
set(CLASSLOAD_JARS /usr/share/java CACHE PATH "Where the libraries' jars that tests and examples use are")

# classload_add_jars(<target> <folder> [<class path>]) compiles each subfolder of <folder> into a jar of its name, in
# the current build folder. A META-INF folder goes into the jar as it is.
function(classload_add_jars target folder)
  file(GLOB names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/*)
  set(jars "")
  foreach(name IN LISTS names)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/${name}/*.java)
    file(GLOB_RECURSE services CONFIGURE_DEPENDS ${folder}/${name}/META-INF/*)
    set(more "")
    if(services)
      set(more -C ${folder}/${name} META-INF)
    endif()
    add_custom_command(OUTPUT ${name}.jar DEPENDS ${sources} ${services} VERBATIM
      COMMAND ${CMAKE_COMMAND} -E rm -rf ${name}.classes
      COMMAND ${Java_JAVAC_EXECUTABLE} -J-XX:TieredStopAtLevel=1 --release 17 -encoding UTF-8 -cp "${ARGN}:"
              -d ${name}.classes ${sources}
      COMMAND ${Java_JAR_EXECUTABLE} cf ${name}.jar -C ${name}.classes . ${more})
    list(APPEND jars ${name}.jar)
  endforeach()
  add_custom_target(${target} ALL DEPENDS ${jars})
endfunction()

# classload_add_jni_library(<target> <source>) builds lib<target>.so, in the current build folder.
function(classload_add_jni_library target source)
  add_library(${target} MODULE ${source})
  target_include_directories(${target} SYSTEM PRIVATE ${CLASSLOAD_JNI_INCLUDE} ${CLASSLOAD_JNI_INCLUDE}/linux)
endfunction()
