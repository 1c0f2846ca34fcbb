# Defines classload_for::context, which is Boost.Context. Boost must have been found. The installed package uses this too.
#
# The archive is preferred: we use a few hundred bytes of it, and each shared library makes every host start later.
if(NOT TARGET classload_for::context)
  find_library(CLASSLOAD_BOOST_CONTEXT NAMES libboost_context.a boost_context HINTS ${Boost_DIR}/../.. REQUIRED)
  add_library(classload_for::context UNKNOWN IMPORTED)
  set_target_properties(classload_for::context PROPERTIES IMPORTED_LOCATION ${CLASSLOAD_BOOST_CONTEXT})
endif()
