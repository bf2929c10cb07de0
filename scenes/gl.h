/* The one GL header of the scenes: OpenGL ES, from the platform on Android and libepoxy elsewhere.
 */
#pragma once

#ifdef __ANDROID__
#include <GLES3/gl3.h>

#include <GLES2/gl2ext.h> /* for its constants; it must come second */
#else
#include <epoxy/gl.h>
#endif
