# Read by cpack before each package: refuses one that would let its user down.
if(NOT CPACK_INSTALL_CMAKE_PROJECTS) # a package of the source
    return()
endif()

if(CMAKE_VERSION VERSION_LESS 3.19)
    message(FATAL_ERROR "Packages need CMake 3.19 or later.")
endif()
if(CPACK_FRAMEMON_SANITIZE)
    message(FATAL_ERROR "This build has sanitizers in it. Pack one without FRAMEMON_SANITIZE.")
endif()

if(CPACK_GENERATOR STREQUAL DEB)
    find_program(shlibdeps_program dpkg-shlibdeps)
    find_program(file_program file)
    if(NOT shlibdeps_program OR NOT file_program)
        message(FATAL_ERROR "A .deb's dependencies cannot be worked out. "
            "Install dpkg-dev and file, or make the tarball alone with 'cpack -G TGZ'.")
    endif()
endif()

include(${CMAKE_CURRENT_LIST_DIR}/android_files.cmake)
list_missing_android_files("${CPACK_FRAMEMON_ANDROID_BUILD}" missing)
if(missing AND NOT WITHOUT_ANDROID)
    message(FATAL_ERROR "The package would lack ${missing}. Run './dev android' first, "
        "or pack without them: cpack -D WITHOUT_ANDROID=ON")
elseif(missing)
    message(NOTICE "Packing without ${missing}.")
    string(APPEND CPACK_PACKAGE_DESCRIPTION
        "\nThis package lacks the Android files that --install and --layer need.")
endif()
