// A stand-in for an older NVML with two cards. The first is throttled and has
// the processes 10 and 11; the second is idle and has no thermometer.
#include <string.h>

enum { OK = 0, INVALID = 2, UNSUPPORTED = 3, NOT_FOUND = 6, TOO_SMALL = 7 };
struct process { unsigned pid; unsigned long long memory; unsigned gpu_instance, compute_instance; };
static char busy, idle;

int nvmlInit_v2(void) { return OK; }

int nvmlDeviceGetHandleByUUID(const char *uuid, void **card) {
    *card = &busy;
    return strcmp(uuid, "GPU-busy") ? NOT_FOUND : OK;
}

int nvmlDeviceGetHandleByPciBusId_v2(const char *address, void **card) {
    *card = &idle;
    return strcmp(address, "0000:04:00.0") ? NOT_FOUND : OK;
}

int nvmlDeviceGetClockInfo(void *card, int type, unsigned *mhz) {
    *mhz = type == 1 ? 1980 : 2619;
    return type == 1 || type == 2 ? OK : INVALID;
}

int nvmlDeviceGetTemperature(void *card, int sensor, unsigned *celsius) {
    *celsius = 83;
    return card == &busy && sensor == 0 ? OK : UNSUPPORTED;
}

int nvmlDeviceGetCurrentClocksThrottleReasons(void *card, unsigned long long *reasons) {
    *reasons = card == &busy ? 0x4 | 0x20 : 0x1 | 0x2;
    return OK;
}

int nvmlDeviceGetComputeRunningProcesses_v3(void *card, unsigned *count, struct process *list) {
    if (*count < 2) return TOO_SMALL;
    *count = card == &busy ? 2 : 0;
    list[0] = (struct process){10, 1, 2, 3};
    list[1] = (struct process){11, 1, 2, 3};
    return OK;
}
