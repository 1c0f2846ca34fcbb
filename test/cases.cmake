# Java programs whose output on HotSpot is known, run by the command.
set(cases ${CMAKE_CURRENT_SOURCE_DIR}/cases)
set(tools ${CMAKE_CURRENT_SOURCE_DIR}/tools)
set(command ${PROJECT_BINARY_DIR}/classload)

function(classload_add_case_test name folder)
  add_test(NAME cases/${name} COMMAND ${ARGN})
  set_tests_properties(cases/${name} PROPERTIES
    LABELS cases PROCESSORS 2 SKIP_RETURN_CODE 77
    ENVIRONMENT CLASSLOAD_CASE_CACHE=${CMAKE_CURRENT_BINARY_DIR}/cases/${folder}
    RESOURCE_LOCK cases/${folder})
endfunction()

file(GLOB groups CONFIGURE_DEPENDS RELATIVE ${cases} ${cases}/*)
list(FILTER groups EXCLUDE REGEX "[.]") # files
list(REMOVE_ITEM groups java21)  # its sources and classes are too new for JDK 17
set(groups_on_newer_jdks compatibility java-lang library lifecycle linking loaders modules-and-agents reflection invoke
  programs threads network java21 processes servers)
set(groups_under_stress lifecycle loaders invoke reflection java-lang)
if(classload_jni_component)
  list(APPEND groups_on_newer_jdks jni outside)
  list(APPEND groups_under_stress jni)
else()
  list(REMOVE_ITEM groups jni outside)
endif()

foreach(group IN LISTS groups)
  classload_add_case_test(${group} ${group} ${tools}/run-cases --seconds 120 "'${command}' run" ${cases}/${group})
endforeach()
foreach(group IN LISTS groups_on_newer_jdks)
  classload_add_case_test(${group}-on-newer-jdks ${group} ${tools}/run-cases-on-newer-jdks ${command} ${cases}/${group})
endforeach()
foreach(group IN LISTS groups_under_stress)
  classload_add_case_test(${group}-under-collector-stress ${group}
    ${CMAKE_COMMAND} -E env CLASSLOAD_GC_STRESS=20 ${tools}/run-cases --seconds 300 "'${command}' run" ${cases}/${group})
  set_tests_properties(cases/${group}-under-collector-stress PROPERTIES LABELS stress)
endforeach()
# `run` compiles what is hot, and a host by default does not.
foreach(group invoke java-lang library programs reflection threads)
  classload_add_case_test(${group}-interpreted ${group}
    ${tools}/run-cases --seconds 120 "'${command}' run -Xint" ${cases}/${group})
endforeach()
classload_add_case_test(invoke-with-system-assertions invoke
  ${tools}/run-cases --seconds 120 "'${command}' run -esa" ${cases}/invoke)
classload_add_case_test(predicted linking ${tools}/predict-cases ${command} ${cases}/linking)

add_test(NAME findings/breaks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/findings/confirm ${command})

add_test(NAME corpus/verdicts COMMAND sh -c [["$0/compare" verdicts "$1" "$("$0/corpus")"]] ${tools} ${command})
add_test(NAME corpus/shared-verdicts
  COMMAND sh -c [["$0/compare" verdicts "$1" "$("$0/corpus")"]] ${tools} $<TARGET_FILE:classload-warm>)
add_test(NAME corpus/findings COMMAND sh -c [["$0/confirm-findings" "$1" "$("$0/corpus")"]] ${tools} ${command})
add_test(NAME corpus/applications COMMAND ${tools}/confirm-applications ${command})
set_tests_properties(corpus/applications PROPERTIES LABELS corpus SKIP_RETURN_CODE 77)
add_test(NAME corpus/editor COMMAND test_class_files "[corpus]")
set_tests_properties(corpus/verdicts corpus/shared-verdicts corpus/findings corpus/editor PROPERTIES LABELS corpus)
