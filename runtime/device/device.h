/* What the device is, and how it is doing. These read files, so they are for the I/O thread.
 * What cannot be read is "" or FM_UNKNOWN. Nothing here names a person or a single machine. */
#pragma once

#include "device/sysfs.h"
#include "framemon.h"

struct fm_device_identity {
    char model[FRAMEMON_TEXT_SIZE];
    char os[FRAMEMON_TEXT_SIZE];
    char architecture[FRAMEMON_NAME_SIZE];
    char cpu[FRAMEMON_TEXT_SIZE];
    int64_t cores;
};

struct fm_device_state {
    char governor[FRAMEMON_NAME_SIZE];
    int64_t cpu_khz; /* of the fastest core */
    int64_t gpu_khz;
    int64_t cpu_millicelsius; /* of the hottest sensor of each kind */
    int64_t gpu_millicelsius;
    int64_t skin_millicelsius;
    int64_t battery_millicelsius;
    int64_t throttled; /* 0 or 1 */
    int64_t battery_percent;
    int64_t charging; /* 0 or 1 */
    int64_t load_hundredths;
    int64_t app_memory_kib;
};

void fm_device_identify(const struct fm_folder *root, struct fm_device_identity *identity);
void fm_device_read_state(const struct fm_folder *root, struct fm_device_state *state);
