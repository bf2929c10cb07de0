#include "latency/report.h"

bool latency_report(const struct page *page, const struct artifact *artifacts, size_t count,
                    char problem[PROBLEM_SIZE])
{
    (void)page;
    (void)artifacts;
    (void)count;
    snprintf(problem, PROBLEM_SIZE, "this kind cannot be shown yet");
    return false;
}
