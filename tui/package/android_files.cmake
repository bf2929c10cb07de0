# What `./dev android` builds, named from its folder. It may run after the configuring, so this is
# also read when installing and when packing.
set(android_required_files framemon-scenes.apk
    arm64-v8a/libframemon_layer.so x86_64/libframemon_layer.so)
set(android_files ${android_required_files} armeabi-v7a/libframemon_layer.so) # needs an NDK

function(list_missing_android_files folder result)
    set(missing)
    foreach(name IN LISTS android_required_files)
        if(NOT EXISTS "${folder}/${name}")
            list(APPEND missing ${name})
        endif()
    endforeach()
    list(JOIN missing ", " missing)
    set(${result} "${missing}" PARENT_SCOPE)
endfunction()
