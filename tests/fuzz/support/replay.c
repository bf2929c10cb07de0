/* main() for a target without libFuzzer: passes each file of a folder through it once. */
#include <glob.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static int replay(const char *path)
{
    struct stat status;
    FILE *file = fopen(path, "rb");
    size_t size = file && fstat(fileno(file), &status) == 0 ? (size_t)status.st_size : 0;
    uint8_t *data = size > 0 ? malloc(size) : NULL; /* exact, so that a read past it is caught */
    int failed = !data || fread(data, 1, size, file) != size;
    fprintf(stderr, "%s%s\n", path, failed ? " is empty, or cannot be read" : "");
    if (!failed)
        LLVMFuzzerTestOneInput(data, size);
    free(data);
    if (file)
        fclose(file);
    return failed;
}

int main(int argc, char **argv)
{
    char pattern[4096];
    glob_t seeds = {0};
    snprintf(pattern, sizeof pattern, "%s/*", argc == 2 ? argv[1] : "");
    int failed = argc != 2 || glob(pattern, 0, NULL, &seeds) != 0;
    if (failed)
        fprintf(stderr, "name a folder that has seeds in it\n");
    for (size_t i = 0; i < seeds.gl_pathc; i++)
        failed |= replay(seeds.gl_pathv[i]);
    globfree(&seeds);
    return failed;
}
