pkg_check_modules(TRANSPORT REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.41 libcjson>=1.7.13)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(framemon_transports STATIC ${sources})
target_include_directories(framemon_transports PUBLIC .)
target_link_libraries(framemon_transports PUBLIC PkgConfig::TRANSPORT m)

file(RELATIVE_PATH to_libdir ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(framemon_transports PRIVATE FROM_BINDIR_TO_LIBDIR="${to_libdir}")
