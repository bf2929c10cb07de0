pkg_check_modules(TRANSPORT REQUIRED IMPORTED_TARGET GLOBAL libuv>=1.41 libcjson>=1.7.13)

add_library(framemon_transports STATIC
    child_transport.c facts.c json.c link.c output_tail.c process.c socket_transport.c stream.c
    target.c text.c wire.c)
target_include_directories(framemon_transports PUBLIC .)
target_link_libraries(framemon_transports PUBLIC PkgConfig::TRANSPORT m)
