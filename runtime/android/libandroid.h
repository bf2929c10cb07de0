/* The part of libandroid.so that the scenes' host uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct AInputEvent AInputEvent;
typedef struct AInputQueue AInputQueue;
typedef struct ALooper ALooper;
typedef struct ANativeWindow ANativeWindow;

/* Android allocates both of these structs, so their later members can be left out. */
typedef struct ANativeActivity {
    struct ANativeActivityCallbacks *callbacks;
} ANativeActivity;

typedef struct ANativeActivityCallbacks {
    void (*onStart)(ANativeActivity *activity);
    void (*onResume)(ANativeActivity *activity);
    void *(*onSaveInstanceState)(ANativeActivity *activity, size_t *size);
    void (*onPause)(ANativeActivity *activity);
    void (*onStop)(ANativeActivity *activity);
    void (*onDestroy)(ANativeActivity *activity);
    void (*onWindowFocusChanged)(ANativeActivity *activity, int has_focus);
    void (*onNativeWindowCreated)(ANativeActivity *activity, ANativeWindow *window);
    void (*onNativeWindowResized)(ANativeActivity *activity, ANativeWindow *window);
    void (*onNativeWindowRedrawNeeded)(ANativeActivity *activity, ANativeWindow *window);
    void (*onNativeWindowDestroyed)(ANativeActivity *activity, ANativeWindow *window);
    void (*onInputQueueCreated)(ANativeActivity *activity, AInputQueue *queue);
    void (*onInputQueueDestroyed)(ANativeActivity *activity, AInputQueue *queue);
} ANativeActivityCallbacks;

typedef void ANativeActivity_createFunc(ANativeActivity *activity, void *saved, size_t saved_size);
extern ANativeActivity_createFunc ANativeActivity_onCreate;

enum { AWINDOW_FLAG_KEEP_SCREEN_ON = 0x80 };
void ANativeActivity_finish(ANativeActivity *activity);
void ANativeActivity_setWindowFlags(ANativeActivity *activity, uint32_t add, uint32_t remove);

int32_t ANativeWindow_setBuffersGeometry(ANativeWindow *window, int32_t width, int32_t height,
                                         int32_t format);

enum { ALOOPER_POLL_CALLBACK = -2 };
typedef int (*ALooper_callbackFunc)(int fd, int events, void *data);
ALooper *ALooper_forThread(void);
void AInputQueue_attachLooper(AInputQueue *queue, ALooper *looper, int ident,
                              ALooper_callbackFunc callback, void *data);
void AInputQueue_detachLooper(AInputQueue *queue);
int32_t AInputQueue_getEvent(AInputQueue *queue, AInputEvent **event);
int32_t AInputQueue_preDispatchEvent(AInputQueue *queue, AInputEvent *event);
void AInputQueue_finishEvent(AInputQueue *queue, AInputEvent *event, int handled);
