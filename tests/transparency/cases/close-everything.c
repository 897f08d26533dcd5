// what: A program that closes every descriptor, then opens files, finds in them only what it wrote.
// runs: 5
#include "case.h"

int main(void)
{
	struct stat status;

	for (int fd = 3; fd < 1024; fd++)
		close(fd);
	for (int fd = 3; fd < 100; fd++) {
		if (open("mine", O_RDWR | O_CREAT, 0600) != fd)
			check(0, "descriptors are given in order");
	}
	CHECK(leaf_five_ways() == 5);
	CHECK(stat("mine", &status) == 0 && status.st_size == 0);
	return failures;
}
