// what: execl, execlp and execle pass on 1100 arguments, and execle the environment after them.
// runs: 4
#include "case.h"

#define TEN(x)                                                                 \
	x "0", x "1", x "2", x "3", x "4", x "5", x "6", x "7", x "8", x "9"
#define FIFTY(x) TEN(x "0"), TEN(x "1"), TEN(x "2"), TEN(x "3"), TEN(x "4")
#define MANY                                                                   \
	FIFTY("a"), FIFTY("b"), FIFTY("c"), FIFTY("d"), FIFTY("e"),            \
		FIFTY("f"), FIFTY("g"), FIFTY("h"), FIFTY("i"), FIFTY("j"),    \
		FIFTY("k")

int main(void)
{
	char *path = leaf_path();
	char **envp = ARGV("COLOUR=green");
	CHECK(IN_CHILD(execl(path, "leaf", "args", MANY, MANY, NULL)) == 0);
	CHECK(IN_CHILD(execlp("leaf", "leaf", "args", MANY, MANY, NULL)) == 0);
	CHECK(IN_CHILD(execle(path, "leaf", "args", MANY, MANY, NULL, envp)) ==
	      0);
	CHECK(IN_CHILD(execle(path, "leaf", "env", "COLOUR", MANY, MANY, NULL,
	                      envp)) == 0);
	return failures;
}
