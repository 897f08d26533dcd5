/* Stands in for libFuzzer: gives a target each file, whole and cut short. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The buffer has no slack, so that ASan sees a read past its end. */
static int replay(const char *path, size_t size)
{
	FILE *file = fopen(path, "r");
	if (!file)
		return -1;

	uint8_t *data = malloc(size ? size : 1);
	size = fread(data, 1, size, file);
	fclose(file);

	int status = LLVMFuzzerTestOneInput(data, size);
	free(data);
	return status;
}

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		struct stat status;

		if (stat(argv[i], &status) != 0 ||
		    replay(argv[i], (size_t)status.st_size) != 0) {
			fprintf(stderr, "%s: not accepted as a seed\n",
			        argv[i]);
			return 1;
		}
		replay(argv[i], (size_t)status.st_size / 2);
	}
	return argc < 2;
}
