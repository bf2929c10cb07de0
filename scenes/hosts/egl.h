/* EGL for the hosts: from the platform on Android and libepoxy elsewhere. */
#pragma once

#ifdef __ANDROID__
#include <EGL/egl.h>
#include <EGL/eglext.h>
#else
#include <epoxy/egl.h>
#endif
