pkg_check_modules(TRANSPORT REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.41 libcjson>=1.7.13)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(framemon_transports STATIC ${sources})
target_include_directories(framemon_transports PUBLIC .)
target_link_libraries(framemon_transports PUBLIC PkgConfig::TRANSPORT m)
