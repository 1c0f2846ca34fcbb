find_package(Threads REQUIRED)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem thread)
include(${CMAKE_CURRENT_LIST_DIR}/boost_context.cmake)
find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json 3 CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)

# The pkg-config modules that each library needs. The installed package is made from these lists too.
set(classload_core_modules libdeflate zlib libcrypto expat)
set(classload_http_modules libcurl libcrypto)
set(classload_sqlite_modules sqlite3)
set(classload_crypto_modules libcrypto libzip)

foreach(component core http sqlite crypto)
  pkg_check_modules(classload_for_${component} REQUIRED IMPORTED_TARGET ${classload_${component}_modules})
  set(classload_${component}_needs PkgConfig::classload_for_${component})
endforeach()
list(APPEND classload_core_needs Boost::filesystem Boost::thread classload_for::context Threads::Threads)
