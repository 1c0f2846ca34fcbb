# The JNI libraries that test_jni loads. CMake builds them, so that they suit the target of a cross build.
classload_add_jni_library(guest jni/library/guest.cpp)
target_link_libraries(guest PRIVATE Threads::Threads)

# One that is linked to a library with the name of HotSpot's.
add_library(stand_in_for_jvm SHARED jni/library/empty.cpp)
set_target_properties(stand_in_for_jvm PROPERTIES OUTPUT_NAME jvm)
classload_add_jni_library(needs_jvm jni/library/empty.cpp)
target_link_libraries(needs_jvm PRIVATE -Wl,--no-as-needed stand_in_for_jvm)

add_dependencies(test_jni guest needs_jvm)
set_property(TEST unit/jni APPEND PROPERTY LABELS threads)
classload_add_stress_test(unit/jni test_jni)
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set_property(TEST unit/jni unit/jni-under-collector-stress APPEND PROPERTY ENVIRONMENT CLASSLOAD_TEST_JDKS=)
endif()
