/* The part of liblog.so that the scenes' host uses. */
#pragma once

enum { ANDROID_LOG_ERROR = 6 };

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl*): Android's name */
int __android_log_write(int priority, const char *tag, const char *text);
